/* The range of wide characters, for <stdint.h> and <wchar.h>. */
#define WCHAR_MIN __WCHAR_MIN__
#define WCHAR_MAX __WCHAR_MAX__
