/* Reading: a model of all that stdin may hold, and the conversions of scanf and sscanf. */

#include <errno.h>
#include <limits.h>
#include <stdio.h>

static char input_stream, output_stream, error_stream;

FILE *stdin = (FILE *)&input_stream;
FILE *stdout = (FILE *)&output_stream;
FILE *stderr = (FILE *)&error_stream;

void __entail_is_stdin(void *stream) { __entail_limit(stream == (void *)&input_stream); }

/* A character is chosen as late as possible, so that a run of numbers needs none. */
enum {
    /* The text has ended, but clearerr was called since. */
    EOF_CLEARED = -2,
    UNSEEN = -3,
    /* In the rest, glibc has looked at the next character, but we have yet to choose it. */
    AFTER_SPACE = -4,
    AFTER_DECIMAL = -5,
    /* The width may have ended the number, so a digit can follow. */
    AFTER_DECIMAL_FIELD = -6,
    AFTER_OTHER_NUMBER = -7,
};

/* The next character, which is already echoed; or EOF; or one of the above. */
static int ahead = UNSEEN;

/* Choices with a meaning of their own. Random tests meet the small ones often. */
enum {
    CHOSE_END = -1,
    CHOSE_MISMATCH = -2,
    CHOSE_NEWLINE = -2,
    CHOSE_BLANK = -3,
    CHOSE_RANGE_ERROR = -12345,
};

/* Any character or EOF; the choice 0 gives the `usual` one. */
static int choose_character(int usual) {
    int choice = __entail_choice((int)0);
    if (choice == CHOSE_END) return EOF;
    if (choice == CHOSE_NEWLINE) return '\n';
    if (choice == CHOSE_BLANK) return ' ';
    return (unsigned char)((unsigned)choice + usual);
}

static int may_extend_number(int c) {
    return digit_value(c) < 16 || c == '.' || c == '(' || lowered(c) == 'x' || lowered(c) == 'i';
}

static int peek(int usual) {
    if (ahead == EOF_CLEARED) ahead = EOF;
    if (ahead >= EOF) return ahead;
    int c = choose_character(usual);
    if (ahead == AFTER_SPACE && is_space(c)) c = 'a';
    if (ahead == AFTER_DECIMAL && is_digit(c)) c = '\n';
    if (ahead == AFTER_DECIMAL_FIELD && is_digit(c)) __entail_inexact();
    if (ahead == AFTER_OTHER_NUMBER && may_extend_number(c)) __entail_inexact();
    if (c != EOF) __entail_echo(c, 'c');
    ahead = c;
    return c;
}

static int peek_text(void) { return peek(ahead <= AFTER_DECIMAL ? '\n' : 'a'); }

static int take(void) {
    int c = peek_text();
    if (c != EOF) ahead = UNSEEN;
    return c;
}

int getchar(void) { return take(); }

int getc(FILE *stream) {
    __entail_is_stdin(stream);
    return take();
}

int fgetc(FILE *stream) { return getc(stream); }

/* The name that older versions of glibc give to getc. */
int _IO_getc(FILE *stream) { return getc(stream); }

int ungetc(int c, FILE *stream) {
    __entail_is_stdin(stream);
    if (c == EOF) return EOF;
    __entail_limit(ahead == UNSEEN);
    ahead = (unsigned char)c;
    return ahead;
}

char *fgets(char *to, int size, FILE *stream) {
    __entail_is_stdin(stream);
    if (size <= 0) return NULL;
    int i = 0;
    while (i < size - 1) {
        int c = take();
        if (c == EOF && i == 0) return NULL;
        if (c == EOF) break;
        to[i++] = c;
        if (c == '\n') break;
    }
    to[i] = 0;
    return to;
}

char *gets(char *to) {
    for (size_t i = 0;; i++) {
        int c = take();
        if (c == EOF && i == 0) return NULL;
        if (c == EOF || c == '\n') {
            to[i] = 0;
            return to;
        }
        to[i] = c;
    }
}

/* Chooses what glibc has already seen. A plus sign leaves any number free to follow. */
static void catch_up(void) {
    if (ahead > AFTER_SPACE) return;
    int may_be_unseen = ahead == AFTER_OTHER_NUMBER;
    if (peek(ahead == AFTER_SPACE ? '+' : '\n') == EOF && may_be_unseen) {
        /* glibc does not look past "nan" or "infinity". */
        __entail_inexact();
        if (__entail_choice((int)0)) ahead = EOF_CLEARED;
    }
}

