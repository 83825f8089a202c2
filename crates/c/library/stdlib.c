/* The functions of <stdlib.h> and <time.h>, and gcc's built-in functions on bits. */

#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

int errno;

int *__errno_location(void) { return &errno; }

void *malloc(size_t size) { return __entail_allocate(size); }

void *calloc(size_t count, size_t size) {
    __entail_check_memory(size == 0 || count <= SIZE_MAX / size);
    return __entail_allocate_zeroed(count * size);
}

void *aligned_alloc(size_t alignment, size_t size) { return __entail_allocate(size); }

void free(void *block) { __entail_free(block); }

/* The block always moves, so that any use of the old pointer is caught. */
void *realloc(void *block, size_t size) {
    if (!block) return __entail_allocate(size);
    if (size == 0) {
        __entail_free(block);
        return NULL;
    }
    size_t old_size = __entail_size(block);
    __entail_limit(old_size % sizeof(__entail_element) == 0);
    __entail_element *from = block;
    __entail_element *to = __entail_allocate(size);
    size_t count = (size < old_size ? size : old_size) / sizeof(__entail_element);
    for (size_t i = 0; i < count; i++) __entail_copy(&to[i], &from[i]);
    __entail_free(block);
    return to;
}

int abs(int n) {
    __entail_check_overflow(n != INT_MIN);
    return n < 0 ? -n : n;
}

long labs(long n) {
    __entail_check_overflow(n != LONG_MIN);
    return n < 0 ? -n : n;
}

long long llabs(long long n) {
    __entail_check_overflow(n != LLONG_MIN);
    return n < 0 ? -n : n;
}

div_t div(int n, int d) {
    __entail_check_overflow(n != INT_MIN || d != -1);
    div_t result = {n / d, n % d};
    return result;
}

ldiv_t ldiv(long n, long d) {
    __entail_check_overflow(n != LONG_MIN || d != -1);
    ldiv_t result = {n / d, n % d};
    return result;
}

lldiv_t lldiv(long long n, long long d) {
    __entail_check_overflow(n != LLONG_MIN || d != -1);
    lldiv_t result = {n / d, n % d};
    return result;
}

int rand(void) {
    int value = __entail_result((int)0);
    __entail_assume(value >= 0);
    return value;
}

long random(void) {
    long value = __entail_result((long)0);
    __entail_assume(value >= 0 && value <= RAND_MAX);
    return value;
}

void srand(unsigned seed) {}

void srandom(unsigned seed) {}

time_t time(time_t *to) {
    time_t now = __entail_result((time_t)0);
    __entail_assume(now >= 0);
    if (to) *to = now;
    return now;
}

clock_t clock(void) {
    clock_t now = __entail_result((clock_t)0);
    __entail_assume(now >= 0);
    return now;
}

double difftime(time_t later, time_t earlier) {
    if (later < earlier) return -(double)((unsigned long)earlier - (unsigned long)later);
    return (double)((unsigned long)later - (unsigned long)earlier);
}

static int is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int is_upper(int c) { return c >= 'A' && c <= 'Z'; }

static int is_lower(int c) { return c >= 'a' && c <= 'z'; }

static int lowered(int c) { return is_upper(c) ? c + ('a' - 'A') : c; }

/* What is no digit in any base has the value 36. */
static int digit_value(int c) {
    return is_digit(c) ? c - '0' : is_lower(c) ? c - 'a' + 10 : is_upper(c) ? c - 'A' + 10 : 36;
}

/* An index at which a string has surely ended, or SIZE_MAX. A loop that stops there at the latest
   does the same as without it, but has an invariant without a quantifier. */
static size_t known_end(const char *s) {
    long distance = __entail_to_zero(s);
    return distance >= 0 && !s[distance] ? distance : SIZE_MAX;
}

static const char *after_space(const char *s) {
    size_t i = 0, end = known_end(s);
    while (i < end && is_space(s[i])) i++;
    return s + i;
}

