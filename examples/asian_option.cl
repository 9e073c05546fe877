/* Each work item follows one path of a share's price, and gives what two Asian calls pay on it: one
 * on the arithmetic average of the prices at the dates, and one on the geometric. */
#include <cladist/math/lognorm.h>

kernel void payoffs(global const cld_lognorm_dist_f32 *prepared, ulong seed, int dates, float spot,
                    float strike, global float *arithmetic, global float *geometric) {
    const uint path = get_global_id(0);
    const cld_lognorm_dist_f32 growth = *prepared;
    cld_rng rng = cld_rng_start(seed, path, 0, 0);

    float price = spot, sum = 0, log_sum = 0;
    for (int date = 0; date < dates; date++) {
        price *= cld_lognorm_dist_rvs_f32(&growth, &rng);
        sum += price;
        log_sum += log(price);
    }
    arithmetic[path] = fmax(sum / dates - strike, 0.0F);
    geometric[path] = fmax(exp(log_sum / dates) - strike, 0.0F);
}
