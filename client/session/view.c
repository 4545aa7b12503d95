#include "client/session/view.h"

/// Nearly always no body before it is missing, or only a few are.
static bool find_place(const ViewBody *bodies, size_t count, uint32_t id, uint32_t *place) {
    size_t low = 0, high = count <= id ? count : (size_t)id + 1;
    for (size_t guess = high - 1; low < high; guess = (low + high) / 2) {
        *place = (uint32_t)guess;
        if (bodies[guess].id == id) return true;
        if (bodies[guess].id < id)
            low = guess + 1;
        else
            high = guess;
    }
    return false;
}

bool view_joint_find_bodies(ViewJoint *joint, const ViewBody *bodies, size_t count) {
    for (int side = 0; side < 2; side++) {
        uint32_t id = joint->desc.sides[side].body;
        if (id != JOINT_WORLD && !find_place(bodies, count, id, &joint->places[side])) return false;
    }
    return true;
}
