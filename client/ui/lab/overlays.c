#include "client/ui/lab/overlays.h"

#include "client/ui/lab/bond_marks.h"
#include "client/ui/lab/joint_marks.h"
#include "client/ui/lab/picking.h"
#include "client/ui/lab/quantity.h"
#include "client/ui/lab/strokes.h"
#include "common/base/memory.h"

enum { BOLD_CONTACTS = 400 };  // the others are faint, or a large heap would be all dots

#define LEAST_IMPULSE_SCALE 0.01f
#define SHORTEST_NORMAL 0.06f  // m, so that the direction of a light touch still shows
#define SHORTEST_ARROW 0.02f   // m

// ---- Contacts ----

float overlays_impulse_scale(const Survey *survey) {
    float most = LEAST_IMPULSE_SCALE;
    for (size_t i = 0; i < survey->contacts.count; i++)
        most = float_max(survey->contacts.items[i].impulse, most);
    return quantity_round_up(most);
}

static Colour contact_colour(const ContactMark *mark) {
    if (mark->gap < -DEEP_OVERLAP) return COLOUR_TOO_DEEP;
    return mark->impulse > 0 ? COLOUR_PUSHING : COLOUR_NEAR;
}

// Backwards, so that those nearest to the crosshair lie on top.
static void draw_contacts(const Survey *survey, Picture *picture) {
    float scale = overlays_impulse_scale(survey);
    for (size_t i = survey->contacts.count; i-- > 0;) {
        const ContactMark *mark = &survey->contacts.items[i];
        float nearness = 12 / vec3_distance(mark->position, picture->camera.position);
        Stroke stroke = {picture, contact_colour(mark), float_clamp(2 * nearness, 1.2f, 2.2f), true,
                         true};
        if (i >= BOLD_CONTACTS)
            stroke = (Stroke){picture, colour_fade(stroke.colour, 0.55f), 1, .is_xray = true};
        float length = float_max(mark->impulse / scale, SHORTEST_NORMAL);
        if (mark->impulse > 0)
            stroke_arrow(stroke, mark->position,
                         vec3_add_scaled(mark->position, mark->normal, length));
        stroke.width = i < BOLD_CONTACTS ? float_clamp(6 * nearness, 3, 7) : 2.5f;
        stroke_dot(stroke, mark->position);
    }
}

// ---- Bodies ----

static void draw_bounds(const Survey *survey, Picture *picture) {
    for (size_t i = 0; i < survey->bounds.count; i++) {
        const BoundsMark *mark = &survey->bounds.items[i];
        stroke_box((Stroke){picture, COLOUR_BOUNDS, .width = 1.3f},
                   (Pose){vec3_lerp(mark->low, mark->high, 0.5f), quat_identity()},
                   vec3_scale(vec3_sub(mark->high, mark->low), 0.5f));
    }
}

static void draw_vector(Stroke stroke, Vec3 from, Vec3 vector, float per_metre) {
    if (vec3_length(vector) < SHORTEST_ARROW * per_metre) return;
    stroke_arrow(stroke, from, vec3_add_scaled(from, vector, 1 / per_metre));
}

static void draw_velocities(const Survey *survey, const View *view, Picture *picture) {
    for (size_t i = survey->velocities.count; i-- > 0;) {
        const VelocityMark *mark = &survey->velocities.items[i];
        ViewBody thing;
        if (!view_find_slot(view, mark->slot, &thing)) continue;
        Vec3 from = thing.pose.position;
        draw_vector((Stroke){picture, COLOUR_SPIN, 1.6f, true, true}, from, mark->spin,
                    SPIN_PER_METRE);
        draw_vector((Stroke){picture, COLOUR_VELOCITY, 2, true, true}, from, mark->velocity,
                    SPEED_PER_METRE);
    }
}

