// The figures of the inspected body.

#include <stdio.h>

#include "client/ui/lab/overlays.h"
#include "client/ui/lab/panels/panels.h"
#include "client/ui/lab/quantity.h"

#define NUMBER_WIDTH 52.0f
#define UNIT_STYLE style_plain(11, COLOUR_FAINT)
#define NO_SWATCH ((Colour){0})

static Quantity name_of(uint32_t slot, const char *noun) {
    Quantity name = {"Ground"};
    if (slot_is_shot(slot))
        name = (Quantity){"Shot"};
    else if (slot != NO_SLOT)
        snprintf(name.text, sizeof name.text, "%s %u", noun, slot - FIRST_BODY_SLOT);
    return name;
}

static float largest_of(const float *values, int count) {
    float largest = 0;
    for (int i = 0; i < count; i++) largest = float_max(largest, fabsf(values[i]));
    return largest;
}

static void draw_label(Canvas *canvas, Rect row, Colour swatch, const char *label,
                       const char *unit) {
    rect_cut_left(&row, canvas_text(canvas, row, LAB_LABEL_STYLE, label) + 4);
    if (*unit) rect_cut_left(&row, canvas_text(canvas, row, UNIT_STYLE, unit) + 4);
    if (swatch.a > 0) lab_draw_swatch(canvas, &row, swatch);
}

static void draw_numbers(Canvas *canvas, Rect *row, const float *values, int count) {
    float largest = largest_of(values, count);
    for (int i = count - 1; i >= 0; i--)
        canvas_text(canvas, rect_cut_right(row, NUMBER_WIDTH), style_right(LAB_VALUE_STYLE),
                    quantity_among(values[i], largest).text);
}

static void draw_vector(Canvas *canvas, Rect *area, Colour swatch, const char *label,
                        const char *unit, Vec3 vector) {
    Rect row = rect_cut_top(area, INSPECTOR_LINE);
    draw_numbers(canvas, &row, (const float[]){vector.x, vector.y, vector.z}, 3);
    draw_label(canvas, row, swatch, label, unit);
}

static void draw_motion(const Inspection *body, Canvas *canvas, Rect *area) {
    Quat turn = body->pose.orientation;
    draw_vector(canvas, area, NO_SWATCH, "Position", "m", body->pose.position);
    Rect row = rect_cut_top(area, INSPECTOR_LINE);
    draw_numbers(canvas, &row, (const float[]){turn.x, turn.y, turn.z, turn.w}, 4);
    draw_label(canvas, row, NO_SWATCH, "Turn", "xyzw");
    draw_vector(canvas, area, NO_SWATCH, "Velocity", "m/s", body->velocity);
    draw_vector(canvas, area, COLOUR_SPIN, "Spin", "rad/s", body->spin);
    draw_vector(canvas, area, COLOUR_ANGULAR_MOMENTUM, "Ang. mom.", "kg m\u00b2/s",
                body->angular_momentum);
}

// ---- Inertia ----

static void draw_bracket(Canvas *canvas, Rect area, float x, float lip) {
    canvas_fill(canvas, (Rect){x, area.y + 1, 1, area.height - 2}, 0, COLOUR_FAINT);
    for (int end = 0; end < 2; end++)
        canvas_fill(
            canvas,
            (Rect){x + float_min(lip, 0), area.y + 1 + (float)end * (area.height - 3), 4, 1}, 0,
            COLOUR_FAINT);
}

/// `entries` are row by row. Zeroes are faint, so that what lies off the diagonal stands out.
static void draw_matrix(Canvas *canvas, Rect area, const char *label, const float entries[9],
                        float scale, float largest) {
    canvas_text(canvas, rect_cut_top(&area, 15), style_centred(UNIT_STYLE), label);
    draw_bracket(canvas, area, area.x, 1);
    draw_bracket(canvas, area, area.x + area.width - 1, -3);
    float width = (area.width - 8) / 3, height = area.height / 3;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            float entry = entries[3 * row + column];
            Colour colour = row == column ? COLOUR_TEXT : COLOUR_ELLIPSOID;
            if (fabsf(entry) < 5e-4f * largest && row != column) colour = COLOUR_FAINT;
            Rect cell = {area.x + 2 + (float)column * width, area.y + (float)row * height, width,
                         height};
            canvas_text(canvas, cell, style_right(style_plain(11, colour)),
                        quantity_among(entry / scale, largest / scale).text);
        }
}

