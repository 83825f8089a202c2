/* What most headers take from <stddef.h>. */
typedef __SIZE_TYPE__ size_t;
#define NULL ((void *)0)
