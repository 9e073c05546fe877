/* The build defines CLD_CLBLAST and CLD_CBLAS as the SONAMEs that it found. They are loaded on
 * demand: OpenBLAS starts its threads as it is loaded, which a program without products is spared.
 */
#include "runtime/blas.h"

#include "runtime/driver.h"
#include "runtime/util.h"

#include <dlfcn.h>
#include <limits.h>

#ifdef CLD_CLBLAST
#include <clblast_c.h>
#endif
#ifdef CLD_CBLAS
#include <cblas.h>
#endif

#if defined(CLD_CLBLAST) || defined(CLD_CBLAS)

/* A table of functions has a member of each one's name and type. */
#define DECLARE(name) __typeof__(name) *name // NOLINT(bugprone-macro-parentheses): a declaration
#define FIND(table, name) ((table).name = __extension__(__typeof__(name) *) dlsym(library, #name))

/* Where an operand's matrices lie, in elements. */
typedef struct layout {
    size_t leading, stride;
} layout;

static layout layout_of(cld_operand operand, int64_t rows, int64_t columns) {
    return (layout){(size_t)(operand.is_transposed ? rows : columns),
                    operand.is_shared ? 0 : (size_t)(rows * columns)};
}

#endif

#ifdef CLD_CLBLAST

static struct {
    bool is_loaded;
    DECLARE(CLBlastSGemmTempBufferSize);
    DECLARE(CLBlastDGemmTempBufferSize);
    DECLARE(CLBlastSgemmWithTempBuffer);
    DECLARE(CLBlastDgemmWithTempBuffer);
    DECLARE(CLBlastSgemmStridedBatched);
    DECLARE(CLBlastDgemmStridedBatched);
    DECLARE(CLBlastOverrideParameters);
    DECLARE(CLBlastClearCache);
} clblast;

static void load_clblast(void) {
    void *library = dlopen(CLD_CLBLAST, RTLD_NOW | RTLD_LOCAL);
    clblast.is_loaded =
        library != NULL && FIND(clblast, CLBlastSGemmTempBufferSize) &&
        FIND(clblast, CLBlastDGemmTempBufferSize) && FIND(clblast, CLBlastSgemmWithTempBuffer) &&
        FIND(clblast, CLBlastDgemmWithTempBuffer) && FIND(clblast, CLBlastSgemmStridedBatched) &&
        FIND(clblast, CLBlastDgemmStridedBatched) && FIND(clblast, CLBlastOverrideParameters) &&
        FIND(clblast, CLBlastClearCache);
}

enum {
    /* Smaller products leave most of CLBlast's tiles, or of the device, empty. And a fused kernel
     * compiles in a fraction of the time. */
    LEAST_GPU_SIDE = 16,
    LEAST_GPU_RESULT = 128 * 128,
    LEAST_GPU_WORK = 1 << 22,
    /* Its kernels are tuned for devices with this much. */
    LEAST_GROUP = 256,
    LEAST_LOCAL_BYTES = 1 << 15,
    MAX_PADDING = 256 /* of a side, in CLBlast's temporary copies */
};

static bool clblast_suits(const cld_device *device, const cld_product *product) {
    static pthread_once_t loading = PTHREAD_ONCE_INIT;
    if (device->max_group_size < LEAST_GROUP || device->local_bytes < LEAST_LOCAL_BYTES)
        return false;
    const double count = (double)product->count;
    const double rows = (double)product->rows;
    const double columns = (double)product->columns;
    const double depth = (double)product->depth;
    if (cld_min(cld_min(product->rows, product->columns), product->depth) < LEAST_GPU_SIDE ||
        count * rows * columns < LEAST_GPU_RESULT ||
        count * rows * columns * depth < LEAST_GPU_WORK)
        return false;
    /* Its kernels index with an int. */
    const double padded = (rows + MAX_PADDING) * (columns + depth + 2 * MAX_PADDING) +
                          (columns + MAX_PADDING) * (depth + MAX_PADDING);
    if (padded > INT_MAX || count * rows * columns > INT_MAX || count * rows * depth > INT_MAX ||
        count * depth * columns > INT_MAX)
        return false;
    pthread_once(&loading, load_clblast);
    return clblast.is_loaded;
}

static cld_status clblast_status(CLBlastStatusCode code) {
    return cld_driver_status((cl_int)code, "multiply matrices with CLBlast");
}

enum {
    PARAMETERS = 16
};

/* Parameters of the kernel Xgemm that beat those in CLBlast's database. */
static const struct tuning {
    const char *platform;
    CLBlastPrecision precision;
    size_t values[PARAMETERS];
} tunings[] = {
    {"NVIDIA", CLBlastPrecisionSingle, {0, 1, 32, 2, 16, 16, 128, 8, 8, 128, 1, 1, 1, 1, 4, 4}},
    {"NVIDIA", CLBlastPrecisionDouble, {0, 1, 32, 2, 16, 16, 64, 8, 8, 64, 1, 1, 1, 1, 2, 2}},
};

