#include "client/ui/text/faces.h"

#include <fontconfig/fontconfig.h>

#include "common/base/memory.h"

enum { MAX_FACES = 256, WEIGHTS = 2 };  // of each weight

// DejaVu is on nearly every desktop, and keeps its kerning where FreeType can read it. The system's
// own order follows these, and supplies the scripts that they lack.
#define WANTED "DejaVu Sans,NanumBarunGothic,sans-serif"

typedef struct {
    FT_Face face;
    bool was_tried;
} FaceSlot;

struct Faces {
    FT_Library library;
    FcConfig *config;
    FcFontSet *sorted[WEIGHTS];  // NULL with no fonts
    FaceSlot slots[WEIGHTS * MAX_FACES];
};

static FcFontSet *sort_fonts(FcConfig *config, const char *name) {
    FcPattern *pattern = FcNameParse((const FcChar8 *)name);
    if (!pattern) return NULL;
    FcConfigSubstitute(config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    FcFontSet *sorted = FcFontSort(config, pattern, FcTrue, NULL, &result);
    FcPatternDestroy(pattern);
    return sorted;
}

Faces *faces_create(void) {
    Faces *faces = memory_allocate(1, sizeof *faces);
    if (FT_Init_FreeType(&faces->library)) return faces;
    faces->config = FcInitLoadConfigAndFonts();
    if (!faces->config) return faces;
    faces->sorted[false] = sort_fonts(faces->config, WANTED ":regular:outline=true:color=false");
    faces->sorted[true] = sort_fonts(faces->config, WANTED ":bold:outline=true:color=false");
    return faces;
}

void faces_destroy(Faces *faces) {
    for (int i = 0; i < WEIGHTS; i++)
        if (faces->sorted[i]) FcFontSetDestroy(faces->sorted[i]);
    if (faces->config) FcConfigDestroy(faces->config);
    if (faces->library) FT_Done_FreeType(faces->library);  // and its faces
    free(faces);
}

// Fonts of bitmaps, as colour emoji are, cannot be drawn at any size, so they are passed over.
static FT_Face open_face(FT_Library library, const FcPattern *font) {
    FcChar8 *path = NULL;
    int index = 0;
    FT_Face face = NULL;
    if (FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch) return NULL;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    if (FT_New_Face(library, (const char *)path, index, &face)) return NULL;
    if (FT_IS_SCALABLE(face) && !FT_HAS_COLOR(face)) return face;
    FT_Done_Face(face);
    return NULL;
}

bool faces_find(Faces *faces, bool is_bold, uint32_t code, uint16_t *number) {
    const FcFontSet *sorted = faces->sorted[is_bold];
    for (int i = 0; sorted && i < sorted->nfont && i < MAX_FACES; i++) {
        FcCharSet *characters = NULL;
        if (FcPatternGetCharSet(sorted->fonts[i], FC_CHARSET, 0, &characters) != FcResultMatch
            || !FcCharSetHasChar(characters, code))
            continue;
        *number = (uint16_t)(is_bold * MAX_FACES + i);
        FaceSlot *slot = &faces->slots[*number];
        if (!slot->was_tried) *slot = (FaceSlot){open_face(faces->library, sorted->fonts[i]), true};
        if (slot->face && FT_Get_Char_Index(slot->face, code)) return true;
    }
    return false;
}

FT_Face faces_get(const Faces *faces, uint16_t number) {
    return faces->slots[number].face;
}
