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
install(TARGETS cladist cladist_static clProbDist clProbDist_static EXPORT cladist
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ compat/include/ TYPE INCLUDE)
if(TARGET cladist_mpi)
    set_target_properties(cladist_mpi PROPERTIES INSTALL_RPATH $ORIGIN)
    install(TARGETS cladist_mpi cladist_mpi_static EXPORT cladist_mpi)
    install(EXPORT cladist_mpi NAMESPACE cladist:: FILE cladist-mpi.cmake
        DESTINATION ${package_folder})
endif()
if(CLADIST_COMMAND)
    set_target_properties(cladist_command PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
    install(TARGETS cladist_command)
    install(FILES cli/cladist.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)

# The link by which the library finds its headers.
file(CREATE_LINK ${lib_to_include} ${staging}/cladist-include SYMBOLIC)
install(FILES ${staging}/cladist-include TYPE LIB)

write_basic_package_version_file(${staging}/cladist-config-version.cmake
    COMPATIBILITY SameMajorVersion)
install(FILES cmake/cladist-config.cmake ${staging}/cladist-config-version.cmake
    DESTINATION ${package_folder})
install(EXPORT cladist NAMESPACE cladist:: FILE cladist-targets.cmake DESTINATION ${package_folder})

function(cladist_install_pkg_config name description libraries for_archive)
    configure_file(cmake/library.pc.in ${staging}/${name}.pc @ONLY)
    install(FILES ${staging}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
set(dependencies "-lOpenCL -lz -lpthread -ldl")
cladist_install_pkg_config(cladist "Search, tensors and distributions on OpenCL devices" -lm
    "${dependencies}")
cladist_install_pkg_config(clProbDist "The clProbDist interface, over Cladist" -lOpenCL
    "-lcladist ${dependencies} -lm")
if(TARGET cladist_mpi)
    cladist_install_pkg_config(cladist_mpi "Cladist's islands over MPI; compile with mpicc"
        "-lcladist -lm" "${dependencies}")
endif()
