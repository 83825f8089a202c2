/* SMACK's header; `assert` and `assume` are known by name. */
#include <limits.h>