static void draw_inertia(const Inspection *body, Canvas *canvas, Rect *area) {
    float own[9] = {[0] = body->moments.x, [4] = body->moments.y, [8] = body->moments.z};
    float world[9];
    for (int i = 0; i < 9; i++) {
        world[i] = body->inertia[i / 3][i % 3];
        if (i / 3 != i % 3) own[i] = inspected_inertia(body, quat_identity(), i / 3, i % 3);
    }
    float largest = float_max(largest_of(own, 9), largest_of(world, 9)), scale = 1;
    char unit[40] = "kg m\u00b2";
    if (largest > 0 && (largest < 0.1f || largest >= 1e4f)) {
        scale = powf(1000, floorf(log10f(largest) / 3));
        snprintf(unit, sizeof unit, "\u00d7 %g kg m\u00b2", (double)scale);
    }
    draw_label(canvas, rect_cut_top(area, INSPECTOR_LINE), COLOUR_ELLIPSOID, "Inertia", unit);
    Rect pair = rect_cut_top(area, 61);
    float width = (pair.width - GAP) / 2;
    draw_matrix(canvas, rect_cut_left(&pair, width), "in body axes", own, scale, largest);
    draw_matrix(canvas, rect_cut_right(&pair, width), "in world axes", world, scale, largest);
}

// ---- Contacts ----

static void draw_columns(Canvas *canvas, Rect *row, TextStyle style, const char *points,
                         const char *impulse, const char *gap) {
    canvas_text(canvas, rect_cut_right(row, 76), style_right(style), gap);
    canvas_text(canvas, rect_cut_right(row, 80), style_right(style), impulse);
    canvas_text(canvas, rect_cut_right(row, 40), style_right(style), points);
}

static void draw_contacts(const Inspection *body, Canvas *canvas, Rect area, uint32_t listed) {
    Rect head = rect_cut_top(&area, INSPECTOR_LINE);
    if (listed > 0) draw_columns(canvas, &head, UNIT_STYLE, "points", "impulse", "gap");
    if (listed > 0 && listed < body->contact_count)
        canvas_print(canvas, head, LAB_LABEL_STYLE, "Contacts: %u/%u", listed, body->contact_count);
    else
        canvas_print(canvas, head, LAB_LABEL_STYLE, "Contacts: %u", body->contact_count);
    for (uint32_t i = 0; i < listed; i++) {
        const InspectedContact *contact = &body->contacts[i];
        Rect row = rect_cut_top(&area, INSPECTOR_LINE);
        TextStyle style = LAB_VALUE_STYLE;
        char points[16];
        snprintf(points, sizeof points, "%u", contact->point_count);
        draw_columns(canvas, &row, style, points, quantity_plain(contact->impulse, "N s").text,
                     quantity_with_prefix(contact->gap, "m").text);
        canvas_text(canvas, row, style, name_of(contact->other, "Body").text);
    }
}

// ---- Joints ----

