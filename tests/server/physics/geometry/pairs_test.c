// Every pair of shapes, in a world, against the slow reference of pieces.h.

#include "tests/server/physics/geometry/pieces.h"
#include "tests/server/physics/geometry/random_shapes.h"
#include "tests/server/physics/geometry/touch_points.h"

enum { GROUND_KIND = ALL_SHAPE_KINDS, MAX_CONTACTS = 32 };

// The sanitisers need every path and not every pose, and make each many times slower.
#if defined(TOPPLE_SANITIZE)
enum { POSES = 300 };
#else
enum { POSES = 2000 };
#endif

/// On the ground, `a` is a slab whose top stands for it.
typedef struct {
    Solid a, b;
    bool on_ground;
    float size, size_a;  // m, of `b` and of `a`
    Pieces pieces_a, pieces_b;
    Separation truth;
} Couple;

static void measure(Couple *couple) {
    pieces_of(&couple->pieces_a, couple->a);
    pieces_of(&couple->pieces_b, couple->b);
    couple->truth =
        pieces_separation(&couple->pieces_a, &couple->pieces_b, &couple->truth.normal, 1);
}

static void end_couple(Couple *couple) {
    tp_shape_release(couple->a.shape);
    tp_shape_release(couple->b.shape);
    array_free(&couple->pieces_a);
    array_free(&couple->pieces_b);
}

/// Brings `b` in from afar, in line with `a` or not, until it is near. Returns false if it misses.
static bool approach(Random *random, Couple *couple) {
    const float size = couple->size;
    Vec3 way = quat_rotate(cube_turn((int)random_below(random, CUBE_TURNS)), X_AXIS),
         aside = random_below(random, 4) ? random_point(random, 0.3f * couple->size_a) : ZERO;
    way = random_below(random, 2) ? quat_rotate(couple->a.turn, way) : random_direction(random);
    if (couple->on_ground) way = vec3(0, -1, 0);
    couple->b.at = vec3_add_scaled(aside, way, -5 * couple->size_a);
    for (int i = 0; i < 20; i++) {
        measure(couple);
        float room = (float)couple->truth.distance;
        if (room < 0.02f * size) return true;
        couple->b.at = vec3_add_scaled(couple->b.at, way, room - 0.01f * size);
    }
    return false;
}

static void set_distance(Couple *couple, float distance) {
    couple->b.at = vec3_add_scaled(couple->b.at, couple->truth.normal,
                                   distance - (float)couple->truth.distance);
    measure(couple);
}

/// Each kind meets the ground, a mesh and each other kind, in turn. Either may be static.
static Couple next_couple(Rig *rig, int poses) {
    int kind_b = 0, kind_a = choose_below(rig, "pair", 33);
    while (kind_a > GROUND_KIND - kind_b) kind_a -= GROUND_KIND + 1 - kind_b++;
    kind_a += kind_b;
    choose_below(rig, "pose", poses);
    Random *random = &rig->random;
    Couple couple = {.on_ground = kind_a == GROUND_KIND, .size = random_scale(random, 0.2f, 10)};
    couple.size_a = random_below(random, 4) ? couple.size : random_scale(random, couple.size, 60);
    couple.a = (Solid){tp_box(200, 20, 200), {0, -10, 0}, .turn = quat_identity()};
    if (!couple.on_ground) {
        couple.a = (Solid){.shape = random_any_shape(random, kind_a, couple.size_a)};
        couple.a.turn = random_below(random, 4) ? random_orientation(random) : quat_identity();
        couple.a.fixed = kind_a == TP_MESH || random_below(random, 2);
        couple.a.kinematic = couple.a.fixed && random_below(random, 2);
        couple.a.fixed &= !couple.a.kinematic;
    }
    couple.b.shape = random_any_shape(random, kind_b, couple.size);
    do couple.b.turn = random_turn_near(random, couple.a.turn);
    while (!approach(random, &couple));
    return couple;
}

