// Measures the program's heap.
#pragma once

#include <stddef.h>

/// The bytes that the program has allocated and not freed, whichever allocator it runs on.
size_t heap_in_use(void);
