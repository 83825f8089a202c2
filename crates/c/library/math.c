/* The functions of <math.h>. */

#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>

static int is_nan(double x) { return x != x; }

static int is_finite(double x) { return x >= -DBL_MAX && x <= DBL_MAX; }

static int infinite_sign(double x) { return x > DBL_MAX ? 1 : x < -DBL_MAX ? -1 : 0; }

/* Only a NaN needs a look at the bits. */
static int has_sign(double x) {
    if (x == 0.0) return 1.0 / x < 0.0;
    if (!is_nan(x)) return x < 0.0;
    union {
        double real;
        long long bits;
    } both;
    both.real = x;
    return both.bits < 0;
}

static int category(double x, double least_normal) {
    if (is_nan(x)) return FP_NAN;
    if (!is_finite(x)) return FP_INFINITE;
    if (x == 0.0) return FP_ZERO;
    return __entail_fabs(x) < least_normal ? FP_SUBNORMAL : FP_NORMAL;
}

#undef isnormal

int isnan(double x) { return is_nan(x); }
int __isnan(double x) { return is_nan(x); }
int isnanf(float x) { return x != x; }
int __isnanf(float x) { return x != x; }
int isinf(double x) { return infinite_sign(x); }
int isinf_sign(double x) { return infinite_sign(x); }
int __isinf(double x) { return infinite_sign(x); }
int isinff(float x) { return infinite_sign(x); }
int __isinff(float x) { return infinite_sign(x); }
int isfinite(double x) { return is_finite(x); }
int finite(double x) { return is_finite(x); }
int __finite(double x) { return is_finite(x); }
int __finitef(float x) { return is_finite(x); }
int signbit(double x) { return has_sign(x); }
int signbitf(float x) { return has_sign(x); }
int __signbit(double x) { return has_sign(x); }
int __signbitf(float x) { return has_sign(x); }
int isnormal(double x) { return category(x, DBL_MIN) == FP_NORMAL; }
int __fpclassify(double x) { return category(x, DBL_MIN); }
int __fpclassifyf(float x) { return category(x, FLT_MIN); }
int isnormalf(float x) { return category(x, FLT_MIN) == FP_NORMAL; }

static int chosen(int kind, int nan, int infinite, int normal, int subnormal, int zero) {
    if (kind == FP_NAN) return nan;
    if (kind == FP_INFINITE) return infinite;
    return kind == FP_NORMAL ? normal : kind == FP_SUBNORMAL ? subnormal : zero;
}

int __entail_builtin_fpclassify(int nan, int infinite, int normal, int small, int zero, double x) {
    return chosen(__fpclassify(x), nan, infinite, normal, small, zero);
}

int __entail_builtin_fpclassifyf(int nan, int infinite, int normal, int small, int zero, float x) {
    return chosen(__fpclassifyf(x), nan, infinite, normal, small, zero);
}

int isgreater(double x, double y) { return x > y; }
int isgreaterequal(double x, double y) { return x >= y; }
int isless(double x, double y) { return x < y; }
int islessequal(double x, double y) { return x <= y; }
int islessgreater(double x, double y) { return x < y || x > y; }
int isunordered(double x, double y) { return is_nan(x) || is_nan(y); }

double inf(void) { return HUGE_VAL; }
float inff(void) { return INFINITY; }
double huge_val(void) { return HUGE_VAL; }
float huge_valf(void) { return INFINITY; }
double nan(const char *payload) { return __entail_fabs(0.0 / 0.0); }
float nanf(const char *payload) { return __entail_fabs(0.0f / 0.0f); }

double fabs(double x) { return __entail_fabs(x); }
float fabsf(float x) { return __entail_fabs(x); }
double floor(double x) { return __entail_floor(x); }
float floorf(float x) { return __entail_floor(x); }
double ceil(double x) { return __entail_ceil(x); }
float ceilf(float x) { return __entail_ceil(x); }
double trunc(double x) { return __entail_trunc(x); }
float truncf(float x) { return __entail_trunc(x); }
double round(double x) { return __entail_round(x); }
float roundf(float x) { return __entail_round(x); }
double rint(double x) { return __entail_rint(x); }
float rintf(float x) { return __entail_rint(x); }
double nearbyint(double x) { return __entail_rint(x); }
float nearbyintf(float x) { return __entail_rint(x); }

/* Out of range, x86 gives the least value. */
static long long to_whole(double whole, long long least) {
    return whole >= (double)least && whole < -(double)least ? (long long)whole : least;
}

