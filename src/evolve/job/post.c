#include "evolve/job/post.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>
#include <sched.h>

/* A wait spins at first, and then sleeps for a share of its time so far, so that it is barely
 * longer than it must be and leaves the cores to ranks that work. A large message moves in pieces
 * that each need both ends awake, so nobody sleeps over one. */
static const double SPIN_SECONDS = 2e-4;
static const double SLEEP_SHARE = 1.0 / 16;
static const double LONGEST_SLEEP = 2e-3;

typedef int64_t envelope; /* the kind, in a size that leaves the body aligned */

void cld_post_release(cld_post *post) {
    while (post->first != NULL)
        free(cld_post_take(post, post->first->kind, CLD_ANY_RANK));
    if (post->network.release != NULL)
        post->network.release(post->network.user);
}

cld_status cld_post_send(cld_post *post, int to, cld_mail kind, cld_bytes body) {
    const envelope head = kind;
    cld_image letter = {0};
    cld_image_add(&letter, &head, sizeof head);
    cld_image_add(&letter, body.at, body.size);
    cld_status status = letter.status;
    if (status == CLD_OK && !post->network.send(post->network.user, to, letter.bytes, letter.size))
        status = CLD_FAIL(CLD_ERROR_NETWORK, "a message to rank %d could not be sent", to);
    cld_image_release(&letter);
    return status;
}

cld_status cld_post_announce(cld_post *post, cld_mail kind, cld_bytes body) {
    for (int rank = 1; rank < post->network.ranks; rank++)
        CLD_TRY(cld_post_send(post, rank, kind, body));
    return CLD_OK;
}

cld_status cld_post_collect(cld_post *post) {
    cld_letter **end = &post->first;
    while (*end != NULL)
        end = &(*end)->next;
    while (true) {
        int from = CLD_ANY_RANK;
        const void *bytes = NULL;
        int64_t length = 0;
        CLD_CHECK(post->network.receive(post->network.user, &from, &bytes, &length),
                  CLD_ERROR_NETWORK, "a message from another rank could not be received");
        if (from < 0)
            return CLD_OK;
        envelope head;
        CLD_CHECK(from < post->network.ranks && length >= (int64_t)sizeof head, CLD_ERROR_NETWORK,
                  "a message from rank %d is not one of this job's", from);
        memcpy(&head, bytes, sizeof head);
        const size_t size = (size_t)length - sizeof head;
        cld_letter *letter = malloc(sizeof *letter + size);
        CLD_CHECK_ALLOCATED(letter);
        *letter = (cld_letter){
            .from = from,
            .kind = (cld_mail)head,
            .body = {memcpy(letter + 1, (const char *)bytes + sizeof head, size), (int64_t)size}};
        *end = letter;
        end = &letter->next;
    }
}

cld_letter *cld_post_take(cld_post *post, cld_mail kind, int from) {
    for (cld_letter **link = &post->first; *link != NULL; link = &(*link)->next) {
        cld_letter *letter = *link;
        if (letter->kind == kind && (from == CLD_ANY_RANK || letter->from == from)) {
            *link = letter->next;
            return letter;
        }
    }
    return NULL;
}

void cld_post_drop(cld_post *post, cld_mail kind) {
    for (cld_letter *letter; (letter = cld_post_take(post, kind, CLD_ANY_RANK)) != NULL;)
        free(letter);
}

cld_status cld_post_bide(cld_post *post, double since) {
    const double waited = cld_now() - since;
    if (waited < SPIN_SECONDS || !post->network.is_idle(post->network.user))
        sched_yield();
    else
        nanosleep(
            &(struct timespec){.tv_nsec = (long)(1e9 * fmin(SLEEP_SHARE * waited, LONGEST_SLEEP))},
            NULL);
    CLD_TRY(cld_post_collect(post));
    return post->meanwhile != NULL ? post->meanwhile(post->user) : CLD_OK;
}

cld_status cld_post_await(cld_image *image, cld_post *post, cld_mail kind, int from) {
    const double since = cld_now();
    cld_letter *letter;
    while ((letter = cld_post_take(post, kind, from)) == NULL)
        CLD_TRY(cld_post_bide(post, since));
    cld_image_add(image, letter->body.at, letter->body.size);
    free(letter);
    return image->status;
}

cld_status cld_post_flush(cld_post *post) {
    const double since = cld_now();
    while (!post->network.is_idle(post->network.user))
        CLD_TRY(cld_post_bide(post, since));
    return CLD_OK;
}
