/* The types and macros of wide characters. */
#include <features.h>
#include <bits/size.h>
#include <bits/wide.h>
#include <bits/wide_limits.h>
typedef __WINT_TYPE__ wint_t;
#define WEOF 0xffffffffu
