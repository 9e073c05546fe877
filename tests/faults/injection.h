/* Fails the library's allocations and OpenCL calls, each in turn. The linker sends them here. */
#ifndef TESTS_INJECTION_H
#define TESTS_INJECTION_H

#include "support/support.h"

/* A test that runs a function once undisturbed, and then until each call has failed, always on a
 * new `context`. Every run must note the same results, and release all that it made. A call in a
 * loop fails in its first three turns, or with CLADIST_EVERY_FAULT set in all of them. */
#define SCENARIO(function)                                                                         \
    ((struct CMUnitTest){                                                                          \
        .name = #function, .test_func = fail_each_call, .initial_state = &(scenario){function}})

typedef void (*scenario)(void);
void fail_each_call(void **state);

/* Repeats a call until it succeeds, with another failure within it each time. It must say why. */
#define TRY(call)                                                                                  \
    do                                                                                             \
        arm();                                                                                     \
    while (has_failed(call, __FILE__, __LINE__))

void arm(void);
bool has_failed(cld_status status, const char *file, int line);

void note_bytes(const void *bytes, size_t size, const char *file, int line);
#define NOTE(value) note_bytes(&(value), sizeof(value), __FILE__, __LINE__)

/* Notes the elements, and releases the tensor. */
void note_tensor(cld_tensor *tensor, const char *file, int line);
#define NOTE_TENSOR(tensor) note_tensor(tensor, __FILE__, __LINE__)

/* For the stand-ins: whether this call is the one to fail, and the count of OpenCL's handles. */
bool fails(const char *name);
extern int live_handles;

#endif
