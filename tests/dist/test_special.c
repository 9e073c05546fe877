/* The special functions against the C library, closed forms and one another's inverses. */
#include "support/support.h"

#include <cladist/math/special/bessel.h>
#include <cladist/math/special/inverse_beta.h>
#include <cladist/math/special/inverse_gamma.h>
#include <cladist/math/special/zeta.h>

#define CLOSE(got, wanted, share) NEAR(got, wanted, (share)*fabs((double)(wanted)))

static void log_gamma_and_the_normal_integral(void **state) {
    for (int i = -90; i <= 90; i++) {
        const double x = pow(1.13, i), z = i / 3.0;
        CLOSE(cld_gammaln(x), (double)lgammal(x), 1e-15);
        CLOSE(cld_erfcx(fmin(x, 50)), (double)(erfcl(fmin(x, 50)) * expl(powl(fmin(x, 50), 2))),
              1e-15);
        CLOSE(cld_ndtr(z), (double)(erfcl(-z / sqrtl(2)) / 2), 1e-15);
        CLOSE(cld_ndtri_exp(cld_log_ndtr(-x - 1)), -x - 1, 2e-15);
        CLOSE(cld_erfinv(erf(fmin(x, 1))), fmin(x, 1), 1e-15);
    }
    CLOSE(cld_gammaln(-2.5), (double)lgammal(-2.5L), 1e-14);
    CLOSE(cld_betaln(1e15, 2), -log(1e15) - log(1e15 + 1), 1e-15);
    CLOSE(cld_digamma(0.5), -0.5772156649015329 - 2 * M_LN2, 1e-15);
    CLOSE(cld_zeta(4, 1), pow(M_PI, 4) / 90, 1e-15);
}

static void incomplete_functions_and_their_inverses(void **state) {
    for (int i = 1; i < 40; i++) {
        const double x = i * i / 4.0, share = i / 40.0;
        CLOSE(cld_gammaincc(2, x), (1 + x) * exp(-x), 1e-13);
        CLOSE(cld_log_gammaincc(2, 100 * x), log1p(100 * x) - 100 * x, 1e-15);
        CLOSE(cld_gammainccinv(0.5, erfc(sqrt(x))), x, 1e-14);
        CLOSE(cld_betainc(0.5, 0.5, share), asin(sqrt(share)) / M_PI_2, 1e-14);
        CLOSE(cld_betaincinv(2, 2, share * share * (3 - 2 * share)), share, 1e-14);
    }
    CLOSE(cld_log_betainc(1e4, 1, 1e-5), 1e4 * log(1e-5), 1e-15);
    assert_true(isnan(cld_gammainc(-1, 1)) && isnan(cld_betaincinv(1, 1, 2)));
}

static void bessel_functions_of_half_orders(void **state) {
    for (int i = 1; i < 60; i++) {
        const double x = pow(1.4, i), unit = 1 / sqrt(2 * M_PI * x), fall = exp(-2 * x);
        CLOSE(cld_ive(0.5, x), unit * (1 - fall), 1e-14);
        CLOSE(cld_ive(1.5, x), unit * (1 + fall - (1 - fall) / x), 1e-14);
    }
    SAME(cld_i0(0), 1);
    SAME(cld_i1(-2), -cld_iv(1, 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(log_gamma_and_the_normal_integral),
                                       cmocka_unit_test(incomplete_functions_and_their_inverses),
                                       cmocka_unit_test(bessel_functions_of_half_orders)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
