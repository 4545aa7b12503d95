#include "client/render/appearance.h"

#include "client/render/shards.h"
#include "common/base/memory.h"
#include "common/math/random.h"

// ---- Bodies ----

static uint32_t default_colour(const ShapeDesc *desc, uint32_t pick) {
    static const uint32_t bright[] = {0xd9483b, 0xf0a830, 0x3d8fd9, 0x3fae7a, 0x9a62c9};
    static const uint32_t of_material[MATERIAL_KIND_COUNT] = {
        [MATERIAL_STONE] = 0xaaa396, [MATERIAL_BRICK] = 0x9f5a44, [MATERIAL_WOOD] = 0xa98056,
        [MATERIAL_STEEL] = 0x9aa0a8, [MATERIAL_GLASS] = 0xa8dce4, [MATERIAL_ICE] = 0xb6dcf2,
        [MATERIAL_RUBBER] = 0x323236};
    if (desc->look != MATERIAL_NONE) return of_material[desc->look];
    if (desc->is_static) return 0x8d9096;
    if (desc->shape == SHAPE_HULL || desc->is_seamless) return 0xb0a48e;
    if (desc->shape == SHAPE_BOX) return 0xc8935a;
    return bright[pick % COUNT_OF(bright)];
}

/// `factor` is in 1024ths.
static uint8_t scale_channel(uint8_t value, int factor) {
    int scaled = (value * factor + 512) >> 10;
    return (uint8_t)(scaled < 255 ? scaled : 255);
}

// From 9% darker to 7% lighter, and a little warmer or cooler.
static Colour body_colour(uint32_t id, const ShapeDesc *desc) {
    uint64_t bits = random_bits(&(Random){id});
    Colour colour = colour_from_hex(
        desc->has_colour ? desc->colour : default_colour(desc, (uint32_t)(bits >> 32)));
    if (desc->is_seamless || desc->look == MATERIAL_GLASS) return colour;
    int light = 932 + (int)((bits & 255) * 164 >> 8), warmth = (int)((bits >> 8 & 255) / 5) - 25;
    if (desc->look == MATERIAL_BRICK) light = (light + 2048) / 3;  // its own bricks differ already
    return (Colour){scale_channel(colour.r, light + warmth), scale_channel(colour.g, light),
                    scale_channel(colour.b, light - warmth), colour.a};
}

static inline Coat coat_of(const ShapeDesc *desc) {
    uint8_t grain = (uint8_t)(desc->look + (desc->is_seamless ? GRAIN_SEAMLESS : 0));
    return (Coat){.gloss = 16, .grain = grain ? grain : GRAIN_MOTTLED};
}

static inline void add_primitive(Picture *picture, Pose pose, const ShapeDesc *desc, Colour colour,
                                 uint8_t stripe) {
    Instance instance = {pose, shape_desc_core(desc), .colour = colour, .coat = coat_of(desc)};
    switch (desc->shape) {
    case SHAPE_BOX: array_push(&picture->boxes, instance); break;
    case SHAPE_SPHERE:
    case SHAPE_CAPSULE:
        instance.radius = desc->radius;
        if (instance.coat.grain == GRAIN_MOTTLED) instance.coat = (Coat){.gloss = 150};
        instance.coat.stripe = stripe;
        array_push(&picture->rounds, instance);
        break;
    case SHAPE_CYLINDER:
        instance.coat.stripe = stripe;
        array_push(&picture->cylinders, instance);
        break;
    default: break;
    }
}

static inline uint8_t stripe_of(const ShapeDesc *desc) {
    return desc->is_static ? 0 : 200;
}

void picture_add_body(Picture *picture, uint32_t id, Pose pose, const ShapeDesc *desc) {
    add_primitive(picture, pose, desc, body_colour(id, desc), stripe_of(desc));
}

static void add_surface(Picture *picture, Pose pose, const ShapeDesc *desc, const ShapeData *data,
                        Colour colour) {
    Instance instance = {
        pose, shape_desc_core(desc), {.data_id = desc->data_id}, colour, coat_of(desc)};
    // The description's box is rounded up, and courses of bricks must end at the edges.
    if (desc->look != MATERIAL_NONE)
        instance.half_extents = vec3_max(data->high, vec3_negate(data->low));
    Instances *list = desc->shape == SHAPE_HULL ? &picture->hulls : &picture->meshes;
    array_push(list, instance);
}