static cld_status tune(const cld_device *device) {
    const char *names[PARAMETERS] = {"GEMMK", "KREG",  "KWG",   "KWI", "MDIMA", "MDIMC",
                                     "MWG",   "NDIMB", "NDIMC", "NWG", "SA",    "SB",
                                     "STRM",  "STRN",  "VWM",   "VWN"};
    for (size_t i = 0; i < CLD_COUNT(tunings); i++)
        if (strstr(device->info.platform, tunings[i].platform) != NULL)
            CLD_TRY(clblast_status(clblast.CLBlastOverrideParameters(
                device->id, "Xgemm", tunings[i].precision, PARAMETERS, names, tunings[i].values)));
    return CLD_OK;
}

/* CLBlast's kernels write by columns. So it is asked for the transposed product, of b and a, which
 * spares it a transposition of the result. */
typedef struct gemm {
    bool float64;
    CLBlastTranspose x_turn, y_turn;
    size_t m, n, k;
    cl_mem x, y, z;
    layout x_layout, y_layout;
    cl_command_queue queue;
} gemm;

#define GEMM_SHAPE(g) CLBlastLayoutColMajor, (g)->x_turn, (g)->y_turn, (g)->m, (g)->n, (g)->k
#define BY_PRECISION(g, narrow, wide, ...)                                                         \
    clblast_status((g)->float64 ? clblast.wide(__VA_ARGS__) : clblast.narrow(__VA_ARGS__))

static cld_status room_for(size_t *bytes, gemm *g, size_t x_offset, size_t y_offset,
                           size_t z_offset) {
    return BY_PRECISION(g, CLBlastSGemmTempBufferSize, CLBlastDGemmTempBufferSize, GEMM_SHAPE(g),
                        x_offset, g->x_layout.leading, y_offset, g->y_layout.leading, z_offset,
                        g->m, &g->queue, bytes);
}

static cld_status multiply_one(cld_context *context, gemm *g, size_t index) {
    const size_t x_offset = index * g->x_layout.stride;
    const size_t y_offset = index * g->y_layout.stride;
    const size_t z_offset = index * g->m * g->n;
    size_t bytes;
    cld_buffer *room;
    CLD_TRY(room_for(&bytes, g, x_offset, y_offset, z_offset));
    CLD_TRY(cld_buffer_create(&room, context, (int64_t)bytes, NULL));
    context->launches++;
    const cld_status status =
        BY_PRECISION(g, CLBlastSgemmWithTempBuffer, CLBlastDgemmWithTempBuffer, GEMM_SHAPE(g), 1,
                     g->x, x_offset, g->x_layout.leading, g->y, y_offset, g->y_layout.leading, 0,
                     g->z, z_offset, g->m, &g->queue, NULL, room->handle);
    cld_buffer_release(room);
    return status;
}

static cld_status clblast_multiply(cld_context *context, const cld_product *product, cld_buffer *c,
                                   const cld_buffer *a, const cld_buffer *b) {
    if (!atomic_exchange(&context->uses_clblast, true))
        CLD_TRY(tune(&context->device));
    gemm g = {.float64 = product->float64,
              .x_turn = product->b.is_transposed ? CLBlastTransposeYes : CLBlastTransposeNo,
              .y_turn = product->a.is_transposed ? CLBlastTransposeYes : CLBlastTransposeNo,
              .m = (size_t)product->columns,
              .n = (size_t)product->rows,
              .k = (size_t)product->depth,
              .x = b->handle,
              .y = a->handle,
              .z = c->handle,
              .x_layout = layout_of(product->b, product->depth, product->columns),
              .y_layout = layout_of(product->a, product->rows, product->depth),
              .queue = context->queue};
    /* Only the kernel for large matrices needs room for operands at an offset. Its batched form
     * allocates outside the pool, and misreads a shared operand, so it gets one product at a time.
     */
    size_t bytes = 1;
    if (product->count > 1)
        CLD_TRY(room_for(&bytes, &g, 1, 1, 1));
    if (bytes == 0) {
        context->launches++;
        return BY_PRECISION(&g, CLBlastSgemmStridedBatched, CLBlastDgemmStridedBatched,
                            GEMM_SHAPE(&g), 1, g.x, 0, g.x_layout.leading, g.x_layout.stride, g.y,
                            0, g.y_layout.leading, g.y_layout.stride, 0, g.z, 0, g.m, g.m * g.n,
                            (size_t)product->count, &g.queue, NULL);
    }
    for (size_t index = 0; index < (size_t)product->count; index++)
        CLD_TRY(multiply_one(context, &g, index));
    return CLD_OK;
}

