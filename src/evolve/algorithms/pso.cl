/* Particle swarm with Clerc and Kennedy's constriction, on a ring. A member is its particle's best
 * position, the row set aside is where the particle is, and the note is its velocity. */
#include "evolve/algorithms/trials_view.cl"

#define CLD_CAN_PROBE 0
#define CLD_SETS_TRIALS_ASIDE 1
#define CLD_VELOCITY_PARTS (CLD_REAL_PARTS + (CLD_DISCRETES + 3) / 4)
#define CLD_NOTE_BYTES (CLD_VELOCITY_PARTS * sizeof(cld_real4))

/* The share of its velocity with which a particle comes back from a bound. */
#define CLD_REBOUND 0.5F

typedef cld_pso_rates cld_rates;

typedef struct cld_recipe {
    uint guide; /* the best of the particle's neighbourhood */
} cld_recipe;

CLD_INLINE void cld_begin_run(cld_island *state, const cld_step *step) {
}

CLD_INLINE void cld_learn(cld_island *state, const cld_step *step, const cld_rates *rates,
                          local cld_summary *pad) {
}

CLD_INLINE global cld_real4 *cld_velocity(const cld_view *view, uint index) {
    return (global cld_real4 *)view->notes + (size_t)index * CLD_VELOCITY_PARTS;
}

CLD_INLINE void cld_note_outcome(const cld_step *step, uint index, cld_recipe recipe,
                                 cld_score member, cld_score trial, bool is_fresh) {
    for (uint part = 0; is_fresh && part < CLD_VELOCITY_PARTS; part++)
        cld_velocity(&step->new, index)[part] = 0;
}

/* The best of the others, so that the best particle moves too. */
CLD_INLINE cld_recipe cld_choose_recipe(const cld_step *step, uint index, const cld_rates *rates) {
    const uint population = step->batch.population;
    const uint count = min(rates->neighbors, population - 1);
    cld_recipe recipe = {CLD_NO_SLOT};
    for (uint i = 0; i < count; i++) {
        const uint at = (index + (i % 2 == 0 ? 1 + i / 2 : population - 1 - i / 2)) % population;
        if (i == 0 || cld_is_better(step->old.scores[at], step->old.scores[recipe.guide]))
            recipe.guide = at;
    }
    return recipe;
}

/* The new velocity, from the gaps to the particle's own best and to its guide's. */
CLD_INLINE cld_real4 cld_accelerate(const cld_step *step, uint index, uint part, cld_real4 to_own,
                                    cld_real4 to_guide, const cld_rates *rates) {
    const cld_rng stream = cld_stream(&step->batch, step->island, index, CLD_FOR_CROSSOVER);
    const cld_philox_block random = cld_rng_block(&stream, part);
    const uint4 bits = (uint4)(random.word[0], random.word[1], random.word[2], random.word[3]);
    const cld_real4 own = CLD_TO_REAL4(as_int4(bits >> 16)) * (rates->cognitive * 0x1p-16F);
    const cld_real4 social = CLD_TO_REAL4(as_int4(bits & 0xFFFFU)) * (rates->social * 0x1p-16F);
    return (cld_real)rates->inertia * cld_velocity(&step->old, index)[part] + own * to_own +
           social * to_guide;
}

CLD_INLINE void cld_fly_reals(CLD_VAR uchar *trial, const cld_step *step, uint index, uint guide,
                              uint part, const cld_rates *rates) {
    const cld_real4 position = cld_get_reals(CLD_ROW(step->old.aside, index), part);
    const cld_real4 here = cld_linearize(position, part);
    const cld_real4 velocity = cld_accelerate(
        step, index, part,
        cld_linearize(cld_get_reals(CLD_ROW(step->old.rows, index), part), part) - here,
        cld_linearize(cld_get_reals(CLD_ROW(step->old.rows, guide), part), part) - here, rates);
    const cld_real4 free = cld_displace(position, velocity, part);
    const cld_real4 next = cld_confine_reals(free, step->tables, part);
    const cld_real4 back = (cld_real)CLD_REBOUND * (here - cld_linearize(next, part));
    cld_velocity(&step->new, index)[part] = next == free ? velocity : isfinite(back) ? back : 0;
    cld_put_reals(trial, part, next);
}

CLD_INLINE void cld_fly_integers(CLD_VAR uchar *trial, const cld_step *step, uint index, uint guide,
                                 uint part, const cld_rates *rates) {
    const uint first = CLD_WIDE_FIRST + 4 * part;
    long here[4] = {0};
    cld_four_reals to_own = {0}, to_guide = {0};
    for (uint i = 0; i < 4 && first + i < CLD_ITEM_FIRST; i++) {
        here[i] = CLD_GET_DISCRETE(global, CLD_ROW(step->old.aside, index), first + i);
        to_own.at[i] =
            CLD_GET_DISCRETE(global, CLD_ROW(step->old.rows, index), first + i) - here[i];
        to_guide.at[i] =
            CLD_GET_DISCRETE(global, CLD_ROW(step->old.rows, guide), first + i) - here[i];
    }
    cld_four_reals velocity = {
        cld_accelerate(step, index, CLD_REAL_PARTS + part, to_own.all, to_guide.all, rates)};
    const cld_rng stream = cld_stream(&step->batch, step->island, index, CLD_FOR_VARIATION);
    const cld_philox_block random = cld_rng_block(&stream, part);
    for (uint i = 0; i < 4 && first + i < CLD_ITEM_FIRST; i++) {
        const cld_discrete domain = cld_discrete_at(step->tables, first + i);
        const long next =
            cld_displace_whole(here[i], velocity.at[i], cld_unit_f32(random.word[i]), domain);
        if (fabs(velocity.at[i] - (next - here[i])) > 1 + fabs(velocity.at[i]) * FLT_EPSILON)
            velocity.at[i] = (cld_real)CLD_REBOUND * (here[i] - next);
        cld_set_discrete(trial, first + i, next);
    }
    cld_velocity(&step->new, index)[CLD_REAL_PARTS + part] = velocity.all;
}

CLD_INLINE void cld_make_trials(CLD_VAR uchar *stage, local const cld_recipe *recipes,
                                const cld_step *step, const cld_tile *tile,
                                const cld_rates *rates) {
#if CLD_REAL_PARTS > 0
    CLD_EACH_PART (t, part, tile->count, CLD_REAL_PARTS)
        cld_fly_reals(CLD_STAGED(stage, t), step, tile->candidate + t, recipes[t].guide, part,
                      rates);
#endif
#if CLD_DISCRETES > 0
    CLD_EACH_PART (t, part, tile->count, (CLD_DISCRETES + 3) / 4)
        cld_fly_integers(CLD_STAGED(stage, t), step, tile->candidate + t, recipes[t].guide, part,
                         rates);
#endif
}

#include "evolve/algorithms/trials.cl"
