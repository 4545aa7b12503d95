// What the last step did.
#ifndef TOPPLE_EVENTS_H
#define TOPPLE_EVENTS_H

#include <topple/bodies.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Writes the states of up to `capacity` bodies that the last step moved, and returns how many
/// there are. A body that fell asleep in it is listed, with `awake` false, and so is a static one
/// that was given a pose before it.
size_t tp_world_moved_bodies(const tp_world *world, tp_body_state *states, size_t capacity);

/// Two bodies that began to press on each other, or that struck.
typedef struct {
    tp_body a, b;  // `a` is null for the ground
    uint64_t user_data_a, user_data_b;
    tp_vec3 point;
    tp_vec3 normal;  // from `a` to `b`
    float impulse;   // N s along the normal, over the step
    bool begins;     // with `contact_end_events`: it is their first since they were last apart
    uint32_t reserved[4];
} tp_contact_event;

/// Returns the last step's events, and writes how many to `count`: none unless the world's
/// definition has `contact_events`. The world owns the array, which is valid until the next step.
const tp_contact_event *tp_world_contact_events(const tp_world *world, size_t *count);

/// Two bodies that no longer touch. Each contact event that `begins` is followed by exactly one,
/// which may name the two in the other order. It comes in the step after they part, are filtered
/// apart or one is removed, whose handle is then stale. Falling asleep ends nothing.
typedef struct {
    tp_body a, b;  // `a` is null for the ground
    uint64_t user_data_a, user_data_b;
    uint32_t reserved[4];
} tp_contact_end_event;

/// As tp_world_contact_events. There are none unless the definition has `contact_end_events`.
const tp_contact_end_event *tp_world_contact_end_events(const tp_world *world, size_t *count);

/// A body that entered or left a sensor. A sensor notices the ground and every body that its filter
/// and its joints would let it collide with, but no other sensor, and if it is static nothing else
/// that is. One that passes right through within a step gives a begin and then an end. Falling
/// asleep ends nothing. A removal gives an end in the next step, with the stale handle.
typedef struct {
    tp_body sensor, visitor;  // `visitor` is null for the ground
    uint64_t user_data_sensor, user_data_visitor;
    bool begins;  // or else it ends
    uint32_t reserved[3];
} tp_sensor_event;

/// Returns the last step's events, and writes how many to `count`. Those of one pair alternate. The
/// world owns the array, which is valid until the next step.
const tp_sensor_event *tp_world_sensor_events(const tp_world *world, size_t *count);

/// The last states of the bodies that the step removed, because they passed TP_WORLD_EXTENT.
/// The world owns the array, which is valid until the next step.
const tp_body_state *tp_world_lost_bodies(const tp_world *world, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
