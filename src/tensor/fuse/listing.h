/* A kernel with every number moved into its parameters. Equal listings have equal source. */
#ifndef CLD_TENSOR_FUSE_LISTING_H
#define CLD_TENSOR_FUSE_LISTING_H

#include "tensor/fuse/abi.h"
#include "tensor/fuse/draft.h"

enum {
    CLD_MAX_LISTED = 2 * CLD_MAX_LINES,
    CLD_MAX_ARGUMENT_BYTES = 1024 /* the least that OpenCL promises, and all that PoCL gives */
};

typedef enum cld_frame {
    CLD_FRAME_MAP,
    CLD_FRAME_FOLD_ALONG, /* the inner axis is reduced */
    CLD_FRAME_FOLD_ACROSS
} cld_frame;

typedef struct cld_line {
    uint8_t code, dtype;
    int16_t index, arguments[3], detail;
    int16_t at; /* the byte at which its bound or constant lies among the parameters */
} cld_line;

/* It has no padding, so its bytes up to the last line are a key. */
typedef struct cld_listing {
    uint64_t functions; /* a hash of them */
    int16_t group, line_count;
    uint8_t frame, lanes, input_count, result_count;
    bool is_wide; /* indices need 64 bits */
    bool has_rows, has_slices, float64;
    int32_t unused;
    cld_line lines[CLD_MAX_LISTED];
} cld_listing;

/* A constant that each replay of a capture sets anew. */
typedef struct cld_patch {
    int at, feed;
    cld_dtype dtype;
    bool checked;
} cld_patch;

typedef struct cld_parameters {
    int size;
    union {
        cld_extent extent;
        unsigned char bytes[CLD_MAX_ARGUMENT_BYTES];
    };
} cld_parameters;

/* A context's working memory for making kernels. */
typedef struct cld_workshop {
    cld_draft draft;
    cld_listing listing;
    int patch_count;
    cld_patch patches[CLD_MAX_LINES];
} cld_workshop;

/* Turns the draft into the listing, its patches and its parameters, with the extent set as far as
 * `chunks`. False if that does not fit one kernel. */
bool cld_arrange(cld_workshop *workshop, cld_parameters *parameters, const cld_context *context);

/* True if it draws or calls a function, and so is bound by arithmetic and not by memory. */
bool cld_listing_is_busy(const cld_listing *listing);

/* Writes the kernel's source, which the caller frees. */
cld_status cld_listing_source(char **source, const cld_listing *listing,
                              const cld_function *const *functions, int function_count);

#endif
