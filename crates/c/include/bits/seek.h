/* The origins of a seek, for <stdio.h> and <unistd.h>. */
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
