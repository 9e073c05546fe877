cladist_library(clProbDist clProbDist distributions.c library.c)
foreach(kind "" _static)
    target_include_directories(clProbDist${kind} PUBLIC
        $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    target_compile_definitions(clProbDist${kind} PRIVATE CL_TARGET_OPENCL_VERSION=120)
    target_link_libraries(clProbDist${kind} PRIVATE cladist${kind} PUBLIC OpenCL::OpenCL)
endforeach()

# One build option serves both sets of headers, as it does once they are installed.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include/clProbDist
    ${PROJECT_BINARY_DIR}/include/clProbDist SYMBOLIC)
