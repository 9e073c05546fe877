/* The genetic algorithm with edge assembly crossover, after Nagata and Kobayashi (2013).
 *
 * Each tour meets a mate and has a child from each of several AB-cycles. The child that gains most
 * length for the diversity that it costs takes the parent's place. All tours of a generation judge
 * by the edge counts of the one before, so they need not wait for each other.
 *
 * An island that has converged starts a new epoch, with new tours and twice as many if it has room.
 * Its best tour so far stays on as the champion in its first slot. That takes from the others but
 * is no tour's mate, or they would all converge to it again.
 *
 * A generation is three launches: steer, then start or breed, whichever the island is due. */
#define CLD_SKIP_ODDS 4 /* for construct.cl */

#include "tsp/eax/cycles.cl"
#include "tsp/eax/entropy.cl"
#include "tsp/eax/subtours.cl"
#include "tsp/member.cl"

/* The host queues generations by the time that the latest took, and so cannot stop promptly if a
 * restart is slow. Its local search is spread over this many, with at least as many cities each. */
#define CLD_RESTART_PARTS 32U

#define CLD_EAX_PARAMETERS                                                                         \
    CLD_TOUR_PARAMETERS, cld_eax_options options, global const cld_epoch *restrict old_epochs,     \
        global const int *restrict old_counts, global cld_epoch *epochs, global int *counts,       \
        global uchar *nursery

CLD_INLINE bool cld_has_converged(const cld_epoch *epoch) {
    return epoch->since_best >= CLD_BEST_PATIENCE || epoch->since_any >= CLD_ANY_PATIENCE;
}

/* The tours before this one are champions. Two tours need each other as mates. */
CLD_INLINE uint cld_first_mate(const cld_epoch *epoch) {
    return epoch->start > 0 && epoch->size > 2;
}

CLD_INLINE uint cld_sweep_of(const cld_epoch *epoch, uint cities) {
    const uint part = max(cities / CLD_RESTART_PARTS + 1, CLD_RESTART_PARTS);
    return epoch->start == 0 ? CLD_SWEEP : min(part, (uint)CLD_SWEEP);
}

CLD_INLINE bool cld_is_breeding(const cld_epoch *epoch, ulong generation, uint cities) {
    return (generation - epoch->start) * cld_sweep_of(epoch, cities) >= cities;
}

CLD_INLINE cld_epoch cld_next_epoch(cld_epoch epoch, const cld_batch *batch, uint cities,
                                    uint island, global const cld_summary *summaries,
                                    local cld_summary *pad) {
    const bool has_converged = cld_has_converged(&epoch);
    const cld_summary all = cld_survey(summaries, batch, island,
                                       has_converged ? 0 : cld_first_mate(&epoch), epoch.size, pad);
    if (has_converged)
        return (cld_epoch){.start = batch->generation,
                           .size = min(2 * epoch.size, batch->population),
                           .champion_source = all.best_slot};
    const bool has_bred = cld_is_breeding(&epoch, batch->generation - 1, cities);
    epoch.since_best = has_bred && all.best == epoch.best ? epoch.since_best + 1 : 0;
    epoch.since_any = has_bred && all.sum == epoch.sum ? epoch.since_any + 1 : 0;
    epoch.best = all.best;
    epoch.sum = all.sum;
    return epoch;
}

