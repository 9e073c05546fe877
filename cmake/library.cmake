# cladist_library(NAME EXPORT_NAME SOURCES...)
#
# Makes the versioned shared library NAME and, except for a wheel, the archive NAME_static. They are
# cladist::EXPORT_NAME and cladist::EXPORT_NAME_static, here as once they are installed.
function(cladist_library name export_name)
    add_library(${name} SHARED ${ARGN})
    add_library(${name}_static STATIC ${ARGN})
    foreach(kind "" _static)
        add_library(cladist::${export_name}${kind} ALIAS ${name}${kind})
        set_target_properties(${name}${kind} PROPERTIES
            OUTPUT_NAME ${name}
            EXPORT_NAME ${export_name}${kind}
            POSITION_INDEPENDENT_CODE ON
            ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
            LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    endforeach()
    # clang-tidy would check each file twice in one run, and carry state from one into the other.
    set_target_properties(${name}_static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    if(SKBUILD)
        # A wheel cannot hold the links of a versioned library.
        set_target_properties(${name}_static PROPERTIES EXCLUDE_FROM_ALL ON)
    else()
        set_target_properties(${name} PROPERTIES
            VERSION ${PROJECT_VERSION}
            SOVERSION ${PROJECT_VERSION_MAJOR})
    endif()
endfunction()
