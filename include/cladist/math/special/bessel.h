/* The modified Bessel function I, and Marcum's functions, which are its integrals. Both are
 * mixtures of gamma terms in y, with shapes v, v + 1... and Poisson weights of a given mean.
 *
 * While size = sqrt(v^2 + 4 mean y) is small, the mixture is summed. Otherwise its Laplace
 * transform is inverted on the circle through the saddle point, where the integrand is a narrow
 * bell and the midpoint rule needs the same few nodes at any size. */
#ifndef CLADIST_MATH_SPECIAL_BESSEL_H
#define CLADIST_MATH_SPECIAL_BESSEL_H

#include <cladist/math/special/incomplete_gamma.h>

/* The half of the circle that is left out weighs exp(-2 size). */
#define CLD_CIRCLE_FROM 25
#define CLD_CIRCLE_NODES CLD_BY_PRECISION(24, 16)
#define CLD_SADDLE CLD_(saddle)

#define CLD_GENERIC "cladist/math/special/bessel.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

typedef struct CLD_SADDLE {
    CLD_NUM order, size;
    CLD_NUM radius_less_1, exponent;
    CLD_NUM step; /* between nodes, in radians */
} CLD_SADDLE;

CLD_INLINE CLD_NUM CLD_(saddle_size)(CLD_NUM order, CLD_NUM mean, CLD_NUM y) {
    return hypot(order, 2 * sqrt(mean) * sqrt(y));
}

CLD_INLINE CLD_SADDLE CLD_(saddle_make)(CLD_NUM order, CLD_NUM size, CLD_NUM mean, CLD_NUM y) {
    const CLD_NUM upper = size / 2 + order / 2, lower = mean * (y / upper);
    const CLD_NUM total = order + mean, lack = (total - y) + CLD_(sum_error)(order, mean, total);
    const CLD_NUM excess = lack / (y + lower);
    const CLD_NUM exponent = -CLD_(deviance)(lower, mean, lack * (lower / (y + lower))) -
                             CLD_(deviance)(upper, y, -lack * (y / (y + lower)));
    const CLD_SADDLE saddle = {order, size, excess, exponent, CLD_C(0.5) / sqrt(size)};
    return saddle;
}

/* The integrand at node k, and 1 - cos and sin of its angle. */
typedef struct CLD_(circle_node) {
    CLD_NUM weight, phase, versine, sine;
} CLD_(circle_node);

CLD_INLINE CLD_(circle_node) CLD_(saddle_node)(const CLD_SADDLE *saddle, int k) {
    const CLD_NUM angle = ((CLD_NUM)k + CLD_C(0.5)) * saddle->step, square = angle * angle;
    /* Taylor's series, which does not cancel in angle - sin(angle). Nodes that need more terms than
     * these have almost no weight. */
    CLD_NUM versine = 1, lag = 1;
    CLD_UNROLLED
    for (int n = CLD_BY_PRECISION(20, 10); n > 2; n -= 2) {
        versine = CLD_MAD(square * (-1 / (CLD_NUM)(n * (n - 1))), versine, (CLD_NUM)1);
        lag = CLD_MAD(square * (-1 / (CLD_NUM)(n * (n + 1))), lag, (CLD_NUM)1);
    }
    versine *= square / 2;
    lag *= angle * square * (1 / (CLD_NUM)6);
    const CLD_(circle_node)
        node = {exp(-saddle->size * versine), saddle->order * lag, versine, angle - lag};
    return node;
}

/* The mixture's density at y: exp(-mean - y) (y / mean)^((v - 1) / 2) I[v - 1](2 sqrt(mean y)). */
CLD_INLINE CLD_SCALED CLD_(marcum_density)(CLD_NUM v, CLD_NUM mean, CLD_LOGGED y) {
    const CLD_NUM size = CLD_(saddle_size)(v - 1, mean, y.value), product = mean * y.value;
    if (size < CLD_CIRCLE_FROM || product < v || isinf(y.value)) {
        CLD_NUM term = 1, sum = 1;
        for (int n = 1; n < CLD_MOST_TERMS && term > CLD_ROUNDOFF * sum && isfinite(product); n++) {
            term *= product / ((CLD_NUM)n * (v + (CLD_NUM)(n - 1)));
            sum += term;
        }
        const CLD_IGAMMA first = CLD_(igamma_make)(v);
        const CLD_SCALED power = CLD_(igamma_power)(&first, y, 1);
        return CLD_(scaled_make)(power.factor * sum, power.exponent - mean);
    }
    const CLD_SADDLE saddle = CLD_(saddle_make)(v - 1, size, mean, y.value);
    CLD_NUM sum = 0;
    for (int k = 0; k < CLD_CIRCLE_NODES; k++) {
        const CLD_(circle_node) node = CLD_(saddle_node)(&saddle, k);
        sum += node.weight * cos(node.phase);
        if (node.weight < CLD_ROUNDOFF * 8)
            break;
    }
    return CLD_(scaled_make)(sum * saddle.step / CLD_PI, saddle.exponent);
}

