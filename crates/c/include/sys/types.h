/* The types of POSIX. */
#include <features.h>
#include <endian.h>
#include <bits/clock.h>
#include <bits/offsets.h>
#include <bits/signed.h>
#include <bits/size.h>
typedef int pid_t;
typedef unsigned char u_char, u_int8_t;
typedef unsigned short u_short, ushort, u_int16_t;
typedef unsigned int u_int, uint, u_int32_t, uid_t, gid_t, mode_t;
typedef unsigned long u_long, ulong;
typedef __UINT64_TYPE__ u_int64_t;
