/* Writing checkpoints, and when. */
#include "evolve/checkpoint/saving.h"

#include "evolve/checkpoint/format.h"
#include "evolve/checkpoint/member.h"
#include "evolve/job/job.h"
#include "runtime/error.h"
#include "runtime/file.h"
#include "runtime/util.h"

#include <cladist/checkpoint.h>

#include <math.h>

/* Unless the caller sets the interval, a search runs this many times as long as it saves. */
static const double RUN_PER_SAVE = 20;

static cld_status build(cld_image *image, cld_search *search) {
    CLD_TRY(cld_search_check_started(search));
    CLD_TRY(cld_search_check_settled(search));
    CLD_TRY(cld_search_identify(search));
    const cld_charter *charter = &search->charter;
    if (cld_job_rank(charter->job) == 0) {
        cld_checkpoint_begin(image);
        cld_section_put(image, "problem", &search->identity, sizeof search->identity);
        cld_section_put_text(image, "note", charter->saving.note ? charter->saving.note : "");
    }
    cld_member_write(image, search);
    return image->status;
}

static cld_status save(cld_search *search, const char *path) {
    cld_job *job = search->charter.job;
    cld_image image = {0};
    image.status = build(&image, search);
    cld_status status = cld_job_gather(job, &image);
    if (status == CLD_OK)
        status = cld_job_agree(job, cld_job_rank(job) == 0 ? cld_checkpoint_write(&image, path)
                                                           : CLD_OK);
    cld_image_release(&image);
    return status;
}

cld_status cld_search_save(cld_search *search, const char *path) {
    CLD_CHECK_GIVEN(search);
    CLD_CHECK_GIVEN(path);
    CLD_CHECK(search->charter.job == NULL || !search->is_running, CLD_ERROR_STATE,
              "a callback cannot save a job: give the search a checkpoint instead");
    return save(search, path);
}

/* Early saves come sooner, so that at most half of a young search is ever lost. */
static void schedule(cld_search *search, double took) {
    const cld_setting_value *every = &search->common.values[CLD_SET_CHECKPOINT_EVERY];
    cld_saving *saving = &search->charter.saving;
    const double now = cld_now();
    if (saving->since == 0)
        saving->since = now;
    const double usual = fmax(fmin(now - saving->since, every->real), RUN_PER_SAVE * took);
    saving->due = now + (every->given ? every->real : usual);
}

/* Two searches may have been given the same path before either wrote there. */
static cld_status check_ownership(cld_search *search) {
    const cld_saving *saving = &search->charter.saving;
    const int64_t stamp = cld_job_rank(search->charter.job) == 0 ? cld_file_stamp(saving->path) : 0;
    if (stamp == 0 || stamp == saving->stamp)
        return CLD_OK;
    cld_image file = {0};
    const cld_status status = cld_checkpoint_open(&file, search, saving->path);
    cld_image_release(&file);
    CLD_CHECK(status != CLD_ERROR_FILE, CLD_ERROR_WRITE,
              "%s is not replaced, because something else has written it: %s", saving->path,
              cld_last_error());
    return status;
}

static cld_status save_on_time(cld_search *search) {
    cld_saving *saving = &search->charter.saving;
    const double start = cld_now();
    cld_status status = cld_job_agree(search->charter.job, check_ownership(search));
    if (status == CLD_OK)
        status = save(search, saving->path);
    if (status == CLD_OK)
        saving->stamp = cld_file_stamp(saving->path);
    schedule(search, cld_now() - start);
    saving->is_current = status == CLD_OK && search->charter.job == NULL;
    free(saving->error);
    saving->error = status != CLD_OK ? strdup(cld_last_error()) : NULL;
    return status;
}

bool cld_saving_is_due(const cld_search *search) {
    const cld_saving *saving = &search->charter.saving;
    return saving->path != NULL && !saving->is_current && search->standing.tally.counted > 0 &&
           cld_now() >= saving->due;
}

/* A caller who has set the interval may be stepping too quickly for more. */
bool cld_saving_is_owed(const cld_search *search, cld_reason reason) {
    const cld_saving *saving = &search->charter.saving;
    if (reason == CLD_RUNNING && search->common.values[CLD_SET_CHECKPOINT_EVERY].given)
        return cld_saving_is_due(search);
    return saving->path != NULL && !saving->is_current;
}

/* A host objective that fails only loses its generation. */
bool cld_saving_is_sound(const cld_search *search, cld_status status) {
    const cld_tally *tally = &search->standing.tally;
    return (status == CLD_OK || status == CLD_ERROR_FAULT) && tally->counted > 0 &&
           tally->fault_slot == CLD_NO_SLOT;
}

void cld_saving_try(cld_search *search) {
    save_on_time(search);
}

cld_status cld_saving_finish(cld_search *search, cld_status status) {
    char *message = status != CLD_OK ? strdup(cld_last_error()) : NULL;
    const cld_status saved = save_on_time(search);
    if (message != NULL)
        cld_set_error("%s", message);
    free(message);
    return status != CLD_OK ? status : saved;
}

static cld_status replace_text(char **text, const char *with) {
    char *copy = with != NULL ? strdup(with) : NULL;
    if (with != NULL)
        CLD_CHECK_ALLOCATED(copy);
    free(*text);
    *text = copy;
    return CLD_OK;
}

cld_status cld_search_set_note(cld_search *search, const char *note) {
    CLD_CHECK_GIVEN(search);
    CLD_CHECK_GIVEN(note);
    return replace_text(&search->charter.saving.note, note);
}

/* Rank 0 looks, and tells the others the file's stamp and its path, unless it has none. */
static cld_status look_for_file(cld_image *answer, cld_job *job, const char *path) {
    const bool looks = cld_job_rank(job) == 0 && path != NULL;
    if (looks) {
        cld_image_add(answer, &(int64_t){cld_file_stamp(path)}, sizeof(int64_t));
        cld_image_add(answer, path, (int64_t)strlen(path) + 1);
    }
    CLD_TRY(cld_job_agree(job, looks && answer->status == CLD_OK ? cld_file_probe(path)
                                                                 : answer->status));
    return cld_job_broadcast(job, answer);
}

static cld_status adopt_file(cld_search *search, cld_bytes answer) {
    const int64_t stamp = answer.size > 0 ? *(const int64_t *)answer.at : 0;
    const char *path = answer.size > 0 ? answer.at + sizeof stamp : NULL;
    if (stamp != 0)
        CLD_TRY(cld_search_restore(search, path));
    cld_saving *saving = &search->charter.saving;
    saving->stamp = stamp;
    saving->is_current = stamp != 0 && search->charter.job == NULL;
    saving->since = saving->due = 0;
    return replace_text(&saving->path, path);
}

cld_status cld_search_set_checkpoint(cld_search *search, const char *path) {
    CLD_CHECK_GIVEN(search);
    CLD_CHECK(!search->is_running, CLD_ERROR_STATE, "a callback cannot change the checkpoint");
    cld_image answer = {0};
    cld_status status = look_for_file(&answer, search->charter.job, path);
    if (status == CLD_OK)
        status = adopt_file(search, cld_image_bytes(&answer));
    cld_image_release(&answer);
    return status;
}
