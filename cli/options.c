#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>

/* An option's code is its place in the table. The numeric ones come first. */
enum {
    DEVICE = NUMERIC_OPTIONS,
    ALGORITHM,
    TOUR,
    PLOT,
    JSON,
    HELP
};

static const struct option table[] = {
    {"seed", required_argument, NULL, 0},
    {"population", required_argument, NULL, 1},
    {"generations", required_argument, NULL, 2},
    {"patience", required_argument, NULL, 3},
    {"time", required_argument, NULL, 4},
    {"target", required_argument, NULL, 5},
    {"device", required_argument, NULL, DEVICE},
    {"algorithm", required_argument, NULL, ALGORITHM},
    {"tour", required_argument, NULL, TOUR},
    {"plot", required_argument, NULL, PLOT},
    {"json", no_argument, NULL, JSON},
    {"help", no_argument, NULL, HELP},
    {NULL, 0, NULL, 0},
};

static const struct {
    const char *name;
    bool is_whole;
} settings[NUMERIC_OPTIONS] = {{"seed", true},     {"population", true}, {"max_generations", true},
                               {"patience", true}, {"max_time", false},  {"target", false}};

static outcome parse_number(numeric_option *number, int code, const char *text) {
    char *end;
    errno = 0;
    if (settings[code].is_whole)
        number->whole = strtoll(text, &end, 10);
    else
        number->real = strtod(text, &end);
    REQUIRE(end != text && *end == '\0' && !isnan(number->real), BAD_INPUT,
            "--%s takes a %s, not '%s'", table[code].name,
            settings[code].is_whole ? "whole number" : "number", text);
    REQUIRE(errno == 0, BAD_INPUT, "--%s %s is out of range", table[code].name, text);
    number->given = true;
    return DONE;
}

outcome parse_options(command_line *options, int argc, char **argv) {
    *options = (command_line){0};
    const char **const texts[] = {&options->device, &options->algorithm, &options->tour,
                                  &options->plot};
    for (int code; (code = getopt_long(argc, argv, ":h", table, NULL)) != -1;) {
        REQUIRE(code != ':', BAD_INPUT, "%s needs a value", argv[optind - 1]);
        REQUIRE(code != '?' || !isgraph(optopt), BAD_INPUT,
                "unknown option '-%c'; see cladist --help", optopt);
        REQUIRE(code != '?' || optopt == 0, BAD_INPUT, "--%s takes no value", table[optopt].name);
        REQUIRE(code != '?', BAD_INPUT, "unknown or ambiguous option '%s'; see cladist --help",
                argv[optind - 1]);
        if (code < NUMERIC_OPTIONS)
            TRY(parse_number(&options->numbers[code], code, optarg));
        else if (code <= PLOT)
            *texts[code - DEVICE] = optarg;
        else if (code == JSON)
            options->json = true;
        else
            options->help = true;
    }
    if (options->help)
        return DONE;
    REQUIRE(optind < argc, BAD_INPUT, "%s needs a file; see cladist --help", argv[0]);
    REQUIRE(optind + 1 == argc, BAD_INPUT, "%s takes one file, but also got '%s'", argv[0],
            argv[optind + 1]);
    options->file = argv[optind];
    return DONE;
}

outcome apply_options(cld_search *search, const command_line *options) {
    for (int code = 0; code < NUMERIC_OPTIONS; code++) {
        const numeric_option *number = &options->numbers[code];
        if (!number->given)
            continue;
        const cld_status status =
            settings[code].is_whole
                ? cld_search_set_int(search, settings[code].name, number->whole)
                : cld_search_set_real(search, settings[code].name, number->real);
        REQUIRE(status == CLD_OK, BAD_INPUT, "--%s: %s", table[code].name, cld_last_error());
    }
    return DONE;
}
