// The keys of a masonry builder. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include "server/scene/fields.h"
#include "server/scene/masonry.h"

enum { MASONRY_FIELDS = 10 };

typedef struct {
    Masonry masonry;
    tp_vec3 stone;  // m: about the length and height of one, and its thickness
    const Json *openings;
} MasonryKeys;

/// Sets the defaults, and lists the fields that read into `keys`.
void masonry_list_fields(MasonryKeys *keys, JsonField fields[MASONRY_FIELDS]);

/// Checks what was read from `object`, and fits whole cells and courses to its lengths.
bool masonry_fit(const Json *object, MasonryKeys *keys, Error *error);
