/* The functions of <string.h> and <strings.h>. */

#include <stdint.h>
#include <string.h>

/* A macro, so that the pointers keep their type. */
#define ARE_APART(a, a_count, b, b_count) \
    (!__entail_same_object(a, b) || (a) + (a_count) <= (b) || (b) + (b_count) <= (a))

void *memcpy(void *target, const void *source, size_t size) {
    __entail_element *to = target;
    const __entail_element *from = source;
    size_t count = size / sizeof(__entail_element);
    __entail_check_memory(count == 0 || ARE_APART(to, count, from, count));
    for (size_t i = 0; i < count; i++) __entail_copy(&to[i], &from[i]);
    return target;
}

void *memmove(void *target, const void *source, size_t size) {
    __entail_element *to = target;
    const __entail_element *from = source;
    size_t count = size / sizeof(__entail_element);
    int is_backward = count > 0 && __entail_same_object(to, from) && to > from;
    for (size_t i = 0; i < count; i++) {
        size_t k = is_backward ? count - 1 - i : i;
        __entail_copy(&to[k], &from[k]);
    }
    return target;
}

void *memset(void *target, int byte, size_t size) {
    __entail_element *to = target;
    size_t count = size / sizeof(__entail_element);
    for (size_t i = 0; i < count; i++) __entail_fill(&to[i], byte);
    return target;
}

void *__entail_memcpy_one(void *target, const void *source, size_t size) {
    __entail_element *to = target;
    const __entail_element *from = source;
    __entail_check_memory(ARE_APART(to, 1, from, 1));
    __entail_copy(to, from);
    return target;
}

void *__entail_memmove_one(void *target, const void *source, size_t size) {
    __entail_element *to = target;
    const __entail_element *from = source;
    __entail_copy(to, from);
    return target;
}

void *__entail_memset_one(void *target, int byte, size_t size) {
    __entail_element *to = target;
    __entail_fill(to, byte);
    return target;
}

void bzero(void *target, size_t size) {
    unsigned char *to = target;
    for (size_t i = 0; i < size; i++) to[i] = 0;
}

/* Both objects must have `size` bytes, even where an early byte decides. */
int memcmp(const void *left, const void *right, size_t size) {
    const unsigned char *a = left, *b = right;
    int order = 0;
    for (size_t i = 0; i < size; i++) {
        int difference = a[i] - b[i];
        if (order == 0) order = difference;
    }
    return order;
}

void *memchr(const void *block, int c, size_t size) {
    const unsigned char *s = block;
    for (size_t i = 0; i < size; i++) {
        if (s[i] == (unsigned char)c) return (void *)&s[i];
    }
    return NULL;
}

size_t strlen(const char *s) {
    size_t i = 0, end = known_end(s);
    while (i < end && s[i]) i++;
    return i;
}

size_t strnlen(const char *s, size_t most) {
    size_t i = 0;
    while (i < most && s[i]) i++;
    return i;
}

/* Overlap is checked at each step, since the copy might overwrite the end of its source. */
static size_t copy_string(char *to, const char *from) {
    size_t length = strlen(from);
    __entail_check_memory(ARE_APART(to, length + 1, from, length + 1));
    for (size_t i = 0; i < length; i++) to[i] = from[i];
    to[length] = 0;
    return length;
}

char *strcpy(char *to, const char *from) {
    copy_string(to, from);
    return to;
}

char *stpcpy(char *to, const char *from) { return to + copy_string(to, from); }

char *strncpy(char *to, const char *from, size_t size) {
    char c = 1;
    for (size_t i = 0; i < size; i++) {
        if (c) {
            __entail_check_memory(ARE_APART(to, size, from, i + 1));
            c = from[i];
        }
        to[i] = c;
    }
    return to;
}

char *strcat(char *to, const char *from) {
    copy_string(to + strlen(to), from);
    return to;
}

char *strncat(char *to, const char *from, size_t most) {
    char *end = to + strlen(to);
    size_t i = 0;
    for (; i < most && from[i]; i++) end[i] = from[i];
    __entail_check_memory(i == 0 || ARE_APART(end, i + 1, from, i));
    end[i] = 0;
    return to;
}

int strcmp(const char *a, const char *b) {
    size_t i = 0, a_end = known_end(a), b_end = known_end(b);
    while (i < a_end && i < b_end && a[i] == b[i] && a[i]) i++;
    return (unsigned char)a[i] - (unsigned char)b[i];
}

int strcoll(const char *a, const char *b) { return strcmp(a, b); }

int strncmp(const char *a, const char *b, size_t most) {
    for (size_t i = 0; i < most; i++) {
        if (a[i] != b[i] || !a[i]) return (unsigned char)a[i] - (unsigned char)b[i];
    }
    return 0;
}

int strcasecmp(const char *a, const char *b) {
    size_t i = 0;
    while (lowered(a[i]) == lowered(b[i]) && a[i]) i++;
    return lowered((unsigned char)a[i]) - lowered((unsigned char)b[i]);
}

int strncasecmp(const char *a, const char *b, size_t most) {
    for (size_t i = 0; i < most; i++) {
        int difference = lowered((unsigned char)a[i]) - lowered((unsigned char)b[i]);
        if (difference || !a[i]) return difference;
    }
    return 0;
}

char *strchr(const char *s, int c) {
    size_t i = 0, end = known_end(s);
    while (i < end && s[i] != (char)c && s[i]) i++;
    return s[i] == (char)c ? (char *)&s[i] : NULL;
}

char *strrchr(const char *s, int c) {
    char *last = NULL;
    for (size_t i = 0;; i++) {
        if (s[i] == (char)c) last = (char *)&s[i];
        if (!s[i]) return last;
    }
}

char *strstr(const char *s, const char *part) {
    size_t start = 0, matched = 0;
    while (part[matched]) {
        if (!s[start + matched]) return NULL;
        if (s[start + matched] == part[matched]) {
            matched++;
        } else {
            start++;
            matched = 0;
        }
    }
    return (char *)&s[start];
}

/* The final zero is no member. */
static int is_member(char c, const char *members) {
    size_t i = 0;
    while (members[i] && members[i] != c) i++;
    return members[i] != 0;
}

size_t strspn(const char *s, const char *members) {
    size_t i = 0;
    while (is_member(s[i], members)) i++;
    return i;
}

size_t strcspn(const char *s, const char *members) {
    size_t i = 0, end = known_end(s);
    while (i < end && s[i] && !is_member(s[i], members)) i++;
    return i;
}

char *strpbrk(const char *s, const char *members) {
    size_t i = strcspn(s, members);
    return s[i] ? (char *)&s[i] : NULL;
}

static char *after_token;

char *strtok(char *s, const char *separators) {
    if (!s) s = after_token;
    char *token = NULL;
    size_t i = 0;
    for (; s[i]; i++) {
        if (!is_member(s[i], separators)) {
            if (!token) token = &s[i];
        } else if (token) {
            s[i++] = 0;
            break;
        }
    }
    after_token = &s[i];
    return token;
}

static char *duplicate(const char *s, size_t length) {
    char *copy = __entail_allocate(length + 1);
    for (size_t i = 0; i < length; i++) copy[i] = s[i];
    copy[length] = 0;
    return copy;
}

char *strdup(const char *s) { return duplicate(s, strlen(s)); }

char *strndup(const char *s, size_t most) { return duplicate(s, strnlen(s, most)); }
