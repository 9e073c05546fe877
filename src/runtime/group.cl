/* Work shared by the CLD_GROUP items of a work group. With a group of 1, as on a CPU, the same text
 * is plain serial code. */
#ifndef CLD_RUNTIME_GROUP_CL
#define CLD_RUNTIME_GROUP_CL

#include <cladist/math/portable.h>

/* The same source then rounds alike on every device; fma is written out where it is wanted. */
#pragma OPENCL FP_CONTRACT OFF

#define CLD_KERNEL kernel __attribute__((reqd_work_group_size(CLD_GROUP, 1, 1))) void

/* What changes a rounding goes by this, so that a group's size does not change a search. */
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define CLD_FOR_CPU 1
#else
#define CLD_FOR_CPU 0
#endif

/* a b + c where either rounding will do. A GPU's fma is one instruction, and PoCL's a call. */
#if CLD_FOR_CPU
#define cld_mad(a, b, c) ({ _Pragma("OPENCL FP_CONTRACT ON")(a) * (b) + (c); })
#else
#define cld_mad(a, b, c) fma(a, b, c)
#endif

/* For a step of an inner loop, which PoCL would call. */
#define CLD_ALWAYS_INLINE CLD_INLINE __attribute__((always_inline))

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
