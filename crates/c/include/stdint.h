#include <features.h>
typedef signed char int8_t, int_least8_t;
typedef unsigned char uint8_t, uint_least8_t;
#define INT8_MIN (-INT8_MAX - 1)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT8_C(n) n
#define UINT8_C(n) n

typedef signed short int16_t, int_least16_t;
typedef unsigned short uint16_t, uint_least16_t;
#define INT16_MIN (-INT16_MAX - 1)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT16_C(n) n
#define UINT16_C(n) n

typedef signed int int32_t, int_least32_t;
typedef unsigned int uint32_t, uint_least32_t;
#define INT32_MIN (-INT32_MAX - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT32_C(n) n
#define UINT32_C(n) n ## U

typedef signed long long int64_t, int_least64_t;
typedef unsigned long long uint64_t, uint_least64_t;
#define INT64_MIN (-INT64_MAX - 1)
#define INT64_MAX 9223372036854775807LL
#define UINT64_MAX 18446744073709551615ULL
#define INT64_C(n) n ## LL
#define UINT64_C(n) n ## ULL

typedef long intptr_t;
typedef unsigned long uintptr_t;
typedef long long intmax_t;
typedef unsigned long long uintmax_t;
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define SIZE_MAX (__LONG_MAX__ * 2UL + 1)
