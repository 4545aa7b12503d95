// The program for 0.1, compiled against the present header.
//
// It also asserts the sizes and offsets of libtopple-physics.so.0, which a rebuilt program does not
// depend on, and which layout_1.c has for the present library. Those assertions alone, whose text
// begins with the test for a 64-bit system, are waived.

#pragma GCC diagnostic ignored "-Wpedantic"  // the comparison is folded, but is no C constant
// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-suspicious-include)
#define _Static_assert(condition, text)                                                            \
    _Static_assert((condition) || __builtin_strncmp(text, "sizeof(void *) != 8", 19) == 0, text)

#include "physics_0_1.c"
// NOLINTEND(bugprone-reserved-identifier,bugprone-suspicious-include)
