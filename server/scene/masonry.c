#include "server/scene/masonry.h"

#include "common/base/memory.h"
#include "server/scene/convert.h"

/// A stone is a run of cells with the same label. A lintel's is below OPEN, and others' are above.
enum { OPEN = -1 };

typedef struct {
    const Masonry *masonry;
    ShapeLibrary *shapes;
    Stones *stones;  // NULL to count them alone
    uint64_t count;
    tp_problem problem;

    // The course of one side that is being laid.
    MasonrySide along;
    uint32_t side, course;
    uint32_t first, end;  // its cells
    float bottom, rise;   // m
    int32_t *labels;      // by cell
} Mason;

static Quat turn_about_y(double degrees) {
    DoubleSinCos half = degrees_sin_cos(degrees / 2);
    return (Quat){0, (float)half.sin, 0, (float)half.cos};
}

static bool is_in_gable(const Mason *mason) {
    return mason->course >= mason->masonry->courses && mason->masonry->gable_courses > 0;
}

// ---- Straight stones ----

/// m from the middle of a side to where a cell begins.
static float cell_start(const Mason *mason, uint32_t cell) {
    const MasonrySide *side = &mason->along;
    if (cell == 0 || cell == side->cells) return (cell == 0 ? -0.5f : 0.5f) * side->length;
    return ((float)cell - (float)side->cells / 2) * side->cell;
}

/// m from the middle of a gable to its slope, at the bottom of a course.
static float gable_reach(const Mason *mason, uint32_t course) {
    const Masonry *masonry = mason->masonry;
    uint32_t above = masonry->courses + masonry->gable_courses - course;
    return mason->along.length / 2 * (float)above / (float)masonry->gable_courses;
}

static Pose pose_in_side(const Mason *mason, float x) {
    const Masonry *masonry = mason->masonry;
    float across = masonry->sides[1 - mason->side % 2].length;
    float out = masonry->plan == PLAN_ROOM ? (across - masonry->thickness) / 2 : 0;
    Quat turn = turn_about_y(90.0 * mason->side);
    return (Pose){quat_rotate(turn, vec3(x, mason->bottom + mason->rise / 2, out)), turn};
}

/// The ends of a wall are flush, and every other end leaves half of the gap.
static void lay_box(Mason *mason, uint32_t from, uint32_t to) {
    const Masonry *masonry = mason->masonry;
    float corner = masonry->plan == PLAN_ROOM ? masonry->thickness - mason->along.cell : 0;
    float left = from == 0 ? corner : -masonry->gap / 2;
    float right = to == mason->along.cells ? corner : -masonry->gap / 2;
    float length = (float)(to - from) * mason->along.cell + (left + right);
    float middle = (float)(from + to) / 2 - (float)mason->along.cells / 2;
    array_push(mason->stones,
               (Stone){tp_box(length, mason->rise, masonry->thickness),
                       pose_in_side(mason, middle * mason->along.cell + (right - left) / 2)});
}

/// One at either end of a gable's course, which is cut to the slope.
static void lay_sloped(Mason *mason, uint32_t from, uint32_t to) {
    const Masonry *masonry = mason->masonry;
    float left = cell_start(mason, from), right = cell_start(mason, to);
    float middle = (left + right) / 2;
    tp_vec3 points[8];
    for (uint32_t i = 0; i < 8; i++) {
        float reach = gable_reach(mason, mason->course + (i >> 1 & 1));
        float x = i & 1 ? (to == mason->end ? reach : right - masonry->gap / 2)
                        : (from == mason->first ? -reach : left + masonry->gap / 2);
        points[i] = (tp_vec3){x - middle, (i & 2 ? 0.5f : -0.5f) * mason->rise,
                              (i & 4 ? 0.5f : -0.5f) * masonry->thickness};
    }
    mason->problem =
        stones_add_hull(mason->stones, points, 8, pose_in_side(mason, middle), mason->shapes);
}

// ---- Wedges ----

/// m to the outside, at the bottom of a course. Battlements do not taper.
static float ring_radius(const Masonry *masonry, uint32_t course) {
    float up = float_min((float)course / (float)masonry->courses, 1);
    return masonry->radius + (masonry->top_radius - masonry->radius) * up;
}

/// It is shaped at +Z, so that equal wedges share a hull. A lintel's outside follows the curve.
static void lay_wedge(Mason *mason, uint32_t from, uint32_t to) {
    const Masonry *masonry = mason->masonry;
    double cell = 360.0 / mason->along.cells;
    float origin = ring_radius(masonry, mason->course) - masonry->thickness / 2;
    uint32_t facets = (to - from + 1) / 2;
    ARRAY(tp_vec3) points = {0};
    for (uint32_t i = 0; i <= facets; i++) {
        DoubleSinCos bearing = degrees_sin_cos(cell * (to - from) * ((double)i / facets - 0.5));
        Vec3 out = vec3((float)bearing.sin, 0, (float)bearing.cos);
        float inset = i == 0 ? masonry->gap / 2 : i == facets ? -masonry->gap / 2 : 0;
        for (uint32_t corner = 0; corner < (i % facets == 0 ? 4U : 2U); corner++) {
            float radius = ring_radius(masonry, mason->course + (corner & 1))
                           - (corner & 2 ? masonry->thickness : 0);
            array_push(&points, (tp_vec3){out.x * radius + out.z * inset,
                                          (corner & 1 ? 0.5f : -0.5f) * mason->rise,
                                          out.z * radius - out.x * inset - origin});
        }
    }
    Quat turn = turn_about_y(cell * (from + to) / 2);
    Pose pose = {quat_rotate(turn, vec3(0, mason->bottom + mason->rise / 2, origin)), turn};
    mason->problem =
        stones_add_hull(mason->stones, points.items, points.count, pose, mason->shapes);
    array_free(&points);
}

