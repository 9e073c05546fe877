#include "evolve/objective.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/tensor.h"

#include <ctype.h>
#include <inttypes.h>

void cld_objective_release(cld_objective *objective) {
    if (objective == NULL)
        return;
    for (int i = 0; i < objective->data_count; i++)
        cld_buffer_release(objective->data[i].buffer);
    cld_layout_release(&objective->layout);
    cld_space_release(objective->space);
    cld_context_release(objective->context);
    free(objective->source);
    free(objective);
}

/* Makes an objective like `model`, with its own copy of, or reference to, all that it points at. */
static cld_status instantiate(cld_objective **result, const cld_objective *model,
                              const cld_space *space, cld_dtype dtype, const char *source) {
    cld_objective *objective = cld_duplicate(model, 1, sizeof *model);
    CLD_CHECK_ALLOCATED(objective);
    cld_context_retain(objective->context);
    for (int i = 0; i < objective->data_count; i++)
        cld_buffer_retain(objective->data[i].buffer);
    objective->space = NULL;
    objective->layout = (cld_layout){0};
    objective->source = source != NULL ? strdup(source) : NULL;

    cld_status status = source == NULL || objective->source != NULL
                            ? cld_space_copy(&objective->space, space)
                            : CLD_OUT_OF_MEMORY();
    if (status == CLD_OK)
        status = cld_layout_create(&objective->layout, objective->space, dtype);
    if (status == CLD_OK)
        *result = objective;
    else
        cld_objective_release(objective);
    return status;
}

cld_status cld_objective_copy(cld_objective **copy, const cld_objective *objective) {
    return instantiate(copy, objective, objective->space, objective->layout.real,
                       objective->source);
}

static cld_status create(cld_objective **objective, const cld_objective *model,
                         const cld_space *space, cld_dtype dtype, const char *source) {
    CLD_CHECK(model->context != NULL && space != NULL, CLD_ERROR_ARGUMENT,
              "an objective needs a context and a space");
    const cld_device_info *device = &model->context->device.info;
    CLD_TRY(cld_dtype_resolve(&dtype, model->context));
    CLD_CHECK(cld_dtype_is_float(dtype), CLD_ERROR_ARGUMENT,
              "an objective computes in float32 or float64, not %s", cld_dtype_name(dtype));
    CLD_CHECK(dtype == CLD_FLOAT32 || device->has_float64, CLD_ERROR_ARGUMENT,
              "%s cannot compute in float64: use float32, or another device", device->name);
    return instantiate(objective, model, space, dtype, source);
}

size_t cld_comment_length(const char *at) {
    if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
        return 0;
    const char *end = strstr(at + 2, at[1] == '/' ? "\n" : "*/");
    return end != NULL ? (size_t)(end - at) + 1 + (at[1] == '*') : strlen(at);
}

static bool draws_numbers(const char *source) {
    static const char *const names[] = {"rng", "cld_uniform", "cld_normal"};
    for (const char *at = source; *at != '\0';) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_')
            length++;
        for (size_t i = 0; i < CLD_COUNT(names); i++)
            if (length == strlen(names[i]) && strncmp(at, names[i], length) == 0)
                return true;
        length += cld_comment_length(at);
        at += length > 0 ? length : 1;
    }
    return false;
}

cld_status cld_objective_create(cld_objective **objective, cld_context *context,
                                const cld_space *space, cld_dtype dtype, const char *source) {
    CLD_CLEAR_RESULT(objective);
    CLD_CHECK_GIVEN(source);
    const cld_objective model = {
        .context = context, .noisy = draws_numbers(source), .goal_count = 1};
    return create(objective, &model, space, dtype, source);
}

cld_status cld_objective_create_host(cld_objective **objective, cld_context *context,
                                     const cld_space *space, cld_dtype dtype,
                                     cld_host_function function, void *user) {
    CLD_CLEAR_RESULT(objective);
    CLD_CHECK_GIVEN(function);
    const cld_objective model = {
        .context = context, .on_host = true, .score_rows = function, .user = user, .goal_count = 1};
    return create(objective, &model, space, dtype, NULL);
}

cld_status cld_objective_create_batch(cld_objective **objective, cld_context *context,
                                      const cld_space *space, cld_dtype dtype,
                                      cld_batch_function function, void *user) {
    CLD_CLEAR_RESULT(objective);
    CLD_CHECK_GIVEN(function);
    const cld_objective model = {.context = context,
                                 .on_host = true,
                                 .score_batch = function,
                                 .user = user,
                                 .goal_count = 1};
    return create(objective, &model, space, dtype, NULL);
}

cld_dtype cld_objective_dtype(const cld_objective *objective) {
    return objective->layout.real;
}

