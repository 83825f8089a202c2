/* Writing: the conversions of printf and its kin, and streams that never fail. */

#include <limits.h>
#include <stdio.h>

enum { FLAG_LEFT = 1, FLAG_PLUS = 2, FLAG_BLANK = 4, FLAG_ALTERNATE = 8, FLAG_ZERO = 16 };

/* How many of `length` characters fit at `at`, with space left for the final zero. */
static size_t fitting(size_t room, size_t at, size_t length) {
    if (room == 0 || at >= room - 1) return 0;
    return length < room - 1 - at ? length : room - 1 - at;
}

static size_t field_size(int width, size_t length) {
    size_t least = width < 0 ? -(unsigned)width : (unsigned)width;
    return length < least ? least : length;
}

static size_t left_padding(int flags, int width, size_t length) {
    return flags & FLAG_LEFT || width < 0 ? 0 : field_size(width, length) - length;
}

size_t __entail_put_text(char *to, size_t room, size_t at, const char *text, size_t length) {
    size_t count = fitting(room, at, length);
    for (size_t i = 0; i < count; i++) to[at + i] = text[i];
    return at + length;
}

size_t __entail_put_char(char *to, size_t room, size_t at, int flags, int width, int c) {
    size_t size = field_size(width, 1), start = left_padding(flags, width, 1);
    size_t count = fitting(room, at, size);
    if (size == 1) {
        if (count) to[at] = c;
    } else {
        for (size_t i = 0; i < count; i++) to[at + i] = i == start ? c : ' ';
    }
    return at + size;
}

static size_t shown_length(const char *s, int precision) {
    return precision < 0 ? strlen(s) : strnlen(s, precision);
}

void __entail_show_string(const char *s, int precision) {
    if (precision >= 0 || known_end(s) == SIZE_MAX) shown_length(s, precision);
}

size_t __entail_put_string(char *to, size_t room, size_t at, int flags, int width, int precision,
                           const char *s) {
    size_t length = shown_length(s, precision);
    size_t size = field_size(width, length), start = left_padding(flags, width, length);
    size_t count = fitting(room, at, size);
    __entail_check_memory(count == 0 || length == 0 || ARE_APART(to + at, count, s, length));
    for (size_t i = 0; i < count; i++) {
        to[at + i] = i >= start && i - start < length ? s[i - start] : ' ';
    }
    return at + size;
}

/* How many of four successive powers of `base`, from `power` on, `v` reaches. */
#define REACHED(v, power, base) \
    ((v >= power) + (v >= power * base) + (v >= power * base * base) + \
     (v >= power * base * base * base))

/* Zero has no digits. */
static size_t digit_count(unsigned long long v, int base) {
    if (base == 16) {
        return REACHED(v, 1ULL, 16) + REACHED(v, 0x10000ULL, 16) + REACHED(v, (1ULL << 32), 16) +
               REACHED(v, (1ULL << 48), 16);
    }
    if (base == 8) {
        return REACHED(v, 1ULL, 8) + REACHED(v, (1ULL << 12), 8) + REACHED(v, (1ULL << 24), 8) +
               REACHED(v, (1ULL << 36), 8) + REACHED(v, (1ULL << 48), 8) + (v >= 1ULL << 60) +
               (v >= 1ULL << 63);
    }
    return REACHED(v, 1ULL, 10) + REACHED(v, 10000ULL, 10) + REACHED(v, 100000000ULL, 10) +
           REACHED(v, 1000000000000ULL, 10) + REACHED(v, 10000000000000000ULL, 10);
}

static size_t put_number(char *to, size_t room, size_t at, int flags, int width, int precision,
                         unsigned long long v, int letter, int sign) {
    int base = base_of(letter);
    size_t prefix = sign ? 1 : flags & FLAG_ALTERNATE && base == 16 && v ? 2 : 0;
    size_t digits = digit_count(v, base) + (flags & FLAG_ALTERNATE && base == 8);
    size_t length = prefix + field_size(precision < 0 ? 1 : precision, digits);
    if (flags & FLAG_ZERO && precision < 0) length += left_padding(flags, width, length);
    size_t size = field_size(width, length), start = left_padding(flags, width, length);
    if (room == 0) return at + size;
    size_t count = fitting(room, at, size);
    /* Backwards, as division yields the last digit first. */
    for (size_t i = size; i > 0;) {
        i--;
        int c = ' ';
        if (i >= start + prefix && i < start + length) {
            int digit = v % base;
            v /= base;
            c = digit < 10 ? '0' + digit : (letter == 'X' ? 'A' : 'a') + digit - 10;
        } else if (i >= start && i < start + prefix) {
            c = sign ? sign : i == start ? '0' : letter;
        }
        if (i < count) to[at + i] = c;
    }
    return at + size;
}

size_t __entail_put_signed(char *to, size_t room, size_t at, int flags, int width, int precision,
                           long long v) {
    int sign = v < 0 ? '-' : flags & FLAG_PLUS ? '+' : flags & FLAG_BLANK ? ' ' : 0;
    unsigned long long bits = v;
    return put_number(to, room, at, flags, width, precision, v < 0 ? -bits : bits, 'd', sign);
}

size_t __entail_put_unsigned(char *to, size_t room, size_t at, int flags, int width, int precision,
                             unsigned long long v, int letter) {
    return put_number(to, room, at, flags, width, precision, v, letter, 0);
}

/* The precision is not known here, so only the range of printf's result bounds the length. */
size_t __entail_put_opaque(char *to, size_t room, size_t at, int width) {
    __entail_inexact();
    int length = __entail_choice((int)0);
    size_t size = field_size(width, length < 1 ? 1 : length);
    __entail_assume(at + size <= INT_MAX);
    size_t count = fitting(room, at, size);
    for (size_t i = 0; i < count; i++) {
        char c = __entail_any((char)0);
        to[at + i] = c > 0 ? c : '0';
    }
    return at + size;
}

int __entail_put_end(char *to, size_t room, size_t at) {
    if (room > 0) to[at < room ? at : room - 1] = 0;
    return at;
}

int putchar(int c) { return (unsigned char)c; }

int putc(int c, FILE *stream) { return (unsigned char)c; }

int fputc(int c, FILE *stream) { return (unsigned char)c; }

/* The name that older versions of glibc give to putc. */
int _IO_putc(int c, FILE *stream) { return (unsigned char)c; }

int puts(const char *s) {
    size_t length = strlen(s);
    return length < INT_MAX ? length + 1 : INT_MAX;
}

int fputs(const char *s, FILE *stream) {
    strlen(s);
    return 1;
}

void perror(const char *s) {
    if (s) strlen(s);
}

/* Reading both ends shows that the whole range is valid. */
size_t fwrite(const void *block, size_t size, size_t count, FILE *stream) {
    if (size == 0 || count == 0) return 0;
    __entail_check_memory(count <= __entail_size(block) / size);
    const unsigned char *bytes = block;
    unsigned char first = bytes[0], last = bytes[size * count - 1];
    return count;
}

int fflush(FILE *stream) { return 0; }

void setbuf(FILE *stream, char *buffer) {}

int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    return mode == _IOFBF || mode == _IOLBF || mode == _IONBF ? 0 : EOF;
}
