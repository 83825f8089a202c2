/* The functions of <ctype.h> and <math.h> behave as glibc's do. */

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>

static void classes(void) {
    assert(isalpha('a') && isalpha('Z') && !isalpha('@') && !isalpha('{') && !isalpha(200));
    assert(isdigit('0') && isdigit('9') && !isdigit('/') && !isdigit(':') && !isdigit(-1));
    assert(isalnum('5') && isalnum('q') && !isalnum('_'));
    assert(isxdigit('F') && isxdigit('a') && !isxdigit('g'));
    assert(isspace(' ') && isspace('\t') && isspace('\r') && !isspace(14) && !isspace(0));
    assert(isblank('\t') && !isblank('\n'));
    assert(iscntrl(0) && iscntrl(127) && !iscntrl(' ') && !iscntrl(-1) && !iscntrl(128));
    assert(isprint(' ') && !isprint(127) && isgraph('~') && !isgraph(' '));
    assert(ispunct('_') && !ispunct('a') && !ispunct(' '));
    assert(isupper('A') && !isupper('a') && islower('z') && !islower('Z'));
    assert(toupper('a') == 'A' && toupper('{') == '{' && toupper(-1) == -1);
    assert(tolower('Z') == 'z' && tolower('@') == '@' && tolower(255) == 255);
}

/* What a program says once glibc's own header has been expanded. */
extern const unsigned short **__ctype_b_loc(void);
extern const int **__ctype_tolower_loc(void), **__ctype_toupper_loc(void);

static void tables(void) {
    for (int c = -128; c < 256; c += 7) {
        assert(((*__ctype_b_loc())[c] & 0x400) == isalpha(c));
        assert(((*__ctype_b_loc())[c] & 0x4) == ispunct(c));
        assert((*__ctype_tolower_loc())[c] == tolower(c));
        assert((*__ctype_toupper_loc())[c] == toupper(c));
    }
}

static void rounding(void) {
    double half = 2.5;
    assert(floor(-half) == -3 && ceil(-half) == -2 && trunc(-half) == -2 && fabs(-half) == half);
    assert(round(half) == 3 && rint(half) == 2 && nearbyint(half + 1) == 4);
    assert(lround(-half) == -3 && llround(1e15 + 0.5) == 1000000000000001);
    assert(floorf(half) == 2 && ceilf(half) == 3 && roundf(-half) == -3 && fabsf(-1.5f) == 1.5f);
    assert(signbit(ceil(-0.5)) && !signbit(0.0) && signbit(-half));
    assert(copysign(half, -0.0) == -half && copysignf(-1, half) == 1);
    assert(fmin(half, NAN) == half && fmax(NAN, half) == half && fmaxf(1, 2) == 2);
    assert(fmod(7.5, half) == 0 && fmod(-7, half) == -2 && fmodf(1, half) == 1);
    double whole;
    assert(modf(-half, &whole) == -0.5 && whole == -2);
}

static void kinds(void) {
    float tiny = FLT_MIN / 2;
    assert(isnan(NAN) && isnan(nan("")) && !signbit(nanf("")) && !isnan(INFINITY));
    assert(isinf(HUGE_VAL) == 1 && isinf(-INFINITY) == -1 && !isinf(DBL_MAX));
    assert(isfinite(-DBL_MAX) && !isfinite(NAN) && !isfinite(INFINITY));
    assert(!isnormal(tiny) && isnormal((double)tiny) && !isnormal(0.0));
    assert(fpclassify(tiny) == FP_SUBNORMAL && fpclassify(-0.0) == FP_ZERO);
}

static int is_near(double a, double b) { return fabs(a - b) < 1e-12; }

static void functions(void) {
    double zero = 0, one = 1, two = 2;
    errno = 0;
    assert(sqrt(two + two) == 2 && sqrtf(two) == (float)M_SQRT2);
    assert(pow(two, 10) == 1024 && pow(-two, 2) == 4 && pow(NAN, zero) == 1);
    assert(pow(two, -one) == 0.5 && powf(1.5f, two) == 2.25f);
    assert(exp(zero) == 1 && is_near(exp(one), M_E) && exp2(two) == 4);
    assert(log(one) == 0 && is_near(log(two), M_LN2) && log2(4 * two) == 3);
    assert(log10(500 * two) == 3 && hypot(3, two + two) == 5 && is_near(cbrt(-4 * two), -2));
    assert(sin(zero) == 0 && cos(zero) == 1 && is_near(sin(M_PI / two), 1));
    assert(is_near(tan(M_PI_4 * one), 1) && is_near(atan(one), M_PI_4));
    assert(atan2(zero, -one) == M_PI && asin(one) == M_PI_2 && acos(-one) == M_PI);
    assert(is_near(sinh(one) + cosh(one), M_E) && tanh(50 * two) == 1 && errno == 0);
    assert(isnan(sqrt(-one)) && errno == EDOM);
    assert(log(zero) == -HUGE_VAL && errno == ERANGE);
    assert(isnan(asin(two)) && errno == EDOM);
    assert(isinf(exp(500 * two)) && errno == ERANGE);
}

int main(void) {
    classes();
    tables();
    rounding();
    kinds();
    functions();
    return 0;
}
