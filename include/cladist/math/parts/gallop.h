/* Finds the least whole number that passes a test: strides that grow from a guess, and then
 * halving. */
#ifndef CLADIST_MATH_PARTS_GALLOP_H
#define CLADIST_MATH_PARTS_GALLOP_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/normal.h>

#define CLD_GENERIC "cladist/math/parts/gallop.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

typedef struct CLD_(gallop) {
    CLD_NUM k;         /* to be tested */
    CLD_NUM low, high; /* all below `low` fail, and `high` passes */
    CLD_NUM stride;
    int last_verdict, steps, goes_on;
} CLD_(gallop);

CLD_INLINE CLD_(gallop) CLD_(gallop_start)(CLD_NUM guess, CLD_NUM low, CLD_NUM high) {
    const CLD_NUM largest = CLD_BY_PRECISION(0x1p1023, 0x1p127F);
    const CLD_NUM k = fmax(fmin(fmin(ceil(guess), high - 1), largest), fmax(low, -largest));
    const CLD_(gallop) search = {
        k, low, high, fmax(floor(fabs(k) * 2 * CLD_ROUNDOFF), (CLD_NUM)1), 0, 0, low < high};
    return search;
}

CLD_INLINE void CLD_(gallop_step)(CLD_(gallop) * search, bool passes) {
    /* Enough to cross the range of a double by doubling, and to halve the way back. */
    const int most_steps = 2200;
    const int verdict = passes ? 1 : -1;
    const CLD_NUM tested = search->k;
    if (passes)
        search->high = tested;
    else
        search->low = tested + 1;
    const CLD_NUM stridden = passes ? tested - search->stride : tested + search->stride;
    const bool has_turned = search->last_verdict == -verdict || search->last_verdict == 2;
    const bool fits = stridden >= search->low && stridden < search->high;
    search->k = fits && !has_turned ? stridden : floor(search->low / 2 + (search->high - 1) / 2);
    search->last_verdict = has_turned ? 2 : verdict;
    search->stride *= search->steps > 0 ? 2 : 1;
    /* Past the exact integers, the halves run out before the bounds meet. */
    search->goes_on = search->low < search->high && search->k != tested &&
                      search->k < search->high && ++search->steps < most_steps;
}

/* A constant has no shape. */
CLD_INLINE CLD_MOMENTS CLD_(count_moments)(CLD_NUM mean, CLD_NUM variance, CLD_NUM skewness,
                                           CLD_NUM kurtosis) {
    return CLD_(moments_make)(mean, variance, variance > 0 ? skewness : CLD_NAN,
                              variance > 0 ? kurtosis : CLD_NAN);
}

/* Cornish and Fisher's expansion, to the skewness. Far out, that term must not turn the guess
 * round. */
CLD_INLINE CLD_NUM CLD_(skewed_guess)(CLD_MOMENTS moments, CLD_NUM p, CLD_NUM q) {
    const CLD_NUM z = CLD_(normal_quantile)(p, q), lean = moments.skewness * (z * z - 1) / 6;
    const CLD_NUM most = fmax(fabs(z) / 2, (CLD_NUM)CLD_C(0.5));
    return moments.mean + sqrt(moments.variance) * (z + CLD_(clamped)(lean, -most, most)) -
           CLD_C(0.5);
}

#endif
