#include "runtime/device.h"

#include "runtime/driver.h"
#include "runtime/util.h"

#include <pthread.h>
#include <stdio.h>
#include <strings.h>

enum {
    COMPUTE_CAPABILITY = 0x4000, /* its major number, in cl_nv_device_attribute_query */
    FIRST_WITH_FENCES = 7,
    MAX_PLATFORMS = 16,
    MAX_DEVICES = 64,
    MAX_DIMENSIONS = 16,
    MAX_TEXT = 1024,
    MAX_CPU_LOCAL_BYTES = 1 << 21 /* It lies on a thread's stack: see group.cl. */
};

typedef struct device_list {
    cl_device_id ids[MAX_DEVICES];
    int count;
} device_list;

/* Drivers start up during the first listing, and not all of them survive two threads doing that. */
static pthread_mutex_t listing = PTHREAD_MUTEX_INITIALIZER;

/* CUDA's loader cuts this variable short as it reads it, and the processes that this one starts
 * would then find only the first driver. */
static cl_uint list_platforms(cl_platform_id *platforms) {
    char *drivers = getenv("OCL_ICD_FILENAMES");
    char *whole = drivers != NULL ? strdup(drivers) : NULL;
    cl_uint count = 0;
    const cl_int error = clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    if (whole != NULL && strcmp(drivers, whole) != 0)
        memcpy(drivers, whole, strlen(whole) + 1);
    free(whole);
    return error == CL_SUCCESS ? count : 0;
}

static bool holds(cl_device_id id, cl_device_info what) {
    cl_bool value = CL_FALSE;
    clGetDeviceInfo(id, what, sizeof value, &value, NULL);
    return value;
}

/* Kernels are compiled on the spot, and share their structs with the host. */
static bool is_usable(cl_device_id id) {
    char language[MAX_TEXT] = "";
    clGetDeviceInfo(id, CL_DEVICE_OPENCL_C_VERSION, sizeof language, language, NULL);
    return strcmp(language, "OpenCL C 1.2") >= 0 && holds(id, CL_DEVICE_AVAILABLE) &&
           holds(id, CL_DEVICE_COMPILER_AVAILABLE) && holds(id, CL_DEVICE_ENDIAN_LITTLE);
}

static cld_status list_devices(device_list *list) {
    CLD_TRY(cld_driver_enter());
    cl_platform_id platforms[MAX_PLATFORMS];
    list->count = 0;
    pthread_mutex_lock(&listing);
    const cl_uint platform_count = list_platforms(platforms);
    for (int i = 0; i < cld_min(platform_count, MAX_PLATFORMS) && list->count < MAX_DEVICES; i++) {
        const cl_uint room = (cl_uint)(MAX_DEVICES - list->count);
        cl_uint found = 0;
        /* A driver installed without its hardware fails here, and must not hide the others. */
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, list->ids + list->count,
                           &found) == CL_SUCCESS)
            list->count += (int)cld_min(found, room);
    }
    pthread_mutex_unlock(&listing);
    const int listed = list->count;
    list->count = 0;
    for (int i = 0; i < listed; i++)
        if (is_usable(list->ids[i]))
            list->ids[list->count++] = list->ids[i];
    CLD_CHECK(list->count > 0 || listed == 0, CLD_ERROR_NO_DEVICE,
              "no OpenCL device here is available, little-endian and able to compile OpenCL C 1.2: "
              "install a newer driver, or PoCL to run on the CPU");
    CLD_CHECK(list->count > 0, CLD_ERROR_NO_DEVICE,
              "no OpenCL %s was found: install your GPU's OpenCL driver, or PoCL to run on the CPU "
              "(on Debian and Ubuntu: apt install pocl-opencl-icd)",
              platform_count == 0 ? "platform" : "device");
    return CLD_OK;
}

