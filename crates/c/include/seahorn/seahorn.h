/* SeaHorn's header; `sassert` and `assume` are known by name. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
