#include "client/ui/lab/joint_marks.h"

#include "client/ui/lab/picking.h"
#include "client/ui/lab/quantity.h"
#include "client/ui/lab/strokes.h"

JointScale joint_marks_scale(const Survey *survey) {
    JointScale most = {.force = 1};
    for (size_t i = 0; i < survey->joints.count; i++) {
        const JointLoad *load = &survey->joints.items[i].load;
        if (load->share < 0) most.force = float_max(most.force, load->force);
        most.error = float_max(most.error, load->error);
        most.angle_error = float_max(most.angle_error, load->angle_error);
    }
    most.force = quantity_round_up(most.force);
    return most;
}

static uint8_t mix(uint8_t from, uint8_t to, float share) {
    return (uint8_t)lrintf((float)from + (float)(to - from) * share);
}

static Colour ramp(const Colour stops[3], float share) {
    float along = 2 * float_clamp(share, 0, 1);
    Colour from = stops[along > 1], to = stops[1 + (along > 1)];
    if (along > 1) along--;
    return (Colour){mix(from.r, to.r, along), mix(from.g, to.g, along), mix(from.b, to.b, along),
                    255};
}

Colour joint_strength_colour(float share) {
    static const Colour stops[] = {{60, 214, 110, 255}, {255, 226, 50, 255}, {255, 50, 40, 255}};
    return ramp(stops, share);
}

Colour joint_force_colour(float share) {
    static const Colour stops[] = {{50, 80, 235, 255}, {70, 200, 255, 255}, {255, 255, 255, 255}};
    return ramp(stops, share);
}

/// Where the view has it, so that the mark keeps up with the body between two surveys.
static bool place_anchor(const View *view, uint32_t slot, Vec3 anchor, Vec3 *point) {
    const ViewBody *body = slot == NO_SLOT ? NULL : view_find_body(view, slot);
    *point =
        body ? vec3_add(body->pose.position, quat_rotate(body->pose.orientation, anchor)) : anchor;
    return body || slot == NO_SLOT;
}

// Backwards, so that the nearest and the worst lie on top.
void joint_marks_draw(const Survey *survey, const View *view, Picture *picture) {
    float scale = joint_marks_scale(survey).force;
    for (size_t i = survey->joints.count; i-- > 0;) {
        const JointMark *mark = &survey->joints.items[i];
        const JointLoad *load = &mark->load;
        Vec3 point, far_end;
        if (!place_anchor(view, mark->slot, mark->anchor, &point)) continue;
        if (mark->has_length && place_anchor(view, mark->other, mark->other_anchor, &far_end))
            point = vec3_lerp(point, far_end, 0.5f);

        float distance = vec3_distance(point, picture->camera.position);
        Colour colour = load->share < 0 ? joint_force_colour(load->force / scale)
                                        : joint_strength_colour(load->share);
        stroke_dot((Stroke){picture, colour, float_clamp(120 / distance, 5, 10), true, true},
                   point);
        if (joint_error_share(load) <= 1) continue;
        float radius = 0.03f * distance * picture_lens(picture);
        stroke_ring((Stroke){picture, COLOUR_JOINT_ERROR, 2.2f, .is_xray = true}, point,
                    quat_rotate(picture->camera.orientation, vec3(radius, 0, 0)),
                    quat_rotate(picture->camera.orientation, vec3(0, radius, 0)));
    }
}
