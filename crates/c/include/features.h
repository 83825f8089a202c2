/* What every header of glibc defines. */
#define __GLIBC__ 2
#define __WORDSIZE (__SIZEOF_POINTER__ * 8)
