/* Letters between the ranks of a job, sorted by kind and sender. */
#ifndef CLD_EVOLVE_JOB_POST_H
#define CLD_EVOLVE_JOB_POST_H

#include "runtime/image.h"

#include <cladist/job.h>

#define CLD_MAX_LETTER (INT32_MAX - 1024) /* bytes */
#define CLD_ANY_RANK (-1)

typedef enum cld_mail {
    CLD_MAIL_TURN, /* a step of something that all ranks do together, to or from rank 0 */
    CLD_MAIL_CALL, /* for a meeting, now */
    CLD_MAIL_NEWS, /* a rank's account, between meetings */
    CLD_MAIL_MIGRANTS
} cld_mail;

/* Its taker frees it. */
typedef struct cld_letter {
    struct cld_letter *next;
    int from;
    cld_mail kind;
    cld_bytes body;
} cld_letter;

typedef struct cld_post {
    cld_network network;
    cld_letter *first; /* of those that have arrived */
    /* Optional: is called again and again while this rank waits. */
    cld_status (*meanwhile)(void *user);
    void *user;
} cld_post;

void cld_post_release(cld_post *post);

cld_status cld_post_send(cld_post *post, int to, cld_mail kind, cld_bytes body);

/* From rank 0 to all others. */
cld_status cld_post_announce(cld_post *post, cld_mail kind, cld_bytes body);

/* Fetches what has arrived. */
cld_status cld_post_collect(cld_post *post);

/* The earliest such letter that has been fetched, or NULL. */
cld_letter *cld_post_take(cld_post *post, cld_mail kind, int from);

/* Drops those of a kind that have been fetched. */
void cld_post_drop(cld_post *post, cld_mail kind);

/* Lets a moment pass in a wait that began at the clock's reading `since`, and then fetches. */
cld_status cld_post_bide(cld_post *post, double since);

/* Waits for a letter, and adds its body to the image. */
cld_status cld_post_await(cld_image *image, cld_post *post, cld_mail kind, int from);

/* Waits until all that was sent has left. A large letter moves only while its sender attends. */
cld_status cld_post_flush(cld_post *post);

#endif
