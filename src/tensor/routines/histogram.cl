/* Histograms. Elements are compared in the type of the edges, cld_result. */
#include "tensor/routines/elements.cl"

#if CLD_HAS_FLOAT64
typedef double cld_guess;
#else
typedef float cld_guess;
#endif

typedef struct cld_bins {
    global const cld_result *edges;
    long count;
    cld_result low, high;
    cld_guess density; /* bins in a unit, were they even */
} cld_bins;

CLD_INLINE cld_bins cld_bins_of(global const cld_result *edges, long count) {
    const cld_bins bins = {edges, count, edges[0], edges[count],
                           count / ((cld_guess)edges[count] - (cld_guess)edges[0])};
    return bins;
}

/* The number of bins for what lies outside them. Even bins seldom need the search. */
CLD_INLINE long cld_bin_of(cld_result x, const cld_bins *bins) {
    if (!(x >= bins->low && x <= bins->high))
        return bins->count;
    const cld_guess guess = ((cld_guess)x - (cld_guess)bins->low) * bins->density;
    long bin = guess < (cld_guess)bins->count ? cld_least((long)guess, bins->count - 1) : 0;
    if (bins->edges[bin] <= x && x < bins->edges[bin + 1])
        return bin;
    bin = 0;
    for (long open = bins->count; open > 1; open -= open / 2)
        bin += open / 2 & -(long)(bins->edges[bin + open / 2] <= x);
    return bin;
}

#define CLD_HISTOGRAM_PARAMETERS                                                                   \
    uint first_group, global long *output, global const cld_element *x,                            \
        global const cld_result *edges, long bin_count, long count, long span

CLD_KERNEL cld_find_bins(CLD_HISTOGRAM_PARAMETERS) {
    const cld_bins bins = cld_bins_of(edges, bin_count);
    const long end = cld_least((CLD_GROUP_INDEX + 1) * span, count);
    CLD_EACH_FROM (i, CLD_GROUP_INDEX * span, end)
        output[i] = cld_bin_of(x[i], &bins);
}

/* OpenCL 1.2 has no atomic addition of 64 bits, so the carry follows in a second one. */
CLD_INLINE void cld_add_count(global long *count, uint amount) {
    global uint *halves = (global uint *)count;
#ifdef __ENDIAN_LITTLE__
    const int low = 0;
#else
    const int low = 1;
#endif
    if (amount > 0 && atomic_add(halves + low, amount) > UINT_MAX - amount)
        atomic_inc(halves + 1 - low);
}

#if CLD_GROUP > 1
#define CLD_TALLIES (16 * CLD_GROUP)
#define CLD_MAX_COPIES 32
#define cld_tally(counter) atomic_inc(counter)
#else
#define CLD_TALLIES 65536
#define CLD_MAX_COPIES 1
#define cld_tally(counter) (++*(counter))
#endif

/* `output` starts at zero. A group counts in tallies of its own if they hold the bins, and in
 * several copies if there is room, so that its items seldom meet at one. */
CLD_KERNEL cld_count_bins(CLD_HISTOGRAM_PARAMETERS) {
    local uint tallies[CLD_TALLIES];
    const cld_bins bins = cld_bins_of(edges, bin_count);
    uint copies = CLD_MAX_COPIES;
    while (copies * bin_count > CLD_TALLIES)
        copies /= 2;
    const uint tallied = copies > 0 ? bin_count : 0;
    CLD_EACH (i, tallied * copies)
        tallies[i] = 0;
    CLD_SYNC();

    const long end = cld_least((CLD_GROUP_INDEX + 1) * span, count);
    CLD_EACH_FROM (i, CLD_GROUP_INDEX * span, end) {
        const long bin = cld_bin_of(x[i], &bins);
        if (bin < tallied)
            cld_tally(tallies + (uint)bin * copies + (CLD_ITEM & (copies - 1)));
        else if (bin < bin_count)
            cld_add_count(output + bin, 1);
    }
    CLD_SYNC();

    CLD_EACH (bin, tallied) {
        uint total = 0;
        for (uint copy = 0; copy < copies; copy++)
            total += tallies[bin * copies + copy];
        cld_add_count(output + bin, total);
    }
}
