/* The types of positions in files, which several headers declare. */
typedef __PTRDIFF_TYPE__ ssize_t;
typedef long off_t;
