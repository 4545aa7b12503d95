#include "client/ui/lab/inspected.h"

#include "client/ui/lab/overlays.h"
#include "client/ui/lab/picking.h"
#include "client/ui/lab/strokes.h"

#define LEAST_SPIN 0.02f  // rad/s; the direction of less is noise

static float moment_about(const Inspection *inspection, Vec3 own_axis) {
    Vec3 axis = quat_rotate(inspection->pose.orientation, own_axis);
    const float parts[3] = {axis.x, axis.y, axis.z};
    float moment = 0;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            moment += parts[row] * inspection->inertia[row][column] * parts[column];
    return moment;
}

Vec3 inspected_ellipsoid(const Inspection *inspection, float reach) {
    Vec3 moments = {moment_about(inspection, vec3(1, 0, 0)),
                    moment_about(inspection, vec3(0, 1, 0)),
                    moment_about(inspection, vec3(0, 0, 1))};
    float least = float_min(moments.x, float_min(moments.y, moments.z));
    if (inspection->is_static || !(least > 0)) return vec3(0, 0, 0);
    return vec3_scale(
        vec3(sqrtf(least / moments.x), sqrtf(least / moments.y), sqrtf(least / moments.z)), reach);
}

static void draw_ellipsoid(Pose pose, Vec3 semi_axes, Picture *picture) {
    Vec3 x = quat_rotate(pose.orientation, vec3(semi_axes.x, 0, 0));
    Vec3 y = quat_rotate(pose.orientation, vec3(0, semi_axes.y, 0));
    Vec3 z = quat_rotate(pose.orientation, vec3(0, 0, semi_axes.z));
    const Vec3 axes[] = {x, y, z, x, y};
    // The halves behind the body show faintly, which gives the eye the depth.
    const Stroke strokes[] = {
        {picture, colour_fade(COLOUR_ELLIPSOID, 0.45f), 1.4f, .is_xray = true},
        {picture, COLOUR_ELLIPSOID, .width = 2.2f}};
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < 3; i++) stroke_ring(strokes[pass], pose.position, axes[i], axes[i + 1]);

    // Hoops around the longest axis fill out the shape.
    int longest = semi_axes.x >= semi_axes.y ? 0 : 1;
    if (semi_axes.z > float_max(semi_axes.x, semi_axes.y)) longest = 2;
    for (int hoop = -2; hoop <= 2; hoop++) {
        float along = 0.4f * (float)hoop, girth = sqrtf(1 - along * along);
        for (int pass = 0; pass < 2 && hoop != 0; pass++)
            stroke_ring(strokes[pass], vec3_add_scaled(pose.position, axes[longest], along),
                        vec3_scale(axes[longest + 1], girth), vec3_scale(axes[longest + 2], girth));
    }
}

static void draw_direction(Stroke stroke, Vec3 from, Vec3 vector, float length) {
    stroke_arrow(stroke, from, vec3_add_scaled(from, vec3_normalise_or(vector, vector), length));
}

void inspected_draw(const Inspection *inspection, const ViewBody *drawn, Picture *picture) {
    const Colour white = {255, 255, 255, 255};
    stroke_outline((Stroke){picture, colour_fade(white, 0.4f), 1.2f, .is_xray = true}, drawn->pose,
                   &drawn->desc);
    stroke_outline((Stroke){picture, white, .width = 2.4f}, drawn->pose, &drawn->desc);
    if (inspection->is_static) return;

    float reach = shape_desc_reach(&drawn->desc);
    Vec3 centre = drawn->pose.position;
    draw_ellipsoid(drawn->pose, inspected_ellipsoid(inspection, 1.15f * reach), picture);
    if (vec3_length(inspection->spin) < LEAST_SPIN) return;
    draw_direction((Stroke){picture, COLOUR_ANGULAR_MOMENTUM, 3, true, true}, centre,
                   inspection->angular_momentum, 1.8f * reach);
    draw_direction((Stroke){picture, COLOUR_SPIN, 3, true, true}, centre, inspection->spin,
                   1.45f * reach);
}
