/* <stdlib.h>, the types of the headers and gcc's functions on bits behave as the real ones do. */

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

struct pair {
    int key;
    char name;
};

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static int by_key(const void *a, const void *b) {
    const struct pair *left = a, *right = b;
    return left->key - right->key;
}

static void heap(void) {
    int *p = calloc(3, sizeof *p);
    assert(p[0] == 0 && p[2] == 0);
    p[0] = 4;
    p[2] = 6;
    p = realloc(p, 5 * sizeof *p);
    p[4] = 8;
    assert(p[0] == 4 && p[2] == 6);
    p = realloc(p, 6);
    assert(p[0] == 4);
    assert(realloc(p, 0) == NULL);
    char *s = realloc(NULL, 2);
    s[1] = 1;
    free(s);
    free(NULL);
    free(aligned_alloc(16, 32));
}

static void arithmetic(void) {
    assert(abs(-3) == 3 && labs(-LONG_MAX) == LONG_MAX && llabs(-(1LL << 40)) == 1LL << 40);
    div_t d = div(-7, 2);
    ldiv_t l = ldiv(7, -2);
    assert(d.quot == -3 && d.rem == -1 && l.quot == -3 && l.rem == 1);
}

static void integers(void) {
    char *end;
    assert(atoi(" \t-12x") == -12 && atoi("") == 0 && atol("+7") == 7 && atoi("010") == 10);
    assert(atoll("9000000000") == 9000000000);
    errno = 0;
    assert(strtol("0x1fg", &end, 0) == 31 && *end == 'g');
    assert(strtol("0xg", &end, 16) == 0 && *end == 'x');
    assert(strtol("0178", &end, 0) == 15 && *end == '8');
    assert(strtol(" -", &end, 10) == 0 && *end == ' ');
    assert(strtol("Zz", NULL, 36) == 1295 && strtol("102", NULL, 2) == 2);
    assert(strtoul("-1", NULL, 10) == ULONG_MAX);
    assert(strtoll("-9223372036854775808", NULL, 10) == LLONG_MIN && errno == 0);
    assert(strtoll("9223372036854775808!", &end, 10) == LLONG_MAX && *end == '!');
    assert(errno == ERANGE);
    errno = 0;
    assert(strtol("-99999999999999999999", NULL, 10) == LONG_MIN && errno == ERANGE);
    errno = 0;
    assert(strtoull("-0x10000000000000000", NULL, 0) == ULLONG_MAX && errno == ERANGE);
    assert(strtol("1", NULL, 1) == 0 && errno == EINVAL);
}

static void reals(void) {
    char *end;
    assert(atof("0.1") == 0.1 && atof(" -12.5e2") == -1250 && atof(".5") == 0.5);
    assert(strtod("3.e-3x", &end) == 0.003 && *end == 'x');
    assert(strtod("2e+", &end) == 2 && *end == 'e');
    assert(strtod("-.", &end) == 0 && *end == '-');
    assert(strtod("-INFinit", &end) < -1e308 && *end == 'i');
    assert(strtof("0.3", NULL) == 0.3f);
}

static void sorting(void) {
    int a[6] = {5, -1, 3, 3, 9, 0}, key = 5;
    qsort(a, 6, sizeof a[0], by_value);
    assert(a[0] == -1 && a[1] == 0 && a[2] == 3 && a[3] == 3 && a[4] == 5 && a[5] == 9);
    assert(bsearch(&key, a, 6, sizeof a[0], by_value) == &a[4]);
    assert(!bsearch(&key, a, 4, sizeof a[0], by_value));
    qsort(a, 0, sizeof a[0], by_value);

    struct pair pairs[4] = {{2, 'a'}, {1, 'b'}, {2, 'c'}, {1, 'd'}};
    qsort(pairs, 4, sizeof *pairs, by_key);
    assert(pairs[0].name == 'b' && pairs[1].name == 'd' && pairs[2].name == 'a');

    int flat[6] = {3, 30, 1, 10, 2, 20};
    qsort(flat, 3, 2 * sizeof(int), by_value);
    assert(flat[1] == 10 && flat[3] == 20 && flat[5] == 30);
}

static void bits(void) {
    unsigned x = 0x00f01200;
    unsigned long long wide = 0x0102030400000000;
    assert(__builtin_popcount(x) == 6 && __builtin_popcountll(wide) == 5);
    assert(__builtin_popcountl(ULONG_MAX) == 8 * sizeof(long));
    assert(__builtin_clz(x) == 8 && __builtin_clzll(wide) == 7 && __builtin_clzll(x) == 40);
    assert(__builtin_clzl(1) == 8 * sizeof(long) - 1);
    assert(__builtin_ctz(x) == 9 && __builtin_ctzl(x) == 9 && __builtin_ctzll(wide) == 34);
    assert(__builtin_parity(x) == 0 && __builtin_ffs(x) == 10 && __builtin_ffs(0) == 0);
    assert(__builtin_bswap16(x) == 0x12 && __builtin_bswap32(x) == 0x0012f000);
    assert(__builtin_bswap64(wide) == 0x04030201);
}

static int sum(int count, ...) {
    va_list list;
    va_start(list, count);
    int total = 0;
    while (count--) total += va_arg(list, int);
    va_end(list);
    return total;
}

#define HAS_TYPE(value, type) _Generic(value, type: 1, default: 0)

static void types(void) {
#ifdef __LP64__
    assert(HAS_TYPE((int64_t)0, long) && HAS_TYPE((size_t)0, unsigned long));
#else
    assert(HAS_TYPE((int64_t)0, long long) && HAS_TYPE((size_t)0, unsigned));
#endif
    assert(HAS_TYPE(sizeof 0, size_t) && HAS_TYPE(SIZE_MAX, size_t));
    assert(HAS_TYPE(INT64_MAX, int64_t) && HAS_TYPE(UINTMAX_C(1), uintmax_t));
    assert(sizeof(int_fast16_t) == sizeof(long) && sizeof(wchar_t) == 4);
    assert(offsetof(struct pair, name) == 4 && alignof(max_align_t) == 16);
    assert(sum(3, 1, 2, 3) == 6);
}

int main(void) {
    heap();
    arithmetic();
    integers();
    reals();
    sorting();
    bits();
    types();
    return 0;
}
