/* Assertions. */
#include <features.h>
#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
/* The name is known without a definition, but `#ifdef assert` must find it. */
#define assert assert
#endif
#define static_assert _Static_assert
