#include "support/support.h"

#include "runtime/buffer.h"

#include <ctype.h>
#include <sys/wait.h>
#include <unistd.h>

static void devices_are_found_by_index_kind_and_name(void **state) {
    int count;
    int index;
    OK(cld_device_count(&count));
    for (int i = 0; i < count; i++) {
        cld_device_info info = {.size = sizeof info};
        cld_device_info found = {.size = sizeof found};
        char choice[32];
        OK(cld_device_describe(&info, i));
        snprintf(choice, sizeof choice, "%d", i);
        OK(cld_device_find(&index, choice, 0));
        assert_int_equal(index, i);

        OK(cld_device_find(&index, info.is_gpu ? "GPU" : "cpu", 0));
        OK(cld_device_describe(&found, index));
        assert_int_equal(found.is_gpu, info.is_gpu);

        for (int c = 0; c < 7; c++)
            choice[c] = (char)toupper((unsigned char)info.name[c + 1]);
        choice[7] = '\0';
        OK(cld_device_find(&index, choice, 0));
        OK(cld_device_describe(&found, index));
        assert_non_null(strcasestr(found.name, choice));
    }
    FAILS(cld_device_find(&index, "abacus", 0), CLD_ERROR_ARGUMENT, context->device.info.name);
    FAILS(cld_device_find(&index, "63", 0), CLD_ERROR_ARGUMENT, "no device matches '63'");
}

static void an_older_struct_is_filled_only_as_far_as_it_goes(void **state) {
    cld_device_info info = {.size = offsetof(cld_device_info, compute_units), .compute_units = -7};
    OK(cld_context_describe(&info, context));
    assert_string_equal(info.name, context->device.info.name);
    assert_int_equal(info.compute_units, -7);
    info.size = 0;
    FAILS(cld_context_describe(&info, context), CLD_ERROR_ARGUMENT,
          "set it to the struct's sizeof");
}

static void an_adopted_queue_is_retained_and_shares_memory(void **state) {
    cl_context theirs = clCreateContext(NULL, 1, &context->device.id, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(theirs, context->device.id, 0, NULL);
    int32_t values[3] = {4, 5, 6};
    cl_mem memory = clCreateBuffer(theirs, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    cld_context *adopted;
    cld_tensor *tensor;
    cld_tensor *refused;
    OK(cld_context_adopt(&adopted, queue));
    OK(cld_tensor_wrap(&tensor, adopted, memory, CLD_INT32, 1, (const int64_t[]){3}));
    FAILS(cld_tensor_wrap(&refused, adopted, memory, CLD_INT32, 1, (const int64_t[]){4}),
          CLD_ERROR_ARGUMENT, "outside its storage");
    FAILS(cld_tensor_wrap(&refused, context, memory, CLD_INT32, 0, NULL), CLD_ERROR_ARGUMENT,
          "another cl_context");
    cl_mem input = clCreateBuffer(theirs, CL_MEM_READ_ONLY, sizeof values, NULL, NULL);
    FAILS(cld_tensor_wrap(&refused, adopted, input, CLD_INT32, 0, NULL), CLD_ERROR_ARGUMENT,
          "make it with CL_MEM_READ_WRITE");
    clReleaseMemObject(input);
    assert_ptr_equal(cld_context_queue(adopted), queue);
    clReleaseMemObject(memory);
    clReleaseCommandQueue(queue);
    clReleaseContext(theirs);
    cld_context_release(adopted);

    OK(cld_tensor_write(tensor, (const int32_t[]){7, 8, 9}, sizeof values));
    OK(cld_tensor_expose(&memory, tensor));
    assert_int_equal(
        clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL),
        CL_SUCCESS);
    assert_int_equal(values[2], 9);
    cld_tensor_release(tensor);
}

static void an_out_of_order_queue_is_refused(void **state) {
    cl_command_queue queue = clCreateCommandQueue(context->handle, context->device.id,
                                                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (queue == NULL)
        skip();
    cld_context *adopted;
    FAILS(cld_context_adopt(&adopted, queue), CLD_ERROR_ARGUMENT, "out of order");
    assert_null(adopted);
    clReleaseCommandQueue(queue);
}

static void the_pool_recycles_all_but_exposed_buffers(void **state) {
    const uint64_t before = current_stats().allocations;
    for (int64_t i = 0; i < 100; i++) {
        cld_buffer *buffer;
        OK(cld_buffer_create(&buffer, context, 1000000 - 100 * i, NULL));
        cld_buffer_release(buffer);
    }
    assert_int_equal(current_stats().allocations, before + 1);

    cld_tensor *tensor;
    cl_mem memory;
    OK(cld_tensor_create(&tensor, context, CLD_UINT8, 1, (const int64_t[]){1000000}, NULL));
    OK(cld_tensor_expose(&memory, tensor));
    const uint64_t pooled = current_stats().pooled_bytes;
    cld_tensor_release(tensor);
    assert_int_equal(current_stats().pooled_bytes, pooled);
}

/* Together they are several times the room in which they wait. */
static void small_writes_keep_what_their_source_held(void **state) {
    enum {
        COUNT = 5000
    };
    static int32_t found[COUNT];
    cld_buffer *buffer;
    OK(cld_buffer_create(&buffer, context, sizeof found, NULL));
    for (int32_t i = 0; i < COUNT; i++)
        OK(cld_buffer_write(buffer, i * (int64_t)sizeof i, &i, sizeof i));
    OK(cld_buffer_read(found, buffer, 0, sizeof found));
    for (int32_t i = 0; i < COUNT; i++)
        assert_int_equal(found[i], i);
    cld_buffer_release(buffer);
}

static void use_after_fork_is_an_error(void **state) {
    cld_tensor *tensor;
    OK(cld_tensor_create(&tensor, context, CLD_INT32, 0, NULL, NULL));
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        int32_t value;
        cld_context *other;
        const bool refused = cld_tensor_read(&value, sizeof value, tensor) == CLD_ERROR_STATE &&
                             cld_context_create(&other, NULL) == CLD_ERROR_STATE;
        cld_tensor_release(tensor);
        cld_context_release(context);
        _exit(!refused);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    cld_tensor_release(tensor);
}

static void releasing_null_does_nothing(void **state) {
    const cld_context_stats before = current_stats();
    cld_context_release(NULL);
    cld_tensor_release(NULL);
    cld_space_release(NULL);
    cld_objective_release(NULL);
    cld_search_release(NULL);
    cld_tsp_release(NULL);
    const cld_context_stats after = current_stats();
    assert_memory_equal(&before, &after, sizeof before);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(devices_are_found_by_index_kind_and_name),
                                       TEST(an_older_struct_is_filled_only_as_far_as_it_goes),
                                       TEST(an_adopted_queue_is_retained_and_shares_memory),
                                       TEST(an_out_of_order_queue_is_refused),
                                       TEST(the_pool_recycles_all_but_exposed_buffers),
                                       TEST(small_writes_keep_what_their_source_held),
                                       TEST(use_after_fork_is_an_error),
                                       TEST(releasing_null_does_nothing)};
    return RUN(tests);
}
