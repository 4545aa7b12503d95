// Changes values in a JSON text and keeps the rest as it was typed: comments, order and spelling.
#pragma once

#include <stddef.h>

#include "common/base/error.h"

/// The file is blank, or an object that means `was`. Gives a text in UTF-8 that means `wanted`: it
/// replaces the values that those two spell differently, and adds the keys that the file lacks.
/// They have the same keys in the same order, indented by two spaces to a level. The caller frees
/// the result, which is NULL on failure.
char *json_edit(const char *bytes, size_t size, const char *was, const char *wanted, Error *error);
