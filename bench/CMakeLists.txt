add_executable(ga_generation ga_generation.c)
target_link_libraries(ga_generation PRIVATE cladist OpenCL::OpenCL)
