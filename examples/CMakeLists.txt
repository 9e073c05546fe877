foreach(name job_order job_shop maintenance predator_prey pressure_vessel)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE cladist)
endforeach()

add_executable(asian_option asian_option.c)
target_compile_definitions(asian_option PRIVATE
    KERNEL_FILE="${CMAKE_CURRENT_SOURCE_DIR}/asian_option.cl")
target_link_libraries(asian_option PRIVATE cladist OpenCL::OpenCL)

include(CheckLanguage)
check_language(CXX)
find_package(Eigen3 QUIET NO_MODULE)
if(CMAKE_CXX_COMPILER AND Eigen3_FOUND)
    enable_language(CXX)
    add_executable(eigen_map eigen_map.cpp)
    target_compile_features(eigen_map PRIVATE cxx_std_11)
    target_link_libraries(eigen_map PRIVATE cladist Eigen3::Eigen)
endif()

if(TARGET cladist_mpi)
    add_executable(islands islands.c)
    target_link_libraries(islands PRIVATE cladist_mpi)
endif()
