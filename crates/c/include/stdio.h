/* The types, macros and streams of input and output. */
#include <features.h>
#include <bits/offsets.h>
#include <bits/seek.h>
#include <bits/size.h>
typedef struct _IO_FILE FILE;
extern FILE *stdin, *stdout, *stderr;
#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