/* Group 0 is the monitor. The others carry each island's edge counts and epoch over. */
CLD_KERNEL cld_eax_steer(CLD_EAX_PARAMETERS) {
    local cld_summary pad[CLD_GROUP];
    const uint group = first_group + get_group_id(0);
    if (group == 0) {
        CLD_MONITOR(pad);
    } else if (!CLD_HALTED) {
        const uint copiers = (cities + CLD_CITIES_A_COPIER - 1) / CLD_CITIES_A_COPIER;
        const uint share = CLD_CITIES_A_COPIER * CLD_EDGES_A_CITY;
        const uint island = (group - 1) / copiers;
        const uint first = (group - 1) % copiers * share;
        const size_t offset = (size_t)island * cities * CLD_EDGES_A_CITY + first;
        const cld_epoch old = old_epochs[island];
        const bool is_new = batch.generation == 0 || cld_has_converged(&old);
        CLD_EACH (i, min(share, cities * CLD_EDGES_A_CITY - first))
            counts[offset + i] = is_new ? 0 : old_counts[offset + i];
        if (first == 0) {
            cld_epoch epoch = {.size = options.first_size};
            if (batch.generation > 0)
                epoch = cld_next_epoch(old, &batch, cities, island, old_summaries, pad);
            if (CLD_ITEM == 0)
                epochs[island] = epoch;
        }
    }
}

/* Builds and improves the tours of an epoch that is not breeding yet. */
CLD_KERNEL cld_eax_start(CLD_EAX_PARAMETERS) {
    local cld_tour_notes notes;
    CLD_TOUR_ROOM;
    const cld_map map = CLD_MAP;
    const uint group = first_group + get_group_id(0);
    const uint island = group / options.workers;
    const cld_epoch epoch = epochs[island];
    const uint age = batch.generation - epoch.start;
    const uint end =
        CLD_HALTED || cld_is_breeding(&epoch, batch.generation, cities) ? 0 : epoch.size;
    for (uint i = group % options.workers; i < end; i += options.workers) {
        const cld_tile tile = cld_tile_at(&batch, island * batch.population + i);
        const bool is_champion = age == 0 && epoch.start > 0 && i == 0;
        const bool is_new = age == 0 && !is_champion && tile.slot >= batch.given;
        const uint source = is_champion ? epoch.champion_source : tile.slot;
        cld_rng rng = cld_stream(&batch, island, i, CLD_FOR_VARIATION);
        cld_tour tour = {cities, CLD_TOUR_ARRAYS(group), &notes};
        cld_begin_tour(&tour, &map, is_new ? 0 : CLD_CITIES_OF(old_rows, source), 0, &rng);
        cld_sweep(&tour, &map, age, cld_sweep_of(&epoch, cities));
        if (cld_is_breeding(&epoch, batch.generation + 1, cities))
            cld_count_tour(counts + (size_t)island * cities * CLD_EDGES_A_CITY, &tour, &map);
        cld_store_tour((global int *)CLD_ROW(rows, tile.slot), &tour);
        cld_publish_length(scores, summaries, &batch, &tile, tour.length, 1);
        CLD_SYNC_GLOBAL();
    }
}

/* Every tour but the champion is the mate of one other, a random number of places back. */
CLD_INLINE uint cld_choose_mate(const cld_epoch *epoch, const cld_batch *batch,
                                const cld_tile *tile) {
    const uint first = cld_first_mate(epoch);
    const uint mates = epoch->size - first;
    cld_rng rng = cld_stream(batch, tile->island, 0, CLD_FOR_SELECTION);
    const uint shift = 1 + cld_rng_below(&rng, mates - 1);
    return tile->slot - tile->candidate + first + (tile->candidate + mates - first + shift) % mates;
}

typedef struct cld_litter {
    uint tried;
    uint changes; /* of the best child; 0 if none is shorter than the parent */
    long gain;    /* likewise */
} cld_litter;

/* Saves the best child. One that gains the parent's whole `lag` behind its mate is most likely that
 * mate, and is passed over. */
