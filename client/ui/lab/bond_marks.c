#include "client/ui/lab/bond_marks.h"

#include "client/ui/lab/joint_marks.h"
#include "client/ui/lab/quantity.h"
#include "client/ui/lab/strokes.h"

#define URGENT_SHARE 0.5f
#define LINE_WIDTH 0.1f  // of the size of the bond's body

enum { BODIES_PER_OUTLIER = 25 };  // or a few pinched stones would leave all the rest white

BondScale bond_marks_scale(const BondedBodies *bonded) {
    BondScale scale = {0};
    uint32_t by_pressure[MAX_PRESSURE_CODE + 1] = {0}, worst = 0;
    for (size_t i = 0; i < bonded->count; i++) {
        const BondedBody *body = &bonded->items[i];
        by_pressure[body->pressure]++;
        scale.count += body->count;
        for (const BondMark *mark = body->marks; mark < body->marks + body->count; mark++) {
            scale.cracked_count += mark->share == CRACKED_CODE;
            if (mark->share != CRACKED_CODE && mark->share > worst) worst = mark->share;
        }
    }
    size_t outliers = (bonded->count - by_pressure[0]) / BODIES_PER_OUTLIER;
    uint32_t code = MAX_PRESSURE_CODE;
    for (; code > 1 && by_pressure[code] <= outliers; code--) outliers -= by_pressure[code];
    scale.pressure = quantity_round_up(bond_pressure_decode(code));
    scale.worst_share = bond_share_decode(worst);
    return scale;
}

Colour bond_pressure_colour(float share) {
    const Colour none = {236, 236, 232, 255}, half = {74, 138, 236, 255}, all = {34, 36, 160, 255};
    return share < 0.5f ? colour_mix(none, half, 2 * share) : colour_mix(half, all, 2 * share - 1);
}

static void draw_mark(const BondMark *mark, Pose pose, float pixels, Picture *picture) {
    Vec3 parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = quat_rotate(pose.orientation, bond_outline_part(&mark->outline, i));
    Vec3 middle = vec3_add(pose.position, parts[0]);
    Vec3 to_eye = vec3_sub(picture->camera.position, middle);
    // Of its four edges, the bodies hide the two that face away.
    Vec3 u = vec3_scale(parts[1], copysignf(1, vec3_dot(parts[1], to_eye)));
    Vec3 v = vec3_scale(parts[2], copysignf(1, vec3_dot(parts[2], to_eye)));
    Vec3 near = vec3_add(middle, vec3_add(u, v));
    const Vec3 ends[] = {vec3_add_scaled(near, u, -2), vec3_add_scaled(near, v, -2)};

    bool is_cracked = mark->share == CRACKED_CODE;
    float share = is_cracked ? 1 : bond_share_decode(mark->share);
    Colour colour = is_cracked ? COLOUR_CRACK : joint_strength_colour(share);
    // Those at ease are thin and faint, so that they do not hide the stones' tint.
    float weight = float_min(share / URGENT_SHARE, 1);
    Stroke seen = {picture, colour_fade(colour, 0.25f + 0.2f * pixels + weight),
                   .width = float_clamp(pixels * (0.6f + weight), 1 + weight, 2 + 3 * weight)};
    Stroke hidden = {picture, colour_fade(colour, 0.3f), 1.2f, .is_xray = true};
    for (int i = 0; i < 2; i++) {
        stroke_line(seen, near, ends[i]);
        if (share >= URGENT_SHARE) stroke_line(hidden, near, ends[i]);
    }
}

void bond_marks_draw(const BondedBodies *bonded, const View *view, Picture *picture) {
    Vec3 ahead = quat_rotate(picture->camera.orientation, vec3(0, 0, -1));
    float pixels_per_radian = 360 / picture_lens(picture);
    for (size_t i = 0; i < view->body_count && view->bodies[i].id < bonded->count; i++) {
        const ViewBody *drawn = &view->bodies[i];
        const BondedBody *body = &bonded->items[drawn->id];
        Vec3 way = vec3_sub(drawn->pose.position, picture->camera.position);
        float size = vec3_length(shape_desc_half_size(&drawn->desc));
        if (body->count == 0 || vec3_dot(way, ahead) < -size) continue;
        float pixels = LINE_WIDTH * size * pixels_per_radian / (vec3_length(way) + size);
        for (uint32_t k = 0; k < body->count; k++)
            draw_mark(&body->marks[k], drawn->pose, pixels, picture);
    }
}