/// Two lines: what it is and where it stands, and then what it bears and how far it is out.
static void draw_joint(const InspectedJoint *joint, Canvas *canvas, Rect *area) {
    const JointLoad *load = &joint->load;
    Rect row = rect_cut_top(area, INSPECTOR_LINE);
    Quantity other =
        joint->other == NO_SLOT ? (Quantity){"the world"} : name_of(joint->other, "body");
    Quantity position = joint->is_angle ? quantity_in_degrees(joint->position)
                                        : quantity_plain(joint->position, "m");
    if (load->share >= 0)
        rect_cut_right(
            &row,
            GAP
                + canvas_print(canvas, row,
                               style_right(style_plain(11, joint_strength_colour(load->share))),
                               "%.0f%% of strength", (double)(100 * load->share)));
    canvas_print(canvas, row, LAB_VALUE_STYLE, "%s to %s, at %s", joint->kind.text, other.text,
                 position.text);

    row = rect_cut_top(area, INSPECTOR_LINE);
    Colour colour = joint_error_share(load) > 1 ? COLOUR_JOINT_ERROR : COLOUR_DIM;
    rect_cut_left(&row, 10);
    canvas_print(canvas, rect_cut_right(&row, 146), style_right(style_plain(11, colour)),
                 "error %s, %s", quantity_with_prefix(load->error, "m").text,
                 quantity_in_degrees(load->angle_error).text);
    canvas_print(canvas, row, LAB_VALUE_STYLE, "%s, %s",
                 quantity_with_prefix(load->force, "N").text,
                 quantity_with_prefix(load->torque, "N m").text);
}

static void draw_joints(const Inspection *body, Canvas *canvas, Rect *area, uint32_t listed) {
    Rect head = rect_cut_top(area, INSPECTOR_LINE);
    if (listed < body->joint_count)
        canvas_print(canvas, head, LAB_LABEL_STYLE, "Joints: %u/%u", listed, body->joint_count);
    else
        canvas_print(canvas, head, LAB_LABEL_STYLE, "Joints: %u", body->joint_count);
    for (uint32_t i = 0; i < listed; i++) draw_joint(&body->joints[i], canvas, area);
}

// ---- Bonds ----

static void draw_piece(const InspectedPiece *piece, Canvas *canvas, Rect row) {
    Quantity mass = piece->is_anchored ? (Quantity){"anchored"} : quantity_plain(piece->mass, "kg");
    canvas_print(canvas, row, style_right(LAB_VALUE_STYLE), "%u %s, %s", piece->body_count,
                 piece->body_count == 1 ? "body" : "bodies", mass.text);
    canvas_print(canvas, row, LAB_LABEL_STYLE, "Piece %u", piece->id);
}

static void draw_bond(const InspectedBond *bond, Canvas *canvas, Rect row) {
    Colour colour = bond->is_cracked ? COLOUR_CRACK : joint_strength_colour(bond->share);
    char share[32] = "cracked";
    if (!bond->is_cracked)
        snprintf(share, sizeof share, "%.3g%%", round(1e3 * (double)bond->share) / 10);
    canvas_text(canvas, rect_cut_right(&row, 74), style_right(style_plain(LAB_TEXT, colour)),
                share);
    canvas_text(canvas, rect_cut_right(&row, 72), style_right(LAB_VALUE_STYLE),
                quantity_with_prefix(bond->pressure, "Pa").text);
    canvas_text(canvas, rect_cut_right(&row, 72), style_right(LAB_VALUE_STYLE),
                quantity_plain(bond->area, "m\u00b2").text);
    canvas_text(canvas, row, LAB_VALUE_STYLE, name_of(bond->other, "Body").text);
}

/// `lines` are at least 2.
static void draw_bonds(const Inspection *body, Canvas *canvas, Rect *area, uint32_t lines) {
    draw_piece(&body->piece, canvas, rect_cut_top(area, INSPECTOR_LINE));
    Rect head = rect_cut_top(area, INSPECTOR_LINE);
    uint32_t listed = lines - 2, count = body->piece.bond_count;
    if (listed > 0) {
        canvas_text(canvas, rect_cut_right(&head, 74), style_right(UNIT_STYLE), "of strength");
        canvas_text(canvas, rect_cut_right(&head, 72), style_right(UNIT_STYLE), "pressure");
        canvas_text(canvas, rect_cut_right(&head, 60), style_right(UNIT_STYLE), "area");
    }
    if (listed < count)
        canvas_print(canvas, head, LAB_LABEL_STYLE, "Bonds: %u/%u", listed, count);
    else
        canvas_print(canvas, head, LAB_LABEL_STYLE, "Bonds: %u", count);
    for (uint32_t i = 0; i < listed; i++)
        draw_bond(&body->bonds[i], canvas, rect_cut_top(area, INSPECTOR_LINE));
}

