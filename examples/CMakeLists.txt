foreach(name job_order job_shop maintenance pressure_vessel)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE cladist)
endforeach()
