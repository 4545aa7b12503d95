#include "server/lab/measurement/ranking.h"

#include <string.h>

/// A metre from the camera counts for as much as this far from the crosshair's ray.
#define DEPTH_WEIGHT 0.2f

/// The most urgent sighting counts as this many times nearer.
#define URGENCY_WEIGHT 64.0f

/// Beyond the edges of the screen, for the turn that the camera makes while a page travels.
enum { MARGIN_DEGREES = 5 };

// A float's top bits are its logarithm, near enough. The grades span 2^-4 to 2^12 m, 32 to an
// octave.
enum { GRADE_SHIFT = 18, LOWEST_GRADE = (127 - 4) << 5 };
#define LEAST_COST 0.0625f

static SinCos half_angle(uint32_t degrees) {
    return float_sin_cos(float_min((float)degrees + MARGIN_DEGREES, 90) * PI / 180);
}

Frustum frustum_of(const Subscriber *subscriber) {
    Quat turn = subscriber->camera.orientation;
    return (Frustum){subscriber->camera.position,
                     quat_rotate(turn, vec3(1, 0, 0)),
                     quat_rotate(turn, vec3(0, 1, 0)),
                     quat_rotate(turn, vec3(0, 0, -1)),
                     half_angle(subscriber->lens.half_width),
                     half_angle(subscriber->lens.half_height)};
}

uint16_t ranking_grade(const Frustum *view, const SightingSphere *sphere) {
    Vec3 way = vec3_sub(sphere->centre, view->position);
    float x = fabsf(vec3_dot(way, view->right)), y = fabsf(vec3_dot(way, view->up));
    float depth = vec3_dot(way, view->ahead);
    float outside = float_max(x * view->side.cos - depth * view->side.sin,
                              y * view->top.cos - depth * view->top.sin);
    if (!(outside <= sphere->radius)) return GRADE_COUNT;

    float distance = float_max(sqrtf(x * x + y * y) - sphere->radius, 0)
                     + DEPTH_WEIGHT * float_max(depth - sphere->radius, 0);
    float cost = LEAST_COST + distance / (1 + URGENCY_WEIGHT * sphere->urgency * sphere->urgency);
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    uint32_t grade = (bits >> GRADE_SHIFT) - LOWEST_GRADE;
    return (uint16_t)(grade < GRADE_COUNT ? grade : GRADE_COUNT - 1);
}

void ranking_sort(Ranking *ranking, size_t wanted) {
    const uint16_t *grades = ranking->grades.items;
    size_t count = ranking->grades.count;
    uint32_t next[GRADE_COUNT + 2] = {0};
    for (size_t i = 0; i < count; i++) next[grades[i] + 1]++;
    for (size_t grade = 1; grade <= GRADE_COUNT; grade++) next[grade] += next[grade - 1];

    size_t kept = next[GRADE_COUNT] < wanted ? next[GRADE_COUNT] : wanted;
    array_resize(&ranking->order, kept);
    for (size_t i = 0; i < count; i++)
        if (next[grades[i]] < kept) ranking->order.items[next[grades[i]]++] = (uint32_t)i;
}

void ranking_free(Ranking *ranking) {
    array_free(&ranking->grades);
    array_free(&ranking->order);
}