/// A tint is a reading, so it gets no shade.
static inline Colour colour_in(const View *view, const ViewBody *body) {
    return view->is_tinted && body->desc.has_colour ? colour_from_hex(body->desc.colour)
                                                    : body_colour(body->id, &body->desc);
}

static void add_parts(Picture *picture, const ViewBody *body, const ShapeData *compound,
                      const View *view) {
    Colour own = colour_in(view, body);
    for (size_t i = 0; i < compound->parts.count; i++) {
        Pose pose = pose_mul(body->pose, compound->parts.items[i].pose);
        ShapeDesc desc = compound->parts.items[i].desc;
        bool is_its_own = (desc.has_colour || desc.look != MATERIAL_NONE) && !view->is_tinted;
        if (desc.look == MATERIAL_NONE || view->is_tinted) desc.look = body->desc.look;
        desc.is_seamless = body->desc.is_seamless;
        Colour colour = is_its_own ? body_colour(body->id + (uint32_t)i, &desc) : own;
        const ShapeData *data = shape_table_find(view->shapes, &desc);
        if (!shape_kind_has_data(desc.shape))
            add_primitive(picture, pose, &desc, colour, 0);
        else if (desc.shape == SHAPE_HULL && data)
            add_surface(picture, pose, &desc, data, colour);
    }
}

/// Its edges are its own, and its colour and its pattern are those of its shards.
static void add_whole_box(Picture *picture, const ViewBody *box) {
    picture_add_body(picture, box->id, box->pose, &box->desc);
    picture->boxes.items[picture->boxes.count - 1].coat.stripe = UINT8_MAX;
}

void picture_add_bodies(Picture *picture, const View *view) {
    picture->surfaces = surfaces_follow(picture->surfaces, view->shapes);
    size_t parts = 0, broken_until = 0;
    for (size_t i = 0; i < view->body_count; i++) {
        const ViewBody *body = &view->bodies[i];
        const ShapeData *data = shape_table_find(view->shapes, &body->desc);
        ViewBody box;
        if (body->desc.shard_count > 0 && i >= broken_until) {
            size_t together = shards_join(view, i, picture->camera.position, &box);
            if (together == body->desc.shard_count) {
                add_whole_box(picture, &box);
                i += together - 1;
                continue;
            }
            broken_until = i + together;
        }
        if (!data) {
            add_primitive(picture, body->pose, &body->desc, colour_in(view, body),
                          stripe_of(&body->desc));
        } else if (data->kind != SHAPE_COMPOUND) {
            add_surface(picture, body->pose, &body->desc, data, colour_in(view, body));
        } else if (parts + data->parts.count <= MAX_DRAWN_PARTS) {
            parts += data->parts.count;
            add_parts(picture, body, data, view);
        }
    }
}

// ---- Shots ----

// A shot starts at the eye, and players start at one another's. So that neither fills the screen,
// they shrink to nothing as they come from `whole` metres away to a quarter of that.
static float scale_near_eye(const Picture *picture, Vec3 position, float whole) {
    float distance = vec3_distance(position, picture->camera.position);
    return float_clamp((distance / whole - 0.25f) / 0.75f, 0, 1);
}

typedef struct {
    uint32_t colour;
    Coat coat;
    float halo;      // in radii of the shot; 0 for none
    uint8_t billow;  // of the halo
} ShotStyle;

static const ShotStyle SHOT_STYLES[SHOT_TYPE_COUNT] = {
    [SHOT_PISTOL] = {0xf5c63c, {.gloss = 255, .glow = 16}, 0, 0},
    [SHOT_ARTILLERY] = {0x24262c, {.gloss = 255}, 0, 0},
    [SHOT_FIREBALL] = {0xff6410, {.glow = 255}, 1.8f, 255},
    [SHOT_LASER] = {0x28d8ff, {.glow = 255}, 3.8f, 0},
};

Colour shot_colour(ShotType type) {
    return colour_from_hex(SHOT_STYLES[type].colour);
}

