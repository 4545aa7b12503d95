#include "client/render/looks.h"

#include "common/base/memory.h"
#include "common/math/random.h"

// ---- Bodies ----

static uint32_t default_color(const Look *look, Random *random) {
    static const uint32_t bright[] = {0xd9483b, 0xf0a830, 0x3d8fd9, 0x3fae7a, 0x9a62c9};
    if (look->is_static) return 0x8d9096;
    if (look->shape == SHAPE_BOX) return 0xc8935a;
    return bright[random_below(random, COUNT_OF(bright))];
}

static uint8_t scale_channel(uint8_t value, float factor) {
    return (uint8_t)float_min((float)value * factor + 0.5f, 255);
}

static Color body_color(uint32_t id, const Look *look) {
    Random random = {id};
    Color color = color_from_hex(look->has_color ? look->color : default_color(look, &random));
    float light = random_between(&random, 0.91f, 1.07f);
    float warmth = random_between(&random, -0.025f, 0.025f);
    return (Color){scale_channel(color.r, light + warmth), scale_channel(color.g, light),
                   scale_channel(color.b, light - warmth), color.a};
}

void picture_add_body(Picture *picture, uint32_t id, Pose pose, const Look *look) {
    Instance instance = {.pose = pose, .color = body_color(id, look)};
    if (look->shape == SHAPE_BOX) {
        instance.half_extents = vec3_scale(look->size, 0.5f);
        instance.finish = (Finish){.gloss = 16, .grain = 255};
        array_push(&picture->boxes, instance);
        return;
    }
    instance.half_extents.y = look->shape == SHAPE_CAPSULE ? 0.5f * look->length : 0;
    instance.radius = look->radius;
    instance.finish = (Finish){.gloss = 150, .stripe = look->is_static ? 0 : 200};
    array_push(&picture->rounds, instance);
}

// ---- Shots ----

// A shot starts at the eye, and players start at one another's. So that neither fills the screen,
// they shrink to nothing as they come from `whole` metres away to a quarter of that.
static float scale_near_eye(const Picture *picture, Vec3 position, float whole) {
    float distance = vec3_distance(position, picture->camera.position);
    return float_clamp((distance / whole - 0.25f) / 0.75f, 0, 1);
}

typedef struct {
    uint32_t color;
    Finish finish;
    float halo;  // in radii of the shot; 0 for none
} ShotLook;

static const ShotLook SHOT_LOOKS[SHOT_TYPE_COUNT] = {
    [SHOT_PISTOL] = {0xf5c63c, {.gloss = 255, .glow = 16}, 0},
    [SHOT_ARTILLERY] = {0x24262c, {.gloss = 255}, 0},
    [SHOT_FIREBALL] = {0xff6410, {.glow = 255}, 2.4f},
    [SHOT_LASER] = {0x28d8ff, {.glow = 255}, 4.5f},
};

Color shot_color(ShotType type) {
    return color_from_hex(SHOT_LOOKS[type].color);
}

void picture_add_shot(Picture *picture, ShotType type, Vec3 position) {
    const ShotLook *look = &SHOT_LOOKS[type];
    float radius = shot_spec(type)->radius;
    radius *= scale_near_eye(picture, position, 7 * radius);
    if (radius == 0) return;

    Instance instance = {.pose = {position, quat_identity()},
                         .radius = radius,
                         .color = shot_color(type),
                         .finish = look->finish};
    array_push(&picture->rounds, instance);
    if (look->halo == 0) return;
    instance.radius *= look->halo;
    array_push(&picture->halos, instance);
}

// ---- Players ----

/// A capsule in the axes of the player's camera, which looks along -Z.
typedef struct {
    Vec3 centre;
    Quat orientation;
    float half_length, radius;
    uint32_t color;  // 0 for the player's own
    uint8_t glow;
} Part;

// clang-format off
#define UPRIGHT {0, 0, 0, 1}
#define ACROSS {0, 0, 0.70710678f, 0.70710678f}
#define LENGTHWISE {0.70710678f, 0, 0, 0.70710678f}
// clang-format on

static const Part PLAYER_PARTS[] = {
    {{0, 0, 0}, UPRIGHT, 0, 0.46f, 0, 0},                             // hull
    {{0, 0.08f, -0.27f}, ACROSS, 0.15f, 0.21f, 0x14171d, 0},          // visor
    {{-0.13f, 0.1f, -0.44f}, UPRIGHT, 0.025f, 0.05f, 0xd8f6ff, 255},  // eyes
    {{0.13f, 0.1f, -0.44f}, UPRIGHT, 0.025f, 0.05f, 0xd8f6ff, 255},
    {{0, -0.27f, -0.5f}, LENGTHWISE, 0.34f, 0.085f, 0x3a3e46, 0},     // barrel
    {{-0.54f, -0.06f, 0.14f}, LENGTHWISE, 0.2f, 0.15f, 0xe9e9e4, 0},  // engines
    {{0.54f, -0.06f, 0.14f}, LENGTHWISE, 0.2f, 0.15f, 0xe9e9e4, 0},
};

Color player_color(uint32_t id) {
    static const uint32_t colors[] = {0xe5484d, 0x2f7fe8, 0xf7b916, 0xa14fe0,
                                      0x12b8a6, 0xf2762e, 0xee5fae, 0x8fd130};
    return color_from_hex(colors[id % COUNT_OF(colors)]);
}

void picture_add_player(Picture *picture, uint32_t id, Pose camera) {
    float scale = scale_near_eye(picture, camera.position, 3);
    if (scale == 0) return;

    for (size_t i = 0; i < COUNT_OF(PLAYER_PARTS); i++) {
        const Part *part = &PLAYER_PARTS[i];
        Vec3 offset = quat_rotate(camera.orientation, part->centre);
        Instance instance = {
            .pose = {vec3_add_scaled(camera.position, offset, scale),
                     quat_mul(camera.orientation, part->orientation)},
            .half_extents = {0, part->half_length * scale, 0},
            .radius = part->radius * scale,
            .color = part->color ? color_from_hex(part->color) : player_color(id),
            .finish = {.gloss = 200, .glow = part->glow},
        };
        array_push(&picture->rounds, instance);
    }
}