// ---- The panel ----

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static void draw_head(const Inspection *body, ShapeKind shape, bool is_pinned, KeyCaptions keys,
                      Canvas *canvas, Rect *area) {
    static const char *const nouns[SHAPE_KIND_COUNT] = {"Box",  "Sphere",   "Capsule", "Cylinder",
                                                        "Hull", "Compound", "Mesh"};
    Rect head = rect_cut_top(area, 22);
    lab_draw_hint(keys, canvas, &head, ALIGN_RIGHT, ACTION_PIN, is_pinned ? "Unpin" : "Pin");
    TextStyle title = style_bold(TEXT_BODY, is_pinned ? COLOUR_ACCENT : COLOUR_TEXT);
    Quantity name = name_of(body->slot, nouns[shape]);
    rect_cut_left(&head, canvas_text(canvas, head, title, name.text) + GAP);
    const char *state = body->is_asleep ? "asleep" : "awake";
    if (body->is_kinematic) state = "kinematic";
    if (body->piece_count > 0 && body->piece.is_anchored) state = "anchored";
    canvas_text(canvas, head, LAB_LABEL_STYLE, body->is_static ? "static" : state);

    const char *labels[] = {"Mass", "Kinetic", "Friction", "Restitution"};
    const Quantity values[] = {
        body->is_static || body->is_kinematic ? (Quantity){"\u221e"}
                                              : quantity_plain(body->mass, "kg"),
        quantity_with_prefix(body->kinetic_energy, "J"), quantity_plain(body->friction, ""),
        quantity_plain(body->restitution, "")};
    Rect strip = rect_cut_top(area, 34);
    for (int i = 0; i < 4; i++) {
        Rect cell = rect_cut_left(&strip, i < 2 ? 84 : 64);
        canvas_text(canvas, rect_cut_top(&cell, 14), UNIT_STYLE, labels[i]);
        canvas_text(canvas, rect_cut_top(&cell, 14), LAB_STRONG_STYLE, values[i].text);
    }
}

void lab_draw_inspector(const Inspection *body, ShapeKind shape, bool is_pinned, KeyCaptions keys,
                        Canvas *canvas, Rect rect) {
    if (!body) {
        rect.height = LAB_STRIP;
        canvas_fill(canvas, rect, GLASS_RADIUS, LAB_GLASS);
        canvas_text(canvas, rect_inset(rect, LAB_INSET, 0), NOTE_STYLE,
                    is_pinned ? "The pinned body is not here" : "Point at a body to inspect it");
        return;
    }
    // The joints and the bonds come first, but leave a quarter of the lines to any contacts.
    uint32_t lines = (uint32_t)lroundf((rect.height - INSPECTOR_HEIGHT) / INSPECTOR_LINE);
    uint32_t room = lines - smaller(body->listed_count, lines / 4), joints = 0, joint_lines = 0;
    if (body->joint_count > 0 && room > 0) {
        joints = smaller(body->listed_joint_count, (room - 1) / 2);
        joint_lines = 1 + 2 * joints;
    }
    uint32_t bond_lines = smaller(2 + body->listed_bond_count, room - joint_lines);
    if (body->piece_count == 0 || bond_lines < 2) bond_lines = 0;
    uint32_t listed = smaller(body->listed_count, lines - joint_lines - bond_lines);
    rect.height = INSPECTOR_HEIGHT + (float)(joint_lines + bond_lines + listed) * INSPECTOR_LINE;
    canvas_fill(canvas, rect, GLASS_RADIUS, LAB_GLASS);
    Rect area = rect_inset(rect, LAB_INSET, GAP);
    draw_head(body, shape, is_pinned, keys, canvas, &area);
    draw_motion(body, canvas, &area);
    rect_cut_top(&area, 3);
    draw_inertia(body, canvas, &area);
    rect_cut_top(&area, 4);
    if (joint_lines > 0) draw_joints(body, canvas, &area, joints);
    if (bond_lines > 0) draw_bonds(body, canvas, &area, bond_lines);
    draw_contacts(body, canvas, area, listed);
}
