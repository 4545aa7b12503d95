// Changes values in a JSON text and keeps the rest as it was typed: comments, order and spelling.
#pragma once

#include <jansson.h>

#include "common/json/source.h"

/// `source` is blank, or an object that means `was`. Gives a text in UTF-8 that means `wanted`: it
/// replaces the values in which the two differ, and adds the keys that the text lacks. Reals get
/// six digits. The caller frees the result, which is NULL on failure.
char *json_edit(const JsonSource *source, json_t *was, json_t *wanted, Error *error);
