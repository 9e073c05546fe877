/* Running sums and products: along rows by cld_scan, and down columns. */
#include "tensor/routines/scan.cl"

static cld_term cld_scan_load(const cld_sequence *sequence, long i) {
    return sequence->input[i];
}

static void cld_scan_store(const cld_sequence *sequence, long i, cld_term total) {
    sequence->output[i] = total;
}

/* Columns that an item takes, as in cumulate.c. */
#define CLD_BAND (CLD_GROUP > 1 ? 1 : 256)

/* The input is matrices of `length` rows. An item goes down a band of columns for `span` rows. A
 * first launch, without `output`, leaves the total of each span in `tails`. */
CLD_KERNEL cld_scan_columns(uint first_group, global cld_result *restrict output,
                            global const cld_element *restrict input, global cld_total *tails,
                            long matrices, long length, long columns, long span, long items) {
    if (CLD_ITEM_INDEX >= items)
        return;
    const long bands = (columns + CLD_BAND - 1) / CLD_BAND;
    const long column = CLD_ITEM_INDEX % bands * CLD_BAND;
    const long matrix = CLD_ITEM_INDEX / bands % matrices;
    const long part = CLD_ITEM_INDEX / bands / matrices;
    const int width = CLD_BAND > 1 ? cld_least(columns - column, CLD_BAND) : 1;
    const long line = matrix * columns + column;

    cld_total totals[CLD_BAND];
    for (int k = 0; k < width; k++) {
        totals[k] = cld_no_terms();
        for (long earlier = 0; output && earlier < part; earlier++)
            totals[k] = cld_join(totals[k], tails[earlier * matrices * columns + line + k]);
    }
    const long end = cld_least((part + 1) * span, length);
    for (long row = part * span; row < end;) {
        for (const long last = cld_least(row + CLD_TIDY_EVERY, end); row < last; row++) {
            const long first = (matrix * length + row) * columns + column;
            for (int k = 0; k < width; k++) {
                totals[k] = cld_extend(totals[k], input[first + k]);
                if (output)
                    output[first + k] = cld_value_of(totals[k]);
            }
        }
        for (int k = 0; k < width; k++)
            totals[k] = cld_tidy(totals[k]);
    }
    for (int k = 0; !output && k < width; k++)
        tails[part * matrices * columns + line + k] = totals[k];
}
