/* The calls that every distribution has. Each distribution includes this once, after it has defined
 * its struct, whose `prepared` is Cladist's object, and these:
 *
 *   CLPROBDIST_TYPE         the struct's name, which also starts the name of each call
 *   CLPROBDIST_CORE(name)   Cladist's function of that name
 *   CLPROBDIST_MEMORY       the CLPROBDIST_MEM_TYPE of its objects
 *   CLPROBDIST_PARAMETERS   its parameters, declared
 *   CLPROBDIST_ARGUMENTS    their names
 *   CLPROBDIST_CONVERTED    Cladist's parameters, computed from them
 *   CLPROBDIST_DISCRETE     if it is
 *   TYPE_check, TYPE_make   functions of the parameters, which give a status and the struct */

#define CLPROBDIST_PASTE(type, suffix) type##suffix
#define CLPROBDIST_JOIN(type, suffix) CLPROBDIST_PASTE(type, suffix)
#define CLPROBDIST_CALL(suffix) CLPROBDIST_JOIN(CLPROBDIST_TYPE, suffix)
#define CLPROBDIST_OBJECT CLPROBDIST_SPACE(CLPROBDIST_MEMORY) const CLPROBDIST_TYPE *dist
#define CLPROBDIST_ARE_VALID clprobdist_passes(CLPROBDIST_CALL(_check)(CLPROBDIST_ARGUMENTS), err)
#define CLPROBDIST_IS_GIVEN clprobdist_passes(CLPROBDIST_CHECK_GIVEN(dist), err)

#ifdef CLPROBDIST_DISCRETE
#define CLPROBDIST_VALUE cl_int
#define CLPROBDIST_NO_VALUE (-1)
#define CLPROBDIST_DENSITY CLPROBDIST_CALL(Prob)
#define CLPROBDIST_DENSITY_WITH_OBJECT CLPROBDIST_CALL(ProbWithObject)
#define CLPROBDIST_PDF CLPROBDIST_CORE(pmf)
#define CLPROBDIST_DIST_PDF CLPROBDIST_CORE(dist_pmf)
/* ComplCDF is P[X >= x], and sf is P[X > x]. */
#define CLPROBDIST_BEFORE(x) ((cl_double)(x)-1)
/* Cladist's quantiles run from -1 at u = 0 to infinity at u = 1. */
#define CLPROBDIST_QUANTILE(x) ((cl_int)fmin(fmax(x, 0.0), (cl_double)INT_MAX))
#else
#define CLPROBDIST_VALUE cl_double
#define CLPROBDIST_NO_VALUE NAN
#define CLPROBDIST_DENSITY CLPROBDIST_CALL(Density)
#define CLPROBDIST_DENSITY_WITH_OBJECT CLPROBDIST_CALL(DensityWithObject)
#define CLPROBDIST_PDF CLPROBDIST_CORE(pdf)
#define CLPROBDIST_DIST_PDF CLPROBDIST_CORE(dist_pdf)
#define CLPROBDIST_BEFORE(x) (x)
#define CLPROBDIST_QUANTILE(x) (x)
#endif

#ifdef __OPENCL_VERSION__

#if CLPROBDIST_MEMORY == CLPROBDIST_MEM_TYPE_PRIVATE ||                                            \
    CLPROBDIST_MEMORY == CLPROBDIST_MEM_TYPE_LOCAL
CLPROBDIST_FUNCTION clprobdistStatus
CLPROBDIST_CALL(CopyOverFromGlobal)(CLPROBDIST_SPACE(CLPROBDIST_MEMORY) CLPROBDIST_TYPE *dest,
                                    __global const CLPROBDIST_TYPE *src) {
    if (!src)
        return CLPROBDIST_INVALID_VALUE;
    *dest = *src;
    return CLPROBDIST_SUCCESS;
}
#elif CLPROBDIST_MEMORY != CLPROBDIST_MEM_TYPE_GLOBAL &&                                           \
    CLPROBDIST_MEMORY != CLPROBDIST_MEM_TYPE_CONSTANT