void picture_add_shot(Picture *picture, ShotType type, Vec3 position, float radius) {
    const ShotStyle *style = &SHOT_STYLES[type];
    if (radius > 0) radius *= scale_near_eye(picture, position, 7 * radius);
    if (radius <= 0) return;

    Colour colour = shot_colour(type);
    array_push(&picture->rounds, (Instance){{position, quat_identity()},
                                            .radius = radius,
                                            .colour = colour,
                                            .coat = style->coat});
    if (style->halo == 0) return;
    float halo = radius * style->halo, distance = vec3_distance(position, picture->camera.position);
    // Flames churn as the shot moves.
    float turn = 40 * (position.x + position.y + position.z);
    array_push(&picture->puffs, (Puff){position, halo, colour_fade(colour, 0.14f * distance / halo),
                                       255, style->billow, (uint8_t)lrintf(turn)});
}

// ---- Players ----

/// A capsule in the axes of the player's camera, which looks along -Z.
typedef struct {
    Vec3 centre;
    Quat orientation;
    float half_length, radius;
    uint32_t colour;  // or HULL or TRIM, which are the player's own
    uint8_t glow;
} Part;

#define SMALLEST_PART 0.002f  // its radius over its distance: about a pixel

enum { HULL, TRIM };

// clang-format off
#define UPRIGHT {0, 0, 0, 1}
#define ACROSS {0, 0, 0.70710678f, 0.70710678f}
#define LENGTHWISE {0.70710678f, 0, 0, 0.70710678f}
// clang-format on

static const Part PLAYER_PARTS[] = {
    {{0, 0, 0}, UPRIGHT, 0, 0.46f, HULL, 0},                          // hull
    {{0, 0.08f, -0.27f}, ACROSS, 0.15f, 0.21f, 0x14171d, 0},          // visor
    {{-0.13f, 0.1f, -0.44f}, UPRIGHT, 0.025f, 0.05f, 0xd8f6ff, 255},  // eyes
    {{0.13f, 0.1f, -0.44f}, UPRIGHT, 0.025f, 0.05f, 0xd8f6ff, 255},
    {{0, -0.27f, -0.5f}, LENGTHWISE, 0.34f, 0.085f, 0x3a3e46, 0},  // barrel
    {{-0.54f, -0.06f, 0.14f}, LENGTHWISE, 0.2f, 0.15f, TRIM, 0},   // engines
    {{0.54f, -0.06f, 0.14f}, LENGTHWISE, 0.2f, 0.15f, TRIM, 0},
    {{-0.54f, -0.06f, 0.43f}, UPRIGHT, 0, 0.1f, 0x58b8ff, 255},  // their jets
    {{0.54f, -0.06f, 0.43f}, UPRIGHT, 0, 0.1f, 0x58b8ff, 255},
    {{0, 0.4f, 0.08f}, LENGTHWISE, 0.17f, 0.11f, TRIM, 0},  // crest
};

static const uint32_t PLAYER_COLOURS[] = {0xe5484d, 0x2f7fe8, 0xf7b916, 0xa14fe0,
                                          0x12b8a6, 0xf2762e, 0xee5fae, 0x8fd130,
                                          0x5fd4f4, 0x1d7a3a, 0x8a5230, 0x2b3190};

Colour player_colour(uint32_t id) {
    return colour_from_hex(PLAYER_COLOURS[id % COUNT_OF(PLAYER_COLOURS)]);
}

// Players whose hulls are alike differ in their trim.
static Colour part_colour(const Part *part, uint32_t id) {
    uint32_t lap = id / COUNT_OF(PLAYER_COLOURS);
    if (part->colour == HULL) return player_colour(id);
    if (part->colour != TRIM) return colour_from_hex(part->colour);
    return lap == 0 ? colour_from_hex(0xe9e9e4) : player_colour(id + lap);
}

void picture_add_player(Picture *picture, uint32_t id, Pose camera) {
    float scale = scale_near_eye(picture, camera.position, 3);
    if (scale == 0) return;
    float distance = vec3_distance(camera.position, picture->camera.position);

    for (size_t i = 0; i < COUNT_OF(PLAYER_PARTS); i++) {
        const Part *part = &PLAYER_PARTS[i];
        if (part->radius < SMALLEST_PART * distance && part->colour != HULL) continue;
        Vec3 offset = quat_rotate(camera.orientation, part->centre);
        Instance instance = {
            .pose = {vec3_add_scaled(camera.position, offset, scale),
                     quat_mul(camera.orientation, part->orientation)},
            .half_extents = {0, part->half_length * scale, 0},
            .radius = part->radius * scale,
            .colour = part_colour(part, id),
            .coat = {.gloss = 200, .glow = part->glow},
        };
        array_push(&picture->rounds, instance);
    }
}
