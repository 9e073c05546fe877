#include "faults/injection.h"

#include <execinfo.h>

enum {
    DEPTH = 48,
    TURNS = 3,
    SLOTS = 1 << 18,
    MOST_NOTES = 512,
    MOST_BYTES = 1 << 16
};

int live_handles;

static _Thread_local bool is_armed;
static bool may_fail;
static bool has_injected; /* in this attempt */
static int failures;
static const char *failed_call; /* the latest of this run */
static void *failed_stack[DEPTH];
static int failed_depth;

/* A call is known by its stack. */
static struct path {
    uint64_t key;
    int attempt, seen; /* how often the latest attempt to come by has done so */
    int failed;        /* in this many of its turns */
} paths[SLOTS];
static int attempt;

static uint64_t notes[MOST_NOTES];
static int note_count;

bool fails(const char *name) {
    if (!is_armed || !may_fail || has_injected)
        return false;
    void *stack[DEPTH];
    const int depth = backtrace(stack, DEPTH);
    const uint64_t key = cld_hash_bytes(0, stack, (size_t)depth * sizeof *stack);
    struct path *path = &paths[key % SLOTS];
    while (path->key != key && path->key != 0)
        path = &paths[(size_t)(path - paths + 1) % SLOTS];
    path->key = key;
    path->seen = path->attempt == attempt ? path->seen + 1 : 1;
    path->attempt = attempt;
    if (path->seen <= path->failed || (path->seen > TURNS && !getenv("CLADIST_EVERY_FAULT")))
        return false;
    path->failed = path->seen;
    failed_call = name;
    failed_depth = depth;
    memcpy(failed_stack, stack, sizeof stack);
    failures++;
    has_injected = true;
    return true;
}

static void give_up(const char *why, const char *file, int line) {
    print_error("%s after a failure of %s at\n", why,
                failed_call != NULL ? failed_call : "nothing");
    backtrace_symbols_fd(failed_stack, failed_depth, fileno(stderr));
    _fail(file, line);
}

void arm(void) {
    cld_fail(CLD_OK, "");
    attempt++;
    has_injected = false;
    is_armed = true;
}

bool has_failed(cld_status status, const char *file, int line) {
    is_armed = false;
    if (status == CLD_OK)
        return false;
    /* A driver that fails to list its devices must not hide the others', so it is passed over. */
    const bool is_unlisted = strstr(cld_last_error(), "no device matches") != NULL;
    const bool is_fitting = is_unlisted || status == CLD_ERROR_MEMORY ||
                            status == CLD_ERROR_DEVICE || status == CLD_ERROR_NO_DEVICE ||
                            status == CLD_ERROR_FILE || status == CLD_ERROR_WRITE;
    if (!has_injected || !is_fitting || *cld_last_error() == '\0') {
        print_error("status %d '%s'\n", status, cld_last_error());
        give_up("that is the wrong error", file, line);
    }
    return true;
}

void note_bytes(const void *bytes, size_t size, const char *file, int line) {
    const uint64_t hash = cld_hash_bytes(0, bytes, size);
    assert_in_range(note_count, 0, MOST_NOTES - 1);
    if (failed_call != NULL && notes[note_count] != hash)
        give_up("the result differs", file, line);
    notes[note_count++] = hash;
}

void note_tensor(cld_tensor *tensor, const char *file, int line) {
    static char elements[MOST_BYTES];
    const size_t bytes =
        (size_t)cld_tensor_count(tensor) * cld_dtype_size(cld_tensor_dtype(tensor));
    assert_in_range(bytes, 1, MOST_BYTES);
    TRY(cld_tensor_read(elements, bytes, tensor));
    note_bytes(elements, bytes, file, line);
    cld_tensor_release(tensor);
}

static void run_once(scenario play, bool is_disturbed) {
    const int handles = live_handles;
    cld_context *const lasting = context;
    note_count = 0;
    failed_call = NULL;
    may_fail = is_disturbed;
    OK(cld_context_create(&context, NULL));
    play();
    if (current_stats().bytes_in_use != 0 || context->references != 1)
        give_up("an object is left", __FILE__, __LINE__);
    cld_context_release(context);
    context = lasting;
    if (live_handles != handles)
        give_up("a handle is left", __FILE__, __LINE__);
}

void fail_each_call(void **state) {
    const scenario *play = *state;
    failures = 0;
    run_once(*play, false);
    do {
        run_once(*play, true);
    } while (failed_call != NULL);
    print_message("%d calls failed in turn\n", failures);
    assert_true(failures > 0);
}
