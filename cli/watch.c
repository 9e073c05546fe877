#include "watch.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

/* Wrappers such as timeout(1) deliver one interruption twice in quick succession. */
static const struct timespec ECHO_TIME = {.tv_nsec = 300000000};

static sigset_t interrupts;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cld_search *running;
static bool has_run;

/* PoCL replaces signal handlers with its own, so SIGINT is blocked in every thread and taken here.
 */
static void *await_interrupts(void *unused) {
    int signal_number;
    sigwait(&interrupts, &signal_number);
    pthread_mutex_lock(&lock);
    if (!has_run)
        _exit(INTERRUPTED);
    cld_search_interrupt(running);
    pthread_mutex_unlock(&lock);

    while (sigtimedwait(&interrupts, NULL, &ECHO_TIME) == SIGINT)
        continue;
    sigwait(&interrupts, &signal_number);
    _exit(INTERRUPTED);
    return unused;
}

outcome watch_for_interrupts(void) {
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    pthread_sigmask(SIG_BLOCK, &interrupts, NULL);
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, await_interrupts, NULL) == 0, FAILED,
            "could not start a thread");
    pthread_detach(thread);
    return DONE;
}

static bool show_progress(cld_search *search, const cld_result *result, void *user) {
    (void)search;
    (void)user;
    fprintf(stderr, CLEAR_LINE "%.1f s  generation %" PRId64 "  best %.10g  (Ctrl-C stops)",
            result->seconds, result->generations, result->value);
    return false;
}

static void set_running(cld_search *search) {
    pthread_mutex_lock(&lock);
    running = search;
    has_run = true;
    pthread_mutex_unlock(&lock);
}

outcome run_watched(cld_search *search) {
    const bool on_terminal = isatty(STDERR_FILENO);
    if (on_terminal)
        TRY(library(cld_search_set_callback(search, show_progress, 0, NULL)));
    set_running(search);
    if (on_terminal)
        fputs("compiling kernels", stderr);
    const cld_status status = cld_search_run(search);
    if (on_terminal)
        fputs(CLEAR_LINE, stderr);
    set_running(NULL);
    return library(status);
}
