#include "common/protocol/lab.h"

#include <string.h>

// Each test of a float is written so that a NaN fails it.

static bool is_within(Vec3 v, float limit) {
    return fabsf(v.x) <= limit && fabsf(v.y) <= limit && fabsf(v.z) <= limit;
}

static bool world_settings_are_in_range(const WorldSettings *settings) {
    return is_within(settings->gravity, MAX_LAB_GRAVITY) && isfinite(settings->friction)
           && settings->friction <= MAX_LAB_FRICTION && isfinite(settings->restitution)
           && settings->restitution <= 1 && settings->iterations <= MAX_LAB_ITERATIONS;
}

static bool is_prop_size(float size) {
    return size >= MIN_PROP_SIZE && size <= MAX_PROP_SIZE;
}

static bool is_prop_shape(const ShapeDesc *desc) {
    if (desc->has_colour && desc->colour > 0xffffff) return false;
    switch (desc->shape) {
    case SHAPE_BOX:
        return is_prop_size(desc->size.x) && is_prop_size(desc->size.y)
               && is_prop_size(desc->size.z);
    case SHAPE_SPHERE: return is_prop_size(desc->radius);
    case SHAPE_CAPSULE:
        return is_prop_size(desc->radius) && desc->length >= 0 && desc->length <= MAX_PROP_SIZE;
    default: return false;
    }
}

static bool is_entity_slot(uint32_t slot) {
    return !slot_is_player(slot) && slot < MAX_SLOTS;
}

bool lab_request_is_valid(const LabRequest *request) {
    switch (request->kind) {
    case LAB_STEP: return request->ticks >= -MAX_STEP_TICKS && request->ticks <= MAX_STEP_TICKS;
    case LAB_SEEK: return request->tick <= MAX_LAB_TICK;
    case LAB_SLOW: return request->slowness >= 1 && request->slowness <= MAX_SLOWNESS;
    case LAB_SET_WORLD_SETTINGS:
        return world_settings_are_in_range(&request->world_settings)
               && request->world_settings.iterations > 0;
    case LAB_SPAWN:
        return is_prop_shape(&request->desc) && is_within(request->point, MAX_LAB_POINT);
    case LAB_DELETE: return is_entity_slot(request->slot);
    case LAB_GRAB: return is_entity_slot(request->slot) && is_within(request->point, MAX_LAB_POINT);
    default: return (unsigned)request->kind < LAB_REQUEST_KIND_COUNT;
    }
}

Interest interest_cleaned(Interest interest) {
    bool inspects = interest.inspects && is_entity_slot(interest.slot);
    return (Interest){interest.shows & SHOW_EVERYTHING, inspects, inspects ? interest.slot : 0};
}

bool lab_status_is_valid(const LabStatus *status) {
    return status->slowness <= MAX_SLOWNESS
           && (!status->has_world_settings || world_settings_are_in_range(&status->world_settings));
}

static bool is_same_override(float a, float b) {
    return a == b || (a < 0 && b < 0);
}

bool world_settings_have_same_materials(const WorldSettings *a, const WorldSettings *b) {
    return is_same_override(a->friction, b->friction)
           && is_same_override(a->restitution, b->restitution);
}

bool world_settings_are_equal(const WorldSettings *a, const WorldSettings *b) {
    return a->gravity.x == b->gravity.x && a->gravity.y == b->gravity.y
           && a->gravity.z == b->gravity.z && a->iterations == b->iterations
           && world_settings_have_same_materials(a, b);
}

bool lab_status_is_same(const LabStatus *a, const LabStatus *b) {
    return a->is_open_to_all == b->is_open_to_all && a->is_recording == b->is_recording
           && a->is_paused == b->is_paused && a->is_seeking == b->is_seeking
           && a->slowness == b->slowness && a->has_world_settings == b->has_world_settings
           && (!a->has_world_settings
               || world_settings_are_equal(&a->world_settings, &b->world_settings));
}

bool lesson_part_is_same(const LessonPart *a, const LessonPart *b) {
    return a->number == b->number && a->count == b->count && a->interest.shows == b->interest.shows
           && a->interest.inspects == b->interest.inspects && a->interest.slot == b->interest.slot
           && strcmp(a->caption, b->caption) == 0;
}
