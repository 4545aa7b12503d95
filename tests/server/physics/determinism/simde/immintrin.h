// Stands in for the compiler's header, so that simd/avx512.h runs unchanged on any x86-64 CPU.
#pragma once

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
