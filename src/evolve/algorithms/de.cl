/* Differential evolution with the success-history adaptation of Tanabe and Fukunaga (SHADE), and
 * Zhang and Sanderson's current-to-pbest mutation and archive. Two changes avoid sorting and let
 * any tile work alone: the pbest is the best of a run of neighbouring members, and each member
 * archives the last row that it replaced. */
#include "evolve/algorithms/trials_view.cl"
#include "evolve/operators/discrete.cl"
#include "evolve/operators/rough.cl"

#include "evolve/algorithms/de_probes.cl"

#define CLD_SETS_TRIALS_ASIDE 0
#define CLD_NOTE_BYTES sizeof(cld_de_note)

#define CLD_RATE_SPREAD 0.1F /* of a trial's rates around the remembered ones */
/* The share of trials that stop at a bound, and so can find an optimum exactly on it. The others go
 * half way there, which keeps the population from collapsing onto it. */
#define CLD_CLAMPING_SHARE 16
/* The share of trials that mutate a discrete gene: differences cannot bring back a lost value. */
#define CLD_MUTATING_SHARE 16

typedef cld_de_rates cld_rates;

/* The trial is base + scale * (toward - base) + scale * (plus - minus), crossed with its member. */
typedef struct cld_recipe {
    float scale, crossover;
    uint base, toward, plus, minus; /* past the population, `minus` is in the archive */
    uint forced;                    /* the gene that is always crossed */
    uint quirks;                    /* random bits */
} cld_recipe;

CLD_INLINE void cld_begin_run(cld_island *state, const cld_step *step) {
    for (uint i = 0; i < CLD_DE_MEMORY; i++) {
        state->scale[i] = 0.5F;
        state->crossover[i] = cld_expects_coupling(state, step) ? 0.9F : 0.1F;
    }
    state->oldest = 0;
}

CLD_INLINE void cld_learn(cld_island *state, const cld_step *step, const cld_rates *rates,
                          local cld_summary *pad) {
    cld_totals sums = 0;
#pragma unroll 4
    CLD_EACH (i, step->shape.noted) {
        const cld_de_note note = ((global const cld_de_note *)step->old.notes)[i];
        const cld_real gain = note.gain;
        sums += gain * (cld_totals)(note.scale * note.scale, note.scale, note.crossover, 1);
    }
    sums = cld_add_up(sums, pad);
    for (uint i = 0; i < CLD_DE_MEMORY; i++) {
        if (i == state->oldest && sums.y > 0) {
            state->scale[i] = (float)(sums.x / sums.y);
            state->crossover[i] = (float)(sums.z / sums.w);
        }
    }
    state->oldest = (state->oldest + (sums.y > 0)) % CLD_DE_MEMORY;
}

CLD_INLINE void cld_note_outcome(const cld_step *step, uint index, cld_recipe recipe,
                                 cld_score member, cld_score trial, bool is_uncontested) {
    if (index >= step->shape.noted)
        return;
    cld_de_note note = {0};
    if (!is_uncontested && cld_is_better(trial, member)) {
        const bool is_level = trial.violation == member.violation;
        const cld_real gain =
            is_level ? member.goal[0] - trial.goal[0] : member.violation - trial.violation;
        note.scale = recipe.scale;
        note.crossover = recipe.crossover;
        note.gain = (float)clamp(gain, (cld_real)0x1p-100F, (cld_real)0x1p100F);
    }
    ((global cld_de_note *)step->new.notes)[index] = note;
}

/* Another of `count`, if there is one. */
CLD_INLINE uint cld_other_than(uint index, uint bits, uint count) {
    const uint other = cld_high_product(bits, count - 1);
    return other + (other >= index);
}

CLD_INLINE uint cld_pick_leader(const cld_step *step, uint bits, uint size) {
    const uint population = step->batch.population;
    uint at = cld_high_product(bits, population);
    uint leader = at;
    cld_score best = cld_ease(step->old.scores[at], step->old.island);
    for (uint i = 1; i < size; i++) {
        at = at + 1 < population ? at + 1 : 0;
        const cld_score score = cld_ease(step->old.scores[at], step->old.island);
        const bool is_better = cld_is_better(score, best);
        leader = is_better ? at : leader;
        best.goal[0] = is_better ? score.goal[0] : best.goal[0];
        best.violation = is_better ? score.violation : best.violation;
    }
    return leader;
}