/* A field of scanf ends after `width` characters, unless that is 0. */
static int field_at(const char *s, size_t i, size_t width) {
    return width == 0 || i < width ? s[i] : 0;
}

/* Sets `*end` only if there is a number. Unlike strtol, scanf consumes a bare "0x". */
static unsigned long long parse_integer(const char *s, char **end, int base, int is_signed,
                                        unsigned long long max, size_t width, int is_scanf) {
    int is_negative = s[0] == '-';
    size_t start = is_negative || s[0] == '+';
    size_t i = start;
    if ((base == 0 || base == 16) && field_at(s, i, width) == '0') {
        if (lowered(field_at(s, i + 1, width)) == 'x' && (is_scanf || digit_value(s[i + 2]) < 16)) {
            base = 16;
            i += 2;
        } else if (base == 0) {
            base = 8;
        }
    }
    if (base == 0) base = 10;
    if (is_signed && is_negative) max++;
    unsigned long long value = 0;
    int overflows = 0;
    for (size_t stop = known_end(s); i < stop; i++) {
        int digit = digit_value(field_at(s, i, width));
        if (digit >= base) break;
        if (value > (max - digit) / base) overflows = 1;
        value = overflows ? max : value * base + digit;
    }
    if (end && i > start) *end = (char *)s + i;
    if (overflows) errno = ERANGE;
    return is_negative && (is_signed || !overflows) ? -value : value;
}

static unsigned long long to_integer(const char *s, char **end, int base, int is_signed,
                                     unsigned long long max) {
    if (base < 0 || base == 1 || base > 36) {
        errno = EINVAL;
        return 0;
    }
    if (end) *end = (char *)s;
    return parse_integer(after_space(s), end, base, is_signed, max, 0, 0);
}

long strtol(const char *s, char **end, int base) { return to_integer(s, end, base, 1, LONG_MAX); }

long long strtoll(const char *s, char **end, int base) {
    return to_integer(s, end, base, 1, LLONG_MAX);
}

unsigned long strtoul(const char *s, char **end, int base) {
    return to_integer(s, end, base, 0, ULONG_MAX);
}

unsigned long long strtoull(const char *s, char **end, int base) {
    return to_integer(s, end, base, 0, ULLONG_MAX);
}

int atoi(const char *s) { return to_integer(s, NULL, 10, 1, LONG_MAX); }

long atol(const char *s) { return to_integer(s, NULL, 10, 1, LONG_MAX); }

long long atoll(const char *s) { return to_integer(s, NULL, 10, 1, LLONG_MAX); }

static int spells(const char *s, size_t i, size_t width, int a, int b, int c) {
    return lowered(field_at(s, i, width)) == a && lowered(field_at(s, i + 1, width)) == b &&
           lowered(field_at(s, i + 2, width)) == c;
}

/* Up to 10^22, both operands are exact, and so the one rounding is the right one. */
static double scaled(double digits, long long exponent) {
    int n = exponent < 0 ? -exponent : exponent;
    double power = (n & 1 ? 1e1 : 1.0) * (n & 2 ? 1e2 : 1.0) * (n & 4 ? 1e4 : 1.0) *
                   (n & 8 ? 1e8 : 1.0) * (n & 16 ? 1e16 : 1.0);
    return exponent < 0 ? digits / power : digits * power;
}

/* Reads the magnitude that starts at `s[i]`, and sets `*end` only if there is one.
   Unlike strtod, scanf cannot give back the start of an exponent or of "infinity". */
