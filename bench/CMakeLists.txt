add_executable(generation generation.c)
target_link_libraries(generation PRIVATE cladist OpenCL::OpenCL)
