#include "client/render/effects/effects.h"

#include <string.h>

#include "client/render/appearance.h"
#include "client/render/effects/bursts.h"
#include "client/render/effects/joints.h"
#include "client/render/effects/trails.h"
#include "common/base/memory.h"

struct Effects {
    Trails trails;
    Bursts bursts;
};

Effects *effects_create(void) {
    return memory_allocate(1, sizeof(Effects));
}

void effects_destroy(Effects *effects) {
    free(effects);
}

void effects_reset(Effects *effects) {
    memset(effects, 0, sizeof *effects);
}

void effects_set_exact(Effects *effects, bool is_exact) {
    effects->trails.is_exact = is_exact;
}

void effects_add_impact(Effects *effects, const Impact *impact) {
    bursts_add(&effects->bursts, impact);
}

// ---- The preview of a shot: its path, and a mark where it would land ----

enum { DASHES = 44, RING_SIDES = 24 };

// The true path lies in a plane through the eye, so it would show as an upright line. The preview
// starts from here instead, in the camera's axes, and closes in on the true path by the landing.
static const Vec3 START = {1.3f, -1.5f, 0};

#define OVERLAY_DEPTH 0.5f  // m from the eye
#define TOP 0.7f            // of half the picture's height; the score may cover what is above
#define DASH_TICKS 40.0     // in which a dash moves up to the next one's place

static const Colour LOB = {255, 226, 120, 240}, OUTLINE = {20, 22, 28, 110};

// The dark edge keeps it readable against both the sky and pale stone.
static void add_outlined(Particles *particles, const Vec3 (*ends)[2], int count, float width,
                         Colour colour) {
    const Colour colours[] = {colour_fade(OUTLINE, (float)colour.a / 255), colour};
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < count; i++)
            picture_add_line(particles->picture, ends[i][0], ends[i][1],
                             (pass ? width : width + 2) * particles->pixel, colours[pass]);
}

/// `along` is from 0 to 1. The dashes crowd near the eye, where they look longest.
static Vec3 point_on_arc(const Aim *aim, Quat camera, float along) {
    float ticks = aim->landing.ticks;
    float fraction = along * along * (0.35f + 0.65f * along);
    Vec3 point = shot_position_after(&aim->shot, aim->muzzle, fraction * ticks);
    float spread = float_min(ticks / 20, 1) * (1 - fraction);
    return vec3_add_scaled(point, quat_rotate(camera, START), spread);
}

static void draw_path(const Aim *aim, double tick, Particles *particles) {
    Quat camera = particles->picture->camera.orientation;
    float phase = (float)(tick / DASH_TICKS - floor(tick / DASH_TICKS));
    Vec3 ends[DASHES + 1][2];
    for (int i = 0; i <= DASHES; i++)
        for (int end = 0; end < 2; end++) {
            float along = ((float)i - 1 + phase + 0.6f * (float)end) / DASHES;
            ends[i][end] = point_on_arc(aim, camera, float_clamp(along, 0, 1));
        }
    add_outlined(particles, (const Vec3(*)[2])ends, DASHES + 1, 3.4f, LOB);
}

static void draw_ring(Vec3 centre, Vec3 normal, float radius, float width, Colour colour,
                      Particles *particles) {
    Vec3 u = vec3_normalise_or(vec3_cross(normal, vec3(0, 1, 0)), vec3(1, 0, 0));
    Vec3 v = vec3_cross(normal, u), ends[RING_SIDES][2];
    for (int i = 0; i < RING_SIDES; i++) {
        SinCos turn = float_sin_cos(2 * PI * (float)i / RING_SIDES);
        ends[i][0] =
            vec3_add_scaled(vec3_add_scaled(centre, u, radius * turn.cos), v, radius * turn.sin);
        ends[(i + RING_SIDES - 1) % RING_SIDES][1] = ends[i][0];
    }
    add_outlined(particles, (const Vec3(*)[2])ends, RING_SIDES, width, colour);
}

/// The point at `x` and `y` on a plane just before the eye, in halves of the picture's height. What
/// is drawn there shows through everything.
static Vec3 on_overlay(const Particles *particles, float x, float y) {
    Vec3 centre =
        vec3_add_scaled(particles->picture->camera.position, particles->ahead, OVERLAY_DEPTH);
    float unit = OVERLAY_DEPTH * particles->lens_y;
    return vec3_add_scaled(vec3_add_scaled(centre, particles->right, x * unit), particles->up,
                           y * unit);
}

