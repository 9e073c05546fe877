/* A step that is traced once, and then replayed without building or planning its expressions. */
#ifndef CLADIST_TENSOR_CAPTURE_H
#define CLADIST_TENSOR_CAPTURE_H

#include <cladist/tensor.h>

/* The recorded kernels of one step. */
typedef struct cld_capture cld_capture;

/* Computes `outputs` from `inputs`, which it does not own. The caller takes the outputs, also after
 * a failure. They start as NULL, and end before the first that stays so. */
typedef cld_status (*cld_step_function)(cld_tensor **outputs, cld_tensor *const *inputs,
                                        void *user);

/* Calls `step` once, on stand-ins with the shapes and types of `inputs`, and records its kernels.
 * Nothing runs, nothing is written and no generator advances until a replay. Meanwhile, reading a
 * value is CLD_ERROR_STATE, as is an operation whose result's shape depends on values, and other
 * threads' tensor calls on the context wait. Tensors computed in the step cannot be used after it.
 *
 * Other tensors and generators that the step uses are kept, and each replay sees them as they are
 * then. Numbers that are not inputs are fixed. */
CLD_API cld_status cld_capture_create(cld_capture **capture, cld_context *context,
                                      cld_step_function step, void *user, int input_count,
                                      cld_tensor *const *inputs, int max_outputs);

/* Frees the recording, and ends its hold on the tensors and generators that the step used. */
CLD_API void cld_capture_release(cld_capture *capture);

/* How many outputs the step made, and so each replay gives. */
CLD_API int cld_capture_output_count(const cld_capture *capture);

/* Does what the step would do: its writes, its draws, and its outputs, which are new tensors that
 * share storage with nothing. Inputs of other shapes or types are CLD_ERROR_MISMATCH, before
 * anything is done. A failure leaves NULL in all outputs, and only a lack of memory may come after
 * some of the writes. It cannot be part of another capture. */
CLD_API cld_status cld_capture_replay(cld_tensor **outputs, cld_capture *capture,
                                      cld_tensor *const *inputs);

/* Replays a step with no more outputs than inputs `times` times, with each output taking the place
 * of the input at its position. `state` holds the inputs: those replaced are released. */
CLD_API cld_status cld_capture_repeat(cld_tensor **state, cld_capture *capture, int64_t times);

#endif
