#pragma once

#include <stddef.h>

/// Bytes that nobody can guess, from the system: for seeds of keys, and for tokens.
void entropy_fill(void *bytes, size_t size);
