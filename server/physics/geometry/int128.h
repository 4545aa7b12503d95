#pragma once

/// GCC and Clang have it on every 64-bit machine.
__extension__ typedef __int128 Int128;
