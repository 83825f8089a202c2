/* The type of wide characters, which several headers declare. */
typedef __WCHAR_TYPE__ wchar_t;
