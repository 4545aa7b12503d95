// The system's fonts in the order in which we want them, each opened when it is first needed.
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H
#include <stdbool.h>
#include <stdint.h>

typedef struct Faces Faces;

Faces *faces_create(void);
void faces_destroy(Faces *faces);

/// Sets `number` to the first face that has the character. Returns false when none has.
bool faces_find(Faces *faces, bool is_bold, uint32_t code, uint16_t *number);

/// `number` is from faces_find.
FT_Face faces_get(const Faces *faces, uint16_t number);