/* Each side is summed in the direction in which its recurrence only adds. */
CLD_INLINE CLD_TAIL CLD_(marcum_series)(CLD_NUM v, CLD_NUM mean, CLD_LOGGED y) {
    const CLD_IGAMMA first = CLD_(igamma_make)(v);
    const CLD_SCALED power = CLD_(igamma_power)(&first, y, 0);
    const CLD_NUM product = mean * y.value;
    if (y.value < v + mean) {
        CLD_NUM joint = 1, term = 1, sum = 1;
        for (int n = 1; n < CLD_MOST_TERMS && term > CLD_ROUNDOFF * sum; n++) {
            const CLD_NUM inverse = 1 / (v + (CLD_NUM)n);
            joint *= product * inverse / (CLD_NUM)n;
            term = term * y.value * inverse + joint;
            sum += term;
        }
        const CLD_SCALED mass = CLD_(scaled_make)(power.factor * sum / v, power.exponent - mean);
        if (CLD_(scaled_value)(mass) < CLD_C(0.9))
            return CLD_(tail_make)(mass, false);
    }
    const CLD_TAIL central = CLD_(igamma_tail_from)(v, y, power);
    const CLD_SCALED upper =
        central.is_upper ? central.mass : CLD_(scaled_make)(CLD_(tail_value)(central, true), 0);
    CLD_NUM joint = mean * CLD_(scaled_ratio)(power, upper) / v, term = 1, sum = 1;
    for (int n = 1; n < CLD_MOST_TERMS && term + joint > CLD_ROUNDOFF * sum; n++) {
        term = (term * mean + joint) / (CLD_NUM)n;
        joint *= product / ((CLD_NUM)n * (v + (CLD_NUM)n));
        sum += term;
    }
    return CLD_(tail_make)(CLD_(scaled_make)(upper.factor * sum, upper.exponent - mean), true);
}

/* The mixture's tail at y. */
CLD_INLINE CLD_TAIL CLD_(marcum_tail)(CLD_NUM v, CLD_NUM mean, CLD_LOGGED y) {
    const CLD_NUM size = CLD_(saddle_size)(v, mean, y.value);
    if (isinf(y.value))
        return CLD_(tail_plain)(0, true);
    if (size < CLD_CIRCLE_FROM || y.value < CLD_SMALL)
        return CLD_(marcum_series)(v, mean, y);
    const CLD_SADDLE saddle = CLD_(saddle_make)(v, size, mean, y.value);
    const bool is_upper = saddle.radius_less_1 < 0;
    /* The radius or its inverse, whichever is below 1, and what that lacks of 1. */
    const CLD_NUM upper = size / 2 + v / 2, near = is_upper ? upper / y.value : y.value / upper;
    const CLD_NUM gap = is_upper            ? -saddle.radius_less_1
                        : near < CLD_C(0.5) ? 1 - near
                                            : saddle.radius_less_1 * near;
    CLD_NUM sum = 0;
    for (int k = 0; k < CLD_CIRCLE_NODES; k++) {
        const CLD_(circle_node) node = CLD_(saddle_node)(&saddle, k);
        const CLD_NUM along = is_upper ? near * (gap - node.versine) : gap + near * node.versine;
        const CLD_NUM across = (is_upper ? near : -near) * node.sine;
        sum += node.weight * (along * cos(node.phase) + across * sin(node.phase)) /
               (gap * gap + 2 * near * node.versine);
        if (node.weight < CLD_ROUNDOFF * 8)
            break;
    }
    sum *= saddle.step / CLD_PI;
    /* The pole at 1 makes the rule err by a known amount, while it is nearer than the aliasing
     * saddle. */
    const CLD_NUM pole = -2 * CLD_PI / saddle.step * CLD_(log_share)(near, gap);
    if (saddle.exponent > -2 * CLD_LOG_NEGLIGIBLE)
        sum += exp(-pole - saddle.exponent) / (1 + exp(-pole));
    return CLD_(tail_make)(CLD_(scaled_make)(sum, saddle.exponent), is_upper);
}

/* exp(-|x|) I[order](x), for order >= 0. */
CLD_INLINE CLD_SCALED CLD_(bessel_scaled)(CLD_NUM order, CLD_NUM x) {
    if (!(order >= 0) || isinf(order) || isnan(x) || (x < 0 && order != floor(order)))
        return CLD_(scaled_make)(CLD_NAN, 0);
    return CLD_(marcum_density)(order + 1, fabs(x) / 2, CLD_(logged_of)(fabs(x) / 2));
}

CLD_INLINE CLD_NUM CLD_(bessel_sign)(CLD_NUM order, CLD_NUM x) {
    return x < 0 && order / 2 != floor(order / 2) ? -1 : 1;
}

CLD_INLINE CLD_NUM CLD_(ive)(CLD_NUM order, CLD_NUM x) {
    return CLD_(bessel_sign)(order, x) * CLD_(scaled_value)(CLD_(bessel_scaled)(order, x));
}

CLD_INLINE CLD_NUM CLD_(iv)(CLD_NUM order, CLD_NUM x) {
    CLD_SCALED value = CLD_(bessel_scaled)(order, x);
    value.exponent = isinf(x) ? fabs(x) : value.exponent + fabs(x);
    return CLD_(bessel_sign)(order, x) * CLD_(scaled_value)(value);
}

CLD_INLINE CLD_NUM CLD_(i0)(CLD_NUM x) {
    return CLD_(iv)(0, x);
}

CLD_INLINE CLD_NUM CLD_(i0e)(CLD_NUM x) {
    return CLD_(ive)(0, x);
}

CLD_INLINE CLD_NUM CLD_(i1)(CLD_NUM x) {
    return CLD_(iv)(1, x);
}

CLD_INLINE CLD_NUM CLD_(i1e)(CLD_NUM x) {
    return CLD_(ive)(1, x);
}

#endif
