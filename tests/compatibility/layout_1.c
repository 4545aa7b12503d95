// The header's version, the layout of libtopple-physics.so.1, and 0.1's order of fields.

#include <stdio.h>
#include <string.h>

#include <topple/physics.h>

#if TP_VERSION < TP_MAKE_VERSION(0, 2, 0) || TP_MAKE_VERSION(0, 10, 0) <= TP_MAKE_VERSION(0, 9, 99)
#error "versions do not compare"
#endif

// Each size, and the place of the last fields, on 64-bit Linux. A new field is taken from the front
// of `reserved`, and changes none of these.
#define LAID_OUT(condition) _Static_assert(sizeof(void *) != 8 || (condition), #condition)
LAID_OUT(sizeof(tp_shape) == 72);
LAID_OUT(offsetof(tp_shape, offset) == 24);
LAID_OUT(sizeof(tp_world_def) == 112);
LAID_OUT(offsetof(tp_world_def, clock) == 40);
LAID_OUT(offsetof(tp_world_def, steps_per_second) == 48);
LAID_OUT(sizeof(tp_body_def) == 320);
LAID_OUT(offsetof(tp_body_def, position) == 72);
LAID_OUT(offsetof(tp_body_def, user_data) == 160);
LAID_OUT(offsetof(tp_body_def, force) == 168);
LAID_OUT(offsetof(tp_body_def, torque) == 180);
LAID_OUT(sizeof(tp_body_state) == 88);
LAID_OUT(offsetof(tp_body_state, awake) == 68);
LAID_OUT(sizeof(tp_blast_hit) == 56);
LAID_OUT(offsetof(tp_blast_hit, impulse) == 36);
LAID_OUT(sizeof(tp_blast_def) == 72);
LAID_OUT(offsetof(tp_blast_def, context) == 32);
LAID_OUT(sizeof(tp_contact_event) == 80);
LAID_OUT(offsetof(tp_contact_event, impulse) == 56);
LAID_OUT(sizeof(tp_contact) == 144);
LAID_OUT(offsetof(tp_contact, points) == 64);
LAID_OUT(sizeof(tp_body_details) == 96);
LAID_OUT(offsetof(tp_body_details, allowed) == 48);
LAID_OUT(sizeof(tp_hit) == 64);
LAID_OUT(offsetof(tp_hit, normal) == 32);
LAID_OUT(sizeof(tp_totals) == 136);
LAID_OUT(offsetof(tp_totals, removed_energy) == 64);

static bool version_is_the_projects(void) {
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", TP_VERSION_MAJOR, TP_VERSION_MINOR,
             TP_VERSION_PATCH);
    return strcmp(version, TOPPLE_VERSION) == 0;
}

/// With only the fields of 0.1, a ball falls g / 2 in a second.
static bool positional_initialisers_work(void) {
    const tp_world_def earth = {{0, -10, 0}, false, 0.6f, 0, true, false, 1, 8, TP_SIMD_AUTO, NULL};
    const tp_body_def ball = {{TP_SPHERE, {0, 0, 0}, 0.5f, 0},
                              {0, 5, 0},
                              {0, 0, 0, 1},
                              {0, 0, 0},
                              {0, 0, 0},
                              2,
                              0.6f,
                              0,
                              1,
                              1,
                              false,
                              true,
                              true,
                              {0, 0, 0},
                              77};
    tp_world *world = tp_world_create(&earth);
    if (!world) return false;
    tp_body body = tp_world_add_body(world, &ball);
    for (int i = 0; i < TP_STEPS_PER_SECOND; i++) tp_world_step(world);
    tp_body_state state;
    bool fell = tp_body_get_state(world, body, &state) && state.user_data == 77
                && state.position.y > -1e-3f && state.position.y < 1e-3f;
    tp_world_destroy(world);
    return fell;
}

int main(void) {
    if (!version_is_the_projects()) return puts("TP_VERSION_* differ from " TOPPLE_VERSION), 1;
    if (!positional_initialisers_work()) return puts("a field of 0.1 has changed its place"), 1;
    return 0;
}
