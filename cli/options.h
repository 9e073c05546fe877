/* The command line of a search. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "command.h"

enum {
    NUMERIC_OPTIONS = 6
};

typedef struct numeric_option {
    bool given;
    int64_t whole;
    double real;
} numeric_option;

typedef struct command_line {
    const char *file, *device, *algorithm, *tour, *plot;
    bool json, help;
    numeric_option numbers[NUMERIC_OPTIONS];
} command_line;

outcome parse_options(command_line *options, int argc, char **argv);

/* Passes the numeric options on as the search's settings. */
outcome apply_options(cld_search *search, const command_line *options);

#endif
