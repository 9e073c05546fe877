#include "evolve/settings.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>

cld_status cld_settings_create(cld_settings *settings, const cld_setting *table, int count) {
    *settings =
        (cld_settings){.table = table, .values = cld_allocate(count, sizeof(cld_setting_value))};
    CLD_CHECK_ALLOCATED(settings->values);
    settings->count = count;
    for (int i = 0; i < count; i++)
        settings->values[i] =
            (cld_setting_value){.integer = (int64_t)table[i].fallback, .real = table[i].fallback};
    return CLD_OK;
}

void cld_settings_release(cld_settings *settings) {
    for (int i = 0; i < settings->count; i++)
        free(settings->values[i].text);
    free(settings->values);
}

cld_status cld_settings_copy(cld_settings *copy, const cld_settings *settings) {
    CLD_TRY(cld_settings_create(copy, settings->table, settings->count));
    for (int i = 0; i < settings->count; i++) {
        const char *text = settings->values[i].text;
        copy->values[i] = settings->values[i];
        copy->values[i].text = text != NULL ? strdup(text) : NULL;
        if (text != NULL)
            CLD_CHECK_ALLOCATED(copy->values[i].text);
    }
    return CLD_OK;
}

void cld_setting_inherit(cld_setting_value *value, int64_t integer) {
    *value = (cld_setting_value){.given = true,
                                 .inherited = !cld_setting_is_callers(value),
                                 .integer = integer,
                                 .real = (double)integer};
}

int cld_settings_find(const cld_settings *settings, const char *name) {
    for (int i = 0; i < settings->count; i++)
        if (strcmp(settings->table[i].name, name) == 0)
            return i;
    return -1;
}

static cld_status find_word(int64_t *index, const cld_setting *setting, const char *text) {
    for (*index = 0; setting->words[*index] != NULL; ++*index)
        if (strcmp(setting->words[*index], text) == 0)
            return CLD_OK;
    cld_set_error("%s is '%s', and must be one of:", setting->name, text);
    for (const char *const *word = setting->words; *word != NULL; word++)
        cld_set_error("%s %s", cld_last_error(), *word);
    return CLD_ERROR_ARGUMENT;
}

static cld_status check_number(const cld_setting *setting, cld_setting_value value) {
    if (setting->type == CLD_SETTING_INT) {
        CLD_CHECK(value.real >= setting->low, CLD_ERROR_ARGUMENT,
                  "%s is %" PRId64 ", and must be at least %.0f", setting->name, value.integer,
                  setting->low);
        CLD_CHECK(value.real <= setting->high, CLD_ERROR_LIMIT,
                  "%s is %" PRId64 ", and the limit is %.0f", setting->name, value.integer,
                  setting->high);
    }
    CLD_CHECK(value.real >= setting->low && value.real <= setting->high, CLD_ERROR_ARGUMENT,
              "%s is %g, and must lie in %g..%g", setting->name, value.real, setting->low,
              setting->high);
    return CLD_OK;
}

cld_status cld_settings_assign(cld_settings *settings, int index, cld_setting_type type,
                               cld_setting_value value) {
    static const char *const kinds[] = {"an integer", "a number", "a word", "a text"};
    const cld_setting *setting = &settings->table[index];
    CLD_CHECK(type == setting->type ||
                  (type == CLD_SETTING_INT && setting->type == CLD_SETTING_REAL) ||
                  (type == CLD_SETTING_TEXT && setting->type == CLD_SETTING_WORD),
              CLD_ERROR_ARGUMENT, "%s takes %s", setting->name, kinds[setting->type]);
    if (setting->type == CLD_SETTING_WORD) {
        CLD_TRY(find_word(&value.integer, setting, value.text));
        value.text = NULL;
    } else if (setting->type == CLD_SETTING_TEXT) {
        value.text = strdup(value.text);
        CLD_CHECK_ALLOCATED(value.text);
    } else {
        if (type == CLD_SETTING_INT)
            value.real = (double)value.integer;
        CLD_TRY(check_number(setting, value));
    }
    free(settings->values[index].text);
    value.given = true;
    settings->values[index] = value;
    return CLD_OK;
}
