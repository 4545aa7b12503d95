// The lab's requests, its status and a client's interest.
#pragma once

#include <float.h>

#include "common/protocol/wire/entries.h"

static inline bool wire_entity_slot(Wire *wire, uint32_t *slot) {
    return wire_below(wire, slot, MAX_SLOTS) && !slot_is_player(*slot);
}

/// When reading, `interest` starts as all zeroes. So do the structures of the functions below.
static inline bool wire_interest(Wire *wire, Interest *interest) {
    bool has_any = !interest_is_empty(*interest);
    if (!wire_bool(wire, &has_any)) return false;
    return !has_any
           || (wire_below(wire, &interest->shows, SHOW_EVERYTHING + 1)
               && wire_bool(wire, &interest->inspects)
               && (!interest->inspects || wire_entity_slot(wire, &interest->slot)));
}

static inline bool wire_world_settings(Wire *wire, WorldSettings *settings) {
    return wire_vec3(wire, &settings->gravity, MAX_LAB_GRAVITY)
           && wire_float(wire, &settings->friction, -FLT_MAX, MAX_LAB_FRICTION)
           && wire_float(wire, &settings->restitution, -FLT_MAX, 1)
           && wire_below(wire, &settings->iterations, MAX_LAB_ITERATIONS + 1);
}

static inline bool wire_request_fields(Wire *wire, LabRequest *request) {
    switch (request->kind) {
    case LAB_STEP: {
        uint32_t ticks = zigzag(request->ticks);
        if (!wire_small(wire, &ticks, 1)) return false;
        request->ticks = unzigzag(ticks);
        return true;
    }
    case LAB_SEEK: return wire_wide_bits(wire, &request->tick, 40);
    case LAB_SLOW: return wire_below(wire, &request->slowness, MAX_SLOWNESS + 1);
    case LAB_SET_WORLD_SETTINGS: return wire_world_settings(wire, &request->world_settings);
    case LAB_SPAWN:
        return wire_shape(wire, &request->desc) && wire_colour(wire, &request->desc)
               && wire_vec3(wire, &request->point, MAX_LAB_POINT);
    case LAB_DELETE: return wire_entity_slot(wire, &request->slot);
    case LAB_GRAB:
        return wire_entity_slot(wire, &request->slot)
               && wire_vec3(wire, &request->point, MAX_LAB_POINT);
    default: return true;
    }
}

static inline bool wire_request(Wire *wire, LabRequest *request) {
    uint32_t kind = request->kind;
    if (!wire_below(wire, &kind, LAB_REQUEST_KIND_COUNT)) return false;
    request->kind = (LabRequestKind)kind;
    return wire_request_fields(wire, request) && lab_request_is_valid(request);
}

static inline bool wire_lab_status(Wire *wire, LabStatus *status) {
    return wire_bool(wire, &status->is_open_to_all) && wire_bool(wire, &status->is_recording)
           && wire_bool(wire, &status->is_paused) && wire_bool(wire, &status->is_seeking)
           && wire_below(wire, &status->slowness, MAX_SLOWNESS + 1)
           && wire_bool(wire, &status->has_world_settings)
           && (!status->has_world_settings || wire_world_settings(wire, &status->world_settings));
}

static inline bool wire_lesson(Wire *wire, LessonHeading *lesson) {
    return wire_below(wire, &lesson->number, MAX_PART_NUMBER + 1)
           && wire_below(wire, &lesson->count, MAX_PART_NUMBER + 1)
           && lesson->number <= lesson->count && wire_interest(wire, &lesson->interest);
}
