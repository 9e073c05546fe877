/* A table for each work item. It follows rows.cl and the distribution's header. */
#include "runtime/group.cl"

CLD_KERNEL cld_prepare(uint first_group, global CLD_ELEMENT *tables,
                       global const CLD_ELEMENT *vectors, global const CLD_ELEMENT *matrices,
                       long dimension, long length, long count, long span) {
    const long first = ((long)first_group + (long)get_group_id(0)) * span;
    for (long row = first + CLD_ITEM; row < first + span && row < count; row += CLD_GROUP) {
#if CLD_HAS_MATRIX
        CLD_PREPARE(tables + row * length, (int)dimension, vectors + row * dimension,
                    matrices + row * dimension * dimension);
#else
        CLD_PREPARE(tables + row * length, (int)dimension, vectors + row * dimension);
#endif
    }
}
