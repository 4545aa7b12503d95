// Text that came from a user.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/// Replaces with '?' each byte of whatever a terminal would act on or that would disguise a line:
/// control characters, line breaks, overrides of the writing direction, and invalid UTF-8.
void text_make_safe(char *text);

/// Copies as many whole characters as fit in `size`, made safe, without blanks at either end.
/// Every kind of space becomes a plain one.
void text_copy_trimmed(char *out, size_t size, const char *text);

/// Removes the characters that take up no room. Those that only look like a space become one.
void text_drop_invisible(char *text);

/// As vsnprintf, then made safe. Text that had to be cut ends in "...". `size` is at least 4.
__attribute__((format(printf, 3, 0))) void text_format_safe(char *out, size_t size,
                                                            const char *format, va_list arguments);

/// Whether `typed` is `word` but for letter case and a typo or two. Two swapped letters are one.
bool text_resembles(const char *typed, const char *word);

/// The word that `typed` most resembles, or else is the beginning of. NULL when there is none.
const char *text_nearest(const char *typed, const char *const *words, size_t count);

typedef struct {
    char text[512];
} Advice;

/// For one who typed none of `words`: "did you mean b?", or else "use a, b or c".
Advice text_advise(const char *typed, const char *const *words, size_t count);

/// Appends choice number `index` of `count` to `list`, so that it comes to read "a, b or c".
void text_append_choice(char *list, size_t size, const char *choice, size_t index, size_t count);
