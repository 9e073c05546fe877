# These build within Cladist, or on their own against an installed one.
if(NOT TARGET cladist::cladist)
    cmake_minimum_required(VERSION 3.16)
    project(cladist_examples LANGUAGES C)
    find_package(cladist REQUIRED OPTIONAL_COMPONENTS mpi)
endif()

foreach(name job_order job_shop maintenance predator_prey pressure_vessel)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE cladist::cladist)
endforeach()

add_executable(asian_option asian_option.c)
target_compile_definitions(asian_option PRIVATE
    KERNEL_FILE="${CMAKE_CURRENT_SOURCE_DIR}/asian_option.cl")
target_link_libraries(asian_option PRIVATE cladist::cladist OpenCL::OpenCL)

include(CheckLanguage)
check_language(CXX)
find_package(Eigen3 QUIET NO_MODULE)
if(CMAKE_CXX_COMPILER AND Eigen3_FOUND)
    enable_language(CXX)
    add_executable(eigen_map eigen_map.cpp)
    target_compile_features(eigen_map PRIVATE cxx_std_11)
    target_link_libraries(eigen_map PRIVATE cladist::cladist Eigen3::Eigen)
endif()

if(TARGET cladist::mpi)
    add_executable(islands islands.c)
    target_link_libraries(islands PRIVATE cladist::mpi)
endif()
