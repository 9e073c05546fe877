# Writes OUTPUT, a C file that holds each of FILES (paths below ROOT) under the name by which kernels
# include it.
set(arrays "")
set(table "")
foreach(path IN LISTS FILES)
    string(REGEX REPLACE "^(include|src)/" "" name "${path}")
    string(MAKE_C_IDENTIFIER "${name}" symbol)
    file(READ "${ROOT}/${path}" bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND arrays "static const unsigned char ${symbol}[] = {${bytes}0};\n")
    string(APPEND table "    {\"${name}\", ${symbol}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"runtime/source.h\"\n\n${arrays}\n"
    "const cld_embedded_file cld_embedded_files[] = {\n${table}    {NULL, NULL},\n};\n"
    "_Static_assert(sizeof cld_embedded_files / sizeof *cld_embedded_files <= CLD_MAX_EMBEDDED_FILES,\n"
    "               \"raise CLD_MAX_EMBEDDED_FILES\");\n")
