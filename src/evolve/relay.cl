/* A relay is one launch that does the work of several, where launching would cost more than a
 * generation. Each generation is a lap, in which there is a role for each group of an ordinary
 * launch. A group draws a ticket, which names a lap and a role, waits until all roles of the
 * earlier laps are played, plays its own, and draws again. So relays change nothing but the speed.
 *
 * Tickets are drawn in order, so a group only ever waits for groups that are running. That they go
 * on running, and that a fence shows their writes, is more than OpenCL promises: NVIDIA does, and
 * on a CPU one group runs the relay alone. The monitor's launch after it resets the counts. */
#ifndef CLD_EVOLVE_RELAY_CL
#define CLD_EVOLVE_RELAY_CL

#include "evolve/monitor.cl"

/* In place of CLD_SEARCH_PARAMETERS. Nothing is read-only for the whole launch. */
#define CLD_RELAY_PARAMETERS                                                                       \
    uint first_group, cld_batch first_batch, cld_limits limits, global cld_progress *progress,     \
        global uchar *best_row, global uchar *odd_rows, global cld_score *odd_scores,              \
        global cld_summary *odd_summaries, global uchar *even_rows, global cld_score *even_scores, \
        global cld_summary *even_summaries

typedef struct cld_relay {
    uint lap, role;
} cld_relay;

/* Declares the lap's own `old_name` and `name`, as an ordinary launch would get them. */
#define CLD_DECLARE_TWICE(relay, type, name)                                                       \
    global const type *const old_##name = (relay).lap % 2 ? even_##name : odd_##name;              \
    global type *const name = (relay).lap % 2 ? odd_##name : even_##name

/* The seed gains 0, or a compiler would hold all Philox's round keys in registers throughout. */
#define CLD_DECLARE_LAP(relay)                                                                     \
    cld_batch batch = first_batch;                                                                 \
    batch.seed += (relay).lap >> 31;                                                               \
    batch.generation += (relay).lap;                                                               \
    batch.old_islands = (relay).lap > 0 ? batch.islands : batch.old_islands;                       \
    CLD_DECLARE_TWICE(relay, uchar, rows);                                                         \
    CLD_DECLARE_TWICE(relay, cld_score, scores);                                                   \
    CLD_DECLARE_TWICE(relay, cld_summary, summaries)

#if CLD_RELAYS

#ifdef __NV_CL_C_VERSION

CLD_INLINE void cld_count_played(global uint *played, uint count) {
    asm volatile("red.release.gpu.global.add.u32 [%0], %1;" : : "l"(played), "r"(count) : "memory");
}

CLD_INLINE uint cld_read_played(global uint *played) {
    uint count;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(count) : "l"(played) : "memory");
    return count;
}

CLD_INLINE void cld_doze(uint nanoseconds) {
    asm volatile("nanosleep.u32 %0;" : : "r"(nanoseconds));
}

#else
#define cld_doze(nanoseconds)
#define cld_count_played(played, count) atomic_add(played, count)
#define cld_read_played(played) atomic_add(played, 0)
#endif

/* Asking slows the groups that are counting, so with more roles than this to go, a group dozes
 * for a nanosecond each. */
#define CLD_EAGER_ROLES 128
#define CLD_LONGEST_DOZE 1000U

/* All items call it. Gives a role whose lap can begin, or a lap past the last. `credit` is added to
 * the roles played, and `notice` passes the ticket among the items. */
CLD_INLINE cld_relay cld_draw_role(uint credit, const cld_batch *first_batch,
                                   global cld_progress *progress, local uint *notice) {
    const uint roles = 1 + first_batch->islands * (first_batch->tiles + 1);
    CLD_SYNC_GLOBAL();
    if (CLD_ITEM == 0) {
        const uint ticket = atomic_inc(&progress->tickets);
        if (credit > 0)
            cld_count_played(&progress->played, credit);
        const uint lap = ticket / roles;
        uint played = 0;
        while (lap < first_batch->laps && played < lap * roles) {
            played = cld_read_played(&progress->played);
            if (played + CLD_EAGER_ROLES < lap * roles)
                cld_doze(min(lap * roles - played, CLD_LONGEST_DOZE));
        }
        notice[0] = played < CLD_RELAY_HALTED ? lap : first_batch->laps;
        notice[1] = ticket - lap * roles;
    }
    CLD_SYNC_GLOBAL();
    const cld_relay relay = {notice[0], notice[1]};
    return relay;
}

/* Ends a role. Role 0 is the monitor's, whose first item has just written the lap's halt flag. */
CLD_INLINE cld_relay cld_play_on(cld_relay relay, const cld_batch *first_batch,
                                 global cld_progress *progress, local uint *notice) {
    if (first_batch->laps <= 1)
        return (cld_relay){1, 0};
    const bool halts = relay.role == 0 && CLD_ITEM == 0 &&
                       progress->tally.halt[(first_batch->generation + relay.lap) % 2] != 0;
    return cld_draw_role(halts ? CLD_RELAY_HALTED : 1, first_batch, progress, notice);
}

/* The block after this runs once for each role that the group draws, and ends with CLD_END_ROLE.
 * Only a first lap can begin halted. */
#define CLD_EACH_ROLE(relay)                                                                       \
    local uint cld_notice[2];                                                                      \
    cld_relay relay = {0, first_group + get_group_id(0)};                                          \
    if (first_batch.laps > 1)                                                                      \
        relay = cld_draw_role(0, &first_batch, progress, cld_notice);                              \
    _Pragma("unroll 1") while (relay.lap < first_batch.laps)
#define CLD_END_ROLE(relay) relay = cld_play_on(relay, &first_batch, progress, cld_notice)

#else

#define CLD_EACH_ROLE(relay) const cld_relay relay = {0, first_group + get_group_id(0)};
#define CLD_END_ROLE(relay)

#endif

#endif