/// Returns `b`'s handle, and writes `a`'s.
static tp_body begin_world(Rig *rig, const Couple *couple, tp_body *a) {
    tp_world_def def = space();
    def.has_ground = couple->on_ground;
    rig_begin(rig, def);
    *a = couple->on_ground ? (tp_body){0} : rig_add_solid(rig, couple->a);
    return rig_add_solid(rig, couple->b);
}

typedef struct {
    tp_contact items[MAX_CONTACTS];
    int count;
} Contacts;

static void gather(void *context, const tp_contact *contact) {
    Contacts *contacts = context;
    assert_true(contacts->count < MAX_CONTACTS);
    contacts->items[contacts->count++] = *contact;
}

/// m: a hull's face may be warped by half a millimetre.
static double tolerance_of(const Couple *couple) {
    return 6e-4 + 2e-4 * (double)couple->size;
}

/// How far `point` is from being on `own`, with `other` a `gap` away along `outwards`. A round side
/// is a row of balls, and a point may be on one of those where that is not quite the nearest.
static double misfit(const Pieces *own, const Pieces *other, Vec3 point, Vec3 outwards, float gap) {
    const double off_other = pieces_off_surface(other, vec3_add_scaled(point, outwards, gap), 0);
    double least = fmax(pieces_off_surface(own, point, 0), off_other);
    for (const Piece *each = own->items; each < own->items + own->count && least > 1e-4; each++) {
        const double radius = each->radius + each->disc;
        if (radius == 0) continue;
        Vec3 centre = vec3_add_scaled(point, outwards, (float)-radius);
        double off = fmin(off_other, pieces_off_surface(other, centre, radius + (double)gap));
        least = fmin(least, fmax(piece_off_axis(each, centre), off));
    }
    return least;
}

static double roundest(const Pieces *pieces) {
    double most = 0;
    for (size_t i = 0; i < pieces->count; i++)
        most = fmax(most, pieces->items[i].radius + pieces->items[i].disc);
    return most;
}

static void each_point_is_on_one_surface_and_its_gap_from_the_other(Rig *rig) {
    while (rig_next(rig)) {
        Couple couple = next_couple(rig, POSES / 2);
        set_distance(&couple, -1e-3f - random_between(&rig->random, 1e-5f, 0.005f) * couple.size);
        tp_body a, b = begin_world(rig, &couple, &a);
        TouchPoint points[4 * MAX_CONTACTS];
        int count = touch_points(rig->world, a, b, points, COUNT_OF(points));
        assert_at_least(count, couple.truth.distance < -1e-3);
        // Round sides that lie side by side have further points up to a tenth of their radii apart.
        const double beside = 0.1 * (roundest(&couple.pieces_a) + roundest(&couple.pieces_b));
        for (const TouchPoint *each = points; each < points + count; each++) {
            Vec3 on_a = vec3_add_scaled(each->on_b, each->normal, -each->gap);
            double off = misfit(&couple.pieces_b, &couple.pieces_a, each->on_b,
                                vec3_negate(each->normal), each->gap);
            if (off > tolerance_of(&couple))
                off = fmin(
                    off, misfit(&couple.pieces_a, &couple.pieces_b, on_a, each->normal, each->gap));
            bool is_deepest = (double)each->gap < couple.truth.distance + 1e-4;
            assert_at_most(off, tolerance_of(&couple) - couple.truth.distance
                                    + (is_deepest && couple.a.shape.kind != TP_MESH ? 0 : beside));
        }
        end_couple(&couple);
    }
}

static Vec3 normal_towards(const tp_contact *contact, tp_body body) {
    return vec3_scale(from_tp(contact->normal), same_body(contact->a, body) ? -1 : 1);
}

/// The least of any point, and the normal that goes with it.
static Separation least_gap(const Contacts *contacts, tp_body b) {
    Separation least = {.distance = HUGE_VAL};
    for (const tp_contact *each = contacts->items; each < contacts->items + contacts->count; each++)
        for (int i = 0; i < each->point_count; i++)
            if ((double)each->points[i].gap < least.distance)
                least = (Separation){(double)each->points[i].gap, normal_towards(each, b)};
    return least;
}

