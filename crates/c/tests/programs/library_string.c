/* The functions of <string.h> and <strings.h> behave as glibc's do. */

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct record {
    char tag;
    int number;
    const char *name;
};

static void blocks(void) {
    int a[5] = {1, 2, 3, 4, 5}, b[5] = {0};
    assert(memcpy(b, a, 3 * sizeof(int)) == b && b[2] == 3 && b[3] == 0);
    memcpy(a + 3, a, 2 * sizeof *a);
    assert(a[3] == 1 && a[4] == 2);
    assert(memmove(a + 1, a, 4 * sizeof *a) == a + 1 && a[1] == 1 && a[3] == 3 && a[4] == 1);
    memmove(a, a + 2, 3 * sizeof *a);
    assert(a[0] == 2 && a[1] == 3 && a[2] == 1);
    memmove(a, a, sizeof *a);
    assert(a[0] == 2);
    assert(memset(b, 0xff, sizeof b) == b && b[0] == -1 && b[4] == -1);
    memset(b, 0x101, 6);
    assert(b[0] == 0x01010101 && b[1] == (int)0xffff0101);
    bzero(b, 5);
    assert(b[0] == 0 && b[1] == (int)0xffff0100);

    struct record first = {'x', 7, "seven"}, copies[2];
    memset(copies, 0, sizeof copies);
    memcpy(&copies[1], &first, sizeof first);
    assert(copies[0].name == NULL && copies[1].number == 7 && copies[1].name[1] == 'e');
    memset(&first, 0, sizeof first);
    assert(first.tag == 0 && !first.name);

    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}}, other[2][3];
    memcpy(other, grid, sizeof grid);
    assert(other[1][2] == 6 && memcmp(other, grid, sizeof grid) == 0);

    float one = 1.0f;
    unsigned bits;
    memcpy(&bits, &one, sizeof bits);
    assert(bits == 0x3f800000);

    char text[] = "ab\0c\xff";
    assert(memcmp(text, "ab\0d", 4) < 0 && memcmp(text, "ab\0c\1", 5) > 0);
    assert(memcmp(text, "x", 0) == 0 && memcmp(text, "ba", 2) < 0);
    assert(memchr(text, 'c', 5) == text + 3 && memchr(text, -1, 5) == text + 4);
    assert(!memchr(text, 'c', 3));
}

static void copies(void) {
    char s[12], unended[3] = {'a', 'b', 'c'};
    assert(strcpy(s, "one") == s && strlen(s) == 3 && strlen(s + 3) == 0);
    assert(strnlen(s, 2) == 2 && strnlen(s, 9) == 3 && strnlen(unended, 3) == 3);
    assert(strcat(s, "two") == s && strcmp(s, "onetwo") == 0);
    assert(strncat(s, unended, 2) == s && strcmp(s, "onetwoab") == 0);
    strncat(s, "z", 3);
    assert(strcmp(s, "onetwoabz") == 0);
    assert(strncpy(s, unended, 3) == s && strcmp(s, "abctwoabz") == 0);
    strncpy(s, "q", 4);
    assert(memcmp(s, "q\0\0\0w", 5) == 0);
    strcpy(s + 2, s);
    assert(s[2] == 'q' && stpcpy(s, "xy") == s + 2);

    char *whole = strdup(s), *part = strndup(unended, 2), *short_one = strndup("k", 9);
    assert(!strcmp(whole, "xy") && !strcmp(part, "ab") && !strcmp(short_one, "k"));
    free(whole);
    free(part);
    free(short_one);
}

static void comparisons(void) {
    char abc[] = "abc", high[] = "\x80";
    assert(strcmp(abc, "abd") < 0 && strcmp(abc, "ab") > 0 && strcmp(abc, "abcd") < 0);
    assert(strcmp(high, abc) > 0 && strncmp(high, abc, 1) > 0);
    assert(strncmp(abc, "abd", 2) == 0 && strncmp(abc, "abd", 3) < 0);
    assert(strncmp(abc, "abc", 99) == 0 && strncmp(abc, "x", 0) == 0);
    assert(strcasecmp(abc, "ABC") == 0 && strcasecmp(abc, "ABD") < 0);
    assert(strcasecmp("A", "_") > 0 && strcasecmp(high, abc) > 0);
    assert(strncasecmp(abc, "ABx", 2) == 0 && strncasecmp(abc, "AB", 3) > 0);
}

static void searches(void) {
    char s[] = "aabaabc";
    assert(strchr(s, 'b') == s + 2 && strchr(s, 0) == s + 7 && !strchr(s, 'z'));
    assert(strchr(s, 'c' + 256) == s + 6);
    assert(strrchr(s, 'b') == s + 5 && strrchr(s, 0) == s + 7 && !strrchr(s, 'z'));
    assert(strstr(s, "abc") == s + 4 && strstr(s, "") == s && !strstr(s, "bcd"));
    assert(strspn(s, "ba") == 6 && strspn(s, "") == 0 && strspn(s, "abc") == 7);
    assert(strcspn(s, "cb") == 2 && strcspn(s, "") == 7);
    assert(strpbrk(s, "xc") == s + 6 && !strpbrk(s, "xy"));

    char line[] = ",,a b,;c;";
    assert(strtok(line, ",") == line + 2 && strcmp(line + 2, "a b") == 0);
    assert(strcmp(strtok(NULL, ";"), "c") == 0);
    assert(!strtok(NULL, ";") && !strtok(NULL, ""));
}

int main(void) {
    blocks();
    copies();
    comparisons();
    searches();
    return 0;
}
