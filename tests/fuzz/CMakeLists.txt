option(CLADIST_FUZZ "Link the harnesses to libFuzzer, as scripts/fuzz does" OFF)

add_library(fuzz_support STATIC fuzz.c)
target_link_libraries(fuzz_support PUBLIC support)
set(readers tsplib log checkpoint)

# From an archive, a harness takes the command's readers without its main().
if(TARGET command_objects)
    cladist_find_library(jansson jansson.h)
    cladist_find_library(csv csv.h)
    target_sources(fuzz_support PRIVATE $<TARGET_OBJECTS:command_objects>)
    target_include_directories(fuzz_support PUBLIC ${PROJECT_SOURCE_DIR}/cli)
    target_link_libraries(fuzz_support PUBLIC jansson csv)
    list(APPEND readers csv problem)
endif()

# No case is large, so a large allocation fails it.
list(TRANSFORM environment REPLACE "^ASAN_OPTIONS=" "ASAN_OPTIONS=max_allocation_size_mb=256:")

add_custom_target(fuzzers)
foreach(reader IN LISTS readers)
    add_executable(fuzz_${reader} ${reader}.c)
    target_link_libraries(fuzz_${reader} PRIVATE fuzz_support cladist_objects)
    add_dependencies(fuzzers fuzz_${reader})
    if(CLADIST_FUZZ)
        target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer -fsanitize-link-c++-runtime)
    else()
        target_sources(fuzz_${reader} PRIVATE replay.c)
        file(GLOB cases CONFIGURE_DEPENDS cases/${reader}/*)
        cladist_test(fuzz_${reader} COMMAND $<TARGET_FILE:fuzz_${reader}> ${cases})
    endif()
endforeach()
