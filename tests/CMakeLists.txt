cladist_find_library(cmocka cmocka.h)
find_program(CLADIST_OCLGRIND oclgrind)
find_program(CLADIST_PYTHON python3)

# cmocka passes every test a state, which most have no use for.
add_compile_options(-Wno-unused-parameter)

# The tests link the library's objects, so that they can reach below the public API.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(support STATIC ${support_sources})
target_include_directories(support PUBLIC .)
target_link_libraries(support PUBLIC cladist_objects cmocka)

# Builds the library and the support again as NAME, with other options for the sanitizers.
function(cladist_build_again name)
    get_target_property(library_sources cladist_objects SOURCES)
    list(FILTER library_sources EXCLUDE REGEX "embedded\\.c$")
    set(embedded ${PROJECT_BINARY_DIR}/src/embedded.c)
    set_source_files_properties(${embedded} PROPERTIES GENERATED ON)
    add_library(${name} STATIC ${library_sources} ${embedded} ${support_sources})
    add_dependencies(${name} cladist_objects)
    target_include_directories(${name} PUBLIC
        . $<TARGET_PROPERTY:cladist_objects,INCLUDE_DIRECTORIES>)
    target_link_libraries(${name} PUBLIC $<TARGET_PROPERTY:cladist_objects,LINK_LIBRARIES> cmocka)
    target_compile_options(${name} PUBLIC ${ARGN} -O0)
    target_link_options(${name} PUBLIC ${ARGN})
endfunction()

# AddressSanitizer's allocator halves Oclgrind's speed.
if(CLADIST_SANITIZE AND CLADIST_OCLGRIND)
    cladist_build_again(simulated -fno-sanitize=address)
endif()

# NVIDIA's driver maps memory where AddressSanitizer would keep a gap. Up to GCC 13, the leak check
# crashes if a driver's thread-local block happens to start 16 bytes into a page, unless it leaves
# those blocks untracked.
set(environment
    ASAN_OPTIONS=protect_shadow_gap=0:verify_asan_link_order=0:intercept_tls_get_addr=0
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.txt:print_suppressions=0
    CLADIST_BUILD=${PROJECT_BINARY_DIR})

add_library(small_driver MODULE small/driver.c)
target_link_libraries(small_driver PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_options(small_driver PRIVATE -fno-sanitize=all)
target_link_options(small_driver PRIVATE -fno-sanitize=all)

# Each test has a twin on a small device, which runs with `ctest -C small`. These twins always run.
set(always_small "^(evolve_kernels_oclgrind|tensor_routine_kernels_oclgrind|python_search)$")

# cladist_test(NAME [UNDER LAUNCHER...] COMMAND PROGRAM...)
function(cladist_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "UNDER;COMMAND")
    if(NOT name MATCHES "${always_small}")
        set(on_request CONFIGURATIONS small)
    endif()
    add_test(NAME ${name} COMMAND ${test_UNDER} ${test_COMMAND})
    add_test(NAME ${name}_small ${on_request} COMMAND ${test_UNDER}
        sh -c "LD_PRELOAD=\"$0 $LD_PRELOAD\" exec \"$@\"" $<TARGET_FILE:small_driver> ${test_COMMAND})
    set_tests_properties(${name} ${name}_small PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600
        SKIP_RETURN_CODE 77 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

function(cladist_simulate name)
    if(name MATCHES "_kernels$" AND CLADIST_OCLGRIND)
        cladist_test(${name}_oclgrind COMMAND ${ARGN} UNDER
            ${CMAKE_CURRENT_SOURCE_DIR}/support/simulate ${CLADIST_OCLGRIND})
    endif()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source IN LISTS sources)
    string(REGEX REPLACE "/test_(.*)\\.c" "_\\1" name ${source})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE support cladist_objects)
    cladist_test(${name} COMMAND $<TARGET_FILE:${name}>)
    set(program ${name})
    if(name MATCHES "_kernels$" AND TARGET simulated)
        set(program ${name}_simulated)
        add_executable(${program} ${source})
        target_link_libraries(${program} PRIVATE simulated)
    endif()
    cladist_simulate(${name} $<TARGET_FILE:${program}>)
endforeach()

if(CLADIST_SANITIZE)
    cladist_build_again(raced -fno-sanitize=all -fsanitize=thread)
    target_compile_definitions(raced PUBLIC $<TARGET_PROPERTY:cladist_objects,COMPILE_DEFINITIONS>)
    add_executable(runtime_races runtime/test_threads.c)
    target_link_libraries(runtime_races PRIVATE raced)
    # It cannot start where the kernel scatters addresses widely.
    execute_process(COMMAND setarch -R true RESULT_VARIABLE is_refused ERROR_QUIET)
    if(NOT is_refused)
        set(unscattered setarch -R)
    endif()
    cladist_test(runtime_races COMMAND ${unscattered} env TSAN_OPTIONS=ignore_noninstrumented_modules=1
        $<TARGET_FILE:runtime_races>)
endif()

# In these, the linker gives the library a stand-in for each call that can fail.
file(STRINGS faults/stand_ins.c wrapped REGEX "^[A-Z_]+\\([a-zA-Z_]+,")
list(FILTER wrapped INCLUDE REGEX "^[A-Z_]+\\(")
list(TRANSFORM wrapped REPLACE "^[A-Z_]+\\(([a-zA-Z_]+),.*" "LINKER:--wrap=\\1")
add_library(injection OBJECT faults/injection.c faults/stand_ins.c)
target_link_libraries(injection PRIVATE support)
target_link_options(injection INTERFACE ${wrapped})
target_link_libraries(faults_searches PRIVATE injection)
target_link_libraries(faults_tensors PRIVATE injection)

# Its test builds this against an installed prefix. The target tells clang-tidy how.
add_executable(legacy EXCLUDE_FROM_ALL install/legacy.c)
target_link_libraries(legacy PRIVATE clProbDist)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(source IN LISTS sources)
    string(REGEX REPLACE "/test_(.*)\\.py" "_\\1" name ${source})
    set(command ${CLADIST_PYTHON} -m pytest -q -rs tests/${source})
    cladist_test(${name} COMMAND ${command})
    cladist_simulate(${name} ${command})
    if(name MATCHES "_published$")
        set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "CLADIST_DATA")
    endif()
endforeach()

add_subdirectory(fuzz)
