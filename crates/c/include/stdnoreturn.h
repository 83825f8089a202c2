/* A plain name for `_Noreturn`. */
#define noreturn _Noreturn
