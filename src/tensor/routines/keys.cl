/* Elements are handled as unsigned bits, and compared by keys that order as their values do. So one
 * program serves every type of a size, in both directions. */
#include "tensor/routines/elements.cl"

typedef cld_element cld_key;

#define CLD_LAST_KEY ((cld_key)-1)

typedef struct cld_ordering {
    cld_key sign;     /* its bit; 0 for an unsigned type */
    cld_key infinity; /* its bits; 0 for an integer type */
    cld_key flip;     /* all bits to descend */
} cld_ordering;

/* Both zeros have one key, and every NaN has the last. */
CLD_INLINE cld_key cld_key_of(cld_element bits, cld_ordering ordering) {
    const cld_key magnitude = bits & ~ordering.sign;
    const cld_key negative = -(cld_key)(magnitude != bits);
    const cld_key real = (ordering.sign + ((magnitude ^ negative) - negative)) |
                         -(cld_key)(magnitude > ordering.infinity);
    return (ordering.infinity != 0 ? real : bits ^ ordering.sign) ^ ordering.flip;
}
