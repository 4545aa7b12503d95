#include "server/scene/masonry_read.h"

#include <string.h>

#include "common/base/memory.h"
#include "server/scene/body.h"

#define DEFAULT_GAP 0.01f  // m
#define MAX_GAP 0.025f     // m, which mortar still spans
#define MIN_STONE 0.1f     // m long, so that half of one is wider than the gap
#define MIN_RING_STONES 6  // with fewer, a wedge would not lie on the two below it
#define MAX_DEGREES 360.0f

static const char ROOM[] = "four walls, which have a \"width\"";
static const char RING[] = "a round tower, which has a \"radius\"";

void masonry_list_fields(MasonryKeys *keys, JsonField fields[MASONRY_FIELDS]) {
    *keys = (MasonryKeys){.masonry.gap = DEFAULT_GAP, .stone = {1, 0.5f, 0.5f}};
    Masonry *masonry = &keys->masonry;
    const JsonField own[MASONRY_FIELDS] = {
        {"height", .number = &masonry->height, .required = true},
        {"length", .number = &masonry->sides[0].length},
        {"width", .number = &masonry->sides[1].length},
        {"radius", .number = &masonry->radius},
        {"top_radius", .number = &masonry->top_radius},
        {"stone", .vector = &keys->stone},
        {"gap", .number = &masonry->gap},
        {"gable", .number = &masonry->gable},
        {"battlements", .flag = &masonry->has_battlements},
        {"openings", .other = &keys->openings},
    };
    memcpy(fields, own, sizeof own);
}

/// How many of `unit` come nearest to `length`, but at least 1.
static uint32_t fit(float length, float unit) {
    return (uint32_t)float_max(floorf(length / unit + 0.5f), 1);
}

// ---- The plan ----

static bool choose_plan(const Json *object, Masonry *masonry, Error *error) {
    static const char *const clashes[][2] = {{"radius", "length"},
                                             {"radius", "width"},
                                             {"radius", "gable"},
                                             {"top_radius", "length"},
                                             {"gable", "battlements"}};
    for (size_t i = 0; i < COUNT_OF(clashes); i++)
        if (json_member(object, clashes[i][0]) && json_member(object, clashes[i][1]))
            return error_fail(error, ": has both \"%s\" and \"%s\"; keep one", clashes[i][0],
                              clashes[i][1]);
    masonry->plan = json_member(object, "radius")  ? PLAN_RING
                    : json_member(object, "width") ? PLAN_ROOM
                                                   : PLAN_WALL;
    if (!json_member(object, "top_radius")) masonry->top_radius = masonry->radius;
    return masonry->plan == PLAN_RING || json_member(object, "length")
           || error_fail(error, ".length: is missing; add it, or a \"radius\" for a round tower");
}

static bool fit_ring(Masonry *masonry, float stone, Error *error) {
    float least = float_max(1.25f * masonry->thickness, MIN_STONE);
    if (!field_check_length("radius", masonry->radius, least, TP_MAX_SIZE, error)
        || !field_check_length("top_radius", masonry->top_radius,
                               float_max(least, masonry->radius / 4), masonry->radius, error))
        return false;
    uint32_t stones = fit(2 * PI * masonry->radius, stone);
    uint32_t cells = 2 * (stones < MIN_RING_STONES ? MIN_RING_STONES : stones);
    masonry->sides[0] = (MasonrySide){0, 2 * PI * masonry->radius / (float)cells, cells};
    float inside = 2 * PI * (masonry->top_radius - masonry->thickness) / (float)cells;
    if (inside >= masonry->gap + TP_MIN_SIZE) return true;
    return error_fail(error, ".stone: would taper to nothing inside the tower; make it longer or "
                             "thinner, or the tower wider");
}

static bool fit_sides(Masonry *masonry, float stone, Error *error) {
    if (masonry->plan == PLAN_RING) return fit_ring(masonry, stone, error);
    bool is_room = masonry->plan == PLAN_ROOM;
    float corners = is_room ? 2 * masonry->thickness : 0;
    for (int i = 0; i <= is_room; i++) {
        MasonrySide *side = &masonry->sides[i];
        if (!field_check_length(i ? "width" : "length", side->length, corners + MIN_STONE,
                                TP_WORLD_EXTENT, error))
            return false;
        float between = side->length - corners;
        uint32_t cells = is_room ? 2 * fit(between, stone) : fit(between, stone / 2);
        side->cell = between / (float)cells;
        side->cells = cells + 2 * is_room;
    }
    return true;
}

static bool fit_courses(Masonry *masonry, float rise, Error *error) {
    if (!field_check_length("height", masonry->height, 2 * TP_MIN_SIZE, TP_WORLD_EXTENT, error)
        || (masonry->gable != 0
            && !field_check_length("gable", masonry->gable, MIN_STONE, TP_WORLD_EXTENT, error)))
        return false;
    masonry->courses = fit(masonry->height, rise);
    masonry->gable_courses = masonry->gable > 0 ? fit(masonry->gable, rise) : 0;
    uint64_t cells = masonry->sides[0].cells + masonry->sides[1].cells;
    if (cells * (masonry->courses + masonry->gable_courses) <= 2 * (uint64_t)SCENE_MAX_BODIES)
        return true;
    return error_fail(error, ".stone: would make more than the limit of %d bodies; make it larger",
                      SCENE_MAX_BODIES);
}

