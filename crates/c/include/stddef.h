/* Common types and macros. */
#include <bits/size.h>
#include <bits/wide.h>
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef struct {
    _Alignas(16) char __bytes[__SIZEOF_POINTER__ == 8 ? 32 : 48];
} max_align_t;
#define offsetof(type, member) __builtin_offsetof(type, member)
