/* Makes children from their parents, with the built-in operators or the user's. */
#ifndef CLD_EVOLVE_OPERATORS_BREEDING_CL
#define CLD_EVOLVE_OPERATORS_BREEDING_CL

#include "evolve/evaluator.cl"
#include "evolve/operators/crossover.cl"
#include "evolve/operators/mutation.cl"

/* The user's operators come later in the program, each followed by its _CALL. */
#if CLD_USER_CROSSOVER
static void cld_user_crossover(cld_child cld_c, cld_parent cld_a, cld_parent cld_b, cld_env cld_e);
#define CLD_USER_CROSSOVER_CALL                                                                    \
    static void cld_user_crossover(cld_child cld_c, cld_parent cld_a, cld_parent cld_b,            \
                                   cld_env cld_e) {                                                \
        crossover(cld_c, cld_a, cld_b, cld_e);                                                     \
    }
#endif
#if CLD_USER_MUTATE
static void cld_user_mutate(cld_child cld_c, cld_env cld_e);
#define CLD_USER_MUTATE_CALL                                                                       \
    static void cld_user_mutate(cld_child cld_c, cld_env cld_e) {                                  \
        mutate(cld_c, cld_e);                                                                      \
    }
#endif
#if CLD_USER_REPAIR
static void cld_user_repair(cld_child cld_c, cld_env cld_e);
#define CLD_USER_REPAIR_CALL                                                                       \
    static void cld_user_repair(cld_child cld_c, cld_env cld_e) {                                  \
        repair(cld_c, cld_e);                                                                      \
    }
#endif

#define CLD_USER_OPERATORS (CLD_USER_CROSSOVER || CLD_USER_MUTATE || CLD_USER_REPAIR)

/* The slots of a child's parents. Without a father it starts as a copy of its mother, and without a
 * mother it is drawn at random. */
typedef struct cld_parents {
    uint mother, father;
} __attribute__((aligned(8))) cld_parents;

/* The user's crossover starts from a copy of the mother. */
CLD_INLINE uint cld_crossed_with(cld_parents parents) {
    return CLD_USER_CROSSOVER || parents.father == CLD_NO_SLOT ? parents.mother : parents.father;
}

CLD_INLINE void cld_cross_tile(CLD_VAR uchar *stage, local const cld_parents *families,
                               const cld_batch *batch, const cld_tile *tile,
                               const cld_variation *variation, global const uchar *old_rows,
                               cld_tables tables) {
#if CLD_REAL_PARTS > 0
    cld_supply supply;
    cld_open_supply(&supply, batch, tile, CLD_FOR_CROSSOVER);
    CLD_EACH_PART (t, pair, tile->count, CLD_REAL_PAIRS) {
        const cld_parents parents = families[t];
        const uint8 bits = cld_take_pair_bits(&supply, t, pair);
        if (parents.mother != CLD_NO_SLOT)
            cld_cross_reals(CLD_STAGED(stage, t), CLD_ROW(old_rows, parents.mother),
                            CLD_ROW(old_rows, cld_crossed_with(parents)), tables, pair, bits,
                            variation);
    }
#endif
#if CLD_DISCRETE_PARTS > 0
    CLD_EACH_PART (t, part, tile->count, CLD_DISCRETE_PARTS) {
        const cld_parents parents = families[t];
        const cld_rng stream =
            cld_stream(batch, tile->island, tile->candidate + t, CLD_FOR_CROSSOVER);
        if (parents.mother != CLD_NO_SLOT)
            cld_cross_discretes(CLD_STAGED(stage, t), CLD_ROW(old_rows, parents.mother),
                                CLD_ROW(old_rows, cld_crossed_with(parents)), part, &stream);
    }
#endif
}

/* Follows a user's operator. A child beyond saving is drawn again, so that no later code meets an
 * invalid one. */
CLD_INLINE void cld_check_child(CLD_VAR uchar *child, cld_tables tables, cld_env env, cld_rng *rng,
                                int fault) {
    if (!cld_confine(child, tables)) {
        cld_draw_candidate(child, tables, rng);
        env->cld_fault = env->cld_fault == 0 ? (cld_real)fault : env->cld_fault;
    }
}

CLD_INLINE void cld_finish_child(CLD_VAR uchar *child, cld_parents parents, bool is_bred,
                                 const cld_variation *variation, global const uchar *old_rows,
                                 cld_tables tables, cld_env env, cld_rng *rng) {
    if (parents.mother == CLD_NO_SLOT) {
        cld_draw_candidate(child, tables, rng);
    } else {
        global const uchar *mother = CLD_ROW(old_rows, parents.mother);
        cld_cross_compounds(child, mother, CLD_ROW(old_rows, cld_crossed_with(parents)), tables,
                            rng);
#if CLD_USER_CROSSOVER
        if (parents.father != CLD_NO_SLOT) {
            cld_user_crossover((cld_child)child, (cld_parent)mother,
                               (cld_parent)CLD_ROW(old_rows, parents.father), env);
            cld_check_child(child, tables, env, rng, CLD_FAULT_BAD_CROSSOVER);
        }
#endif
#if CLD_USER_MUTATE
        cld_normalize_all(child, tables);
        if (is_bred && cld_rng_uniform_f32(rng) < variation->mutation_rate) {
            cld_user_mutate((cld_child)child, env);
            cld_check_child(child, tables, env, rng, CLD_FAULT_BAD_MUTATION);
        }
#else
        if (is_bred)
            cld_mutate(child, tables, rng, variation);
        cld_normalize_all(child, tables);
#endif
    }
#if CLD_USER_REPAIR
    cld_user_repair((cld_child)child, env);
    cld_check_child(child, tables, env, rng, CLD_FAULT_BAD_REPAIR);
#endif
}

#endif