static double parse_magnitude(const char *s, size_t i, char **end, int is_single, size_t width,
                              int is_scanf) {
    if (spells(s, i, width, 'i', 'n', 'f')) {
        int is_long = spells(s, i + 3, width, 'i', 'n', 'i') &&
                      spells(s, i + 5, width, 'i', 't', 'y');
        if (is_scanf && !is_long && lowered(field_at(s, i + 3, width)) == 'i') return 0.0;
        if (end) *end = (char *)s + i + (is_long ? 8 : 3);
        return 1.0 / 0.0;
    }
    if (spells(s, i, width, 'n', 'a', 'n')) {
        i += 3;
        if (end && !is_scanf && s[i] == '(') {
            size_t k = i + 1;
            while (digit_value(s[k]) < 36 || s[k] == '_') k++;
            if (s[k] == ')') i = k + 1;
        }
        if (end) *end = (char *)s + i;
        return __entail_fabs(0.0 / 0.0);
    }
    int is_hex = field_at(s, i, width) == '0' && lowered(field_at(s, i + 1, width)) == 'x' &&
                 width != i + 2;
    if (is_hex) {
        if (end && !is_scanf) *end = (char *)s + i + 1;
        i += 2;
    }
    long long most = is_single ? 1LL << 24 : 1LL << 53;
    long long digits = 0, exponent = 0;
    int has_digit = 0, has_point = 0;
    for (;; i++) {
        int c = field_at(s, i, width);
        if (c == '.' && !has_point) {
            has_point = 1;
            continue;
        }
        if (digit_value(c) >= (is_hex ? 16 : 10)) break;
        has_digit = 1;
        if (digits <= most) digits = digits * 10 + digit_value(c);
        exponent -= has_point;
    }
    if (!has_digit) {
        if (is_scanf && is_hex && has_point) *end = (char *)s + i;
        return 0.0;
    }
    if (lowered(field_at(s, i, width)) == (is_hex ? 'p' : 'e')) {
        int sign = field_at(s, i + 1, width);
        size_t k = i + 1 + (sign == '-' || sign == '+');
        if (is_scanf || is_digit(s[k])) {
            long long written = 0;
            for (i = k; is_digit(field_at(s, i, width)); i++) {
                if (written <= most) written = written * 10 + (s[i] - '0');
            }
            exponent += sign == '-' ? -written : written;
        }
    }
    if (end) *end = (char *)s + i;
    if (digits == 0) return 0.0;
    int reach = is_single ? 10 : 22;
    if (!is_hex && digits <= most && exponent >= -reach && exponent <= reach) {
        return scaled(digits, exponent);
    }
    __entail_inexact();
    if (__entail_any((int)0)) errno = ERANGE;
    double value = __entail_any(0.0);
    __entail_assume(value >= 0.0);
    return value;
}

static double to_real(const char *text, char **end, int is_single) {
    const char *s = after_space(text);
    size_t i = s[0] == '-' || s[0] == '+';
    if (end) *end = (char *)text;
    /* A sign alone gives zero, not minus zero. */
    int has_number = is_digit(s[i]) || (s[i] == '.' && is_digit(s[i + 1])) ||
                     spells(s, i, 0, 'i', 'n', 'f') || spells(s, i, 0, 'n', 'a', 'n');
    if (!has_number) return 0.0;
    double value = parse_magnitude(s, i, end, is_single, 0, 0);
    return s[0] == '-' ? -value : value;
}

double strtod(const char *s, char **end) { return to_real(s, end, 0); }

float strtof(const char *s, char **end) { return to_real(s, end, 1); }

double atof(const char *s) { return to_real(s, NULL, 0); }

static void exchange(__entail_element *a, __entail_element *b) {
    __entail_element held;
    __entail_copy(&held, a);
    __entail_copy(a, b);
    __entail_copy(b, &held);
}

/* An insertion sort, which is stable like glibc's merge sort. */
void qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    __entail_element *items = base;
    size_t units = size / sizeof(__entail_element);
    for (size_t i = 1; i < count; i++) {
        for (size_t j = i; j > 0; j--) {
            __entail_element *left = &items[(j - 1) * units];
            __entail_element *right = &items[j * units];
            if (compare(left, right) <= 0) break;
            if (units == 1) {
                exchange(left, right);
            } else {
                for (size_t k = 0; k < units; k++) exchange(&left[k], &right[k]);
            }
        }
    }
}

