/* The subcommands, and how they end. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <cladist/cladist.h>

typedef enum outcome {
    DONE = 0,
    FAILED = 1,
    BAD_INPUT = 2,
    INTERRUPTED = 130
} outcome;

/* Each takes the arguments from its own name on. */
outcome devices_command(int argc, char **argv);
outcome tsp_command(int argc, char **argv);

outcome print_help(void);

/* Prints a line to standard error. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

outcome outcome_of(cld_status status);

/* Prints the library's message if a call failed, and says how the command then ends. */
outcome library(cld_status status);

#define REQUIRE(condition, ending, ...)                                                            \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            complain(__VA_ARGS__);                                                                 \
            return ending;                                                                         \
        }                                                                                          \
    } while (0)

#define REQUIRE_MEMORY(pointer) REQUIRE((pointer) != NULL, FAILED, "out of memory")

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const outcome tried = (call);                                                              \
        if (tried != DONE)                                                                         \
            return tried;                                                                          \
    } while (0)

#endif