#error "a CLPROBDIST_..._OBJ_MEM must be CLPROBDIST_MEM_TYPE_PRIVATE, _LOCAL, _CONSTANT or _GLOBAL"
#endif

#else

CLPROBDIST_TYPE *CLPROBDIST_CALL(Create)(CLPROBDIST_PARAMETERS, size_t *bufSize,
                                         clprobdistStatus *err) {
    if (bufSize != NULL)
        *bufSize = 0;
    if (!CLPROBDIST_ARE_VALID)
        return NULL;
    CLPROBDIST_TYPE *dist = malloc(sizeof *dist);
    if (dist == NULL) {
        clprobdist_passes(CLPROBDIST_FAIL(CLPROBDIST_OUT_OF_RESOURCES, "out of host memory"), err);
        return NULL;
    }
    *dist = CLPROBDIST_CALL(_make)(CLPROBDIST_ARGUMENTS);
    if (bufSize != NULL)
        *bufSize = sizeof *dist;
    return dist;
}

clprobdistStatus CLPROBDIST_CALL(Destroy)(CLPROBDIST_TYPE *dist) {
    free(dist);
    return CLPROBDIST_SUCCESS;
}

#endif

/* By parameters. */

CLPROBDIST_FUNCTION cl_double CLPROBDIST_DENSITY(CLPROBDIST_PARAMETERS, CLPROBDIST_VALUE x,
                                                 clprobdistStatus *err) {
    return CLPROBDIST_ARE_VALID ? CLPROBDIST_PDF(x, CLPROBDIST_CONVERTED) : NAN;
}

CLPROBDIST_FUNCTION cl_double CLPROBDIST_CALL(CDF)(CLPROBDIST_PARAMETERS, CLPROBDIST_VALUE x,
                                                   clprobdistStatus *err) {
    return CLPROBDIST_ARE_VALID ? CLPROBDIST_CORE(cdf)(x, CLPROBDIST_CONVERTED) : NAN;
}

CLPROBDIST_FUNCTION cl_double CLPROBDIST_CALL(ComplCDF)(CLPROBDIST_PARAMETERS, CLPROBDIST_VALUE x,
                                                        clprobdistStatus *err) {
    if (!CLPROBDIST_ARE_VALID)
        return NAN;
    return CLPROBDIST_CORE(sf)(CLPROBDIST_BEFORE(x), CLPROBDIST_CONVERTED);
}

CLPROBDIST_FUNCTION CLPROBDIST_VALUE CLPROBDIST_CALL(InverseCDF)(CLPROBDIST_PARAMETERS, cl_double u,
                                                                 clprobdistStatus *err) {
    if (!CLPROBDIST_ARE_VALID || !clprobdist_passes(clprobdist_check_probability(u), err))
        return CLPROBDIST_NO_VALUE;
    return CLPROBDIST_QUANTILE(CLPROBDIST_CORE(ppf)(u, CLPROBDIST_CONVERTED));
}

CLPROBDIST_FUNCTION cl_double CLPROBDIST_CALL(Mean)(CLPROBDIST_PARAMETERS, clprobdistStatus *err) {
    return CLPROBDIST_ARE_VALID ? CLPROBDIST_CORE(mean)(CLPROBDIST_CONVERTED) : NAN;
}

CLPROBDIST_FUNCTION cl_double CLPROBDIST_CALL(Variance)(CLPROBDIST_PARAMETERS,
                                                        clprobdistStatus *err) {
    return CLPROBDIST_ARE_VALID ? CLPROBDIST_CORE(var)(CLPROBDIST_CONVERTED) : NAN;
}

CLPROBDIST_FUNCTION cl_double CLPROBDIST_CALL(StdDeviation)(CLPROBDIST_PARAMETERS,
                                                            clprobdistStatus *err) {
    return CLPROBDIST_ARE_VALID ? CLPROBDIST_CORE(std)(CLPROBDIST_CONVERTED) : NAN;
}

/* By object. Cladist's functions want it in private memory. */

