/* Counts a span: an odd number of generations that one launch bred. Part of monitor.cl.
 *
 * Such a launch leaves its last generation where a launch of one would. The summaries of the
 * earlier ones follow those of the last, latest first, and after the rows comes each island's
 * champion: the first to reach its best score in those generations. The monitor then runs alone. If
 * it finds a limit met within the span, the generation before the span is still whole, and the host
 * has it bred again as far as that limit. So spans change nothing but the speed. */

CLD_INLINE size_t cld_span_summaries(const cld_batch *batch, uint islands, uint age) {
    return (size_t)age * islands * (batch->tiles + 1);
}

CLD_INLINE uint cld_champion_slot(const cld_batch *batch, uint islands, uint island) {
    return islands * batch->population + island;
}

/* Each group merges the summaries of an earlier generation into their first. */
CLD_KERNEL cld_merge_span(CLD_SEARCH_PARAMETERS) {
    local cld_summary pad[CLD_GROUP];
    global cld_summary *mine =
        summaries + cld_span_summaries(&batch, batch.islands, 1 + get_group_id(0));
    const uint count = CLD_HALTED ? 0 : batch.islands * (batch.tiles + 1);
    const cld_summary all = cld_merge_group(cld_merge_share(mine, count), count, pad);
    if (CLD_ITEM == 0 && count > 0)
        *mine = all;
}

/* Counts all of the span but its last generation. False if it should have ended sooner. */
CLD_INLINE bool cld_count_span(cld_tally *tally, uint *winner, const cld_batch *batch,
                               const cld_limits *limits, global cld_progress *progress,
                               global const cld_summary *old_summaries) {
#pragma unroll 1
    while (tally->counted + 1 < batch->generation) {
        const uint age = (uint)(batch->generation - tally->counted - 1);
        const cld_summary all = old_summaries[cld_span_summaries(batch, batch->old_islands, age)];
        if (cld_count_generation(tally, all, limits, progress))
            *winner =
                cld_champion_slot(batch, batch->old_islands, all.best_slot / batch->population);
        if (cld_test_limits(tally, limits) != CLD_GO_ON)
            return false;
    }
    return true;
}
