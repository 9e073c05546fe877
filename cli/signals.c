#include "signals.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

/* Wrappers such as timeout(1) deliver one interruption twice in quick succession. */
static const struct timespec ECHO_TIME = {.tv_nsec = 300000000};

static sigset_t stops;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cld_search *running;
static bool has_run;
static outcome received;

/* PoCL replaces signal handlers with its own, so these are blocked everywhere and taken here. */
static void *await_signals(void *unused) {
    int number;
    sigwait(&stops, &number);
    pthread_mutex_lock(&lock);
    received = number == SIGINT ? INTERRUPTED : TERMINATED;
    if (!has_run)
        _exit((int)received);
    cld_search_interrupt(running);
    pthread_mutex_unlock(&lock);

    while (sigtimedwait(&stops, NULL, &ECHO_TIME) > 0)
        continue;
    /* A scheduler and a launcher may each send SIGTERM, which must not cut the last save short. */
    do
        sigwait(&stops, &number);
    while (number != SIGINT);
    _exit(INTERRUPTED);
    return unused;
}

outcome watch_for_signals(void) {
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    /* A closed pipe or a limit on a file's size then fails one write, and the answer survives. */
    sigset_t blocked = stops;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, await_signals, NULL) == 0, FAILED,
            "could not start a thread");
    pthread_detach(thread);
    return DONE;
}

void set_running(cld_search *search) {
    pthread_mutex_lock(&lock);
    running = search;
    has_run = true;
    pthread_mutex_unlock(&lock);
}

outcome signal_received(void) {
    pthread_mutex_lock(&lock);
    const outcome ending = received;
    pthread_mutex_unlock(&lock);
    return ending;
}
