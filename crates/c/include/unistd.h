/* The types and macros of POSIX's system calls. */
#include <features.h>
#include <bits/offsets.h>
#include <bits/seek.h>
#include <bits/size.h>
typedef int pid_t;
typedef unsigned int uid_t, gid_t, useconds_t;
typedef __INTPTR_TYPE__ intptr_t;
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
/* The library has no bodies for these. */
unsigned sleep(unsigned);
int usleep(unsigned);
