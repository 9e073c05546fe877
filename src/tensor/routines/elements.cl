/* What every routine's kernels start from. The host defines CLD_ELEMENT and CLD_RESULT, and says of
 * the latter whether it CLD_IS_FLOAT or CLD_IS_BOOL. total.cl reads CLD_MULTIPLIES and CLD_WIDENS.
 */
#ifndef CLD_TENSOR_ROUTINES_ELEMENTS_CL
#define CLD_TENSOR_ROUTINES_ELEMENTS_CL

#include "runtime/group.cl"

typedef CLD_ELEMENT cld_element;
typedef CLD_RESULT cld_result;

#define CLD_GROUP_INDEX ((long)first_group + (long)get_group_id(0))
#define CLD_ITEM_INDEX (CLD_GROUP_INDEX * CLD_GROUP + CLD_ITEM)

/* Deals begin..end-1 out to the items of the group. */
#define CLD_EACH_FROM(i, begin, end) for (long i = (begin) + CLD_ITEM; i < (end); i += CLD_GROUP)

/* Unlike min() and max(), these take integers of mixed types. */
CLD_INLINE long cld_least(long a, long b) {
    return a < b ? a : b;
}

CLD_INLINE long cld_most(long a, long b) {
    return a > b ? a : b;
}

#endif
