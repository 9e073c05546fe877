/* Von Mises' distribution on -pi to pi: exp(kappa cos z) / (2 pi I0(kappa)). The density repeats
 * outside that range, so angles need no wrapping. */
#ifndef CLADIST_MATH_VONMISES_H
#define CLADIST_MATH_VONMISES_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/bessel.h>
#include <cladist/math/special/quadrature.h>
#include <cladist/math/special/solver.h>

#define CLD_GENERIC "cladist/math/vonmises.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(vonmises_##name)
#define CLD_SHAPES(X) X(kappa, CLD_IS_NONNEGATIVE(kappa))
#define CLD_IS_PERIODIC

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM kappa, peak;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM kappa, CLD_SELF *d) {
    d->placement.low = -CLD_PI;
    d->placement.high = CLD_PI;
    d->kappa = kappa;
    d->peak = 1 / (2 * CLD_PI * CLD_(i0e)(kappa));
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(scaled_make)(d->peak, -2 * d->kappa * CLD_(squared)(sin(at.z / 2)));
}

/* How far past `angle` the density becomes negligible, or `room` if it does not before pi. */
CLD_INLINE CLD_NUM CLD_OWN(reach)(const CLD_SELF *d, CLD_NUM angle, CLD_NUM room) {
    const CLD_NUM sine = sin(angle / 2), rise = CLD_LOG_NEGLIGIBLE / (2 * d->kappa),
                  far_square = sine * sine + rise;
    if (!(far_square < 1))
        return room;
    return 2 * asin(rise / (sqrt(far_square) * sin(room / 2) + sine * sqrt(1 - far_square)));
}

/* The mass from `angle` to pi, which is `room` further, by Fourier's series, whose error is
 * absolute. Miller's recurrence gives I[n](kappa) / (kappa / 2)^n, and Clenshaw's sums them. */
CLD_INLINE CLD_NUM CLD_OWN(series)(CLD_NUM kappa, CLD_NUM angle, CLD_NUM room) {
    const int count = (int)(CLD_BY_PRECISION(9, 6) * (sqrt(kappa) + 1));
    const CLD_NUM square = kappa * kappa / 4, turn = kappa * cos(angle);
    CLD_NUM bessel = 1, bessel_above = 0, sum = 0, sum_above = 0;
    for (int n = count; n > 0; n--) {
        const CLD_NUM next_sum = (bessel / (CLD_NUM)n - square * sum_above) + turn * sum;
        const CLD_NUM next_bessel = (CLD_NUM)n * bessel + square * bessel_above;
        sum_above = sum;
        sum = next_sum;
        bessel_above = bessel;
        bessel = next_bessel;
    }
    return (room - kappa * sin(angle) * sum / bessel) / (2 * CLD_PI);
}

/* The same at any size. */
CLD_INLINE CLD_SCALED CLD_OWN(beyond)(const CLD_SELF *d, CLD_NUM angle, CLD_NUM room) {
    const CLD_NUM quick =
        d->kappa < CLD_BY_PRECISION(50, 8) ? CLD_OWN(series)(d->kappa, angle, room) : 0;
    if (quick > CLD_BY_PRECISION(0.02, 0.1F))
        return CLD_(scaled_make)(quick, 0);
    const CLD_NUM width = CLD_OWN(reach)(d, angle, room), turns = 1 / (2 * CLD_PI);
    CLD_NUM sum = 0;
    for (int i = 0; i < CLD_NODES; i++) {
        const CLD_NUM moved = width * CLD_NODE(i),
                      middle = fmin(2 * angle + moved, 2 * room - moved);
        sum += CLD_WEIGHT(i) * exp(-2 * d->kappa * CLD_(sine_of_half_turns)(middle * turns) *
                                   CLD_(sine_of_half_turns)(moved * turns));
    }
    return CLD_(scaled_make)(d->peak * width * sum, -2 * d->kappa * CLD_(squared)(sin(angle / 2)));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    const CLD_NUM pi_rest = CLD_BY_PRECISION(1.2246467991473532e-16, -8.742278e-8F);
    const CLD_NUM room = at.z > 0 ? CLD_(spot_below)(at, CLD_PI) : CLD_(spot_above)(at, -CLD_PI);
    return at.z == 0 ? CLD_(tail_plain)(CLD_C(0.5), false)
                     : CLD_(tail_make)(CLD_OWN(beyond)(d, fabs(at.z), room + pi_rest), at.z > 0);
}

/* It is found as tan(|z| / 2), which resolves both the centre and the ends. */
CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    const CLD_NUM small = fmin(p, q),
                  sine = CLD_(normal_quantile)(1 - small, small) / (2 * sqrt(d->kappa));
    if (small == CLD_C(0.5))
        return 0;
    const CLD_NUM flat = fmin(2 * CLD_PI * small, small * exp(2 * d->kappa) / d->peak);
    const CLD_NUM guess =
        sine < CLD_C(0.9) && d->kappa > CLD_C(0.5)
            ? sine / sqrt(1 - sine * sine)
            : 1 / tan(fmax(flat, fmin(small * exp(2 * d->kappa), CLD_C(0.5))) / 2);
    CLD_SOLVER solver = CLD_(solver_start)(CLD_(logged_of)(guess), 1 - small, small);
    for (bool goes_on = true; goes_on;) {
        const CLD_NUM v = solver.x.value, across = 2 / (v + 1 / v),
                      half_square = 1 / (1 + 1 / (v * v));
        const CLD_SCALED density = CLD_(scaled_make)(d->peak * across, -2 * d->kappa * half_square);
        goes_on = CLD_(solver_step)(
            &solver, CLD_(tail_make)(CLD_OWN(beyond)(d, 2 * atan(v), 2 * atan(1 / v)), true),
            density, 1 - 2 * half_square - d->kappa * across * across);
    }
    return copysign(2 * atan(solver.x.value), p - q);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM width = CLD_C(1.125) * CLD_OWN(reach)(d, 0, CLD_PI) < CLD_PI
                              ? CLD_C(1.125) * CLD_OWN(reach)(d, 0, CLD_PI)
                              : CLD_PI;
    CLD_NUM second = 0, fourth = 0;
    for (int i = 0; i < CLD_NODES; i++) {
        const CLD_NUM square = CLD_(squared)(CLD_NODE(i));
        const CLD_NUM mass = 2 * d->peak * width * CLD_WEIGHT(i) *
                             exp(-2 * d->kappa * CLD_(squared)(sin(width * CLD_NODE(i) / 2)));
        second += mass * square;
        fourth += mass * square * square;
    }
    return CLD_(moments_make)(0, second * width * width, 0, fourth / (second * second) - 3);
}

/* Best and Fisher, "Efficient simulation of the von Mises distribution", 1979, in terms of tan(z /
 * 2), so that nothing cancels at any kappa. */
CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    const CLD_NUM kappa = d->kappa,
                  least = CLD_C(0.5) + CLD_C(0.25) / (hypot(kappa, CLD_C(0.5)) + kappa);
    const CLD_NUM spread = sqrt(least / (least + 2 * kappa));
    for (int round = 0; round < CLD_MOST_ROUNDS; round++) {
        const CLD_NUM v = spread * CLD_(draw_cauchy)(rng), u = CLD_(draw_unit)(rng);
        const CLD_NUM c = least + 2 * kappa * (v * v / (1 + v * v));
        if (u < c * (2 - c) || u < c * exp(1 - c))
            return 2 * atan(v);
    }
    return 0;
}

#include <cladist/math/parts/continuous.h>

#endif