/* Cauchy around `center`, above 0 and cut off at 1. This ratio of polynomials is within 5% of the
 * tangent, and far quicker on a CPU. */
CLD_INLINE float cld_draw_scale(float center, uint bits) {
    const float u = 2 * cld_unit_f32(bits) - 1;
    const float scale = center + CLD_RATE_SPREAD * u * (1.57F - 0.3F * u * u) / (1 - u * u);
    return scale > 0 ? fmin(scale, 1.0F) : center;
}

/* The sum of four random bytes is close enough to normal. */
CLD_INLINE float cld_draw_crossover(float center, uint bits) {
    const uint pairs = (bits & 0x00FF00FFU) + (bits >> 8 & 0x00FF00FFU);
    const float normal = ((float)((pairs & 0xFFFFU) + (pairs >> 16)) - 510) / 147.8F;
    return clamp(center + CLD_RATE_SPREAD * normal, 0.0F, 1.0F);
}

CLD_INLINE cld_recipe cld_choose_recipe(const cld_step *step, uint index, const cld_rates *rates) {
    const cld_rng stream = cld_stream(&step->batch, step->island, index, CLD_FOR_SELECTION);
    const cld_philox_block picks = cld_rng_block(&stream, 0);
    const cld_philox_block draws = cld_rng_block(&stream, 1);
    global const cld_island *island = step->old.island;
    const uint population = step->batch.population;
    const uint remembered = cld_high_product(draws.word[0], CLD_DE_MEMORY);
    cld_recipe recipe = {.base = index, .toward = island->leader, .quirks = draws.word[0]};
    recipe.scale = rates->least_scale < 0
                       ? cld_draw_scale(island->scale[remembered], draws.word[1])
                       : mix(rates->least_scale, rates->most_scale, cld_unit_f32(draws.word[1]));
    recipe.crossover = rates->crossover < 0
                           ? cld_draw_crossover(island->crossover[remembered], draws.word[2])
                           : rates->crossover;
    recipe.forced = cld_high_product(draws.word[3], CLD_GENES);

    const bool is_shade = rates->strategy == CLD_CURRENT_TO_PBEST;
    recipe.plus = cld_other_than(index, picks.word[0], population);
    recipe.minus =
        cld_other_than(recipe.plus, picks.word[1], population + (is_shade ? step->shape.aside : 0));
    if (is_shade)
        recipe.toward = cld_pick_leader(step, picks.word[2], rates->tournament_size);
    else if (rates->strategy == CLD_BEST)
        recipe.base = recipe.toward;
    else if (rates->strategy != CLD_CURRENT_TO_BEST)
        recipe.base = cld_other_than(index, picks.word[2], population);
    if (rates->strategy == CLD_RAND)
        recipe.toward = recipe.base;
    return recipe;
}

CLD_INLINE global const uchar *cld_minus_row(const cld_step *step, uint minus) {
    const uint population = step->batch.population;
    return minus < population ? CLD_ROW(step->old.rows, minus)
                              : CLD_ROW(step->old.aside, minus - population);
}

/* Sixteen bits decide for each gene whether it is crossed. */
CLD_INLINE __attribute__((always_inline)) cld_real4 cld_mix_reals(cld_recipe recipe, const cld_step *step,
                              uint index, uint part, uint4 bits) {
    const cld_real4 member = cld_get_reals(CLD_ROW(step->old.rows, index), part);
    const cld_real4 base =
        recipe.base == index ? member : cld_get_reals(CLD_ROW(step->old.rows, recipe.base), part);
    const cld_real4 toward = cld_get_reals(CLD_ROW(step->old.rows, recipe.toward), part);
    const cld_real4 plus = cld_get_reals(CLD_ROW(step->old.rows, recipe.plus), part);
    const cld_real4 minus = cld_get_reals(cld_minus_row(step, recipe.minus), part);
    const cld_real scale = recipe.scale;
    cld_real4 mutant =
        cld_displace(base,
                     scale * (cld_linearize(toward, part) - cld_linearize(base, part)) +
                         scale * (cld_linearize(plus, part) - cld_linearize(minus, part)),
                     part);

    const cld_real4 low = ((global const cld_real4 *)CLD_LOW(step->tables))[part];
    const cld_real4 high = ((global const cld_real4 *)CLD_HIGH(step->tables))[part];
    const cld_real back = recipe.quirks % CLD_CLAMPING_SHARE == 0 ? 0 : 0.5F;
    mutant = mutant >= low ? mutant : low + back * (member - low);
    mutant = mutant <= high ? mutant : high + back * (member - high);

    const int4 crossed = as_int4(bits) < (int)(0x1p16F * recipe.crossover) |
                         (int4)(0, 1, 2, 3) == (int)(recipe.forced - 4 * part);
    return CLD_PASTE(CLD_PASTE(convert_, CLD_WHOLE), 4)(crossed) ? mutant : member;
}

