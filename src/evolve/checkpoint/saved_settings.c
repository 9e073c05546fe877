#include "evolve/checkpoint/saved_settings.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>
#include <stdio.h>

/* Defaults are saved too, so that a release with others goes on along the same path. */
typedef struct saved_value {
    int64_t given, integer;
    double real;
    char word[CLD_SECTION_NAME];
} saved_value;

typedef struct value_text {
    char text[CLD_SECTION_NAME];
} value_text;

/* Limits and the like belong to a run, and source texts to the problem. */
static bool is_saved(const cld_search *search, const cld_settings *settings, int index) {
    const cld_setting *setting = &settings->table[index];
    return setting->type != CLD_SETTING_TEXT &&
           (settings != &search->common || setting->life == CLD_FIXED);
}

static void write_values(cld_image *image, const cld_search *search, const cld_settings *settings) {
    for (int i = 0; i < settings->count; i++) {
        const cld_setting *setting = &settings->table[i];
        const cld_setting_value *value = &settings->values[i];
        saved_value saved = {value->given, value->integer, value->real, ""};
        if (setting->type == CLD_SETTING_WORD)
            snprintf(saved.word, sizeof saved.word, "%s", setting->words[value->integer]);
        if (is_saved(search, settings, i))
            cld_section_put(image, setting->name, &saved, sizeof saved);
    }
}

void cld_saved_settings_write(cld_image *image, const cld_search *search) {
    cld_section_put_text(image, "algorithm", search->algorithm->name);
    const int64_t begun = cld_section_begin(image, "settings");
    write_values(image, search, &search->common);
    write_values(image, search, &search->specific);
    cld_section_end(image, begun);
}

static value_text format_value(const cld_setting *setting, const cld_setting_value *value) {
    value_text out;
    if (setting->type == CLD_SETTING_WORD)
        snprintf(out.text, sizeof out.text, "'%s'", setting->words[value->integer]);
    else if (setting->type == CLD_SETTING_INT)
        snprintf(out.text, sizeof out.text, "%" PRId64, value->integer);
    else
        snprintf(out.text, sizeof out.text, "%.15g", value->real);
    return out;
}

/* A default may lie outside the range, where it stands for a choice by the problem. */
static cld_status check_number(const cld_setting *setting, const saved_value *saved) {
    const double number = setting->type == CLD_SETTING_INT ? (double)saved->integer : saved->real;
    CLD_CHECK((number >= setting->low && number <= setting->high) ||
                  (!saved->given && number == setting->fallback),
              CLD_ERROR_FILE, "it is damaged: its %s, %.15g, is outside %.15g..%.15g",
              setting->name, number, setting->low, setting->high);
    return CLD_OK;
}

static cld_status take_value(cld_settings *settings, int index, saved_value saved) {
    const cld_setting *setting = &settings->table[index];
    cld_setting_value *value = &settings->values[index];
    const cld_setting_value ours = *value;
    if (cld_setting_is_callers(&ours) && setting->life == CLD_LIVE)
        return CLD_OK;

    saved.word[sizeof saved.word - 1] = '\0';
    *value = (cld_setting_value){.integer = saved.integer, .real = saved.real};
    if (setting->type == CLD_SETTING_WORD)
        CLD_CHECK(cld_settings_assign(settings, index, CLD_SETTING_TEXT,
                                      (cld_setting_value){.text = saved.word}) == CLD_OK,
                  CLD_ERROR_FILE, "%s", cld_last_error());
    else
        CLD_TRY(check_number(setting, &saved));
    value->given = saved.given;
    value->inherited = !cld_setting_is_callers(&ours);
    if (value->inherited)
        return CLD_OK;
    /* A setting that was left alone may stand for a choice by the problem, whatever its number. */
    const bool is_open = !saved.given && saved.real < setting->low;
    const value_text was = format_value(setting, value);
    const value_text is = format_value(setting, &ours);
    CLD_CHECK(!is_open && strcmp(was.text, is.text) == 0, CLD_ERROR_FILE,
              "it was saved with %s %s, and this search has %s: leave that setting out to take the "
              "file's",
              setting->name, is_open ? "left open" : was.text, is.text);
    return CLD_OK;
}

/* A setting that the file lacks is younger than it, and keeps its default. */
static cld_status read_values(cld_search *next, cld_settings *settings, cld_bytes all) {
    for (int i = 0; i < settings->count; i++) {
        const char *name = settings->table[i].name;
        saved_value saved;
        if (!is_saved(next, settings, i) || cld_section_find(all, name, 0).at == NULL)
            continue;
        CLD_TRY(cld_section_get(&saved, all, name, sizeof saved));
        CLD_TRY(take_value(settings, i, saved));
    }
    return CLD_OK;
}

static cld_status take_algorithm(cld_search *next, const cld_search *search, const char *name) {
    next->algorithm = search->algorithm;
    if (strcmp(name, search->algorithm->name) == 0)
        return cld_settings_copy(&next->specific, &search->specific);
    bool is_open = search->charter.is_auto;
    for (int i = 0; i < search->specific.count; i++)
        is_open &= !cld_setting_is_callers(&search->specific.values[i]);
    CLD_CHECK(is_open, CLD_ERROR_FILE,
              "it was saved with the algorithm '%s', and this search has '%s'", name,
              search->algorithm->name);
    CLD_CHECK(cld_algorithm_find(&next->algorithm, search->problem.algorithms, name) == CLD_OK,
              CLD_ERROR_FILE, "its algorithm, '%s', is not in this release", name);
    return cld_settings_create(&next->specific, next->algorithm->settings,
                               next->algorithm->setting_count);
}

cld_status cld_saved_settings_read(cld_search *next, const cld_search *search, cld_bytes member) {
    const char *name;
    CLD_TRY(cld_section_get_text(&name, member, "algorithm"));
    CLD_TRY(take_algorithm(next, search, name));
    next->private_state = cld_allocate(1, next->algorithm->private_size);
    CLD_CHECK_ALLOCATED(next->private_state);
    CLD_TRY(cld_settings_copy(&next->common, &search->common));
    const cld_bytes all = cld_section_find(member, "settings", 0);
    CLD_TRY(read_values(next, &next->common, all));
    return read_values(next, &next->specific, all);
}