void *bsearch(const void *key, const void *base, size_t count, size_t size,
              int (*compare)(const void *, const void *)) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const void *item = (const char *)base + middle * size;
        int order = compare(key, item);
        if (order == 0) return (void *)item;
        if (order < 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return NULL;
}

static int ones32(unsigned x) {
    x = (x & 0x55555555) + (x >> 1 & 0x55555555);
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) + (x >> 4 & 0x0f0f0f0f);
    return (x & 0xff) + (x >> 8 & 0xff) + (x >> 16 & 0xff) + (x >> 24);
}

static int ones64(unsigned long long x) { return ones32(x) + ones32(x >> 32); }

static int leading32(unsigned x) {
    int n = 0;
    if (x < 1u << 16) n += 16, x <<= 16;
    if (x < 1u << 24) n += 8, x <<= 8;
    if (x < 1u << 28) n += 4, x <<= 4;
    if (x < 1u << 30) n += 2, x <<= 2;
    return n + (x < 1u << 31);
}

static int leading64(unsigned long long x) {
    return x >> 32 ? leading32(x >> 32) : 32 + leading32(x);
}

static int trailing32(unsigned x) {
    int n = 0;
    if (x % 65536 == 0) n += 16, x /= 65536;
    if (x % 256 == 0) n += 8, x /= 256;
    if (x % 16 == 0) n += 4, x /= 16;
    if (x % 4 == 0) n += 2, x /= 4;
    return n + (x % 2 == 0);
}

static int trailing64(unsigned long long x) {
    return (unsigned)x ? trailing32(x) : 32 + trailing32(x >> 32);
}

static unsigned swapped32(unsigned x) {
    return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}

int __entail_builtin_popcount(unsigned x) { return ones32(x); }
int __entail_builtin_popcountl(unsigned long x) { return ones64(x); }
int __entail_builtin_popcountll(unsigned long long x) { return ones64(x); }

int __entail_builtin_parity(unsigned x) { return ones32(x) % 2; }
int __entail_builtin_parityl(unsigned long x) { return ones64(x) % 2; }
int __entail_builtin_parityll(unsigned long long x) { return ones64(x) % 2; }

int __entail_builtin_ffs(int x) { return x ? trailing32(x) + 1 : 0; }
int __entail_builtin_ffsl(long x) { return x ? trailing64(x) + 1 : 0; }
int __entail_builtin_ffsll(long long x) { return x ? trailing64(x) + 1 : 0; }

/* gcc leaves the counts of zero bits undefined for 0. */
int __entail_builtin_clz(unsigned x) {
    __entail_check_overflow(x != 0);
    return leading32(x);
}

int __entail_builtin_clzl(unsigned long x) {
    __entail_check_overflow(x != 0);
    return sizeof x == 4 ? leading32(x) : leading64(x);
}

int __entail_builtin_clzll(unsigned long long x) {
    __entail_check_overflow(x != 0);
    return leading64(x);
}

int __entail_builtin_ctz(unsigned x) {
    __entail_check_overflow(x != 0);
    return trailing32(x);
}

int __entail_builtin_ctzl(unsigned long x) {
    __entail_check_overflow(x != 0);
    return trailing64(x);
}

int __entail_builtin_ctzll(unsigned long long x) {
    __entail_check_overflow(x != 0);
    return trailing64(x);
}

uint16_t __entail_builtin_bswap16(uint16_t x) { return x << 8 | x >> 8; }
uint32_t __entail_builtin_bswap32(uint32_t x) { return swapped32(x); }

uint64_t __entail_builtin_bswap64(uint64_t x) {
    return (uint64_t)swapped32(x) << 32 | swapped32(x >> 32);
}
