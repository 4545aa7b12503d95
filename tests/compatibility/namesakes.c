// A program may have names that the library also uses inside. If one of the library's were global,
// the link would fail, or the library would call the namesake here.

#include <stdlib.h>

#define NAMESAKE(name)                                                                             \
    void name(void);                                                                               \
    void name(void) {                                                                              \
        abort();                                                                                   \
    }

NAMESAKE(array_grow)
NAMESAKE(memory_resize)
NAMESAKE(float_power)
NAMESAKE(pool_create)
NAMESAKE(tree_refit)
NAMESAKE(kernels_portable)
