// The list of joints that ends a joint update. Each is written with the help of those before it.
#pragma once

#include "common/protocol/wire/entries.h"

typedef struct {
    uint32_t id, body;              // the last of each
    JointForm forms[RECENT_LIMIT];  // that the message has spelt out, the last used first
    uint32_t form_count;
} JointContext;

/// When reading, `form` starts as zeroes.
static inline bool wire_joint_form(Wire *wire, JointForm *form) {
    uint32_t span = zigzag(form->span);
    if (!wire_below(wire, &form->kind, JOINT_KIND_COUNT) || !wire_small(wire, &span, 1))
        return false;
    form->span = unzigzag(span);
    for (int i = 0; i < 2; i++)
        if (!wire_bits(wire, &form->is_fixed[i], 1) || !wire_triple(wire, &form->anchors[i]))
            return false;
    return (!joint_has_axis(form->kind) || wire_triple(wire, &form->axis))
           && (!joint_has_turn(form->kind) || wire_triple(wire, &form->turn))
           && (!joint_has_length(form->kind) || wire_bits(wire, &form->length, JOINT_CODE_BITS));
}

/// By its place among the recent ones, or spelt out. It ends up first of them.
static inline bool wire_recent_form(Wire *wire, JointForm *form, JointContext *context) {
    uint32_t place = 0;
    while (!wire->is_reading && place < context->form_count
           && memcmp(&context->forms[place], form, sizeof *form) != 0)
        place++;
    if (!wire_small(wire, &place, 0) || place > context->form_count) return false;
    if (place < context->form_count) {
        *form = context->forms[place];
    } else {
        if (!wire_joint_form(wire, form)) return false;
        if (context->form_count < RECENT_LIMIT) context->form_count++;
        place = context->form_count - 1;
    }
    memmove(context->forms + 1, context->forms, place * sizeof *form);
    context->forms[0] = *form;
    return true;
}

static inline bool wire_joint(Wire *wire, JointEntry *entry, JointContext *context) {
    if (wire->is_reading) *entry = (JointEntry){0};
    if (!wire_near(wire, &entry->id, &context->id, MAX_JOINTS - 1)
        || !wire_below(wire, &entry->news, JOINT_NEWS_COUNT))
        return false;
    if (entry->news == JOINT_NEWS_REMOVED) return true;
    if (entry->news == JOINT_NEWS_BROKEN) return wire_below(wire, &entry->age, MAX_BREAK_AGE + 1);
    return wire_near(wire, &entry->body, &context->body, MAX_BODIES - 1)
           && wire_recent_form(wire, &entry->form, context)
           && entry->body - (uint32_t)entry->form.span < MAX_BODIES;
}

/// A one bit comes before each, and a zero after the last. Writing drops those that do not fit.
static inline bool wire_joints(Wire *wire, Update *update) {
    JointContext context = {0};
    uint32_t count = 0;
    bool follows = true;
    if (wire->is_reading) {
        for (update->joint_count = 0; wire_bool(wire, &follows); update->joint_count++) {
            if (!follows) return true;
            if (update->joint_count == MAX_JOINT_ENTRIES
                || !wire_joint(wire, &update->joints[update->joint_count], &context))
                return false;
        }
        return false;
    }
    for (; count < update->joint_count; count++) {
        Wire before = *wire;
        if (wire_bool(wire, &follows) && wire_joint(wire, &update->joints[count], &context)
            && wire->position < wire->limit)
            continue;
        *wire = before;
        break;
    }
    update->joint_count = count;
    follows = false;
    return wire_bool(wire, &follows);
}
