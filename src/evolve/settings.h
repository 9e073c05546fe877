/* Named settings. A table gives their types, ranges and defaults; one piece of code checks them. */
#ifndef CLD_EVOLVE_SETTINGS_H
#define CLD_EVOLVE_SETTINGS_H

#include <cladist/status.h>

#include <stdbool.h>
#include <stdint.h>

typedef enum cld_setting_type {
    CLD_SETTING_INT,
    CLD_SETTING_REAL,
    CLD_SETTING_WORD, /* one of `words`, held as its index */
    CLD_SETTING_TEXT
} cld_setting_type;

typedef enum cld_setting_life {
    CLD_FIXED, /* once the search has started */
    CLD_LIVE
} cld_setting_life;

typedef struct cld_setting {
    const char *name;
    cld_setting_type type;
    cld_setting_life life;
    double fallback; /* the default; where that depends on the problem, its user tests `given` */
    double low, high;
    const char *const *words; /* ends with NULL */
} cld_setting;

typedef struct cld_setting_value {
    bool given;
    bool inherited; /* by a checkpoint, a job or a change of problem, and not by the caller */
    int64_t integer;
    double real;
    char *text;
} cld_setting_value;

typedef struct cld_settings {
    const cld_setting *table;
    int count;
    cld_setting_value *values;
} cld_settings;

cld_status cld_settings_create(cld_settings *settings, const cld_setting *table, int count);
void cld_settings_release(cld_settings *settings);

/* The index of `name`, or -1. */
int cld_settings_find(const cld_settings *settings, const char *name);

/* Checks and stores a value that comes as an int, a real or a text. */
cld_status cld_settings_assign(cld_settings *settings, int index, cld_setting_type type,
                               cld_setting_value value);

/* Whether the caller set it. */
static inline bool cld_setting_is_callers(const cld_setting_value *value) {
    return value->given && !value->inherited;
}

/* Takes a whole number that the caller may not have chosen. */
void cld_setting_inherit(cld_setting_value *value, int64_t integer);

/* After a failure too, the copy can be released. */
cld_status cld_settings_copy(cld_settings *copy, const cld_settings *settings);

#endif
