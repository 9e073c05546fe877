/* The rate at which an island's chains should keep uphill moves. Over an epoch it falls from hot to
 * cold, and both ends follow what earlier epochs found. Part of anneal.cl. All is in octaves. */

/* An epoch starts at a rate that melts a candidate, unless it is too short to cool again. */
#define CLD_MELTING_RATE (-2.0F)
#define CLD_STEPS_PER_SPAN 5.0F /* the epoch's length over the ratio of hot to cold */
#define CLD_LEAST_SPAN 3.0F

/* At first it ends where one neighbour in all is within reach. Then that end moves towards this far
 * below the rate that gave the last epoch its best. */
#define CLD_COLD_MARGIN 1.5F
#define CLD_COLD_GAIN 0.5F
#define CLD_HIGHEST_COLD_RATE (-6.0F)
#define CLD_LEAST_THAW (-2.0F)

/* Until this part of the cooling, the best may be left over from the epoch before. */
#define CLD_MELTING_TIME 0.125F

CLD_INLINE float cld_cold_rate(const cld_anneal_memory *memory, const cld_anneal_phase *phase) {
    return fmin(-phase->log_neighbors, CLD_HIGHEST_COLD_RATE) + memory->thaw;
}

/* `found` is the summary of the last generation. */
CLD_INLINE void cld_cool(cld_anneal_memory *memory, cld_summary found, const cld_anneal_phase *last,
                         const cld_anneal_phase *phase) {
    if (last->progress < 1) {
        if (last->progress < CLD_MELTING_TIME ||
            cld_beats(found.best, found.violation, memory->best.value, memory->violation.value)) {
            memory->best.value = found.best;
            memory->violation.value = found.violation;
            memory->log_fruitful_rate = memory->log_rate;
        }
        if (phase->progress >= 1) {
            const float cold = cld_cold_rate(memory, phase);
            const float step = CLD_COLD_GAIN * (memory->log_fruitful_rate - CLD_COLD_MARGIN - cold);
            memory->thaw =
                fmax(memory->thaw + fmin(step, CLD_HIGHEST_COLD_RATE - cold), CLD_LEAST_THAW);
        }
    }
    const float cold = cld_cold_rate(memory, phase);
    const float affordable = cold + phase->log_length - CLD_STEPS_PER_SPAN;
    const float hot = fmin(fmax(affordable, cold + CLD_LEAST_SPAN), CLD_MELTING_RATE);
    memory->log_rate = mix(hot, cold, fmin(phase->progress, 1.0F));
}
