/* The subcommands, how they end, and their messages. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <cladist/cladist.h>

typedef enum outcome {
    DONE = 0,
    FAILED = 1,
    BAD_INPUT = 2,
    INTERRUPTED = 130,
    TERMINATED = 143
} outcome;

/* Each takes the arguments from its own name on. */
outcome devices_command(int argc, char **argv);
outcome tsp_command(int argc, char **argv);
outcome run_command(int argc, char **argv);

outcome print_help(void);

/* Says on standard error why the command fails. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Says what does not end the command. In a job only rank 0 is heard. */
void remark(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Makes a rank of a job keep its complaints, which it then prints or drops. */
void hold_complaints(int rank);
void release_complaints(bool print);

outcome outcome_of(cld_status status);

/* Prints the library's message if a call failed, and says how the command then ends. */
outcome library(cld_status status);

/* Fails if what was printed could not be written. */
outcome flush_output(void);

/* For steps that are all tried, whether or not one fails. */
static inline outcome first_failure(outcome earlier, outcome later) {
    return earlier != DONE ? earlier : later;
}

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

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