// ---- Courses ----

/// In a ring, the cells go round once more.
static int32_t *label_at(const Mason *mason, uint32_t cell) {
    return &mason->labels[cell < mason->along.cells ? cell : cell - mason->along.cells];
}

static void label_cells(const Mason *mason, uint32_t first, uint32_t count, int32_t label) {
    for (uint32_t i = 0; i < count; i++) *label_at(mason, first + i) = label;
}

/// Whole stones about half a stone apart, with one at each end of a side.
static void label_merlons(const Mason *mason) {
    uint64_t cells = mason->along.cells;
    bool is_ring = mason->masonry->plan == PLAN_RING;
    uint64_t spaces = is_ring ? cells / 3 : cells < 5 ? 0 : (cells - 2) / 3;
    label_cells(mason, 0, (uint32_t)cells, spaces > 0 ? OPEN : 0);
    for (uint64_t i = 0; spaces > 0 && i < spaces + !is_ring; i++)
        label_cells(mason, (uint32_t)(i * (is_ring ? cells : cells - 2) / spaces), 2, (int32_t)i);
}

/// A lintel bears on one cell at each side. No lintel crosses another opening.
static void label_openings(const Mason *mason) {
    const Masonry *masonry = mason->masonry;
    for (uint32_t i = 0; i < masonry->opening_count; i++) {
        const Opening *opening = &masonry->openings[i];
        if (opening->side == mason->side && opening->course + opening->courses == mason->course)
            label_cells(mason, (opening->cell > 0 ? opening->cell : mason->along.cells) - 1,
                        opening->cells + 2, OPEN - 1 - (int32_t)i);
    }
    for (uint32_t i = 0; i < masonry->opening_count; i++) {
        const Opening *opening = &masonry->openings[i];
        if (opening->side == mason->side && mason->course >= opening->course
            && mason->course < opening->course + opening->courses)
            label_cells(mason, opening->cell, opening->cells, OPEN);
    }
}

/// Keeps the cells that lie well within the top of a gable's course, or else all as one stone.
static void narrow_to_gable(Mason *mason) {
    uint32_t cells = mason->along.cells, first = 0;
    float limit = mason->along.cell / 2 - gable_reach(mason, mason->course + 1);
    while (2 * first + 2 < cells && cell_start(mason, first + 1) < limit) first++;
    mason->first = first;
    mason->end = cells - first;
    if (mason->end - first <= 2) label_cells(mason, first, mason->end - first, 0);
}

/// A running bond, in which the sides of a room take turns at the corners.
static void label_course(Mason *mason) {
    const Masonry *masonry = mason->masonry;
    uint32_t cells = mason->along.cells, shift = (mason->course + mason->side) % 2;
    for (uint32_t i = 0; i < cells; i++) mason->labels[i] = (int32_t)((i + shift) / 2);
    if (masonry->plan == PLAN_RING && shift) mason->labels[cells - 1] = 0;
    if (masonry->has_battlements && mason->course == masonry->courses) label_merlons(mason);
    label_openings(mason);

    mason->first = masonry->plan == PLAN_ROOM ? shift : 0;
    mason->end = cells - mason->first;
    if (is_in_gable(mason)) narrow_to_gable(mason);
    if (masonry->plan != PLAN_RING) return;
    while (mason->first < cells && *label_at(mason, mason->first) == mason->labels[cells - 1])
        mason->first++;
    mason->end = mason->first + cells;
}

static void lay_course(Mason *mason) {
    label_course(mason);
    for (uint32_t from = mason->first, to; from < mason->end && !mason->problem.field; from = to) {
        int32_t label = *label_at(mason, from);
        for (to = from + 1; to < mason->end && *label_at(mason, to) == label;) to++;
        mason->count += label != OPEN;
        if (label == OPEN || !mason->stones) continue;
        if (mason->masonry->plan == PLAN_RING)
            lay_wedge(mason, from, to);
        else if (is_in_gable(mason) && (from == mason->first || to == mason->end))
            lay_sloped(mason, from, to);
        else
            lay_box(mason, from, to);
    }
}

static Mason lay_all(Mason mason) {
    const Masonry *masonry = mason.masonry;
    uint32_t sides = masonry->plan == PLAN_ROOM ? 4 : 1, walls = masonry->courses;
    mason.labels =
        memory_allocate(masonry->sides[0].cells + masonry->sides[1].cells, sizeof *mason.labels);
    for (; mason.course < walls + masonry->gable_courses + masonry->has_battlements;
         mason.course++) {
        bool is_gable = is_in_gable(&mason);
        mason.rise = is_gable ? masonry->gable / (float)masonry->gable_courses
                              : masonry->height / (float)walls;
        mason.bottom = is_gable ? masonry->height + (float)(mason.course - walls) * mason.rise
                                : (float)mason.course * mason.rise;
        for (mason.side = 0; mason.side < sides; mason.side++) {
            mason.along = masonry->sides[mason.side % 2];
            if (!is_gable || sides == 1 || mason.side % 2) lay_course(&mason);
        }
    }
    free(mason.labels);
    return mason;
}

uint64_t masonry_stone_count(const Masonry *masonry) {
    return lay_all((Mason){.masonry = masonry}).count;
}

tp_problem masonry_lay(const Masonry *masonry, ShapeLibrary *shapes, Stones *stones) {
    return lay_all((Mason){.masonry = masonry, .shapes = shapes, .stones = stones}).problem;
}
