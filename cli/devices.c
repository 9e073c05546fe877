#include "command.h"

#include <stdio.h>
#include <string.h>

outcome devices_command(int argc, char **argv) {
    if (argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0))
        return print_help();
    REQUIRE(argc == 1, BAD_INPUT, "devices takes no arguments, but got '%s'", argv[1]);
    int count;
    int chosen;
    TRY(library(cld_device_count(&count)));
    /* The list matters most when CLADIST_DEVICE names nothing on it. */
    if (library(cld_device_find(&chosen, NULL, 0)) != DONE)
        chosen = -1;
    for (int i = 0; i < count; i++) {
        cld_device_info info = {.size = sizeof info};
        TRY(library(cld_device_describe(&info, i)));
        printf("%d: %s (%s), %s, %d compute units, %.1f GiB, %s%s\n", i, info.name, info.platform,
               info.is_gpu ? "GPU" : "CPU", info.compute_units, (double)info.memory / 0x1p30,
               info.has_float64 ? "float64" : "no float64", i == chosen ? " [default]" : "");
    }
    return DONE;
}
