/* The signed types of exact width, for <stdint.h> and <sys/types.h>. */
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef __INT64_TYPE__ int64_t;
