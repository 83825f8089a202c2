/* sprintf, snprintf and sscanf behave as glibc's do. */

#include <assert.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static char out[48];

#define PRINTS(text, ...) \
    assert(sprintf(out, __VA_ARGS__) == sizeof text - 1 && strcmp(out, text) == 0)

static void numbers(void) {
    PRINTS("0 -2147483648", "%d %i", 0, INT_MIN);
    PRINTS("  -5|-5  |-005", "%4d|%-4d|%04d", -5, -5, -5);
    PRINTS("+5  5", "%+d % d", 5, 5);
    PRINTS("  007||", "%05.3d|%.0d|", 7, 0);
    PRINTS("7  |  7|7", "%*d|%*d|%.*d", -3, 7, 3, 7, -1, 7);
    PRINTS("ff 0XFF 0 0x00ff", "%x %#X %#x %#06x", 255, 255, 0, 255);
    PRINTS("10 010 0 0", "%o %#o %#o %#.0o", 8, 8, 0, 0);
    PRINTS("18446744073709551615", "%llu", ULLONG_MAX);
    PRINTS("-9223372036854775808", "%" PRId64, INT64_MIN);
    PRINTS("44 -1 4", "%hhu %hd %zu", 300, 65535, sizeof(int));
}

static void text(void) {
    char unended[2] = {'a', 'b'};
    PRINTS("100%", "100%%");
    PRINTS("x|  y|z  ", "%c|%3c|%-3c", 'x', 'y', 'z');
    PRINTS("  ab|ab  |a|ab", "%4s|%-4s|%.1s|%.2s", "ab", "ab", "ab", unended);
    assert(sprintf(out, "a%cb", 0) == 3 && memcmp(out, "a\0b", 4) == 0);
}

static void truncation(void) {
    char small[4] = "xyz";
    assert(snprintf(NULL, 0, "%d%s", 12345, "ab") == 7);
    assert(snprintf(small, 0, "%d", 1) == 1 && small[0] == 'x');
    assert(snprintf(small, sizeof small, "%d", 12345) == 5 && strcmp(small, "123") == 0);
    assert(snprintf(small, sizeof small, "a%sb", "xyz") == 5 && strcmp(small, "axy") == 0);
    assert(snprintf(small, 1, "%c", 'q') == 1 && small[0] == 0);
}

static void scanned_numbers(void) {
    int a = 0, b = 0, c = 0;
    unsigned u, v;
    assert(sscanf(" 12,-3", "%d,%d", &a, &b) == 2 && a == 12 && b == -3);
    assert(sscanf("1 ,2", "%d,%d", &a, &b) == 1 && b == -3);
    assert(sscanf("  ", "%d", &a) == EOF && sscanf("-", "%d", &a) == 0 && a == 1);
    assert(sscanf("5", "%d %d", &a, &b) == 1 && sscanf("", "x") == EOF);
    assert(sscanf("-1234", "%2d%2d%d", &a, &b, &c) == 3 && a == -1 && b == 23 && c == 4);
    assert(sscanf("0x1f 017 9", "%i%i%i", &a, &b, &c) == 3 && a == 31 && b == 15 && c == 9);
    assert(sscanf("fF -1", "%x%u", &u, &v) == 2 && u == 255 && v == UINT_MAX);
    assert(sscanf("1 17", "%*d%o", &u) == 1 && u == 15);

    signed char tiny;
    int64_t wide;
    assert(sscanf("-7 9000000000", "%hhd%" SCNd64, &tiny, &wide) == 2);
    assert(tiny == -7 && wide == 9000000000);

    float f;
    double d;
    assert(sscanf("0.1 -2.5e1", "%f%lf", &f, &d) == 2 && f == 0.1f && d == -25);
    assert(sscanf("1.25", "%3lf%d", &d, &a) == 2 && d == 1.2 && a == 5);
    assert(sscanf(".", "%lf", &d) == 0);
}

static void scanned_text(void) {
    char c, first[8] = "xxxx", second[8];
    assert(sscanf(" a", "%c", &c) == 1 && c == ' ' && sscanf(" a", " %c", &c) == 1 && c == 'a');
    assert(sscanf("abc", "%2c", first) == 1 && strcmp(first, "abxx") == 0);
    assert(sscanf(" hello you", "%3s%s", first, second) == 2);
    assert(strcmp(first, "hel") == 0 && strcmp(second, "lo") == 0);
    assert(sscanf("cab=1 2\n", "%[a-c]=%7[^\n]", first, second) == 2);
    assert(strcmp(first, "cab") == 0 && strcmp(second, "1 2") == 0);
    assert(sscanf("z", "%[a-c]", first) == 0 && sscanf("", "%s", first) == EOF);
    assert(sscanf("skip 5%q", "%*s %*d%%%c", &c) == 1 && c == 'q');
}

int main(void) {
    numbers();
    text();
    truncation();
    scanned_numbers();
    scanned_text();
    return 0;
}