long lround(double x) { return to_whole(__entail_round(x), LONG_MIN); }
long lroundf(float x) { return to_whole(__entail_round(x), LONG_MIN); }
long long llround(double x) { return to_whole(__entail_round(x), LLONG_MIN); }
long long llroundf(float x) { return to_whole(__entail_round(x), LLONG_MIN); }
long lrint(double x) { return to_whole(__entail_rint(x), LONG_MIN); }
long lrintf(float x) { return to_whole(__entail_rint(x), LONG_MIN); }

/* Of two zeros, glibc returns the second under LP64 and the first under ILP32. */
#define KEEPS_FIRST(x, y) (y != y || (sizeof(long) == 4 && x == y))

double fmin(double x, double y) { return x < y || KEEPS_FIRST(x, y) ? x : y; }
float fminf(float x, float y) { return x < y || KEEPS_FIRST(x, y) ? x : y; }
double fmax(double x, double y) { return x > y || KEEPS_FIRST(x, y) ? x : y; }
float fmaxf(float x, float y) { return x > y || KEEPS_FIRST(x, y) ? x : y; }

double copysign(double x, double y) { return has_sign(y) ? -__entail_fabs(x) : __entail_fabs(x); }
float copysignf(float x, float y) { return has_sign(y) ? -__entail_fabs(x) : __entail_fabs(x); }

double modf(double x, double *whole) {
    *whole = __entail_trunc(x);
    return copysign(infinite_sign(x) ? 0.0 : x - __entail_trunc(x), x);
}

double sqrt(double x) {
    if (x < 0.0) errno = EDOM;
    return __entail_sqrt(x);
}

float sqrtf(float x) {
    if (x < 0.0f) errno = EDOM;
    return __entail_sqrt(x);
}

/* Sets errno for a NaN or an infinity that did not come from the arguments. */
static double reported(double result, double x, double y) {
    if (is_nan(result) && !is_nan(x) && !is_nan(y)) errno = EDOM;
    if (infinite_sign(result) && is_finite(x) && is_finite(y)) errno = ERANGE;
    return result;
}

static int is_within(double x, double bound) { return x >= -bound && x <= bound; }

double fmod(double x, double y) {
    if (__entail_fabs(x) < __entail_fabs(y)) return x;
    double r = __entail_compute("fmod", x, y);
    if (is_finite(x) && y != 0.0 && !is_nan(y)) {
        __entail_assume(__entail_fabs(r) < __entail_fabs(y) && (x < 0.0 ? r <= 0.0 : r >= 0.0));
    } else {
        __entail_assume(is_nan(r));
    }
    return reported(r, x, y);
}

float fmodf(float x, float y) { return fmod(x, y); }

double pow(double x, double y) {
    if (y == 0.0 || x == 1.0) return 1.0;
    if (y == 1.0) return x;
    double r;
    if (y == 2.0) {
        r = x * x;
    } else {
        r = __entail_compute("pow", x, y);
        __entail_assume(!(x > 0.0) || is_nan(y) || r >= 0.0);
        __entail_assume(!(x >= 1.0 && y >= 0.0) || r >= 1.0);
    }
    if (r == 0.0 && x != 0.0 && is_finite(x) && is_finite(y)) errno = ERANGE;
    return reported(r, x, y);
}

static double exponential(double r, double x) {
    __entail_assume(is_nan(x) ? is_nan(r) : x > 0.0 ? r >= 1.0 : r >= 0.0 && r <= 1.0);
    __entail_assume(!is_within(x, 700.0) || (r > 0.0 && r <= DBL_MAX));
    if (r == 0.0 && is_finite(x)) errno = ERANGE;
    return reported(r, x, 0.0);
}

double exp(double x) { return x == 0.0 ? 1.0 : exponential(__entail_compute("exp", x, 0.0), x); }
double exp2(double x) { return x == 0.0 ? 1.0 : exponential(__entail_compute("exp2", x, 0.0), x); }

static double logarithm(double r, double x) {
    if (x > 0.0 && x <= DBL_MAX) {
        __entail_assume(is_within(r, 1075.0) && (x > 1.0 ? r > 0.0 : r < 0.0));
    } else {
        __entail_assume(x == 0.0 ? r < -DBL_MAX : x > 0.0 ? r > DBL_MAX : is_nan(r));
    }
    return reported(r, x, 0.0);
}

double log(double x) { return x == 1.0 ? 0.0 : logarithm(__entail_compute("log", x, 0.0), x); }
double log2(double x) { return x == 1.0 ? 0.0 : logarithm(__entail_compute("log2", x, 0.0), x); }
double log10(double x) { return x == 1.0 ? 0.0 : logarithm(__entail_compute("log10", x, 0.0), x); }

