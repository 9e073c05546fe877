cladist_find_library(jansson jansson.h)
cladist_find_library(csv csv.h)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(cladist_command ${sources})
target_link_libraries(cladist_command PRIVATE cladist jansson csv Threads::Threads m)
set_target_properties(cladist_command PROPERTIES
    OUTPUT_NAME cladist
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
