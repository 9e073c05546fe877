/* A binary search for each value. */
#include "tensor/routines/keys.cl"

/* Searches that an item takes in step. On a CPU their loads then overlap. */
#define CLD_ABREAST (CLD_GROUP > 1 ? 1 : 8)

CLD_KERNEL cld_search(uint first_group, global long *places, global const cld_element *sorted,
                      global const cld_element *values, long sign, long infinity, long after,
                      long length, long count, long span) {
    const cld_ordering ordering = {sign, infinity, 0};
    const long end = cld_least((CLD_GROUP_INDEX + 1) * span, count);
    for (long first = CLD_GROUP_INDEX * span + CLD_ITEM; first < end;
         first += CLD_GROUP * CLD_ABREAST) {
        cld_key keys[CLD_ABREAST];
        long before[CLD_ABREAST];
        for (int k = 0; k < CLD_ABREAST; k++) {
            keys[k] = cld_key_of(values[cld_least(first + k, end - 1)], ordering);
            before[k] = 0;
        }
        /* The place is one of `open` from `before`. */
        for (long open = length + 1; open > 1; open -= open / 2) {
            for (int k = 0; k < CLD_ABREAST; k++) {
                const cld_key key = cld_key_of(sorted[before[k] + open / 2 - 1], ordering);
                before[k] += open / 2 & -(long)(after ? key <= keys[k] : key < keys[k]);
            }
        }
        for (int k = 0; k < CLD_ABREAST && first + k < end; k++)
            places[first + k] = before[k];
    }
}
