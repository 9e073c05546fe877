#include "command.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

outcome print_help(void) {
    puts("Usage: cladist devices\n"
         "       cladist tsp FILE [options]\n"
         "\n"
         "devices lists the OpenCL devices. tsp finds a short closed tour through the cities of\n"
         "a TSPLIB file, or of a .csv or .tsv file with x,y or latitude,longitude columns.\n"
         "\n"
         "Limits (the first one met ends the search; with none it ends when it stalls):\n"
         "  --time S           seconds, not counting compilation\n"
         "  --generations N    generations\n"
         "  --target V         a length that is good enough\n"
         "  --patience N       generations without a better tour\n"
         "Search:\n"
         "  --seed N           repeats a search exactly; random by default\n"
         "  --population N     tours\n"
         "  --algorithm NAME   auto, eax (edge assembly), aco (ant colony) or ga (memetic)\n"
         "  --device D         gpu, cpu, an index, or part of a name\n"
         "Output:\n"
         "  --json             print the result as one JSON object\n"
         "  --tour OUT.tour    write the tour in TSPLIB's format\n"
         "  --plot OUT.svg     draw the tour\n"
         "  --help, --version\n"
         "\n"
         "Ctrl-C ends the search and prints the best tour so far.");
    return DONE;
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("cladist: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

outcome outcome_of(cld_status status) {
    if (status == CLD_OK)
        return DONE;
    return status == CLD_ERROR_ARGUMENT || status == CLD_ERROR_LIMIT || status == CLD_ERROR_FILE
               ? BAD_INPUT
               : FAILED;
}

outcome library(cld_status status) {
    REQUIRE(status == CLD_OK, outcome_of(status), "%s", cld_last_error());
    return DONE;
}

static outcome dispatch(int argc, char **argv) {
    REQUIRE(argc > 0, BAD_INPUT, "name a command, devices or tsp; see cladist --help");
    if (strcmp(argv[0], "devices") == 0)
        return devices_command(argc, argv);
    if (strcmp(argv[0], "tsp") == 0)
        return tsp_command(argc, argv);
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)
        return print_help();
    REQUIRE(strcmp(argv[0], "--version") == 0, BAD_INPUT,
            "unknown command '%s'; there are devices and tsp", argv[0]);
    printf("cladist %s\n", cld_version());
    return DONE;
}

int main(int argc, char **argv) {
    const outcome ending = dispatch(argc - 1, argv + 1);
    REQUIRE(fflush(stdout) == 0 && !ferror(stdout), FAILED, "standard output: %s", strerror(errno));
    return (int)ending;
}
