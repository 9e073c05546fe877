/* The functions that every distribution has, through an object and by parameters. */

CLD_INLINE CLD_MOMENTS CLD_OWN(dist_moments)(const CLD_SELF *d) {
    if (d->placement.invalid)
        return CLD_(moments_make)(CLD_NAN, CLD_NAN, CLD_NAN, CLD_NAN);
    CLD_MOMENTS moments = CLD_OWN(std_moments)(d);
    moments.mean = CLD_(placed)(&d->placement, moments.mean);
    moments.variance = moments.variance * d->placement.scale * d->placement.scale;
    return moments;
}

CLD_INLINE CLD_NUM CLD_PDF_NAME(dist_)(const CLD_SELF *d, CLD_NUM x) {
    return CLD_(scaled_value)(CLD_OWN(dist_density)(d, x));
}

CLD_INLINE CLD_NUM CLD_PDF_NAME(dist_log)(const CLD_SELF *d, CLD_NUM x) {
    return CLD_(scaled_log)(CLD_OWN(dist_density)(d, x));
}

CLD_INLINE CLD_NUM CLD_OWN(dist_cdf)(const CLD_SELF *d, CLD_NUM x) {
    return CLD_(tail_value)(CLD_OWN(dist_tail)(d, x), false);
}

CLD_INLINE CLD_NUM CLD_OWN(dist_sf)(const CLD_SELF *d, CLD_NUM x) {
    return CLD_(tail_value)(CLD_OWN(dist_tail)(d, x), true);
}

CLD_INLINE CLD_NUM CLD_OWN(dist_logcdf)(const CLD_SELF *d, CLD_NUM x) {
    return CLD_(tail_log)(CLD_OWN(dist_tail)(d, x), false);
}

CLD_INLINE CLD_NUM CLD_OWN(dist_logsf)(const CLD_SELF *d, CLD_NUM x) {
    return CLD_(tail_log)(CLD_OWN(dist_tail)(d, x), true);
}

CLD_INLINE CLD_NUM CLD_OWN(dist_ppf)(const CLD_SELF *d, CLD_NUM p) {
    return CLD_OWN(dist_quantile)(d, p, false);
}

CLD_INLINE CLD_NUM CLD_OWN(dist_isf)(const CLD_SELF *d, CLD_NUM q) {
    return CLD_OWN(dist_quantile)(d, q, true);
}

CLD_INLINE CLD_NUM CLD_OWN(dist_mean)(const CLD_SELF *d) {
    return CLD_OWN(dist_moments)(d).mean;
}

CLD_INLINE CLD_NUM CLD_OWN(dist_var)(const CLD_SELF *d) {
    return CLD_OWN(dist_moments)(d).variance;
}

CLD_INLINE CLD_NUM CLD_OWN(dist_std)(const CLD_SELF *d) {
    return d->placement.invalid ? CLD_NAN
                                : sqrt(CLD_OWN(std_moments)(d).variance) * d->placement.scale;
}

CLD_INLINE CLD_NUM CLD_OWN(dist_skewness)(const CLD_SELF *d) {
    return CLD_OWN(dist_moments)(d).skewness;
}

CLD_INLINE CLD_NUM CLD_OWN(dist_kurtosis)(const CLD_SELF *d) {
    return CLD_OWN(dist_moments)(d).kurtosis;
}

CLD_INLINE CLD_NUM CLD_OWN(dist_support_low)(const CLD_SELF *d) {
    return CLD_(placed)(&d->placement, d->placement.low);
}

CLD_INLINE CLD_NUM CLD_OWN(dist_support_high)(const CLD_SELF *d) {
    return CLD_(placed)(&d->placement, d->placement.high);
}

CLD_INLINE CLD_NUM CLD_OWN(dist_rvs)(const CLD_SELF *d, cld_rng *rng) {
    return d->placement.invalid ? CLD_NAN : CLD_(placed)(&d->placement, CLD_OWN(std_draw)(d, rng));
}

CLD_INLINE CLD_NUM CLD_PDF_NAME()(CLD_NUM x, CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_PDF_NAME(dist_)(&d, x);
}

CLD_INLINE CLD_NUM CLD_PDF_NAME(log)(CLD_NUM x, CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_PDF_NAME(dist_log)(&d, x);
}

CLD_INLINE CLD_NUM CLD_OWN(cdf)(CLD_NUM x, CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_cdf)(&d, x);
}

CLD_INLINE CLD_NUM CLD_OWN(sf)(CLD_NUM x, CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_sf)(&d, x);
}

CLD_INLINE CLD_NUM CLD_OWN(logcdf)(CLD_NUM x, CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_logcdf)(&d, x);
}

CLD_INLINE CLD_NUM CLD_OWN(logsf)(CLD_NUM x, CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_logsf)(&d, x);
}

CLD_INLINE CLD_NUM CLD_OWN(ppf)(CLD_NUM share, CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_ppf)(&d, share);
}

CLD_INLINE CLD_NUM CLD_OWN(isf)(CLD_NUM share, CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_isf)(&d, share);
}

CLD_INLINE CLD_NUM CLD_OWN(mean)(CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_mean)(&d);
}

CLD_INLINE CLD_NUM CLD_OWN(var)(CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_var)(&d);
}

CLD_INLINE CLD_NUM CLD_OWN(std)(CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_std)(&d);
}

CLD_INLINE CLD_NUM CLD_OWN(skewness)(CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_skewness)(&d);
}

CLD_INLINE CLD_NUM CLD_OWN(kurtosis)(CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_kurtosis)(&d);
}

CLD_INLINE CLD_NUM CLD_OWN(support_low)(CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_support_low)(&d);
}

CLD_INLINE CLD_NUM CLD_OWN(support_high)(CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_support_high)(&d);
}

CLD_INLINE CLD_NUM CLD_OWN(rvs)(cld_rng *rng, CLD_PARAMETERS_IN) {
    const CLD_SELF d = CLD_OWN(prepare)(CLD_PARAMETERS_ON);
    return CLD_OWN(dist_rvs)(&d, rng);
}

#undef CLD_OWN
#undef CLD_SHAPES
#undef CLD_PARAMETERS_IN
#undef CLD_PARAMETERS_ON
#undef CLD_PDF_NAME
#undef CLD_IS_PERIODIC
