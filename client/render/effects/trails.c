#include "client/render/effects/trails.h"

#include "client/render/appearance.h"
#include "common/math/random.h"

enum { OWN_TRAILS = 64, INDEX_SIZE = 4 * MAX_TRAILS };

// The player's own shot starts at the eye, where it would hide its target and its trail. It is
// drawn from below and to the right, in the camera's axes, and joins its true path within
// MERGE_DISTANCE.
static const Vec3 MUZZLE = {0.55f, -0.5f, 0};
#define MERGE_DISTANCE 9.0f  // m
#define LEAVING_SIZE 0.06f   // its radius over the way that it has come

#define SHORTEST_STEP 0.06f    // m between points; a shot that is slower leaves nothing
#define DETAIL_DISTANCE 60.0f  // m, beyond which a trail is drawn with fewer points

typedef struct {
    int interval;        // ticks between points
    float ribbon;        // its radius in m; 0 for none
    float glow;          // of the ribbon
    float young, old;    // the radii of puffs in m; 0 for none
    float rise;          // m, of a puff over its life
    Colour first, last;  // at the shot, and at the trail's end
} TrailStyle;

static const TrailStyle STYLES[SHOT_TYPE_COUNT] = {
    [SHOT_PISTOL] = {1, 0.1f, 0.4f, 0, 0, 0, {255, 206, 70, 220}, {255, 236, 190, 0}},
    [SHOT_ARTILLERY] = {2, 0.3f, 0, 0.8f, 2.0f, 0.5f, {236, 234, 230, 150}, {200, 202, 208, 0}},
    [SHOT_FIREBALL] = {2, 0, 0, 0.75f, 0.4f, 0.7f, {255, 140, 20, 230}, {70, 30, 24, 0}},
    [SHOT_LASER] = {1, 0.13f, 1, 0, 0, 0, {30, 220, 255, 255}, {40, 110, 255, 0}},
};

static size_t place_of(int64_t number) {
    return (size_t)((number % TRAIL_POINTS + TRAIL_POINTS) % TRAIL_POINTS);
}

static double life_of(const Trail *trail) {
    return (TRAIL_POINTS - 1) * STYLES[trail->type].interval;
}

// ---- Following ----

static Vec3 drawn_position(const Trail *trail) {
    float left = float_max(1 - trail->travelled / MERGE_DISTANCE, 0);
    return vec3_add_scaled(trail->position, trail->muzzle, left * left);
}

static void begin(Trail *trail, const ViewShot *shot, double tick, Pose camera) {
    int64_t number = (int64_t)floor(tick / STYLES[shot->type].interval);
    *trail = (Trail){shot->id,     shot->type,      shot->is_own,    .position = shot->position,
                     .tick = tick, .first = number, .newest = number};
    trail->travelled = vec3_distance(shot->position, camera.position);
    if (shot->is_own) trail->muzzle = quat_rotate(camera.orientation, MUZZLE);
    trail->points[place_of(number)] = drawn_position(trail);
}

static void extend(Trail *trail, Vec3 position, double tick) {
    Vec3 from = drawn_position(trail);
    trail->travelled += vec3_distance(position, trail->position);
    trail->position = position;
    Vec3 to = drawn_position(trail);
    int interval = STYLES[trail->type].interval;
    while ((double)((trail->newest + 1) * interval) <= tick) {
        trail->newest++;
        double fraction = ((double)(trail->newest * interval) - trail->tick) / (tick - trail->tick);
        trail->points[place_of(trail->newest)] = vec3_lerp(from, to, (float)fraction);
    }
    trail->tick = tick;
}

// A trail outlasts its shot until it has faded, and ends at once if time runs backwards.
static void drop_finished(Trails *trails, double tick) {
    for (size_t i = trails->count; i-- > 0;) {
        Trail *trail = &trails->items[i];
        if (tick < trail->tick || tick - trail->tick > life_of(trail))
            *trail = trails->items[--trails->count];
    }
}

/// In an open hash table of trails' places plus one: the entry for `id`, or the free one for it.
static uint16_t *find(uint16_t *index, const Trails *trails, uint32_t id) {
    size_t at = (id * 2654435761U >> 16) % INDEX_SIZE;
    while (index[at] && trails->items[index[at] - 1].id != id) at = (at + 1) % INDEX_SIZE;
    return &index[at];
}

// As the player's own shot leaves, it grows no faster than it recedes.
static void add_shot(const Trail *trail, float radius, Picture *picture) {
    float largest = trail->is_own ? LEAVING_SIZE * trail->travelled : INFINITY;
    picture_add_shot(picture, trail->type, drawn_position(trail), float_min(radius, largest));
}

