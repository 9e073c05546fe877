/* Work shared by the CLD_GROUP items of a work group. With a group of 1, as on a CPU, the same text
 * is plain serial code. */
#ifndef CLD_RUNTIME_GROUP_CL
#define CLD_RUNTIME_GROUP_CL

#include <cladist/math/portable.h>

/* The same source then rounds alike on every device; fma is written out where it is wanted. */
#pragma OPENCL FP_CONTRACT OFF

#define CLD_KERNEL kernel __attribute__((reqd_work_group_size(CLD_GROUP, 1, 1))) void

/* a b + c where its rounding is of no account. A GPU's fma is one instruction, and PoCL's a call. */
#if CLD_GROUP > 1
#define cld_mad(a, b, c) fma(a, b, c)
#else
#define cld_mad(a, b, c) ({ _Pragma("OPENCL FP_CONTRACT ON")(a) * (b) + (c); })
#endif

#define CLD_PASTE_EXPANDED(a, b) a##b
#define CLD_PASTE(a, b) CLD_PASTE_EXPANDED(a, b)

#if CLD_GROUP > 1
#define CLD_ITEM ((uint)get_local_id(0))
#define CLD_SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define CLD_SYNC_GLOBAL() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define cld_group_or(word, bits) atomic_or(word, bits)
#else
/* A lone item shares nothing. And PoCL gives a function that it does not inline other local memory
 * than its kernel's, which all threads then share. */
#define local private
#define CLD_ITEM 0U
#define CLD_SYNC()
#define CLD_SYNC_GLOBAL()
#define cld_group_or(word, bits) (*(word) |= (bits))
#endif

/* Deals 0..count-1 out to the items of the group. */
#define CLD_EACH(i, count) for (uint i = CLD_ITEM; i < (count); i += CLD_GROUP)

#endif
