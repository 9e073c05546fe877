add_library(clProbDist SHARED distributions.c library.c)
target_include_directories(clProbDist PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(clProbDist PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clProbDist PRIVATE cladist PUBLIC OpenCL::OpenCL)
set_target_properties(clProbDist PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# One build option serves both sets of headers, as it does once they are installed.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include/clProbDist
    ${PROJECT_BINARY_DIR}/include/clProbDist SYMBOLIC)
