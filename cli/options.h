/* The options of a search, which the command line or a problem file gives. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "command.h"

typedef enum option_code {
    OPTION_TIME,
    OPTION_GENERATIONS,
    OPTION_EVALUATIONS,
    OPTION_TARGET,
    OPTION_PATIENCE,
    OPTION_SEED,
    OPTION_POPULATION,
    OPTION_ISLANDS,
    OPTION_DEVICE,
    OPTION_CHECKPOINT_EVERY,
    OPTION_MIGRATION_EVERY,
    OPTION_MIGRANTS,
    OPTION_TOPOLOGY,
    OPTION_ASYNC,
    FILE_OPTIONS, /* A problem file can give those above. */
    OPTION_ALGORITHM = FILE_OPTIONS,
    OPTION_CHECKPOINT,
    OPTION_LOG,
    OPTION_REPORT,
    OPTION_TOUR,
    OPTION_PLOT,
    OPTION_JSON,
    OPTION_HELP,
    OPTIONS
} option_code;

typedef enum option_type {
    TAKES_WHOLE,
    TAKES_REAL,
    TAKES_TEXT,
    TAKES_NOTHING
} option_type;

typedef struct option_rule {
    const char *name;
    option_type type;
    const char *setting; /* of the search, or NULL */
} option_rule;

extern const option_rule option_rules[OPTIONS];

typedef struct option_value {
    bool given;
    int64_t whole;
    double real;
    const char *text;
} option_value;

typedef struct command_line {
    const char *file;
    option_value values[OPTIONS];
} command_line;

outcome parse_options(command_line *options, int argc, char **argv);

/* Passes an option on to the search, if it is given and is one of its settings. */
cld_status apply_option(cld_search *search, option_code code, const option_value *value);
outcome apply_options(cld_search *search, const command_line *options);

#endif
