/* The types of times, for <time.h> and <sys/types.h>. */
typedef long time_t, clock_t;
