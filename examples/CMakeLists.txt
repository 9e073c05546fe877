foreach(name pressure_vessel job_order)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE cladist)
endforeach()
