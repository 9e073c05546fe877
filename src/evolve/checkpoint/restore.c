/* Restoring a checkpoint. Rank 0 reads it, and deals each rank a parcel. */
#include "evolve/checkpoint/format.h"
#include "evolve/checkpoint/member.h"
#include "evolve/immigration.h"
#include "evolve/job/job.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/checkpoint.h>

enum {
    SURVIVORS = 16 /* of a member that no rank takes over, with one goal */
};

/* Evaluations, and those of them that gave NaN. */
typedef struct spending {
    int64_t evaluations, nan_count;
} spending;

/* The file's settings and population are to blame too, if the algorithm or the device refuses them.
 */
static cld_status blame(cld_status status, const char *path) {
    CLD_CHECK(status != CLD_ERROR_FILE && status != CLD_ERROR_ARGUMENT && status != CLD_ERROR_LIMIT,
              status, "the checkpoint %s cannot be restored: %s", path, cld_last_error());
    return status;
}

static cld_status count_members(int64_t *count, spending *total, cld_bytes file) {
    *total = (spending){0};
    *count = 0;
    do {
        cld_saved_standing saved;
        CLD_TRY(cld_member_get_standing(&saved, cld_section_find(file, "member", *count)));
        total->evaluations += saved.earlier_evaluations + saved.evaluations;
        total->nan_count += saved.earlier_nans + saved.nan_count;
        CLD_CHECK(cld_max(total->evaluations, total->nan_count) <= CLD_MAX_SAVED_COUNT,
                  CLD_ERROR_FILE, "it is damaged: its counts are impossible");
    } while (cld_section_find(file, "member", ++*count).at != NULL);
    return CLD_OK;
}

/* On more ranks than before, members are copied, and part ways by their random streams. On fewer,
 * the best of those left over immigrate. Either way the ranks share what has been spent. */
static cld_status pack(cld_image *parcel, const cld_search *search, cld_bytes file, int rank) {
    const int ranks = cld_job_ranks(search->charter.job);
    int64_t members;
    spending total;
    CLD_TRY(count_members(&members, &total, file));
    const cld_bytes member = cld_section_find(file, "member", rank % members);
    cld_section_put(parcel, "member", member.at, member.size);
    if (members == ranks)
        return parcel->status;

    const spending share = {cld_share_of(total.evaluations, rank, ranks),
                            cld_share_of(total.nan_count, rank, ranks)};
    cld_section_put(parcel, "share", &share, sizeof share);
    const int64_t most = search->problem.format.goals > 1 ? INT64_MAX : SURVIVORS;
    const int64_t begun = cld_section_begin(parcel, "immigrants");
    for (int64_t index = rank + ranks; index < members; index += ranks)
        CLD_TRY(cld_member_emigrate(parcel, &search->problem,
                                    cld_section_find(file, "member", index), most));
    cld_section_end(parcel, begun);
    return parcel->status;
}

/* After a failure the ranks still get parcels, empty ones, and then hear of it. */
static cld_status deal(cld_image *own, cld_search *search, const char *path) {
    cld_job *job = search->charter.job;
    cld_image file = {0};
    cld_status status = cld_checkpoint_open(&file, search, path);
    for (int rank = cld_job_ranks(job) - 1; rank >= 0; rank--) {
        own->size = 0;
        if (status == CLD_OK)
            status = pack(own, search, cld_image_bytes(&file), rank);
        if (status == CLD_OK && rank > 0 && own->size > CLD_MAX_LETTER)
            status = CLD_FAIL(CLD_ERROR_FILE, "a rank's state is too large to be sent to another");
        if (rank == 0)
            break;
        const cld_bytes parcel = status == CLD_OK ? cld_image_bytes(own) : (cld_bytes){0};
        cld_status sent = cld_post_send(&job->post, rank, CLD_MAIL_TURN, parcel);
        sent = sent == CLD_OK ? cld_post_flush(&job->post) : sent;
        status = status == CLD_OK ? sent : status;
    }
    cld_image_release(&file);
    return status;
}

static cld_status unpack(cld_search *next, const cld_search *search, cld_bytes parcel) {
    CLD_TRY(cld_member_read(next, search, cld_section_find(parcel, "member", 0)));
    cld_standing *standing = &next->standing;
    if (cld_section_find(parcel, "share", 0).at != NULL) {
        spending share;
        CLD_TRY(cld_section_get(&share, parcel, "share", sizeof share));
        standing->earlier_evaluations = share.evaluations - (int64_t)standing->tally.evaluations;
        standing->earlier_nans = share.nan_count - (int64_t)standing->tally.nan_count;
        CLD_TRY(cld_search_immigrate(next, cld_section_find(parcel, "immigrants", 0)));
    }
    next->charter.restored_seconds = standing->seconds;
    next->charter.restored_evaluations =
        standing->earlier_evaluations + (int64_t)standing->tally.evaluations;
    next->charter.saving.is_current = false;
    return CLD_OK;
}

static cld_status replace(cld_search *search, cld_bytes parcel, const char *path) {
    cld_job *job = search->charter.job;
    cld_search next = {
        .problem = search->problem, .identity = search->identity, .charter = search->charter};
    const cld_status status = cld_job_agree(job, blame(unpack(&next, search, parcel), path));
    if (status != CLD_OK) {
        cld_search_empty(&next);
        return status;
    }
    next.interrupted = atomic_load(&search->interrupted);
    cld_search_empty(search);
    *search = next;
    cld_job_begin_afresh(job);
    cld_job_read(job, cld_section_find(parcel, "member", 0));
    return cld_job_take_stock(search);
}

cld_status cld_search_restore(cld_search *search, const char *path) {
    CLD_CHECK_GIVEN(search);
    CLD_CHECK_GIVEN(path);
    CLD_CHECK(!search->is_running, CLD_ERROR_STATE, "a callback cannot restore its search");
    cld_job *job = search->charter.job;
    cld_image parcel = {0};
    cld_status status = cld_job_rank(job) == 0
                            ? blame(deal(&parcel, search, path), path)
                            : cld_post_await(&parcel, &job->post, CLD_MAIL_TURN, 0);
    status = cld_job_agree(job, status);
    if (status == CLD_OK)
        status = replace(search, cld_image_bytes(&parcel), path);
    cld_image_release(&parcel);
    return status;
}

cld_status cld_checkpoint_read_note(char *note, size_t capacity, size_t *length, const char *path) {
    CLD_CHECK_GIVEN(path);
    if (capacity > 0)
        CLD_CHECK_GIVEN(note);
    cld_image file = {0};
    const char *text = NULL;
    cld_status status = cld_checkpoint_read(&file, path);
    if (status == CLD_OK)
        status = cld_section_get_text(&text, cld_image_bytes(&file), "note");
    if (status != CLD_OK)
        text = "";
    snprintf(note, capacity, "%s", text);
    if (length != NULL)
        *length = strlen(text);
    cld_image_release(&file);
    return blame(status, path);
}
