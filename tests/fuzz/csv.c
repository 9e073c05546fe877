/* A CSV file, read as cities and in each way that a problem file can ask for. It counts as accepted
 * if any of these takes it. */
#include "fuzz/fuzz.h"

#include "arrays.h"
#include "cities.h"
#include "text.h"

/* The first is for labels. */
static const char REQUESTS[] =
    "[{\"file\": \"table.csv\", \"column\": \"name\"},"
    " {\"file\": \"table.csv\"},"
    " {\"file\": \"table.csv\", \"header\": true, \"type\": \"int\"},"
    " {\"file\": \"table.csv\", \"header\": false, \"row_labels\": true, \"decimal\": \".\"},"
    " {\"file\": \"table.csv\", \"column\": \"x\", \"type\": \"bool\"},"
    " {\"file\": \"table.csv\", \"columns\": [\"y\", \"x\"], \"decimal\": \",\"}]";

static bool accepts(outcome ending) {
    assert_true(ending == DONE || ending == BAD_INPUT);
    was_accepted |= ending == DONE;
    return ending == DONE;
}

static void as_cities(const char *path) {
    city_file cities = {0};
    if (accepts(read_cities(&cities, path))) {
        assert_true(cities.names == NULL || cities.name_count == (size_t)cities.info.cities);
        for (size_t i = 0; cities.names != NULL && i < cities.name_count; i++)
            assert_true(is_utf8(cities.names[i]));
    }
    free_cities(&cities);
}

static void as_labels(const node *request) {
    json_t *labels;
    json_t *places;
    if (accepts(read_labels(&labels, &places, request, AS_LABELS)))
        assert_int_equal(json_array_size(labels), json_object_size(places));
    json_decref(labels);
    json_decref(places);
}

static void as_numbers(const node *request) {
    number_array array = {.dtype = CLD_FLOAT64};
    if (accepts(read_array(&array, request))) {
        assert_true(array.shape.count > 0);
        for (int64_t i = 0; i < array.shape.count; i++)
            assert_true(isfinite(array.values[i]));
    }
    free(array.values);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static char path[PATH_MAX];
    static json_document document;
    if (document.root == NULL) {
        hold_complaints(1);
        snprintf(path, sizeof path, "%s", put_input("requests.json", REQUESTS, strlen(REQUESTS)));
        assert_int_equal(read_document(&document, path), DONE);
    }
    was_accepted = false;
    as_cities(put_input("table.csv", data, size));
    const node requests = root_of(&document);
    for (size_t i = 0; i < json_array_size(requests.value); i++) {
        const node request = element(&requests, i);
        (i == 0 ? as_labels : as_numbers)(&request);
    }
    release_complaints(false);
    return 0;
}
