/* cladist tsp */
#include "tour_output.h"

#include <stdlib.h>

static outcome read_file(session *s) {
    return read_cities(s->subject, s->options.file);
}

static outcome create(session *s) {
    const city_file *cities = s->subject;
    return library(cld_tsp_search_create(&s->search, s->context, cities->tsp,
                                         option_text(s, OPTION_ALGORITHM)));
}

static cld_status describe(session *s) {
    const city_file *cities = s->subject;
    const cld_status status = cld_report_set_title(s->report, cities->title);
    return status != CLD_OK
               ? status
               : cld_report_set_cities(s->report, cities->info.cities,
                                       (const char *const *)cities->names, 1, cities->unit);
}

/* Turns the best tour so that it starts at the first city. */
static outcome read_tour(int64_t *tour, double *best, int64_t count, cld_search *search) {
    REQUIRE_MEMORY(tour);
    REQUIRE_MEMORY(best);
    TRY(library(cld_search_get_best(best, search)));
    int64_t start = 0;
    while (best[start] != 0)
        start++;
    for (int64_t i = 0; i < count; i++)
        tour[i] = (int64_t)best[(start + i) % count];
    return DONE;
}

static outcome answer(session *s) {
    const city_file *cities = s->subject;
    int64_t *tour = calloc((size_t)cities->info.cities, sizeof *tour);
    double *best = calloc((size_t)cities->info.cities, sizeof *best);
    outcome ending = read_tour(tour, best, cities->info.cities, s->search);
    if (ending == DONE)
        ending = give_tour(s, cities, tour);
    free(best);
    free(tour);
    return ending;
}

outcome tsp_command(int argc, char **argv) {
    static const subcommand kind = {read_file, create, describe, answer, .has_source = false};
    city_file cities = {0};
    const outcome ending = run_session(&kind, &cities, argc, argv);
    free_cities(&cities);
    return ending;
}