// With raw aim, a near target is hit by looking well below it, and so is often above the picture.
static void draw_arrow_up(Particles *particles) {
    Vec3 tip = on_overlay(particles, 0, TOP);
    const Vec3 ends[2][2] = {{on_overlay(particles, -0.04f, TOP - 0.045f), tip},
                             {tip, on_overlay(particles, 0.04f, TOP - 0.045f)}};
    add_outlined(particles, ends, 2, 4, LOB);
}

static void draw_sight(Vec3 point, float radius, float width, Colour colour, Particles *particles) {
    Vec3 offset = vec3_sub(point, particles->picture->camera.position);
    float unit = vec3_dot(offset, particles->ahead) * particles->lens_y;
    if (unit <= 0) return;
    Vec3 centre = on_overlay(particles, vec3_dot(offset, particles->right) / unit,
                             vec3_dot(offset, particles->up) / unit);
    draw_ring(centre, particles->ahead, radius * OVERLAY_DEPTH * particles->lens_y, width, colour,
              particles);
}

/// A shot that flies nearly straight gets only a small mark, and none when it is on target.
static void arc_draw(const Aim *aim, double tick, Particles *particles) {
    const ShotSpec *spec = &aim->shot;
    Landing landing = aim->landing;
    bool is_off_crosshair = aim->status != AIM_ON_TARGET;
    bool is_lobbed = spec->muzzle_velocity.y > -0.2f * spec->muzzle_velocity.z;
    if (landing.ticks <= 0) return;
    if (is_lobbed) draw_path(aim, tick, particles);
    if (!landing.is_hit) return;
    if (!is_lobbed) {
        Colour colour = colour_fade(shot_colour(spec->type), 0.85f);
        if (is_off_crosshair) draw_sight(landing.point, 0.016f, 1.6f, colour, particles);
        return;
    }

    Vec3 offset = vec3_sub(landing.point, particles->picture->camera.position);
    float radius = float_max(3 * spec->radius, 0.05f * vec3_length(offset));
    draw_ring(vec3_add_scaled(landing.point, landing.normal, 0.06f * radius), landing.normal,
              radius, 2.6f, LOB, particles);
    if (is_off_crosshair && !aim->is_landing_hidden)
        draw_sight(landing.point, 0.028f, 2.6f, LOB, particles);
    if (vec3_dot(offset, particles->up)
        > TOP * vec3_dot(offset, particles->ahead) * particles->lens_y)
        draw_arrow_up(particles);
}

// ---- The picture ----

void effects_compose(Effects *effects, const View *view, Aim aim, Picture *picture) {
    picture_clear(picture);
    picture_add_bodies(picture, view);
    for (size_t i = 0; i < view->player_count; i++)
        picture_add_player(picture, view->players[i].id, view->players[i].camera);
    trails_follow(&effects->trails, view, picture);

    ViewTerrain terrain = terrain_of(view);
    Particles particles = particles_begin(picture, &terrain);
    joints_draw(view, &particles);
    // What matters most comes first, while the limits are far off.
    trails_draw(&effects->trails, true, view->tick, &particles);
    bursts_draw(&effects->bursts, BURST_BLAST, view->tick, &particles);
    bursts_draw(&effects->bursts, BURST_CRACK, view->tick, &particles);
    bursts_draw(&effects->bursts, BURST_HIT, view->tick, &particles);
    trails_draw(&effects->trails, false, view->tick, &particles);
    bursts_draw(&effects->bursts, BURST_THUD, view->tick, &particles);
    arc_draw(&aim, view->tick, &particles);
    terrain_free(&terrain);
}

#define TAG_HEIGHT 0.95f  // m above the avatar's centre

bool name_tag_place(const Picture *picture, const ViewPlayer *player, TagPlace *tag) {
    Vec3 position = player->camera.position;
    Vec3 above = quat_rotate(picture->camera.orientation, vec3(0, TAG_HEIGHT, 0));
    ScreenPoint at;
    if (!picture_project(picture, vec3_add(position, above), &at)) return false;

    float width = (float)picture->width, height = (float)picture->height;
    *tag = (TagPlace){at.x, height - at.y, vec3_distance(position, picture->camera.position)};
    return at.x >= 0 && at.x <= width && at.y >= 0 && at.y <= height;
}