int feof(FILE *stream) {
    __entail_is_stdin(stream);
    catch_up();
    return ahead == EOF;
}

int ferror(FILE *stream) { return 0; }

void clearerr(FILE *stream) {
    __entail_is_stdin(stream);
    catch_up();
    if (ahead == EOF) ahead = EOF_CLEARED;
}

/* Skipped space cannot be observed, so one newline after a number stands for any amount. */
int __entail_scan_space(void) {
    if (ahead <= AFTER_DECIMAL) __entail_echo('\n', 'c');
    if (ahead == EOF_CLEARED) ahead = EOF;
    if (ahead < EOF || is_space(ahead)) ahead = AFTER_SPACE;
    return 1;
}

int __entail_scan_literal(int c) {
    int next = peek((unsigned char)c);
    if (next == EOF) return -1;
    if (next != (unsigned char)c) return 0;
    ahead = UNSEEN;
    return 1;
}

static int is_sign(int c) { return c == '-' || c == '+'; }

static int base_of(int letter) {
    return letter == 'o' ? 8 : letter == 'x' || letter == 'X' ? 16 : 10;
}

/* The largest number of at most `n` digits. */
static unsigned long long largest(int base, int n) {
    if (base == 8) return n >= 22 ? ULLONG_MAX : (1ULL << 3 * n) - 1;
    if (base == 16) return n >= 16 ? ULLONG_MAX : (1ULL << 4 * n) - 1;
    if (n >= 20) return ULLONG_MAX;
    return (n & 1 ? 10ULL : 1) * (n & 2 ? 100 : 1) * (n & 4 ? 10000 : 1) * (n & 8 ? 100000000 : 1) *
               (n & 16 ? 10000000000000000 : 1) - 1;
}

/* A sign is consumed even if no digit follows, so a mismatch can stop at almost anything. */
static void mismatch_integer(int base, int width) {
    int c = choose_character('z');
    if (digit_value(c) < base && width != 1) c = 'z';
    int needs_sign = c == EOF || is_space(c) || is_sign(c) || digit_value(c) < base;
    if (needs_sign && !is_sign(ahead)) __entail_echo('-', 'c');
    if (c != EOF) __entail_echo(c, 'c');
    ahead = c;
}

/* Echoes what is missing of a number, whose first character may be `ahead`. */
static void echo_integer(int is_negative, unsigned long long magnitude, int base, int width) {
    if (ahead >= 0 && !is_sign(ahead)) {
        if (is_negative || magnitude != digit_value(ahead)) __entail_inexact();
        return;
    }
    if (ahead == '+' ? is_negative : ahead == '-' && !is_negative) __entail_inexact();
    int digits = width - (is_negative || ahead >= 0);
    if (width && (digits == 0 || magnitude > largest(base, digits))) __entail_inexact();
    if (is_negative && ahead < 0) __entail_echo('-', 'c');
    if (base == 8) __entail_echo(magnitude, 'o');
    if (base == 10) __entail_echo(magnitude, 'u');
    if (base == 16) __entail_echo(magnitude, 'x');
}

int __entail_scan_integer(__entail_element *to, int width, int letter) {
    int base = base_of(letter);
    __entail_scan_space();
    if (ahead == EOF) return -1;
    if (ahead >= 0 && !is_sign(ahead) && digit_value(ahead) >= base) return 0;
    int choice = __entail_choice((int)0);
    if (choice == CHOSE_END && ahead < 0) {
        ahead = EOF;
        return -1;
    }
    if (choice == CHOSE_MISMATCH && (ahead < 0 || is_sign(ahead))) {
        mismatch_integer(base, width);
        return 0;
    }
    if (choice == CHOSE_RANGE_ERROR) {
        __entail_inexact();
        errno = ERANGE;
    }
    __entail_element value = __entail_read(*to);
    unsigned long long bits = value;
    /* From twelve characters on, %i reaches further in hexadecimal than in decimal. */
    if (width && (letter != 'i' || width < 12)) {
        unsigned long long mask = ULLONG_MAX >> (64 - 8 * sizeof value);
        __entail_assume((bits & mask) <= largest(base, width) ||
                        (-bits & mask) <= largest(base, width - 1));
    }
    echo_integer(value < 0, value < 0 ? -bits : bits, base, width);
    *to = value;
    if (base != 10 || letter == 'i') {
        ahead = AFTER_OTHER_NUMBER;
    } else {
        ahead = width ? AFTER_DECIMAL_FIELD : AFTER_DECIMAL;
    }
    return 1;
}

static int may_start_real(int c) {
    return is_digit(c) || is_sign(c) || c == '.' || lowered(c) == 'i' || lowered(c) == 'n';
}

