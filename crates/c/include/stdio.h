#include <features.h>
#include <stddef.h>
typedef struct _IO_FILE FILE;
#define EOF (-1)
extern FILE *stdin, *stdout, *stderr;
