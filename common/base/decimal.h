// Floats as text, many times faster than printf, for traces of large worlds.
#pragma once

enum { DECIMAL_MAX_LENGTH = 16 };

/// Writes a JSON number of at most nine digits that reads back as the same float, or `null` for a
/// value that is not finite. Returns the end of the text, which has no zero byte.
char *decimal_write(char *out, float value);