// ---- Openings ----

static bool fit_in_ring(const Masonry *masonry, float degrees, float width, Opening *opening,
                        Error *error) {
    if (!field_check_length("width", width, TP_MIN_SIZE, masonry->radius, error)) return false;
    if (!(fabsf(degrees) <= MAX_DEGREES))
        return error_fail(error, ".degrees: must be from -360 to 360");
    float cells = (float)masonry->sides[0].cells;
    opening->cells = fit(width, masonry->sides[0].cell);
    float first = (degrees / MAX_DEGREES + 2) * cells - (float)opening->cells / 2;
    opening->cell = fit(first, 1) % masonry->sides[0].cells;
    return true;
}

/// It leaves a cell at each end for the lintel, besides a room's corner.
static bool fit_in_side(const Masonry *masonry, float at, float width, Opening *opening,
                        Error *error) {
    MasonrySide side = masonry->sides[opening->side % 2];
    if (!field_check_length("width", width, TP_MIN_SIZE, side.length, error)) return false;
    opening->cells = fit(width, side.cell);
    float spare = (float)side.cells - (float)opening->cells;
    float first = floorf(at / side.cell + spare / 2 + 0.5f);
    float margin = masonry->plan == PLAN_ROOM ? 2 : 1;
    if (first < margin || first > spare - margin)
        return error_fail(error,
                          ": leaves its lintel nothing to bear on; keep its edges within %.3g m of "
                          "the wall's middle",
                          (double)(float_max((float)side.cells / 2 - margin, 0) * side.cell));
    opening->cell = (uint32_t)first;
    return true;
}

static bool read_opening(const Json *object, const Masonry *masonry, Opening *opening,
                         Error *error) {
    static const char *const sides[] = {"front", "right", "back", "left"};
    bool is_ring = masonry->plan == PLAN_RING;
    float at = 0, width = 0, height = 0, sill = 0;
    const Json *side = NULL;
    const JsonField fields[] = {
        {"width", .number = &width, .required = true},
        {"height", .number = &height, .required = true},
        {"sill", .number = &sill},
        field_if(!is_ring, "a straight wall, and a round tower has \"degrees\"",
                 (JsonField){"at", .number = &at}),
        field_if(is_ring, RING, (JsonField){"degrees", .number = &at}),
        field_if(masonry->plan == PLAN_ROOM, ROOM, (JsonField){"side", .other = &side}),
    };
    size_t index = 0;
    if (!fields_read(object, fields, COUNT_OF(fields), error)
        || (side
            && !field_read_choice(object, "side", (Choices){"a side", sides, COUNT_OF(sides)},
                                  &index, error)))
        return false;
    float rise = masonry->height / (float)masonry->courses;
    if (!field_check_length("sill", sill, 0, masonry->height - rise, error)
        || !field_check_length("height", height, TP_MIN_SIZE, masonry->height - sill, error))
        return false;
    *opening = (Opening){.side = (uint32_t)index,
                         .course = fit(sill + rise, rise) - 1,
                         .courses = fit(height, rise)};
    if (opening->course + opening->courses > masonry->courses) opening->courses--;  // by rounding
    return (is_ring ? fit_in_ring : fit_in_side)(masonry, at, width, opening, error);
}

static bool read_openings(const Json *list, Masonry *masonry, Error *error) {
    if (list->kind != JSON_KIND_LIST || list->count > MAX_OPENINGS)
        return error_fail(error, ": must be a list of at most %d doors and windows", MAX_OPENINGS);
    for (size_t i = 0; i < list->count; i++)
        if (!read_opening(&list->items[i], masonry, &masonry->openings[i], error))
            return field_fail_at(i, error);
    masonry->opening_count = (uint32_t)list->count;
    return true;
}

bool masonry_fit(const Json *object, MasonryKeys *keys, Error *error) {
    Masonry *masonry = &keys->masonry;
    tp_vec3 stone = keys->stone;
    masonry->thickness = stone.z;
    if (!choose_plan(object, masonry, error)
        || !field_check_length("stone[0]", stone.x, MIN_STONE, TP_MAX_SIZE, error)
        || !field_check_length("stone[1]", stone.y, 2 * TP_MIN_SIZE, TP_MAX_SIZE, error)
        || !field_check_length("stone[2]", stone.z, TP_MIN_SIZE, TP_MAX_SIZE, error)
        || !field_check_length("gap", masonry->gap, 0, MAX_GAP, error)
        || !fit_sides(masonry, stone.x, error) || !fit_courses(masonry, stone.y, error))
        return false;
    return !keys->openings || read_openings(keys->openings, masonry, error)
           || field_fail_in(keys->openings->key, error);
}
