#include "client/app/backdrop.h"

#include "common/base/memory.h"
#include "common/math/random.h"

#define TOWER_RADIUS 3.0f  // m
#define BRICK_HEIGHT 0.5f
#define ORBIT_RADIUS 28.0f
#define ORBIT_SECONDS 180

enum { COURSES = 17, BRICKS_AROUND = 16, FALLEN_BRICKS = 24 };

static const Vec3 UP = {0, 1, 0};
static const uint32_t COLOURS[] = {0xb5573a, 0xc4683f, 0xa84d36, 0xcf7f52};

static Vec3 around(float angle, float radius, float height) {
    return vec3(radius * sinf(angle), height, radius * cosf(angle));
}

static void add_brick(Backdrop *bricks, Random *random, Vec3 position, float heading) {
    ViewBody brick = {
        .id = (uint32_t)bricks->count,
        .pose = {position, quat_from_axis_angle(UP, heading)},
        .desc = {.shape = SHAPE_BOX,
                 .size = {1.04f, BRICK_HEIGHT, 0.55f},
                 .colour = COLOURS[random_bits(random) % COUNT_OF(COLOURS)],
                 .has_colour = true},
    };
    array_push(bricks, brick);
}

Backdrop backdrop_build(void) {
    Backdrop bricks = {0};
    Random random = {7};
    for (int course = 0; course < COURSES; course++)
        for (int i = 0; i < BRICKS_AROUND; i++) {
            float angle = (float)(2 * i + course % 2) * PI / BRICKS_AROUND;
            float courses_left = 5 + 5 * fabsf(remainderf(angle + 0.9f, 2 * PI));  // a breach
            if ((float)course >= courses_left) continue;
            float height = ((float)course + 0.5f) * BRICK_HEIGHT;
            add_brick(&bricks, &random, around(angle, TOWER_RADIUS, height), angle);
        }
    // Steps of the golden ratio scatter them without overlaps.
    for (int i = 0; i < FALLEN_BRICKS; i++) {
        float angle = 2.4f * fmodf(0.618f * (float)i, 1) - 2.1f;
        Vec3 position = around(angle, TOWER_RADIUS + 1.5f + 0.22f * (float)i, BRICK_HEIGHT / 2);
        add_brick(&bricks, &random, position, 2.4f * (float)i);
    }
    return bricks;
}

void backdrop_compose(const Backdrop *backdrop, double seconds, Effects *effects,
                      Picture *picture) {
    float angle = -2 * PI * (float)fmod(seconds / ORBIT_SECONDS, 1);
    Quat heading = quat_from_axis_angle(UP, angle + 0.68f);  // so the tower stands beside the menu
    picture->camera = (Pose){around(angle, ORBIT_RADIUS, 4), heading};
    picture->has_ground = true;
    View view = {.bodies = backdrop->items, .body_count = backdrop->count};
    effects_reset(effects);
    effects_compose(effects, &view, (Aim){0}, picture);
}
