#include "tour_output.h"

#include "summary.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

typedef struct tour_answer {
    const session *session;
    const city_file *cities;
    const int64_t *tour;
} tour_answer;

static void write_length(FILE *out, const tour_answer *answer) {
    fprintf(out, answer->cities->info.has_whole_distances ? "%.0f%s" : "%.10g%s",
            answer->session->result.value, answer->cities->unit);
}

static outcome print_as_text(const tour_answer *answer) {
    const city_file *cities = answer->cities;
    printf("tour     ");
    for (int64_t i = 0; i < cities->info.cities; i++) {
        const int64_t city = answer->tour[i];
        if (cities->names != NULL && *cities->names[city] != '\0')
            printf("%s%s", i > 0 ? " > " : "", cities->names[city]);
        else
            printf("%s%" PRId64, i == 0 ? "" : cities->names != NULL ? " > " : " ", city + 1);
    }
    /* After the tour, so that a long one does not scroll these away. */
    printf("\nproblem  %s, %" PRId64 " cities\nlength   ", cities->title, cities->info.cities);
    write_length(stdout, answer);
    putchar('\n');
    return print_summary(answer->session);
}

static outcome print_as_json(const tour_answer *answer) {
    const city_file *cities = answer->cities;
    json_t *tour = json_array();
    json_t *names = cities->names != NULL ? json_array() : NULL;
    for (int64_t i = 0; i < cities->info.cities; i++) {
        append(&tour, json_integer(answer->tour[i] + 1));
        if (cities->names != NULL)
            append(&names, json_string(cities->names[answer->tour[i]]));
    }
    const double value = answer->session->result.value;
    json_t *length =
        cities->info.has_whole_distances ? json_integer((json_int_t)value) : json_of_number(value);
    return print_json(answer->session, json_pack(cities->names != NULL ? "{so so so}" : "{so so}",
                                                 "length", length, "tour", tour, "names", names));
}

static outcome write_tsplib(FILE *out, const tour_answer *answer) {
    const int64_t count = answer->cities->info.cities;
    fprintf(out, "NAME : %s.tour\nCOMMENT : Length ", answer->cities->title);
    write_length(out, answer);
    fprintf(out, "\nTYPE : TOUR\nDIMENSION : %" PRId64 "\nTOUR_SECTION\n", count);
    for (int64_t i = 0; i < count; i++)
        fprintf(out, "%" PRId64 "\n", answer->tour[i] + 1);
    fputs("-1\nEOF\n", out);
    return DONE;
}

static outcome write_svg(FILE *out, const tour_answer *answer) {
    const city_file *cities = answer->cities;
    return library(cld_tsp_draw(out, cities->tsp, answer->tour, cities->title,
                                (const char *const *)cities->names, 1, cities->unit));
}

static outcome save(const char *path, outcome (*write)(FILE *, const tour_answer *),
                    const tour_answer *answer) {
    if (path == NULL)
        return DONE;
    FILE *out = fopen(path, "w");
    REQUIRE(out != NULL, FAILED, "%s: %s", path, strerror(errno));
    const outcome written = write(out, answer);
    const bool failed = ferror(out) != 0;
    REQUIRE(fclose(out) == 0 && !failed, FAILED, "%s: %s", path, strerror(errno));
    return written;
}

outcome give_tour(const session *s, const city_file *cities, const int64_t *tour) {
    const tour_answer answer = {s, cities, tour};
    outcome ending = save(option_text(s, OPTION_TOUR), write_tsplib, &answer);
    ending = first_failure(ending, save(option_text(s, OPTION_PLOT), write_svg, &answer));
    return first_failure(ending, s->options.values[OPTION_JSON].given ? print_as_json(&answer)
                                                                      : print_as_text(&answer));
}
