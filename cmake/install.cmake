# What `cmake --install` puts in a prefix. Its parts name each other by relative paths, so the prefix
# can be chosen at install time, and moved afterwards.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(staging ${PROJECT_BINARY_DIR}/staging)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cladist)
file(MAKE_DIRECTORY ${staging})
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})

set_target_properties(clProbDist PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS cladist clProbDist EXPORT cladist INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ compat/include/ TYPE INCLUDE)
if(TARGET cladist_mpi)
    set_target_properties(cladist_mpi PROPERTIES INSTALL_RPATH $ORIGIN)
    install(TARGETS cladist_mpi EXPORT cladist_mpi)
    install(EXPORT cladist_mpi NAMESPACE cladist:: FILE cladist-mpi.cmake
        DESTINATION ${package_folder})
endif()
if(CLADIST_COMMAND)
    set_target_properties(cladist_command PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
    install(TARGETS cladist_command)
endif()

# The link by which the library finds its headers.
file(CREATE_LINK ${lib_to_include} ${staging}/cladist-include SYMBOLIC)
install(FILES ${staging}/cladist-include TYPE LIB)

write_basic_package_version_file(${staging}/cladist-config-version.cmake
    COMPATIBILITY SameMajorVersion)
install(FILES cmake/cladist-config.cmake ${staging}/cladist-config-version.cmake
    DESTINATION ${package_folder})
install(EXPORT cladist NAMESPACE cladist:: FILE cladist-targets.cmake DESTINATION ${package_folder})

function(cladist_install_pkg_config name description libraries)
    configure_file(cmake/library.pc.in ${staging}/${name}.pc @ONLY)
    install(FILES ${staging}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
cladist_install_pkg_config(cladist "Search, tensors and distributions on OpenCL devices" -lm)
cladist_install_pkg_config(clProbDist "The clProbDist interface, over Cladist" -lOpenCL)
if(TARGET cladist_mpi)
    cladist_install_pkg_config(cladist_mpi "Cladist's islands over MPI; compile with mpicc"
        "-lcladist -lm")
endif()
