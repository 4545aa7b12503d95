// Floats as text, as "%.9g" writes them. With snprintf a trace costs six times as much, and that of
// 10,000 bodies takes longer than a tick, so a hosted game would fall behind.
#pragma once

enum { DECIMAL_MAX_LENGTH = 16 };

/// Writes a JSON number of at most nine digits that reads back as the same float, or `null` for a
/// value that is not finite. Returns the end of the text, which has no zero byte.
char *decimal_write(char *out, float value);
