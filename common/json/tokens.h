// The smallest parts of JSON, for the other files of this folder.
#pragma once

#include "common/json/stream.h"

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// The length of the comment at `at`, without its line's end. 0 for none, or one that never closes.
size_t token_comment_size(const char *at, const char *end);

/// The length of the text in double quotes at `at`. 0 if its line does not close it.
size_t token_string_size(const char *at, const char *end);

/// Skips blanks and comments, and gives the next byte, or 0 at the end.
char token_peek(JsonStream *stream);

/// Passes `mark` if it comes next.
bool token_take(JsonStream *stream, char mark);

/// Says that `what` should have come next, with the likely cause, and returns false.
bool token_expected(JsonStream *stream, const char *what, Error *error);

/// Reads text, a number, true, false or null. The caller owns it. NULL on failure.
json_t *token_read_scalar(JsonStream *stream, Error *error);

/// Whether all `size` bytes are a number in decimal, as in JSON or as +1, .5 and 5. are.
bool token_to_number(const char *text, size_t size, double *number);
