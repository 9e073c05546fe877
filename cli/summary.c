#include "summary.h"

#include <inttypes.h>
#include <math.h>

outcome print_summary(const session *s) {
    const cld_result *result = &s->result;
    printf("stopped  %s, after %" PRId64 " generations, %" PRId64 " evaluations and %.2f s\n",
           cld_reason_name(result->reason), result->generations, result->evaluations,
           result->seconds);
    printf("search   %s, population %" PRId64 "\n", result->algorithm, result->population);
    for (int rank = 0; rank < result->ranks; rank++) {
        cld_rank_info info = {.size = sizeof info};
        TRY(library(cld_search_get_rank(&info, s->search, rank)));
        if (result->ranks == 1)
            printf("device   %s\n", info.device);
        else
            printf("rank %-3d %s, %" PRId64 " evaluations\n", rank, info.device, info.evaluations);
    }
    printf("seed     %" PRId64 "\n", result->seed);
    return DONE;
}

void append(json_t **array, json_t *item) {
    if (json_array_append_new(*array, item) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

json_t *json_of_number(double value) {
    if (isfinite(value))
        return json_real(value);
    return isnan(value) ? json_null() : json_string(value > 0 ? "Infinity" : "-Infinity");
}

static json_t *json_of_ranks(const session *s) {
    json_t *ranks = json_array();
    for (int rank = 0; rank < s->result.ranks; rank++) {
        cld_rank_info info = {.size = sizeof info};
        cld_search_get_rank(&info, s->search, rank);
        append(&ranks, json_pack("{ss sI sI}", "device", info.device, "generations",
                                 (json_int_t)info.generations, "evaluations",
                                 (json_int_t)info.evaluations));
    }
    return ranks;
}

outcome print_json(const session *s, json_t *own) {
    const cld_result *result = &s->result;
    json_t *ranks = json_of_ranks(s);
    json_t *object = json_pack(
        "{sO ss sI sI sI sI sf ss sO*}", "device",
        json_object_get(json_array_get(ranks, 0), "device"), "algorithm", result->algorithm, "seed",
        (json_int_t)result->seed, "population", (json_int_t)result->population, "generations",
        (json_int_t)result->generations, "evaluations", (json_int_t)result->evaluations, "seconds",
        result->seconds, "reason", cld_reason_name(result->reason), "ranks",
        result->ranks > 1 ? ranks : NULL);
    const bool is_whole = json_object_update(object, own) == 0;
    if (is_whole) {
        json_dumpf(object, stdout, 0);
        putchar('\n');
    }
    json_decref(object);
    json_decref(ranks);
    json_decref(own);
    REQUIRE(is_whole, FAILED, "out of memory");
    return DONE;
}
