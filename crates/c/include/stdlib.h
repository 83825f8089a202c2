/* The types and macros of the general utilities. */
#include <bits/wide.h>
#include <sys/types.h>
typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;
typedef struct { long long quot, rem; } lldiv_t;
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
/* The library has no bodies for these. */
int system(const char *);
char *getenv(const char *);
