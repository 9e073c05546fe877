set(hint " for the command. -DCLADIST_COMMAND=OFF builds without it")
cladist_find_library(jansson jansson.h "${hint}")
cladist_find_library(csv csv.h "${hint}")

# Only ranks.c knows of MPI, so the tests get a command without it for one more compilation.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/ranks\\.c$")
add_library(command_objects OBJECT ${sources})
target_link_libraries(command_objects PUBLIC cladist jansson csv Threads::Threads m)

add_executable(cladist_command ranks.c)
target_link_libraries(cladist_command PRIVATE command_objects)
set_target_properties(cladist_command PROPERTIES
    OUTPUT_NAME cladist
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(TARGET cladist_mpi)
    target_link_libraries(cladist_command PRIVATE cladist_mpi)
    target_compile_definitions(cladist_command PRIVATE WITH_MPI)
endif()

if(CLADIST_TESTS)
    add_executable(cladist_without_mpi ranks.c)
    target_link_libraries(cladist_without_mpi PRIVATE command_objects)
endif()
