#include "output.h"

#include <inttypes.h>
#include <jansson.h>

void write_length(FILE *out, const tour_answer *answer) {
    fprintf(out, answer->cities->info.whole_distances ? "%.0f%s" : "%.10g%s", answer->result.value,
            answer->cities->unit);
}

outcome write_text(FILE *out, const tour_answer *answer) {
    const city_file *cities = answer->cities;
    const cld_result *result = &answer->result;
    fprintf(out, "tour     ");
    for (int64_t i = 0; i < cities->info.cities; i++) {
        const int64_t city = answer->tour[i];
        if (cities->names != NULL && *cities->names[city] != '\0')
            fprintf(out, "%s%s", i > 0 ? " > " : "", cities->names[city]);
        else
            fprintf(out, "%s%" PRId64, i == 0 ? "" : cities->names != NULL ? " > " : " ", city + 1);
    }
    /* After the tour, so that a long one does not scroll these away. */
    fprintf(out, "\nproblem  %s, %" PRId64 " cities\nlength   ", cities->title,
            cities->info.cities);
    write_length(out, answer);
    fprintf(
        out, "\nstopped  %s, after %" PRId64 " generations, %" PRId64 " evaluations and %.2f s\n",
        cld_reason_name(result->reason), result->generations, result->evaluations, result->seconds);
    fprintf(out, "search   %s, population %" PRId64 "\n", result->algorithm, result->population);
    fprintf(out, "device   %s\nseed     %" PRId64 "\n", answer->device.name, result->seed);
    return DONE;
}

outcome write_json(FILE *out, const tour_answer *answer) {
    const city_file *cities = answer->cities;
    const cld_result *result = &answer->result;
    json_t *tour = json_array();
    json_t *names = cities->names != NULL ? json_array() : NULL;
    int failed = 0;
    for (int64_t i = 0; i < cities->info.cities; i++) {
        failed |= json_array_append_new(tour, json_integer(answer->tour[i] + 1));
        if (cities->names != NULL)
            failed |= json_array_append_new(names, json_string(cities->names[answer->tour[i]]));
    }
    json_t *length = cities->info.whole_distances ? json_integer((json_int_t)result->value)
                                                  : json_real(result->value);
    json_t *object = json_pack(
        "{ss ss sI sI sI sI sf ss so so so*}", "device", answer->device.name, "algorithm",
        result->algorithm, "seed", (json_int_t)result->seed, "population",
        (json_int_t)result->population, "generations", (json_int_t)result->generations,
        "evaluations", (json_int_t)result->evaluations, "seconds", result->seconds, "reason",
        cld_reason_name(result->reason), "length", length, "tour", tour, "names", names);
    failed |= object == NULL;
    if (!failed) {
        json_dumpf(object, out, 0);
        fputc('\n', out);
    }
    json_decref(object);
    REQUIRE(!failed, FAILED, "out of memory");
    return DONE;
}

outcome write_tsplib(FILE *out, const tour_answer *answer) {
    const int64_t count = answer->cities->info.cities;
    fprintf(out, "NAME : %s.tour\nCOMMENT : Length ", answer->cities->title);
    write_length(out, answer);
    fprintf(out, "\nTYPE : TOUR\nDIMENSION : %" PRId64 "\nTOUR_SECTION\n", count);
    for (int64_t i = 0; i < count; i++)
        fprintf(out, "%" PRId64 "\n", answer->tour[i] + 1);
    fputs("-1\nEOF\n", out);
    return DONE;
}
