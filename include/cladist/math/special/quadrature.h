/* A Gauss-Legendre rule on 0..1. It integrates to full precision a bell or an exponential that
 * falls by CLD_LOG_NEGLIGIBLE over that range. */
#ifndef CLADIST_MATH_SPECIAL_QUADRATURE_H
#define CLADIST_MATH_SPECIAL_QUADRATURE_H

#include <cladist/math/special/elementary.h>

#define CLD_NODES (CLD_LENGTH(CLD_(legendre_rule)) / 2)
#define CLD_NODE(i) CLD_(legendre_rule)[(i) << 1]
#define CLD_WEIGHT(i) CLD_(legendre_rule)[(i) << 1 | 1]

#define CLD_GENERIC "cladist/math/special/quadrature.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

CLD_FILE_TABLE CLD_NUM CLD_(legendre_rule)[] = {CLD_TERMS(LEGENDRE)};

#endif
