/* What the command says on standard error. */
#include "command.h"
#include "text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_MESSAGE = 16384 /* room for a compiler's log */
};

static bool is_holding;
static int own_rank;
static char held[2 * MAX_MESSAGE];

static void say(bool hold, const char *format, va_list arguments) {
    char message[MAX_MESSAGE];
    vsnprintf(message, sizeof message, format, arguments);
    blank_controls(message, "\n");
    char speaker[32] = "";
    if (own_rank > 0)
        snprintf(speaker, sizeof speaker, "rank %d: ", own_rank);
    const size_t used = strlen(held);
    if (hold)
        snprintf(held + used, sizeof held - used, "cladist: %s%s\n", speaker, message);
    else if (own_rank == 0)
        fprintf(stderr, "cladist: %s\n", message);
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(is_holding, format, arguments);
    va_end(arguments);
}

void remark(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(false, format, arguments);
    va_end(arguments);
}

void hold_complaints(int rank) {
    is_holding = true;
    own_rank = rank;
}

void release_complaints(bool print) {
    if (print)
        fputs(held, stderr);
    held[0] = '\0';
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

outcome flush_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return DONE;
    if (errno != EPIPE) /* A reader such as head(1) may leave early. */
        complain("standard output: %s", strerror(errno));
    clearerr(stdout);
    return FAILED;
}
