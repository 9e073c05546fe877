set(root ${PROJECT_SOURCE_DIR})

# What kernels can include: every .cl file, the math headers, and the headers shared with the host.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${root}
    *.cl evolve/algorithms/*.h evolve/operators/*.h ${root}/include/cladist/math/*.h)
list(APPEND embedded
    include/cladist/metric.h
    src/evolve/abi.h
    src/tensor/fuse/abi.h
    src/tsp/abi.h
    src/tsp/metric.h)
list(TRANSFORM embedded PREPEND ${root}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DFILES=${embedded}" -DOUTPUT=embedded.c
            -P ${root}/cmake/embed.cmake
    DEPENDS ${embedded_paths} ${root}/cmake/embed.cmake
    COMMENT "Embedding kernel sources"
    VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/mpi/[^/]*$")
add_library(cladist_objects OBJECT ${sources} embedded.c)
set_target_properties(cladist_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden)
target_include_directories(cladist_objects PUBLIC ${root}/include ${root}/src)
set(dependencies OpenCL::OpenCL Threads::Threads ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_link_libraries(cladist_objects PUBLIC ${dependencies} m)

# The table holds every distribution. -O3 would treble its time to compile and gain nothing.
set_source_files_properties(dist/table.c PROPERTIES COMPILE_OPTIONS
    "-fno-math-errno;$<$<CONFIG:Release>:-O2>;$<$<BOOL:${CLADIST_SANITIZE}>:-O1;-g1>")

# A loop that chooses between results is vectorised only if it may compute both.
set_source_files_properties(dist/multivariate/dirichlet_blocks.c dist/multivariate/lane_draws.c
    PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")

# BLAS libraries are loaded at the first product that needs them.
include(${root}/cmake/optional.cmake)
cladist_load_on_demand(cladist_objects CLBLAST clblast_c.h CLBlastSgemmWithTempBuffer clblast)
# A plain libblas is often the reference code, which is slower than a fused reduction.
cladist_load_on_demand(cladist_objects CBLAS cblas.h cblas_sgemm openblas blis)

cladist_library(cladist cladist $<TARGET_OBJECTS:cladist_objects>)
foreach(library cladist cladist_static)
    target_link_libraries(${library} PRIVATE ${dependencies} PUBLIC m)
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${root}/include>)
endforeach()

# The library finds its headers through cladist-include, beside itself, as it does once installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${root}/include/cladist ${PROJECT_BINARY_DIR}/include/cladist SYMBOLIC)
file(CREATE_LINK include ${PROJECT_BINARY_DIR}/cladist-include SYMBOLIC)
