add_library(cladist_mpi SHARED mpi.c)
target_link_libraries(cladist_mpi PUBLIC cladist MPI::MPI_C)
set_target_properties(cladist_mpi PROPERTIES
    C_VISIBILITY_PRESET hidden
    EXPORT_NAME mpi
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