/* Data, scratch arrays and goals are all members of `env`, beside its own two. */
static cld_status claim_name(cld_name name, const cld_objective *objective, const char *text,
                             const char *what) {
    CLD_TRY(cld_name_set(name, text, what));
    bool taken = strcmp(name, "rng") == 0 || strcmp(name, "shape") == 0;
    for (int i = 0; i < objective->data_count; i++)
        taken |= strcmp(name, objective->data[i].name) == 0;
    for (int i = 0; i < objective->scratch_count; i++)
        taken |= strcmp(name, objective->scratch[i].name) == 0;
    for (int i = 0; i < objective->goal_count; i++)
        taken |= strcmp(name, objective->goals[i].name) == 0;
    CLD_CHECK(!taken, CLD_ERROR_ARGUMENT, "env->%s exists already: choose another %s name", name,
              what);
    return CLD_OK;
}

static cld_status check_direction(cld_direction direction) {
    CLD_CHECK(direction == CLD_MINIMIZE || direction == CLD_MAXIMIZE, CLD_ERROR_ARGUMENT,
              "%d is not a cld_direction", (int)direction);
    return CLD_OK;
}

cld_status cld_objective_set_direction(cld_objective *objective, cld_direction direction) {
    CLD_CHECK_GIVEN(objective);
    CLD_TRY(check_direction(direction));
    objective->goals[0].direction = direction;
    return CLD_OK;
}

cld_status cld_objective_add_goal(cld_objective *objective, const char *name,
                                  cld_direction direction) {
    CLD_CHECK_GIVEN(objective);
    CLD_TRY(check_direction(direction));
    CLD_CHECK(objective->goal_count < CLD_MAX_GOALS, CLD_ERROR_LIMIT,
              "an objective has at most %d goals", CLD_MAX_GOALS);
    cld_goal goal = {.direction = direction};
    CLD_TRY(claim_name(goal.name, objective, name, "goal"));
    objective->goals[objective->goal_count++] = goal;
    return CLD_OK;
}

cld_status cld_objective_set_data(cld_objective *objective, const char *name, cld_tensor *tensor) {
    CLD_CHECK_GIVEN(objective);
    CLD_CHECK_GIVEN(name);
    CLD_CHECK_GIVEN(tensor);
    CLD_CHECK(tensor->context == objective->context, CLD_ERROR_ARGUMENT,
              "the data '%s' belongs to another context than the objective", name);
    int index = 0;
    while (index < objective->data_count && strcmp(objective->data[index].name, name) != 0)
        index++;
    const bool is_new = index == objective->data_count;
    CLD_CHECK(index < CLD_MAX_DATA, CLD_ERROR_LIMIT, "an objective has at most %d named data",
              CLD_MAX_DATA);

    cld_data data = {.rank = tensor->rank};
    data.dtype = cld_dtype_is_float(tensor->dtype) ? objective->layout.real : tensor->dtype;
    memcpy(data.shape, tensor->shape, sizeof data.shape);
    CLD_TRY(is_new ? claim_name(data.name, objective, name, "data")
                   : cld_name_set(data.name, name, "data"));
    CLD_TRY(cld_tensor_lend(&data.buffer, tensor, data.dtype));
    cld_buffer_release(objective->data[index].buffer);
    objective->data[index] = data;
    objective->data_count += is_new;
    return CLD_OK;
}

cld_status cld_objective_add_scratch(cld_objective *objective, const char *name, cld_dtype dtype,
                                     int64_t length) {
    CLD_CHECK_GIVEN(objective);
    CLD_TRY(cld_dtype_resolve(&dtype, objective->context));
    CLD_CHECK(objective->scratch_count < CLD_MAX_SCRATCH, CLD_ERROR_LIMIT,
              "an objective has at most %d scratch arrays", CLD_MAX_SCRATCH);
    cld_scratch scratch = {.dtype = cld_dtype_is_float(dtype) ? objective->layout.real : dtype,
                           .length = length};
    CLD_TRY(claim_name(scratch.name, objective, name, "scratch array"));
    CLD_CHECK(length >= 0, CLD_ERROR_ARGUMENT, "the scratch array '%s' has the length %" PRId64,
              name, length);
    objective->scratch[objective->scratch_count++] = scratch;
    return CLD_OK;
}

cld_status cld_objective_set_scoring(cld_objective *objective, cld_scoring scoring) {
    CLD_CHECK_GIVEN(objective);
    CLD_CHECK((unsigned)scoring <= CLD_BY_EITHER, CLD_ERROR_ARGUMENT, "%d is not a cld_scoring",
              (int)scoring);
    objective->scoring = scoring;
    return CLD_OK;
}

cld_status cld_objective_set_noisy(cld_objective *objective, bool noisy) {
    CLD_CHECK_GIVEN(objective);
    objective->noisy = noisy;
    return CLD_OK;
}
