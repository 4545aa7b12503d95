// Stands in for the system's randomness, so that a test meets the same keys on every run.
#pragma once

/// From now on, libsodium gives one fixed sequence from its start.
void fixed_keys_restart(void);