/* A result of at most `bound` in magnitude, or NaN outside the domain. */
static double bounded(double r, double x, int is_in_domain, double bound) {
    __entail_assume(is_in_domain ? is_within(r, bound) : is_nan(r));
    return reported(r, x, 0.0);
}

double sin(double x) {
    return x == 0.0 ? x : bounded(__entail_compute("sin", x, 0.0), x, is_finite(x), 1.0);
}

double cos(double x) {
    return x == 0.0 ? 1.0 : bounded(__entail_compute("cos", x, 0.0), x, is_finite(x), 1.0);
}

double tan(double x) {
    return x == 0.0 ? x : bounded(__entail_compute("tan", x, 0.0), x, is_finite(x), DBL_MAX);
}

double asin(double x) {
    return x == 0.0 ? x : bounded(__entail_compute("asin", x, 0.0), x, is_within(x, 1.0), M_PI_2);
}

double acos(double x) {
    if (x == 1.0) return 0.0;
    double r = bounded(__entail_compute("acos", x, 0.0), x, is_within(x, 1.0), M_PI);
    __entail_assume(!(r < 0.0));
    return r;
}

double atan(double x) {
    return x == 0.0 ? x : bounded(__entail_compute("atan", x, 0.0), x, !is_nan(x), M_PI_2);
}

double atan2(double y, double x) {
    double r = __entail_compute("atan2", y, x);
    __entail_assume(is_nan(x) || is_nan(y) ? is_nan(r) : is_within(r, M_PI));
    if (r == 0.0 && y != 0.0 && is_finite(x)) errno = ERANGE;
    return r;
}

double tanh(double x) {
    return x == 0.0 ? x : bounded(__entail_compute("tanh", x, 0.0), x, !is_nan(x), 1.0);
}

double sinh(double x) {
    if (x == 0.0) return x;
    double r = __entail_compute("sinh", x, 0.0);
    __entail_assume(is_nan(x) ? is_nan(r) : x > 0.0 ? r > 0.0 : r < 0.0);
    return reported(r, x, 0.0);
}

double cosh(double x) {
    if (x == 0.0) return 1.0;
    double r = __entail_compute("cosh", x, 0.0);
    __entail_assume(is_nan(x) ? is_nan(r) : r >= 1.0);
    return reported(r, x, 0.0);
}

double cbrt(double x) {
    if (x == 0.0 || !is_finite(x)) return x;
    double r = __entail_compute("cbrt", x, 0.0);
    __entail_assume(is_finite(r) && (x > 0.0 ? r > 0.0 : r < 0.0));
    return r;
}

double hypot(double x, double y) {
    double r = __entail_compute("hypot", x, y);
    __entail_assume(is_nan(x) || is_nan(y) || (r >= __entail_fabs(x) && r >= __entail_fabs(y)));
    return reported(r, x, y);
}

/* glibc computes these in other ways, so that a rounded result may differ in its last bit. */
static float narrowed(double wide) {
    float r = wide;
    if (r != wide && !is_nan(wide)) {
        __entail_inexact();
        if (infinite_sign(r) || is_within(r, 0x1p-149)) errno = ERANGE;
    }
    return r;
}

float powf(float x, float y) {
    if (y != 2.0f) return narrowed(pow(x, y));
    if (x * x == 0.0f && x != 0.0f) errno = ERANGE;
    return reported(x * x, x, y);
}

float expf(float x) { return narrowed(exp(x)); }
float exp2f(float x) { return narrowed(exp2(x)); }
float logf(float x) { return narrowed(log(x)); }
float log2f(float x) { return narrowed(log2(x)); }
float log10f(float x) { return narrowed(log10(x)); }
float sinf(float x) { return narrowed(sin(x)); }
float cosf(float x) { return narrowed(cos(x)); }
float tanf(float x) { return narrowed(tan(x)); }
float asinf(float x) { return narrowed(asin(x)); }
float acosf(float x) { return narrowed(acos(x)); }
float atanf(float x) { return narrowed(atan(x)); }
float atan2f(float y, float x) { return narrowed(atan2(y, x)); }
float sinhf(float x) { return narrowed(sinh(x)); }
float coshf(float x) { return narrowed(cosh(x)); }
float tanhf(float x) { return narrowed(tanh(x)); }
float cbrtf(float x) { return narrowed(cbrt(x)); }
float hypotf(float x, float y) { return narrowed(hypot(x, y)); }
