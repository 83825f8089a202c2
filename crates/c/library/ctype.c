/* The functions of <ctype.h> in the "C" locale, and the tables that glibc's macros read. */

/* glibc's functions return the bit of the class. */
enum {
    CLASS_BLANK = 0x1,
    CLASS_CNTRL = 0x2,
    CLASS_PUNCT = 0x4,
    CLASS_ALNUM = 0x8,
    CLASS_UPPER = 0x100,
    CLASS_LOWER = 0x200,
    CLASS_ALPHA = 0x400,
    CLASS_DIGIT = 0x800,
    CLASS_XDIGIT = 0x1000,
    CLASS_SPACE = 0x2000,
    CLASS_PRINT = 0x4000,
    CLASS_GRAPH = 0x8000,
};

static int classify(int c, int is_in_class, int bit) {
    __entail_check_memory(c >= -128 && c <= 255);
    return is_in_class ? bit : 0;
}

static int is_alnum(int c) { return is_digit(c) || is_upper(c) || is_lower(c); }

int isalnum(int c) { return classify(c, is_alnum(c), CLASS_ALNUM); }
int isalpha(int c) { return classify(c, is_upper(c) || is_lower(c), CLASS_ALPHA); }
int isblank(int c) { return classify(c, c == ' ' || c == '\t', CLASS_BLANK); }
int iscntrl(int c) { return classify(c, (c >= 0 && c < ' ') || c == 127, CLASS_CNTRL); }
int isdigit(int c) { return classify(c, is_digit(c), CLASS_DIGIT); }
int isgraph(int c) { return classify(c, c > ' ' && c < 127, CLASS_GRAPH); }
int islower(int c) { return classify(c, is_lower(c), CLASS_LOWER); }
int isprint(int c) { return classify(c, c >= ' ' && c < 127, CLASS_PRINT); }
int ispunct(int c) { return classify(c, c > ' ' && c < 127 && !is_alnum(c), CLASS_PUNCT); }
int isspace(int c) { return classify(c, is_space(c), CLASS_SPACE); }
int isupper(int c) { return classify(c, is_upper(c), CLASS_UPPER); }
int isxdigit(int c) { return classify(c, digit_value(c) < 16, CLASS_XDIGIT); }
int isascii(int c) { return c >= 0 && c <= 127; }
int toascii(int c) { return c & 127; }

/* glibc maps a negative `char` to its unsigned value, but leaves EOF alone. */
int tolower(int c) {
    __entail_check_memory(c >= -128 && c <= 255);
    return c < -1 ? c + 256 : lowered(c);
}

int toupper(int c) {
    __entail_check_memory(c >= -128 && c <= 255);
    return c < -1 ? c + 256 : is_lower(c) ? c - ('a' - 'A') : c;
}

enum {
    OF_MARK = CLASS_PRINT | CLASS_GRAPH | CLASS_PUNCT,
    OF_DIGIT = CLASS_PRINT | CLASS_GRAPH | CLASS_ALNUM | CLASS_DIGIT | CLASS_XDIGIT,
    OF_UPPER = CLASS_PRINT | CLASS_GRAPH | CLASS_ALNUM | CLASS_ALPHA | CLASS_UPPER,
    OF_LOWER = CLASS_PRINT | CLASS_GRAPH | CLASS_ALNUM | CLASS_ALPHA | CLASS_LOWER,
};

/* The tables start at the character -128. */
static const unsigned short class_table[384] = {
    [128 + 0 ... 128 + 8] = CLASS_CNTRL,
    [128 + '\t'] = CLASS_CNTRL | CLASS_SPACE | CLASS_BLANK,
    [128 + '\n' ... 128 + '\r'] = CLASS_CNTRL | CLASS_SPACE,
    [128 + 14 ... 128 + 31] = CLASS_CNTRL,
    [128 + ' '] = CLASS_PRINT | CLASS_SPACE | CLASS_BLANK,
    [128 + '!' ... 128 + '/'] = OF_MARK,
    [128 + '0' ... 128 + '9'] = OF_DIGIT,
    [128 + ':' ... 128 + '@'] = OF_MARK,
    [128 + 'A' ... 128 + 'F'] = OF_UPPER | CLASS_XDIGIT,
    [128 + 'G' ... 128 + 'Z'] = OF_UPPER,
    [128 + '[' ... 128 + '`'] = OF_MARK,
    [128 + 'a' ... 128 + 'f'] = OF_LOWER | CLASS_XDIGIT,
    [128 + 'g' ... 128 + 'z'] = OF_LOWER,
    [128 + '{' ... 128 + '~'] = OF_MARK,
    [128 + 127] = CLASS_CNTRL,
};

#define RUN2(n) n, n + 1
#define RUN4(n) n, n + 1, n + 2, n + 3
#define RUN8(n) RUN4(n), RUN4(n + 4)
#define RUN16(n) RUN8(n), RUN8(n + 8)
#define RUN32(n) RUN16(n), RUN16(n + 16)
#define ALPHABET(n) RUN16(n), RUN8(n + 16), RUN2(n + 24)
#define CASE_TABLE(a) { \
    RUN32(128), RUN32(160), RUN32(192), RUN16(224), RUN8(240), RUN4(248), RUN2(252), 254, -1, \
    RUN32(0), RUN32(32), '@', ALPHABET(a), RUN4('['), '_', '`', ALPHABET(a), RUN4('{'), 127, \
    RUN32(128), RUN32(160), RUN32(192), RUN32(224)}

static const int lower_table[384] = CASE_TABLE('a');
static const int upper_table[384] = CASE_TABLE('A');

static const unsigned short *class_origin = &class_table[128];
static const int *lower_origin = &lower_table[128];
static const int *upper_origin = &upper_table[128];

const unsigned short **__ctype_b_loc(void) { return &class_origin; }
const int **__ctype_tolower_loc(void) { return &lower_origin; }
const int **__ctype_toupper_loc(void) { return &upper_origin; }
