/* An island's progress, and when its run is over. No test depends on the scale of the scores. */
#include "evolve/algorithms/cmaes.h"
#include "evolve/env.cl"

/* Scores that differ by less than this share of their size differ only by rounding. */
#define CLD_ROUNDING (4 * CLD_REAL_EPSILON)
/* A run has settled in a worse basin once its scores differ by this share of its lag. */
#define CLD_HOPELESS ((cld_real)1e-3F)
/* Below this relative spread a run only polishes, or creeps along a crease, and its time is
 * limited. */
#define CLD_FINE_SPREAD ((cld_real)1e-7F)
/* Probes start with spreads down to 2 to the minus this of the usual. */
#define CLD_PROBE_OCTAVES 6
#define CLD_WIDE_PER_PROBE 3 /* generations of wide runs for each one of probes */

typedef struct cld_run {
    cld_score earlier;       /* the best of the island's finished runs */
    cld_score best, typical; /* this run's records, of a round's best and of its upper quartile */
    long credit;             /* generations that probes may still take */
    uint level;              /* a round gathers 2 to this many generations */
    uint wide_level;         /* of the latest run that was not a probe */
    uint rounds;             /* that are finished */
    uint gathered;           /* generations of this round that are scored */
    uint side;               /* which of the island's two stores of samples this round fills */
    uint calm;               /* rounds in a row whose better scores were all alike */
    uint stalled;            /* rounds since a record */
    uint fine;               /* rounds with a fine spread */
    uint given;              /* the user's starting candidates, on all islands */
    uint ticket;             /* of the latest guest from whom a probe started */
} __attribute__((aligned(16))) cld_run;

typedef char cld_run_fits[sizeof(cld_run) <= CLD_CMAES_RUN_BYTES ? 1 : -1];

CLD_INLINE cld_score cld_no_score(void) {
    const cld_score none = {{NAN}, CLD_NO_VALUE};
    return none;
}

/* Whether `lead` is better than `other` by enough to matter to this run. */
CLD_INLINE bool cld_stands_out(const cld_run *run, cld_score lead, cld_score other) {
    const bool by_violation = lead.violation != other.violation;
    const cld_value ahead = by_violation ? lead.violation : lead.goal[0];
    const cld_value behind = by_violation ? other.violation : other.goal[0];
    const bool can_lag = !CLD_NOISY && !by_violation && lead.violation == run->earlier.violation;
    const cld_value lag = can_lag ? ahead - run->earlier.goal[0] : 0;
    return behind - ahead > fmax(CLD_ROUNDING * fabs(ahead), CLD_HOPELESS * lag);
}

/* A record stands until it is clearly beaten, so that small gains add up. */
CLD_INLINE uint cld_take_record(cld_score *record, cld_score score, const cld_run *run) {
    const bool is_beaten = cld_stands_out(run, score, *record);
    if (is_beaten)
        *record = score;
    return is_beaten;
}

/* Notes a finished round, and says whether the run is over. */
CLD_INLINE bool cld_judge_round(cld_run *run, cld_score best, cld_score typical,
                                cld_real coarseness, const cld_cmaes_rates *rates) {
    /* Noise makes records meaningless, so a noisy run has a fixed length. */
    const bool has_record = !CLD_NOISY && (cld_take_record(&run->best, best, run) |
                                           cld_take_record(&run->typical, typical, run));
    run->rounds++;
    run->fine += !(coarseness > CLD_FINE_SPREAD);
    run->calm = has_record || cld_stands_out(run, best, typical) ? 0 : run->calm + 1;
    run->stalled = has_record ? 0 : run->stalled + 1;

    return run->calm >= rates->calm_rounds || max(run->stalled, run->fine) >= rates->stalled_rounds;
}

/* Wide runs double in size, which finds the trend under many ripples; after the largest they start
 * small again. Between them come probes, small and narrow, for landscapes with no such trend. This
 * is the idea of Hansen's BIPOP. */
CLD_INLINE cld_run cld_next_run(cld_run run, uint levels) {
    const long spent = (long)run.rounds << run.level;
    const bool was_probe = run.level != run.wide_level;
    /* The smallest wide run is much like a probe, and earns none. */
    const long earned = run.level > 0 ? spent / CLD_WIDE_PER_PROBE : 0;
    cld_run next = {.earlier = cld_is_better(run.best, run.earlier) ? run.best : run.earlier,
                    .best = cld_no_score(),
                    .typical = cld_no_score(),
                    .credit = run.credit + (was_probe ? -spent : earned),
                    .wide_level = run.wide_level,
                    .side = run.side,
                    .ticket = run.ticket};
    if (next.credit <= 0)
        next.level = next.wide_level = (run.wide_level + 1) % levels;
    return next;
}

CLD_INLINE float cld_starting_sigma(const cld_run *run, global const cld_cmaes_rates *levels,
                                    const cld_rng *rng) {
    const float depth = cld_unit_f32(cld_rng_block(rng, 0).word[1]);
    return levels[run->level].sigma *
           (run->level == run->wide_level ? 1 : exp2(-CLD_PROBE_OCTAVES * depth));
}