int __entail_scan_float(__entail_element *to, int width) {
    __entail_scan_space();
    int choice = __entail_choice((int)0);
    if (choice == CHOSE_END && ahead < 0) ahead = EOF;
    if (choice == CHOSE_MISMATCH) peek('z');
    if (ahead == EOF) return -1;
    if (ahead >= 0 && !may_start_real(ahead)) return 0;
    if (ahead >= 0 || width || choice == CHOSE_RANGE_ERROR) __entail_inexact();
    ahead = AFTER_OTHER_NUMBER;
    if (choice == CHOSE_MISMATCH) return 0;
    if (choice == CHOSE_RANGE_ERROR) errno = ERANGE;
    __entail_element value = __entail_read(*to);
    __entail_echo((double)value, 'g');
    *to = value;
    return 1;
}

int __entail_scan_chars(char *to, int width) {
    if (width <= 1) {
        int c = take();
        if (c == EOF) return -1;
        if (to) *to = c;
        return 1;
    }
    for (int i = 0; i < width; i++) {
        int c = take();
        if (c == EOF) return i ? 1 : -1;
        if (to) to[i] = c;
    }
    return 1;
}

int __entail_scan_word(char *to, int width) {
    __entail_scan_space();
    size_t i = 0;
    for (; width == 0 || i < width; i++) {
        int c = peek('a');
        if (c == EOF || is_space(c)) break;
        if (to) to[i] = c;
        ahead = UNSEEN;
    }
    if (i == 0) return -1;
    if (to) to[i] = 0;
    return 1;
}

int __entail_scan_set(char *to, int width, const char *members, int is_negated) {
    size_t i = 0;
    for (; width == 0 || i < width; i++) {
        int c = is_negated ? peek_text() : peek((unsigned char)members[0]);
        if (c == EOF || is_member(c, members) != !is_negated) break;
        if (to) to[i] = c;
        ahead = UNSEEN;
    }
    if (i == 0) return ahead == EOF ? -1 : 0;
    if (to) to[i] = 0;
    return 1;
}

int __entail_sscan_space(const char **from) {
    *from = after_space(*from);
    return 1;
}

int __entail_sscan_literal(const char **from, int c) {
    const char *s = *from;
    if (!s[0]) return -1;
    if (s[0] != (char)c) return 0;
    *from = s + 1;
    return 1;
}

/* glibc converts to `long` or `long long`, and then truncates. */
int __entail_sscan_integer(const char **from, __entail_element *to, int width, int letter) {
    const char *s = *from = after_space(*from);
    if (!s[0]) return -1;
    int is_signed = letter == 'd' || letter == 'i';
    int base = letter == 'i' ? 0 : base_of(letter);
    unsigned long long max = sizeof *to == 8 ? ULLONG_MAX : ULONG_MAX;
    unsigned long long value =
        parse_integer(s, (char **)from, base, is_signed, is_signed ? max / 2 : max, width, 1);
    if (*from == s) return 0;
    *to = value;
    return 1;
}

int __entail_sscan_float(const char **from, __entail_element *to, int width) {
    const char *s = *from = after_space(*from);
    if (!s[0]) return -1;
    double value = parse_magnitude(s, is_sign(s[0]), (char **)from, sizeof *to == 4, width, 1);
    if (*from == s) return 0;
    *to = s[0] == '-' ? -value : value;
    return 1;
}

int __entail_sscan_chars(const char **from, char *to, int width) {
    const char *s = *from;
    if (!s[0]) return -1;
    int i = 1;
    if (to) to[0] = s[0];
    for (; i < width && s[i]; i++) {
        if (to) to[i] = s[i];
    }
    *from = s + i;
    return 1;
}

int __entail_sscan_word(const char **from, char *to, int width) {
    const char *s = after_space(*from);
    if (!s[0]) return -1;
    size_t i = 0;
    for (; field_at(s, i, width) && !is_space(s[i]); i++) {
        if (to) to[i] = s[i];
    }
    if (to) to[i] = 0;
    *from = s + i;
    return 1;
}

int __entail_sscan_set(const char **from, char *to, int width, const char *members,
                       int is_negated) {
    const char *s = *from;
    if (!s[0]) return -1;
    size_t i = 0;
    for (; field_at(s, i, width) && is_member(s[i], members) == !is_negated; i++) {
        if (to) to[i] = s[i];
    }
    if (i == 0) return 0;
    if (to) to[i] = 0;
    *from = s + i;
    return 1;
}