static void draw_sweeps(const Survey *survey, const View *view, Picture *picture) {
    for (size_t i = 0; i < survey->sweeps.count; i++) {
        const SweepMark *mark = &survey->sweeps.items[i];
        Vec3 end = vec3_lerp(mark->from, mark->to, mark->allowed);
        if (mark->allowed < 1)
            stroke_arrow((Stroke){picture, COLOUR_TOO_DEEP, 3, true, true}, end, mark->to);
        stroke_arrow((Stroke){picture, COLOUR_SWEEP, 3, true, true}, mark->from, end);
        ViewBody thing;
        if (view_find_slot(view, mark->slot, &thing))
            stroke_outline((Stroke){picture, COLOUR_SWEEP, 1.4f, true, false},
                           (Pose){mark->from, thing.pose.orientation}, &thing.desc, view->shapes);
    }
}

void overlays_draw(const Survey *survey, uint32_t shows, const View *view, Picture *picture) {
    if (shows & SHOW_BOUNDS) draw_bounds(survey, picture);
    if (shows & SHOW_SWEEPS) draw_sweeps(survey, view, picture);
    if (shows & SHOW_VELOCITIES) draw_velocities(survey, view, picture);
    if (shows & SHOW_CONTACTS) draw_contacts(survey, picture);
    if (shows & SHOW_JOINTS) joint_marks_draw(survey, view, picture);
}

// ---- Ghosts ----

/// About as far as any point of the shape is from itself in the other pose.
static float drift_between(Pose a, Pose b, const ShapeDesc *desc) {
    Quat turn = quat_mul(a.orientation, quat_conjugate(b.orientation));
    return vec3_distance(a.position, b.position)
           + 2 * vec3_length(vec3(turn.x, turn.y, turn.z)) * shape_desc_reach(desc);
}

void overlays_draw_ghosts(const Ghosts *ghosts, const View *view, Picture *picture) {
    for (size_t i = 0; i < ghosts->count; i++) {
        const Ghost *ghost = &ghosts->items[i];
        ViewBody drawn;
        if (!view_find_slot(view, ghost->slot, &drawn)
            || drift_between(ghost->pose, drawn.pose, &drawn.desc) < GHOST_DISTANCE)
            continue;
        stroke_outline((Stroke){picture, COLOUR_GHOST, .width = 1.6f}, ghost->pose, &drawn.desc,
                       view->shapes);
    }
}

// ---- Tints ----

Colour overlays_island_colour(uint32_t island) {
    static const uint32_t colours[] = {0xf2762e, 0x8fd130, 0xee5fae, 0xf7cf26,
                                       0x12c8b0, 0xe5484d, 0xb86af0, 0x5fd4f4};
    return colour_from_hex(colours[island % COUNT_OF(colours)]);
}

static void paint(ViewBody *body, Colour colour) {
    body->desc.look = MATERIAL_NONE;
    body->desc.is_seamless = false;
    body->desc.has_colour = true;
    body->desc.colour = (uint32_t)colour.r << 16 | (uint32_t)colour.g << 8 | colour.b;
}

static ViewBody *begin_tint(Tinting *tinting, const View *view) {
    array_resize(&tinting->bodies, view->body_count);
    for (size_t i = 0; i < view->body_count; i++) tinting->bodies.items[i] = view->bodies[i];
    tinting->view = *view;
    tinting->view.bodies = tinting->bodies.items;
    tinting->view.is_tinted = true;
    return tinting->bodies.items;
}

const View *overlays_tint(Tinting *tinting, const Survey *survey, const View *view) {
    ViewBody *bodies = begin_tint(tinting, view);
    for (size_t i = 0; i < view->body_count; i++) paint(&bodies[i], COLOUR_UNMARKED);
    for (size_t i = 0; i < survey->islands.count; i++) {
        const IslandMark *mark = &survey->islands.items[i];
        const ViewBody *body = view_find_body(view, mark->slot);
        if (body)
            paint(&bodies[body - view->bodies],
                  mark->is_asleep ? COLOUR_ASLEEP : overlays_island_colour(mark->island));
    }
    return &tinting->view;
}

