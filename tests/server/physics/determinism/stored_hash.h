#pragma once

#include <stdint.h>

/// What reference_world_run gives, on every machine. When the simulation changes on purpose, copy
/// the new value from the output of the failing test.
#define STORED_HASH UINT64_C(0x38f9940296a919b9)