void trails_follow(Trails *trails, const View *view, Picture *picture) {
    drop_finished(trails, view->tick);
    uint16_t index[INDEX_SIZE] = {0};
    for (size_t i = 0; i < trails->count; i++)
        *find(index, trails, trails->items[i].id) = (uint16_t)(i + 1);

    for (size_t i = 0; i < view->shot_count; i++) {
        const ViewShot *shot = &view->shots[i];
        uint16_t *entry = find(index, trails, shot->id);
        if (*entry) {
            extend(&trails->items[*entry - 1], shot->position, view->tick);
        } else if (trails->count < (shot->is_own ? MAX_TRAILS : MAX_TRAILS - OWN_TRAILS)) {
            begin(&trails->items[trails->count], shot, view->tick, picture->camera);
            *entry = (uint16_t)++trails->count;
        }
        if (*entry && trails->is_exact) trails->items[*entry - 1].muzzle = vec3(0, 0, 0);
        if (*entry)
            add_shot(&trails->items[*entry - 1], shot->radius, picture);
        else
            picture_add_shot(picture, shot->type, shot->position, shot->radius);
    }
}

// ---- Drawing ----

/// `spent` is from 0 at the shot to 1 at the trail's end. A ribbon fades near the eye and the shot.
static LineEnd ribbon_end(const Trail *trail, Vec3 position, float spent, Vec3 head, Vec3 eye) {
    const TrailStyle *style = &STYLES[trail->type];
    float distance = vec3_distance(position, eye);
    float opacity = float_min(distance - 0.6f, style->glow + vec3_distance(position, head));
    float radius = float_min(style->ribbon * (1 - 0.6f * spent), 0.018f * distance);
    return (LineEnd){position, radius,
                     colour_fade(colour_mix(style->first, style->last, spent), opacity)};
}

static float centred_byte(uint64_t bits, int byte) {
    return (float)(bits >> 8 * byte & 255) / 255 - 0.5f;
}

static void add_puff(const Trail *trail, Vec3 position, int64_t seed, float spent,
                     Particles *particles) {
    const TrailStyle *style = &STYLES[trail->type];
    uint64_t bits = random_bits(&(Random){((uint64_t)trail->id << 32) + (uint64_t)seed});
    Vec3 drift = {centred_byte(bits, 0), centred_byte(bits, 1) + style->rise,
                  centred_byte(bits, 2)};
    float radius = style->young + (style->old - style->young) * spent;
    Puff puff = {
        vec3_add_scaled(position, drift, spent), radius * (1 + 0.5f * centred_byte(bits, 3)),
        colour_mix(style->first, style->last, spent), .billow = 220, .turn = (uint8_t)(bits >> 32)};
    if (trail->type == SHOT_FIREBALL) puff.glow = (uint8_t)(255 * float_max(1 - 2 * spent, 0));
    // Seen from behind, the player's own puffs lie on top of each other and of the target.
    if (trail->is_own) {
        float distance = vec3_distance(puff.position, particles->picture->camera.position);
        puff.radius = float_min(puff.radius, 0.07f * distance);
        puff.colour = colour_fade(puff.colour, float_min(distance / 8, 0.6f));
    }
    particles_add_puff(particles, puff);
}

static void draw_trail(const Trail *trail, double tick, Particles *particles) {
    const TrailStyle *style = &STYLES[trail->type];
    int64_t oldest = trail->newest - (TRAIL_POINTS - 1);
    if (oldest < trail->first) oldest = trail->first;
    Vec3 head = drawn_position(trail), eye = particles->picture->camera.position;
    float length = vec3_distance(head, trail->points[place_of(oldest)])
                   + vec3_distance(head, trail->points[place_of((oldest + trail->newest) / 2)]);
    if (length < SHORTEST_STEP || !particles_can_see(particles, head, length + 2)) return;

    int64_t stride = !trail->is_own && vec3_distance(head, eye) > DETAIL_DISTANCE ? 2 : 1;
    int64_t start = oldest + (oldest & (stride - 1));
    float pace = 1 / (float)life_of(trail);
    LineEnd last = {0};
    for (int64_t number = start; number <= trail->newest; number += stride) {
        float spent = pace * (float)(tick - (double)(number * style->interval));
        LineEnd end =
            ribbon_end(trail, trail->points[place_of(number)], float_min(spent, 1), head, eye);
        float step = number > start && spent < 1 ? vec3_distance(last.position, end.position) : 0;
        if (step > SHORTEST_STEP && style->ribbon > 0)
            particles_add_line(particles, (WorldLine){last, end, 1.5f, style->glow});
        if (step > SHORTEST_STEP && style->young > 0) {
            if (stride == 1 && step > style->young)  // or they would be beads on a string
                add_puff(trail, vec3_lerp(last.position, end.position, 0.5f), ~number, spent,
                         particles);
            add_puff(trail, end.position, number, spent, particles);
        }
        last = end;
    }
    if (start > trail->newest || style->ribbon == 0) return;
    LineEnd end = ribbon_end(trail, head, pace * (float)(tick - trail->tick), head, eye);
    particles_add_line(particles, (WorldLine){last, end, 1.5f, style->glow});
}

void trails_draw(const Trails *trails, bool own, double tick, Particles *particles) {
    for (size_t i = 0; i < trails->count; i++)
        if (trails->items[i].is_own == own) draw_trail(&trails->items[i], tick, particles);
}
