#include "client/ui/text/fonts.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include <math.h>
#include <string.h>

#include "common/base/memory.h"

enum { TABLE_BITS = 14, TABLE_SIZE = 1 << TABLE_BITS, MAX_GLYPHS = TABLE_SIZE * 3 / 4 };

enum { MAX_FACES = 256, WEIGHTS = 2 };  // of each weight

// DejaVu is on nearly every desktop, and keeps its kerning where FreeType can read it. The system's
// own order follows these, and supplies the scripts that they lack.
#define WANTED "DejaVu Sans,NanumBarunGothic,sans-serif"

typedef struct {
    FT_Face face;
    bool was_tried;
} FaceSlot;

typedef struct {
    uint64_t key;  // 0 for a free entry
    Glyph glyph;
} GlyphEntry;

// Glyphs are packed left to right on shelves, each as high as its tallest.
struct Fonts {
    FT_Library library;
    FcConfig *config;
    FcFontSet *sorted[WEIGHTS];  // NULL with no fonts
    FaceSlot slots[WEIGHTS * MAX_FACES];
    bool has_any;
    GlyphEntry table[TABLE_SIZE];
    int glyph_count;
    int shelf_x, shelf_y, rows_used;
    bool is_full;
    uint64_t version;
    uint8_t pixels[ATLAS_SIZE][ATLAS_SIZE];
};

// ---- The system's fonts ----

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

/// Sets `number` to the first face that has the character. Each is opened when it is first needed.
static bool find_face(Fonts *fonts, bool is_bold, uint32_t code, uint16_t *number) {
    const FcFontSet *sorted = fonts->sorted[is_bold];
    for (int i = 0; sorted && i < sorted->nfont && i < MAX_FACES; i++) {
        FcCharSet *characters = NULL;
        if (FcPatternGetCharSet(sorted->fonts[i], FC_CHARSET, 0, &characters) != FcResultMatch
            || !FcCharSetHasChar(characters, code))
            continue;
        *number = (uint16_t)(is_bold * MAX_FACES + i);
        FaceSlot *slot = &fonts->slots[*number];
        if (!slot->was_tried) *slot = (FaceSlot){open_face(fonts->library, sorted->fonts[i]), true};
        if (slot->face && FT_Get_Char_Index(slot->face, code)) return true;
    }
    return false;
}

Fonts *fonts_create(void) {
    Fonts *fonts = memory_allocate(1, sizeof *fonts);
    if (FT_Init_FreeType(&fonts->library)) return fonts;
    fonts->config = FcInitLoadConfigAndFonts();
    if (!fonts->config) return fonts;
    fonts->sorted[false] = sort_fonts(fonts->config, WANTED ":regular:outline=true:color=false");
    fonts->sorted[true] = sort_fonts(fonts->config, WANTED ":bold:outline=true:color=false");
    fonts->has_any = find_face(fonts, false, 'a', &(uint16_t){0});
    return fonts;
}

void fonts_destroy(Fonts *fonts) {
    if (!fonts) return;
    for (int i = 0; i < WEIGHTS; i++)
        if (fonts->sorted[i]) FcFontSetDestroy(fonts->sorted[i]);
    if (fonts->config) FcConfigDestroy(fonts->config);
    if (fonts->library) FT_Done_FreeType(fonts->library);  // and its faces
    free(fonts);
}

bool fonts_check(const Fonts *fonts, Error *error) {
    return fonts->has_any
           || error_fail(error, "fontconfig finds no font, so text is drawn as boxes; install one, "
                                "such as fonts-dejavu-core");
}

// ---- The atlas ----

/// Gives the glyph a place of that size, or leaves it with none.
static bool reserve(Fonts *fonts, Glyph *glyph, int width, int height) {
    if (width > ATLAS_SIZE / 2 || height > ATLAS_SIZE / 2) return false;
    if (fonts->shelf_x + width > ATLAS_SIZE) {
        fonts->shelf_x = 0;
        fonts->shelf_y = fonts->rows_used;
    }
    if (fonts->shelf_y + height > ATLAS_SIZE) fonts->is_full = true;
    if (fonts->is_full) return false;

    glyph->x = (int16_t)fonts->shelf_x;
    glyph->y = (int16_t)fonts->shelf_y;
    glyph->width = (int16_t)width;
    glyph->height = (int16_t)height;
    fonts->shelf_x += width;
    if (fonts->shelf_y + height > fonts->rows_used) fonts->rows_used = fonts->shelf_y + height;
    fonts->version++;
    return true;
}