CLD_INLINE cld_litter cld_try_children(cld_child *child, const cld_map *map, global const int *mate,
                                       long lag, uint children, global const int *counts,
                                       cld_rng *rng) {
    cld_load_parent(child, map);
    cld_tracer tracer = cld_meet_mate(child, mate, rng);
    cld_litter litter = {0};
    float best_merit = 0;
    for (; litter.tried < children && cld_take_cycle(child, &tracer, map, rng); litter.tried++) {
        const bool is_tour = cld_join_subtours(child, map);
        const long gain = cld_from_first(child, child->twice_gain) / 2;
        if (is_tour && gain > 0 && gain != lag) {
            const float merit = (float)gain / (float)max(cld_entropy_loss(child, map, counts), 1L);
            if (merit > best_merit) {
                best_merit = merit;
                litter.gain = gain;
                litter.changes = cld_save_changes(child);
            }
        }
        cld_drop_changes(child, map);
    }
    return litter;
}

CLD_KERNEL cld_eax_breed(CLD_EAX_PARAMETERS) {
    local long pad[CLD_GROUP];
    const cld_map map = CLD_MAP;
    const uint group = first_group + get_group_id(0);
    global cld_child_arrays *arrays =
        (global cld_child_arrays *)(nursery + (size_t)group * CLD_CHILD_BYTES);
    const uint island = group / options.workers;
    const cld_epoch epoch = epochs[island];
    const uint end =
        !CLD_HALTED && cld_is_breeding(&epoch, batch.generation, cities) ? epoch.size : 0;
    for (uint i = group % options.workers; i < end; i += options.workers) {
        const cld_tile tile = cld_tile_at(&batch, island * batch.population + i);
        const uint mate = cld_choose_mate(&epoch, &batch, &tile);
        const long length = old_scores[tile.slot].goal[0];
        cld_rng rng = cld_stream(&batch, island, i, CLD_FOR_CROSSOVER);
        cld_child child = {cities, arrays, pad, CLD_CITIES_OF(old_rows, tile.slot)};
        const cld_litter litter = cld_try_children(
            &child, &map, CLD_CITIES_OF(old_rows, mate), length - old_scores[mate].goal[0],
            options.children, old_counts + (size_t)island * cities * CLD_EDGES_A_CITY, &rng);
        if (litter.changes > 0) {
            cld_restore_changes(&child, litter.changes);
            cld_count_changes(counts + (size_t)island * cities * CLD_EDGES_A_CITY, &child, &map);
            cld_store_child((global int *)CLD_ROW(rows, tile.slot), &child);
        } else {
            cld_copy_row(CLD_ROW(rows, tile.slot), CLD_ROW(old_rows, tile.slot));
        }
        cld_publish_length(scores, summaries, &batch, &tile, length - litter.gain,
                           max(litter.tried, 1U));
        CLD_SYNC_GLOBAL();
    }

    /* Slots that wait for a later epoch hold copies of starting tours, in both generations'
     * buffers, and count in no summary. */
    const uint waiting = !CLD_HALTED && batch.generation < 2 ? batch.population : 0;
    for (uint i = epoch.size + group % options.workers; i < waiting; i += options.workers) {
        const cld_tile tile = cld_tile_at(&batch, island * batch.population + i);
        const uint source = tile.slot - i + i % epoch.size;
        cld_copy_row(CLD_ROW(rows, tile.slot),
                     CLD_ROW(batch.generation == 0 ? rows : old_rows, source));
        if (CLD_ITEM == 0) {
            scores[tile.slot] = (batch.generation == 0 ? scores : old_scores)[source];
            summaries[tile.summary] = cld_empty_summary();
        }
    }
}

/* For a tour of the batch's generation that leaves or enters by migration. */
CLD_KERNEL cld_eax_recount(CLD_EAX_PARAMETERS, uint slot, int times) {
    const cld_map map = CLD_MAP;
    const uint island = slot / batch.population;
    const cld_epoch epoch = epochs[island];
    global const int *row = CLD_CITIES_OF(rows, slot);
    counts += (size_t)island * cities * CLD_EDGES_A_CITY;
    CLD_EACH (i, cld_is_breeding(&epoch, batch.generation + 1, cities) ? cities : 0)
        atomic_add(&counts[cld_count_index(&map, row[i], row[cld_wrap(i + 1, cities)])], times);
}