CLPROBDIST_FUNCTION cl_double CLPROBDIST_DENSITY_WITH_OBJECT(CLPROBDIST_OBJECT, CLPROBDIST_VALUE x,
                                                             clprobdistStatus *err) {
    if (!CLPROBDIST_IS_GIVEN)
        return NAN;
    const CLPROBDIST_CORE(dist) prepared = dist->prepared;
    return CLPROBDIST_DIST_PDF(&prepared, x);
}

CLPROBDIST_FUNCTION cl_double CLPROBDIST_CALL(CDFWithObject)(CLPROBDIST_OBJECT, CLPROBDIST_VALUE x,
                                                             clprobdistStatus *err) {
    if (!CLPROBDIST_IS_GIVEN)
        return NAN;
    const CLPROBDIST_CORE(dist) prepared = dist->prepared;
    return CLPROBDIST_CORE(dist_cdf)(&prepared, x);
}

CLPROBDIST_FUNCTION cl_double CLPROBDIST_CALL(ComplCDFWithObject)(CLPROBDIST_OBJECT,
                                                                  CLPROBDIST_VALUE x,
                                                                  clprobdistStatus *err) {
    if (!CLPROBDIST_IS_GIVEN)
        return NAN;
    const CLPROBDIST_CORE(dist) prepared = dist->prepared;
    return CLPROBDIST_CORE(dist_sf)(&prepared, CLPROBDIST_BEFORE(x));
}

CLPROBDIST_FUNCTION CLPROBDIST_VALUE CLPROBDIST_CALL(InverseCDFWithObject)(CLPROBDIST_OBJECT,
                                                                           cl_double u,
                                                                           clprobdistStatus *err) {
    if (!CLPROBDIST_IS_GIVEN || !clprobdist_passes(clprobdist_check_probability(u), err))
        return CLPROBDIST_NO_VALUE;
    const CLPROBDIST_CORE(dist) prepared = dist->prepared;
    return CLPROBDIST_QUANTILE(CLPROBDIST_CORE(dist_ppf)(&prepared, u));
}

CLPROBDIST_FUNCTION cl_double CLPROBDIST_CALL(MeanWithObject)(CLPROBDIST_OBJECT,
                                                              clprobdistStatus *err) {
    if (!CLPROBDIST_IS_GIVEN)
        return NAN;
    const CLPROBDIST_CORE(dist) prepared = dist->prepared;
    return CLPROBDIST_CORE(dist_mean)(&prepared);
}

CLPROBDIST_FUNCTION cl_double CLPROBDIST_CALL(VarianceWithObject)(CLPROBDIST_OBJECT,
                                                                  clprobdistStatus *err) {
    if (!CLPROBDIST_IS_GIVEN)
        return NAN;
    const CLPROBDIST_CORE(dist) prepared = dist->prepared;
    return CLPROBDIST_CORE(dist_var)(&prepared);
}

CLPROBDIST_FUNCTION cl_double CLPROBDIST_CALL(StdDeviationWithObject)(CLPROBDIST_OBJECT,
                                                                      clprobdistStatus *err) {
    if (!CLPROBDIST_IS_GIVEN)
        return NAN;
    const CLPROBDIST_CORE(dist) prepared = dist->prepared;
    return CLPROBDIST_CORE(dist_std)(&prepared);
}

#undef CLPROBDIST_TYPE
#undef CLPROBDIST_CORE
#undef CLPROBDIST_MEMORY
#undef CLPROBDIST_PARAMETERS
#undef CLPROBDIST_ARGUMENTS
#undef CLPROBDIST_CONVERTED
#undef CLPROBDIST_DISCRETE
#undef CLPROBDIST_VALUE
#undef CLPROBDIST_NO_VALUE
#undef CLPROBDIST_DENSITY
#undef CLPROBDIST_DENSITY_WITH_OBJECT
#undef CLPROBDIST_PDF
#undef CLPROBDIST_DIST_PDF
#undef CLPROBDIST_BEFORE
#undef CLPROBDIST_QUANTILE