cld_status cld_device_query(cld_device *device, cl_device_id id) {
    char name[MAX_TEXT];
    char platform_name[MAX_TEXT];
    cl_platform_id platform;
    cl_device_type type;
    cl_device_fp_config float32;
    cl_device_fp_config float64;
    cl_bool unified;
    cl_uint units;
    cl_uint megahertz;
    cl_uint lanes;
    cl_ulong memory;
    cl_ulong allocation;
    cl_ulong local;
    size_t group_size;
    size_t item_sizes[MAX_DIMENSIONS];
    const struct {
        cl_device_info what;
        size_t size;
        void *value;
    } queries[] = {
        {CL_DEVICE_NAME, sizeof name, name},
        {CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform},
        {CL_DEVICE_TYPE, sizeof type, &type},
        {CL_DEVICE_SINGLE_FP_CONFIG, sizeof float32, &float32},
        {CL_DEVICE_DOUBLE_FP_CONFIG, sizeof float64, &float64},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified},
        {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units},
        {CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof megahertz, &megahertz},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof lanes, &lanes},
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof allocation, &allocation},
        {CL_DEVICE_LOCAL_MEM_SIZE, sizeof local, &local},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group_size, &group_size},
        {CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof item_sizes, item_sizes},
    };
    for (size_t i = 0; i < CLD_COUNT(queries); i++)
        CLD_TRY_CL(clGetDeviceInfo(id, queries[i].what, queries[i].size, queries[i].value, NULL),
                   "describe a device");
    CLD_TRY_CL(
        clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL),
        "describe a platform");

    /* The fences are written for NVIDIA's own compiler, not for other drivers of its cards. */
    cl_uint capability = 0;
    if (strcmp(platform_name, "NVIDIA CUDA") == 0)
        CLD_TRY_CL(clGetDeviceInfo(id, COMPUTE_CAPABILITY, sizeof capability, &capability, NULL),
                   "describe a device");

    const int64_t discrete = unified ? 0 : INT64_C(1) << 40;
    *device = (cld_device){.id = id,
                           .platform = platform,
                           .info = {.size = sizeof device->info,
                                    .is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0,
                                    .has_float64 = float64 != 0,
                                    .compute_units = (int)units,
                                    .memory = memory,
                                    .max_allocation = allocation},
                           .local_bytes = (int64_t)local,
                           .max_group_size = cld_min((int64_t)group_size, (int64_t)item_sizes[0]),
                           .float_lanes = lanes,
                           .divides_exactly = (float32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
                           .has_fences = capability >= FIRST_WITH_FENCES,
                           .power = discrete + (int64_t)units * megahertz};
    /* Without doubles, nobody chose float32 for its speed, and 110 / 110 must still be 1. */
    device->prefers_exact = device->divides_exactly && !device->info.has_float64;
    if (!device->info.is_gpu)
        device->local_bytes = cld_min(device->local_bytes, MAX_CPU_LOCAL_BYTES);
    snprintf(device->info.name, sizeof device->info.name, "%.255s", name);
    snprintf(device->info.platform, sizeof device->info.platform, "%.255s", platform_name);
    return CLD_OK;
}

static cld_status get_device(cld_device *device, int index) {
    device_list list;
    CLD_TRY(list_devices(&list));
    CLD_CHECK(index >= 0 && index < list.count, CLD_ERROR_ARGUMENT,
              "there is no device %d: they are numbered 0 to %d", index, list.count - 1);
    return cld_device_query(device, list.ids[index]);
}

cld_status cld_device_count(int *count) {
    CLD_CHECK_GIVEN(count);
    *count = 0;
    device_list list;
    CLD_TRY(list_devices(&list));
    *count = list.count;
    return CLD_OK;
}

cld_status cld_device_describe(cld_device_info *info, int index) {
    cld_device device;
    CLD_TRY(get_device(&device, index));
    return cld_fill_sized(info, &device.info, sizeof device.info);
}

static bool matches(const cld_device *device, int index, int count, const char *choice) {
    if (*choice == '\0')
        return true;
    if (strcasecmp(choice, "gpu") == 0)
        return device->info.is_gpu;
    if (strcasecmp(choice, "cpu") == 0)
        return !device->info.is_gpu;
    /* A number that is clearly no index, such as 4090, is part of a name. */
    char *end;
    const long number = strtol(choice, &end, 10);
    if (*end == '\0' && number < cld_max(count, MAX_DEVICES))
        return number == index;
    return strcasestr(device->info.name, choice) || strcasestr(device->info.platform, choice);
}

typedef struct match {
    int64_t merit; /* 0 for a CPU */
    int index;
} match;

static int by_merit(const void *first, const void *second) {
    const match *a = first;
    const match *b = second;
    return a->merit != b->merit ? (a->merit > b->merit ? -1 : 1) : a->index - b->index;
}

cld_status cld_device_choose(cld_device *chosen, int *index, const char *choice, int process) {
    CLD_CHECK(process >= 0, CLD_ERROR_ARGUMENT, "there is no process %d", process);
    const char *origin = "";
    if (choice == NULL || *choice == '\0') {
        const char *variable = getenv("CLADIST_DEVICE");
        choice = variable != NULL ? variable : "";
        origin = " (from CLADIST_DEVICE)";
    }
    device_list list;
    CLD_TRY(list_devices(&list));

    char names[MAX_TEXT] = "";
    match found[MAX_DEVICES];
    int count = 0;
    for (int i = 0; i < list.count; i++) {
        cld_device device;
        CLD_TRY(cld_device_query(&device, list.ids[i]));
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%d: %s", i ? ", " : "", i, device.info.name);
        if (matches(&device, i, list.count, choice))
            found[count++] = (match){device.info.is_gpu ? 1 + device.power : 0, i};
    }
    CLD_CHECK(count > 0, CLD_ERROR_ARGUMENT, "no device matches '%s'%s; there is %s%s", choice,
              origin, names,
              strcasecmp(choice, "gpu") == 0
                  ? " (a GPU needs its OpenCL driver, named in /etc/OpenCL/vendors)"
                  : "");
    qsort(found, (size_t)count, sizeof *found, by_merit);
    while (found[0].merit > 0 && found[count - 1].merit == 0)
        count--;
    *index = found[process % count].index;
    return cld_device_query(chosen, list.ids[*index]);
}

cld_status cld_device_find(int *index, const char *choice, int process) {
    CLD_CHECK_GIVEN(index);
    cld_device device;
    return cld_device_choose(&device, index, choice, process);
}