CLD_INLINE long cld_mix_discrete(cld_recipe recipe, const cld_step *step, uint index, uint gene,
                                 uint bits) {
    const long member = CLD_GET_DISCRETE(global, CLD_ROW(step->old.rows, index), gene);
    if ((bits & 0xFFU) >= (uint)(256 * recipe.crossover) && gene != recipe.forced)
        return member;
    const long base = CLD_GET_DISCRETE(global, CLD_ROW(step->old.rows, recipe.base), gene);
    const long toward = CLD_GET_DISCRETE(global, CLD_ROW(step->old.rows, recipe.toward), gene);
    const long plus = CLD_GET_DISCRETE(global, CLD_ROW(step->old.rows, recipe.plus), gene);
    const long minus = CLD_GET_DISCRETE(global, cld_minus_row(step, recipe.minus), gene);
    const cld_discrete domain = cld_discrete_at(step->tables, gene);
    const float chance = cld_unit_f32(bits);
    if (!domain.is_choice)
        return cld_displace_whole(base, (cld_real)recipe.scale * (toward - base + plus - minus),
                                  chance, domain);
    /* Options have no order, so each difference becomes a chance to copy. */
    if (plus != minus && chance < recipe.scale / 2)
        return plus;
    return 1 - chance < recipe.scale ? toward : base;
}

CLD_INLINE void cld_make_trials(CLD_VAR uchar *stage, local const cld_recipe *recipes,
                                const cld_step *step, const cld_tile *tile,
                                const cld_rates *rates) {
#if CLD_REAL_PARTS > 0
    cld_supply supply;
    cld_open_supply(&supply, &step->batch, tile, CLD_FOR_CROSSOVER);
    CLD_EACH_PART (t, pair, tile->count, CLD_REAL_PAIRS) {
        const uint index = tile->candidate + t;
        const cld_recipe recipe = recipes[t];
        const uint8 bits = cld_take_pair_bits(&supply, t, pair);
        const cld_real4 first = cld_mix_reals(recipe, step, index, pair, bits.lo);
        const cld_real4 second = cld_mix_reals(recipe, step, index, CLD_SECOND_PART(pair), bits.hi);
        cld_put_pair(CLD_STAGED(stage, t), pair, first, second);
    }
#endif
#if CLD_DISCRETES > 0
    CLD_EACH_PART (t, part, tile->count, (CLD_DISCRETES + 3) / 4) {
        const uint index = tile->candidate + t;
        const cld_recipe recipe = recipes[t];
        cld_rng stream = cld_stream(&step->batch, step->island, index, CLD_FOR_VARIATION);
        const cld_philox_block random = cld_rng_block(&stream, part);
        for (uint i = 0; i < 4 && 4 * part + i < CLD_DISCRETES; i++) {
            const uint gene = CLD_WIDE_FIRST + 4 * part + i;
            cld_set_discrete(CLD_STAGED(stage, t), gene,
                             cld_mix_discrete(recipe, step, index, gene, cld_word_of(random, i)));
            if (gene == recipe.forced &&
                recipe.quirks / CLD_CLAMPING_SHARE % CLD_MUTATING_SHARE == 0) {
                stream = cld_stream(&step->batch, step->island, index, CLD_FOR_OPERATORS);
                cld_mutate_discrete(CLD_STAGED(stage, t), step->tables, gene, &stream);
            }
        }
    }
#endif
}

#include "evolve/algorithms/trials.cl"