/// The library may have found a better way out than the reference did, which that then measures.
static double true_distance(const Couple *couple, const Contacts *contacts, tp_body b) {
    Vec3 hints[MAX_CONTACTS + 1] = {couple->truth.normal};
    for (int i = 0; i < contacts->count; i++) hints[i + 1] = normal_towards(&contacts->items[i], b);
    return pieces_separation(&couple->pieces_a, &couple->pieces_b, hints, contacts->count + 1)
        .distance;
}

typedef struct {
    int apart;           // that had a contact
    int lenient, exact;  // that could have taken a face's normal for an edge's, and did not
} Tally;

/// Steps a world with the two in it.
static void check_gap_and_normal(Rig *rig, const Couple *couple, Tally *tally) {
    tp_body a, b = begin_world(rig, couple, &a);
    rig_step(rig, 1);
    Contacts contacts = {0};
    tp_world_visit_contacts(rig->world, true, gather, &contacts);
    const Separation found = least_gap(&contacts, b);
    // An overlap of under a millimetre may be a graze, which rightly gets no points.
    const bool may_graze = couple->truth.distance > -1e-3;
    assert_at_least(contacts.count, !may_graze);
    if (contacts.count == 0) return;

    const double tolerance = tolerance_of(couple), truth = true_distance(couple, &contacts, b);
    assert_near(vec3_length(found.normal), 1, 1e-4);

    // Any way out of up to 2 mm will do, and a mesh would rather be left by a face than by an edge.
    const bool is_mesh = couple->a.shape.kind == TP_MESH;
    const double share = is_mesh ? 0.25 : 0,
                 deepest = truth > 0 && !is_mesh ? truth : fmin((1 + share) * truth, -2e-3);
    assert_at_least(found.distance - deepest, -tolerance);
    if (!may_graze) assert_at_most(found.distance - (1 - share) * truth, tolerance);

    double along =
        pieces_gap_along(&couple->pieces_a, &couple->pieces_b, found.normal, found.distance);
    double error = fmax(found.distance - truth, fabs(along - found.distance));
    tally->apart += truth > 0;
    if (may_graze || is_mesh) {
        tally->lenient++;
        tally->exact += error <= tolerance;
    } else {
        assert_at_most(error, tolerance);
    }
}

static void each_pair_has_the_gap_and_the_normal_of_the_reference(Rig *rig) {
    Tally tally = {0};
    while (rig_next(rig)) {
        Couple couple = next_couple(rig, POSES);
        set_distance(&couple, random_below(&rig->random, 2)
                                  ? -1e-3f - random_between(&rig->random, 0, 0.005f) * couple.size
                                  : random_between(&rig->random, -1e-3f, 3e-3f));
        check_gap_and_normal(rig, &couple, &tally);
        end_couple(&couple);
    }
    assert_at_least(tally.apart, 8 * POSES);
    assert_at_least(tally.exact, 0.999 * tally.lenient);
}

static void convex_shapes_that_overlap_deeply_take_the_shortest_way_out(Rig *rig) {
    while (rig_next(rig)) {
        Couple couple = next_couple(rig, POSES / 4);
        set_distance(&couple, -random_between(&rig->random, 0.02f, 0.5f) * couple.size);
        if (couple.pieces_a.count * couple.pieces_b.count == 1)
            check_gap_and_normal(rig, &couple, &(Tally){0});
        end_couple(&couple);
    }
}

