/* Every distribution of one variable. A kernel compiles sooner if it includes only its own. */
#ifndef CLADIST_MATH_ALL_H
#define CLADIST_MATH_ALL_H

#include <cladist/math/bernoulli.h>
#include <cladist/math/beta.h>
#include <cladist/math/betabinom.h>
#include <cladist/math/betaprime.h>
#include <cladist/math/binom.h>
#include <cladist/math/cauchy.h>
#include <cladist/math/chi.h>
#include <cladist/math/chi2.h>
#include <cladist/math/expon.h>
#include <cladist/math/f.h>
#include <cladist/math/fisk.h>
#include <cladist/math/gamma.h>
#include <cladist/math/genextreme.h>
#include <cladist/math/genpareto.h>
#include <cladist/math/geom.h>
#include <cladist/math/gumbel_r.h>
#include <cladist/math/halfnorm.h>
#include <cladist/math/hypergeom.h>
#include <cladist/math/invgamma.h>
#include <cladist/math/invgauss.h>
#include <cladist/math/johnsonsu.h>
#include <cladist/math/laplace.h>
#include <cladist/math/levy.h>
#include <cladist/math/logistic.h>
#include <cladist/math/lognorm.h>
#include <cladist/math/maxwell.h>
#include <cladist/math/nakagami.h>
#include <cladist/math/nbinom.h>
#include <cladist/math/ncx2.h>
#include <cladist/math/norm.h>
#include <cladist/math/pareto.h>
#include <cladist/math/poisson.h>
#include <cladist/math/randint.h>
#include <cladist/math/rayleigh.h>
#include <cladist/math/skellam.h>
#include <cladist/math/t.h>
#include <cladist/math/triang.h>
#include <cladist/math/truncnorm.h>
#include <cladist/math/uniform.h>
#include <cladist/math/vonmises.h>
#include <cladist/math/weibull_min.h>
#include <cladist/math/zipf.h>

#endif