const View *overlays_tint_bonded(Tinting *tinting, const BondedBodies *bonded, const View *view) {
    ViewBody *bodies = begin_tint(tinting, view);
    float scale = bond_marks_scale(bonded).pressure;
    for (size_t i = 0; i < view->body_count && bodies[i].id < bonded->count; i++) {
        uint32_t code = bonded->items[bodies[i].id].pressure;
        if (code > 0) paint(&bodies[i], bond_pressure_colour(bond_pressure_decode(code) / scale));
    }
    return &tinting->view;
}

const View *overlays_tint_shown(Tinting *tinting, uint32_t shows, const Survey *survey,
                                const BondedBodies *bonded, const View *view) {
    if (shows & SHOW_ISLANDS) return overlays_tint(tinting, survey, view);
    return shows & SHOW_BONDS ? overlays_tint_bonded(tinting, bonded, view) : view;
}

// ---- The inspected body ----

#define LEAST_SPIN 0.02f  // rad/s; the direction of less is noise

#define LEAST_PRODUCT 0.005f  // of inertia, as a share of the two moments; less is noise too

static const Vec3 AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

float inspected_inertia(const Inspection *inspection, Quat turn, int row, int column) {
    Quat axes = quat_mul(inspection->pose.orientation, turn);
    Vec3 a = quat_rotate(axes, AXES[row]), b = quat_rotate(axes, AXES[column]);
    float element = 0;
    for (int i = 0; i < 3; i++) {
        const float *values = inspection->inertia[i];
        element += vec3_dot(a, AXES[i]) * vec3_dot(vec3(values[0], values[1], values[2]), b);
    }
    return element;
}

// Jacobi's method: each turn about one axis clears the product of the other two.
Quat inspected_principal_axes(const Inspection *inspection) {
    Quat turn = quat_identity();
    for (int step = 0; step < 12; step++) {
        int p = (step + 1) % 3, q = (step + 2) % 3;
        float product = inspected_inertia(inspection, turn, p, q);
        float a = inspected_inertia(inspection, turn, p, p),
              b = inspected_inertia(inspection, turn, q, q);
        if (!(fabsf(product) > LEAST_PRODUCT * fabsf(a + b))) continue;
        float angle = 0.5f * atan2f(a < b ? -2 * product : 2 * product, fabsf(a - b));
        turn = quat_mul(turn, quat_from_axis_angle(AXES[step % 3], angle));
    }
    return turn;
}

Vec3 inspected_ellipsoid(const Inspection *inspection, float reach) {
    Quat turn = inspected_principal_axes(inspection);
    Vec3 moments = {inspected_inertia(inspection, turn, 0, 0),
                    inspected_inertia(inspection, turn, 1, 1),
                    inspected_inertia(inspection, turn, 2, 2)};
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

void inspected_draw(const Inspection *inspection, const ViewBody *drawn, const ShapeTable *shapes,
                    Picture *picture) {
    const Colour white = {255, 255, 255, 255};
    stroke_outline((Stroke){picture, colour_fade(white, 0.4f), 1.2f, .is_xray = true}, drawn->pose,
                   &drawn->desc, shapes);
    stroke_outline((Stroke){picture, white, .width = 2.4f}, drawn->pose, &drawn->desc, shapes);
    if (inspection->is_static) return;

    float reach = shape_desc_reach(&drawn->desc);
    Vec3 centre = drawn->pose.position;
    Pose principal = {centre,
                      quat_mul(drawn->pose.orientation, inspected_principal_axes(inspection))};
    draw_ellipsoid(principal, inspected_ellipsoid(inspection, 1.15f * reach), picture);
    if (vec3_length(inspection->spin) < LEAST_SPIN) return;
    draw_direction((Stroke){picture, COLOUR_ANGULAR_MOMENTUM, 3, true, true}, centre,
                   inspection->angular_momentum, 1.8f * reach);
    draw_direction((Stroke){picture, COLOUR_SPIN, 3, true, true}, centre, inspection->spin,
                   1.45f * reach);
}