static void overlaps_and_sensors_notice_just_what_the_reference_does(Rig *rig) {
    while (rig_next(rig)) {
        Couple couple = next_couple(rig, POSES / 4);
        float distance = random_scale(&rig->random, 2e-3f, 0.2f * couple.size);
        set_distance(&couple, random_below(&rig->random, 2) ? distance : -distance);
        *(couple.on_ground || random_below(&rig->random, 2) ? &couple.b.sensor : &couple.a.sensor) =
            true;
        tp_body a, b = begin_world(rig, &couple, &a);
        if (fabs(couple.truth.distance) > 1e-3) {
            const bool overlaps = couple.truth.distance < 0;
            for (int side = 0; side < 2 && !couple.on_ground; side++) {
                tp_body_def probe = solid_def(side ? couple.b : couple.a);
                tp_query_filter filter = {.ignore = side ? b : a, .sensors = true};
                assert_near(tp_world_overlap_with(rig->world, probe.shape, probe.position,
                                                  probe.orientation, filter, NULL, 0),
                            overlaps, 0);
            }
            rig_step(rig, 1);
            size_t events;
            tp_world_sensor_events(rig->world, &events);
            assert_near(events, overlaps, 0);
        }
        end_couple(&couple);
    }
}

/// About the radius of the largest ball in any piece. A mesh has no limit.
static double thickest(const Pieces *pieces) {
    double most = 0;
    for (Piece *each = pieces->items; each < pieces->items + pieces->count; each++) {
        for (int i = 0; i <= each->point_count; i++) {
            Vec3 inner = double3_round(each->middle);
            if (i > 0) inner = vec3_lerp(inner, double3_round(each->points[i - 1]), 0.15f);
            most = fmax(most, -pieces_to_point(&(Pieces){each, 1, 1}, inner).distance);
        }
    }
    return pieces->items[0].point_count == 3 ? HUGE_VAL : most;
}

/// It is thrown at the nearest point. What cannot give way never has the whole of the thinner piece
/// inside it. Of two that can, the thinner may sink as far as the middle of the other.
static void no_pair_passes_through_or_gains_energy_in_a_hit(Rig *rig) {
    int throws = 0, hits = 0, too_deep = 0;
    while (rig_next(rig)) {
        Couple couple = next_couple(rig, POSES / 10);
        float speed = random_scale(&rig->random, 2, 200) * couple.size / 2;
        couple.b.velocity = vec3_scale(couple.truth.normal, -speed);
        float spin = random_scale(&rig->random, 1e-3f, 20);
        couple.b.spin = vec3_scale(random_direction(&rig->random), spin);
        couple.b.friction = couple.a.friction = (float)random_below(&rig->random, 2);
        tp_body a, b = begin_world(rig, &couple, &a);
        const double energy = rig_energy(rig), thick_a = thickest(&couple.pieces_a),
                     thick_b = thickest(&couple.pieces_b);
        double deepest = 2 * fmin(thick_a, thick_b);
        if (!couple.on_ground && !couple.a.fixed && !couple.a.kinematic)
            deepest = fmax(deepest, fmax(thick_a, thick_b));
        for (int step = 0; step < 4; step++) {
            rig_step(rig, 1);
            if (!couple.on_ground) couple.a = solid_now(rig, a, couple.a);
            couple.b = solid_now(rig, b, couple.b);
            measure(&couple);
            if (step == 0) assert_at_least(couple.truth.distance / deepest, -1);
            too_deep += couple.truth.distance < -deepest;
            assert_at_most(rig_energy(rig) / energy, 1.01);
        }
        // Only a spin can turn it aside in time, and then seldom.
        throws += speed > 10 * couple.size;
        hits += speed > 10 * couple.size && rig_energy(rig) < 0.999 * energy;
        end_couple(&couple);
    }
    assert_at_most(too_deep, 2);  // for a step, as one whirls off the edge of another
    assert_at_least(hits, 0.998 * throws);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(each_pair_has_the_gap_and_the_normal_of_the_reference),
        rig_test(each_point_is_on_one_surface_and_its_gap_from_the_other),
        rig_test(convex_shapes_that_overlap_deeply_take_the_shortest_way_out),
        rig_test(overlaps_and_sensors_notice_just_what_the_reference_does),
        rig_test(no_pair_passes_through_or_gains_energy_in_a_hit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
