/* Finds the x > 0 at which a distribution has given tails. OpenCL has no pointers to functions, so
 * the caller holds the loop:
 *
 *     cld_solver solver = cld_solver_start(guess, p, q);
 *     while (cld_solver_step(&solver, ...the distribution at solver.x...)) {}
 *
 * It works on the logarithm of the smaller tail as a function of log x, and fits an exponential to
 * that function's first two derivatives. The step is of third order, and exact in the far tails,
 * both where they fall like a power and where they fall like an exponential. */
#ifndef CLADIST_MATH_SPECIAL_SOLVER_H
#define CLADIST_MATH_SPECIAL_SOLVER_H

#include <cladist/math/special/elementary.h>

#define CLD_MOST_STEPS 100
#define CLD_SOLVER CLD_(solver)

#define CLD_GENERIC "cladist/math/special/solver.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

typedef struct CLD_SOLVER {
    CLD_LOGGED x;
    CLD_NUM target, log_target;
    CLD_NUM low, high; /* bounds on log x */
    CLD_NUM tolerance; /* a step from this near the target is the last */
    int is_upper, steps;
} CLD_SOLVER;

CLD_INLINE CLD_SOLVER CLD_(solver_start)(CLD_LOGGED guess, CLD_NUM p, CLD_NUM q) {
    const CLD_SOLVER solver = {guess,           fmin(p, q),
                               log(fmin(p, q)), -CLD_INFINITY,
                               CLD_INFINITY,    CLD_BY_PRECISION(0x1p-18, 0x1p-8F),
                               q < p,           0};
    return solver;
}

/* `density` is that of log x, and `slope` is the derivative of its logarithm in log x. False once x
 * is the answer. */
CLD_INLINE bool CLD_(solver_step)(CLD_SOLVER *solver, CLD_TAIL tail, CLD_SCALED density,
                                  CLD_NUM slope) {
    const CLD_SCALED mass = tail.is_upper == solver->is_upper
                                ? tail.mass
                                : CLD_(scaled_make)(1 - CLD_(scaled_value)(tail.mass), 0);
    const CLD_NUM ratio = solver->target / mass.factor, from = solver->x.logarithm;
    const CLD_NUM lack =
        (CLD_(is_in_range)(ratio) ? log(ratio) : solver->log_target - log(mass.factor)) -
        mass.exponent;
    const CLD_NUM steepness = fmax(CLD_(scaled_ratio)(density, mass), sqrt(CLD_SMALL));
    const CLD_NUM rate = solver->is_upper ? -steepness : steepness;
    const CLD_NUM newton = lack / rate, bend = fmax((slope - rate) * newton, -CLD_C(0.95));
    CLD_NUM step = fabs(bend) < CLD_ROUNDOFF ? newton : newton * (log1p(bend) / bend);
    if (isinf(from) || lack == 0)
        return false;

    const bool is_left = (lack > 0) != solver->is_upper;
    solver->low = is_left ? from : solver->low;
    solver->high = is_left ? solver->high : from;
    if (!(fabs(step) < solver->tolerance ||
          (from + step > solver->low && from + step < solver->high))) {
        const CLD_NUM middle = (solver->low + solver->high) / 2;
        step = isfinite(middle) ? middle - from
                                : copysign(1 + fabs(from) / 2, (CLD_NUM)(is_left ? 1 : -1));
    }
    const CLD_NUM moved = fabs(step) < 1 ? solver->x.value + solver->x.value * expm1(step) : 0;
    solver->x = CLD_(is_in_range)(solver->x.value) && moved > 0 ? CLD_(logged_of)(moved)
                                                                : CLD_(logged_exp)(from + step);

    const bool is_close = fabs(lack) < solver->tolerance && fabs(step) < solver->tolerance;
    const bool is_noise =
        fabs(lack) < 8 * CLD_ROUNDOFF * (1 - solver->log_target) || fabs(step) < 2 * CLD_ROUNDOFF;
    return !is_close && !is_noise && ++solver->steps < CLD_MOST_STEPS;
}

#endif