#endif

#ifdef CLD_CBLAS

static struct {
    bool is_loaded;
    DECLARE(cblas_sgemm);
    DECLARE(cblas_dgemm);
} cblas;

static void load_cblas(void) {
    void *library = dlopen(CLD_CBLAS, RTLD_NOW | RTLD_LOCAL);
    cblas.is_loaded = library != NULL && FIND(cblas, cblas_sgemm) && FIND(cblas, cblas_dgemm);
}

enum {
    LEAST_CPU_WORK = 512 /* in one product; less does not pay for a call */
};

static bool cblas_suits(const cld_device *device, const cld_product *product) {
    (void)device;
    static pthread_once_t loading = PTHREAD_ONCE_INIT;
    const int64_t rows = product->rows;
    const int64_t columns = product->columns;
    if (cld_min(cld_min(rows, columns), product->depth) == 1 ||
        cld_max(cld_max(rows, columns), product->depth) > INT_MAX ||
        (double)rows * (double)columns * (double)product->depth < LEAST_CPU_WORK)
        return false;
    pthread_once(&loading, load_cblas);
    return cblas.is_loaded;
}

static void multiply_on_host(const cld_product *product, void *c, const void *a, const void *b) {
    const layout x = layout_of(product->a, product->rows, product->depth);
    const layout y = layout_of(product->b, product->depth, product->columns);
    const int m = (int)product->rows;
    const int n = (int)product->columns;
#define GEMM(function, type)                                                                       \
    cblas.function(CblasRowMajor, product->a.is_transposed ? CblasTrans : CblasNoTrans,            \
                   product->b.is_transposed ? CblasTrans : CblasNoTrans, m, n,                     \
                   (int)product->depth, 1, (const type *)a + i * x.stride, (int)x.leading,         \
                   (const type *)b + i * y.stride, (int)y.leading, 0,                              \
                   (type *)c + i * (size_t)m * (size_t)n, n)
    for (size_t i = 0; i < (size_t)product->count; i++) {
        if (product->float64)
            GEMM(cblas_dgemm, double);
        else
            GEMM(cblas_sgemm, float);
    }
}

/* A CPU device's buffers lie in host memory, so mapping them copies nothing. */
static cld_status cblas_multiply(cld_context *context, const cld_product *product, cld_buffer *c,
                                 const cld_buffer *a, const cld_buffer *b) {
    const cld_buffer *const buffers[] = {c, a, b};
    void *mapped[CLD_COUNT(buffers)] = {NULL};
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; i < CLD_COUNT(buffers) && code == CL_SUCCESS; i++)
        mapped[i] = clEnqueueMapBuffer(context->queue, buffers[i]->handle, CL_FALSE,
                                       i == 0 ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ, 0,
                                       (size_t)buffers[i]->bytes, 0, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        code = clFinish(context->queue);
    if (code == CL_SUCCESS) {
        context->launches++;
        multiply_on_host(product, mapped[0], mapped[1], mapped[2]);
    }
    for (size_t i = 0; i < CLD_COUNT(buffers) && mapped[i] != NULL; i++) {
        const cl_int unmapped =
            clEnqueueUnmapMemObject(context->queue, buffers[i]->handle, mapped[i], 0, NULL, NULL);
        code = code == CL_SUCCESS ? unmapped : code;
    }
    return cld_driver_status(code, "map matrices for CBLAS");
}

#endif

typedef struct library {
    bool (*suits)(const cld_device *device, const cld_product *product);
    cld_status (*multiply)(cld_context *context, const cld_product *product, cld_buffer *c,
                           const cld_buffer *a, const cld_buffer *b);
} library;

static library library_for(const cld_context *context) {
    library for_cpu = {NULL, NULL};
    library for_gpu = {NULL, NULL};
#ifdef CLD_CBLAS
    for_cpu = (library){cblas_suits, cblas_multiply};
#endif
#ifdef CLD_CLBLAST
    for_gpu = (library){clblast_suits, clblast_multiply};
#endif
    return context->device.info.is_gpu ? for_gpu : for_cpu;
}

bool cld_blas_suits(const cld_context *context, const cld_product *product) {
    const library found = library_for(context);
    return found.suits != NULL && found.suits(&context->device, product);
}

cld_status cld_blas_multiply(cld_context *context, const cld_product *product, cld_buffer *c,
                             const cld_buffer *a, const cld_buffer *b) {
    CLD_TRY(cld_driver_enter());
    return library_for(context).multiply(context, product, c, a, b);
}

void cld_blas_forget(cld_context *context) {
#ifdef CLD_CLBLAST
    if (context->uses_clblast)
        clblast.CLBlastClearCache();
#else
    (void)context;
#endif
}
