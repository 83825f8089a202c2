#include <assert.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define TEXT(x) #x
#define IS(value, type) _Generic(value, type: 1, default: 0)

struct flags { unsigned low : 3; int high : 5; _Bool on : 1; unsigned : 0; char after; };
struct __attribute__((packed)) frame { char kind; int length; };
#pragma pack(push, 2)
struct halves { char kind; long long length; };
#pragma pack(pop)
struct padded { char kind; _Alignas(16) char payload; unsigned : 0 __attribute__((aligned(32))); char last; };
struct link { struct link *next; };
struct owner { int key; struct link links[2]; int last; };
struct vector { int count; short items[]; };
enum wide { HIGH = 1ULL << 31, HIGHER = 1ULL << 32 };

static const char *const greeting = "hi";
static const char *copy = greeting;
static struct frame made = (struct frame){1, 2};
static int (*const steps[])(int) = {abs, 0};

static int next(va_list list) { return va_arg(list, int); }

static double total(int count, ...) {
    va_list list;
    va_start(list, count);
    double sum = 0;
    while (count--) sum += va_arg(list, double);
    sum += next(list);
    va_end(list);
    return sum;
}

static int corner(int rows, int columns, int grid[rows][columns]) { return grid[rows - 1][columns - 1]; }

static void layouts(void) {
    assert(sizeof(struct flags) == 8 && offsetof(struct flags, after) == 4);
    assert(sizeof(struct frame) == 5 && sizeof(struct halves) == 10 && _Alignof(struct halves) == 2);
    assert(offsetof(struct padded, payload) == 16 && offsetof(struct padded, last) == 32);
    assert(__alignof__(double) == 8 && (sizeof (int[]){1, 2}) == 8 && sizeof(TEXT(\n)) == 2);
    struct flags flags = {7, -3, 5};
    assert(flags.low++ == 7 && flags.low == 0 && flags.high == -3 && flags.on && (flags.high = 17) == -15);
    union { struct { int a, b; } one; struct { int c, d; } other; } either = {.one.a = 1, .other.d = 2};
    union { double real; uint32_t words[2]; } bits = {1.0};
    assert(either.other.c == 0 && bits.words[1] == 0x3ff00000 && bits.words[0] == 0);
#if BYTE_ORDER == BIG_ENDIAN
    assert(0);
#endif
}

static void types(void) {
    unsigned long long mask = HIGH | HIGHER;
    assert((mask & ~HIGH) == HIGHER && 'ab' == 0x6162 && (0 ?: 5) == 5);
    assert(IS(1L, long) && !IS(1LL, long) && IS(1L + 1, long) && !IS((signed char)1, char) && IS(__func__, const char *));
    assert(copy[1] == 'i' && made.length == 2 && steps[0](-4) == 4 && !steps[1]);
    assert(total(2, 0.5, 1.5f, 3) == 5);
}

static void memory(int n) {
    struct owner owner = {1, {{0}, {0}}, 2};
    void *inner = owner.links;
    assert(((struct owner *)(inner - offsetof(struct owner, links)))->last == 2);
    struct vector *vector = malloc(sizeof *vector + n * sizeof(short));
    vector->items[n - 1] = 9;
    assert(*(short *)((uintptr_t)vector + offsetof(struct vector, items[1])) == 9);
    free(vector);
    int grid[n][n + 1], (*row)[n + 1] = grid;
    row[1][2] = 4;
    assert(corner(n, n + 1, grid) == 4 && sizeof grid == 24 && &grid[2] - row == 2);
    int marks[6] = {[1 ... 3] = 7, 8};
    assert(marks[0] + marks[3] + marks[4] + marks[5] == 15);
}

int main(void) {
    layouts();
    types();
    memory(2);
    return 0;
}
