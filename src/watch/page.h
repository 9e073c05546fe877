/* One writing of a report's page, and its sections. */
#ifndef CLD_WATCH_PAGE_H
#define CLD_WATCH_PAGE_H

#include "runtime/source.h"
#include "watch/markup.h"
#include "watch/subject.h"
#include "watch/tour.h"

/* Texts of which the first `kept` out of `count` are held. Any of them may be NULL. */
typedef struct cld_texts {
    char **items;
    int64_t kept, count;
} cld_texts;

/* What the front end has said about its search. */
typedef struct cld_wording {
    cld_texts title, goals;
    cld_texts variables, values;
    cld_texts constraints; /* the violated ones first */
    double amounts[CLD_MAX_REPORT_ROWS];
    cld_texts cities, unit;
    int first_city;
} cld_wording;

/* The text at an index, or NULL if it is missing or empty. */
static inline const char *cld_text_at(const cld_texts *texts, int64_t index) {
    const char *text = index < texts->kept ? texts->items[index] : NULL;
    return text != NULL && *text != '\0' ? text : NULL;
}

typedef struct cld_page {
    FILE *out;
    const cld_wording *wording;
    bool is_final;
    const char *failure; /* or NULL */
    cld_search *search;  /* NULL until it has started, and then the fields below are zero */
    cld_result result;
    cld_subject subject;
    char *goal_titles[CLD_MAX_GOALS]; /* markup */
} cld_page;

/* Takes the fields up to `result`. */
cld_status cld_write_page(cld_page *page);

cld_status cld_write_convergence(const cld_page *page);
cld_status cld_write_front(const cld_page *page);
cld_status cld_write_best(const cld_page *page);
void cld_write_constraints(const cld_page *page);
cld_status cld_write_ranks(const cld_page *page);

/* Tells of what the page leaves out, if `count` exceeds `shown`: "Showing WHICH 5 of 9 THINGS." */
void cld_write_omission(FILE *out, const char *which, int64_t shown, int64_t count,
                        const char *things);

#endif
