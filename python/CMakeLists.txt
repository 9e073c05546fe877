# What a wheel holds besides Python: the binding, the library, the math headers and the command.
find_package(Python REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE headers ${PROJECT_SOURCE_DIR}/include/cladist/*.h)
add_custom_command(OUTPUT _ffi.py
    COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/bind.py
            ${PROJECT_SOURCE_DIR}/include/cladist _ffi.py
    DEPENDS bind.py ${headers}
    VERBATIM)
add_custom_target(binding ALL DEPENDS _ffi.py)

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_ffi.py DESTINATION cladist)
install(TARGETS cladist DESTINATION cladist)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/cladist/math
    DESTINATION cladist/cladist-include/cladist)
if(CLADIST_COMMAND)
    set_target_properties(cladist_command PROPERTIES INSTALL_RPATH $ORIGIN)
    install(TARGETS cladist_command DESTINATION cladist)
endif()