bool fonts_make_room(Fonts *fonts) {
    if (!fonts->is_full) return false;
    memset(fonts->table, 0, sizeof fonts->table);
    fonts->glyph_count = fonts->shelf_x = fonts->shelf_y = fonts->rows_used = 0;
    fonts->is_full = false;
    fonts->version++;
    return true;
}

Atlas fonts_atlas(const Fonts *fonts) {
    return (Atlas){&fonts->pixels[0][0], fonts->rows_used, fonts->version};
}

// ---- Glyphs ----

static Glyph draw_box(Fonts *fonts, int pixels) {
    int width = pixels / 2 + 1, height = pixels * 7 / 10 + 1, edge = pixels / 16 + 1;
    Glyph glyph = {.left = (int16_t)edge,
                   .top = (int16_t)height,
                   .advance = (float)(width + 2 * edge),
                   .is_missing = true};
    if (!reserve(fonts, &glyph, width, height)) return glyph;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            bool is_inside = x >= edge && x < width - edge && y >= edge && y < height - edge;
            fonts->pixels[glyph.y + y][glyph.x + x] = is_inside ? 0 : 255;
        }
    return glyph;
}

/// Joiners, marks of direction and selectors of variants, which come along with pasted emoji.
static bool is_invisible(uint32_t code) {
    return (code >= 0x200b && code <= 0x200f) || (code >= 0xfe00 && code <= 0xfe0f);
}

static Glyph draw_glyph(Fonts *fonts, Font font, uint32_t code) {
    Glyph glyph = {0};
    if (is_invisible(code)) return glyph;
    if (!find_face(fonts, font.is_bold, code, &glyph.face))
        return code == ' ' ? (Glyph){.advance = (float)font.pixels / 2}
                           : draw_box(fonts, font.pixels);

    FT_Face face = fonts->slots[glyph.face].face;
    glyph.index = FT_Get_Char_Index(face, code);
    if (FT_Set_Pixel_Sizes(face, 0, (FT_UInt)font.pixels)
        || FT_Load_Glyph(face, glyph.index,
                         FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT))
        return draw_box(fonts, font.pixels);

    const FT_Bitmap *bitmap = &face->glyph->bitmap;
    glyph.left = (int16_t)face->glyph->bitmap_left;
    glyph.top = (int16_t)face->glyph->bitmap_top;
    glyph.advance = roundf((float)face->glyph->advance.x / 64);
    if (bitmap->buffer && reserve(fonts, &glyph, (int)bitmap->width, (int)bitmap->rows))
        for (int y = 0; y < glyph.height; y++)
            memcpy(&fonts->pixels[glyph.y + y][glyph.x],
                   bitmap->buffer + (ptrdiff_t)y * bitmap->pitch, bitmap->width);
    return glyph;
}

static Font bounded(Font font) {
    if (font.pixels < 1) font.pixels = 1;
    if (font.pixels > MAX_FONT_PIXELS) font.pixels = MAX_FONT_PIXELS;
    return font;
}

Glyph fonts_glyph(Fonts *fonts, Font font, uint32_t code) {
    font = bounded(font);
    uint64_t key = (uint64_t)code << 32 | (uint64_t)font.pixels << 1 | font.is_bold;
    size_t at = (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - TABLE_BITS));
    for (; fonts->table[at].key; at = (at + 1) % TABLE_SIZE)
        if (fonts->table[at].key == key) return fonts->table[at].glyph;

    if (fonts->glyph_count == MAX_GLYPHS) fonts->is_full = true;
    Glyph glyph = draw_glyph(fonts, font, code);
    if (fonts->glyph_count < MAX_GLYPHS) {
        fonts->table[at] = (GlyphEntry){key, glyph};
        fonts->glyph_count++;
    }
    return glyph;
}

float fonts_kerning(Fonts *fonts, Font font, const Glyph *left, const Glyph *right) {
    if (!left->index || !right->index || left->face != right->face) return 0;
    FT_Face face = fonts->slots[left->face].face;
    FT_Vector kerning;
    if (FT_Get_Kerning(face, left->index, right->index, FT_KERNING_UNSCALED, &kerning)) return 0;
    return roundf((float)kerning.x * (float)bounded(font).pixels / (float)face->units_per_EM);
}
