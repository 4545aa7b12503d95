// Casts and blasts at every kind of shape, against the slow reference of pieces.h.

#include "tests/server/physics/geometry/pieces.h"
#include "tests/server/physics/geometry/random_shapes.h"

enum { POSES = 1000 };  // for each kind, in each place

typedef struct {
    Solid solid;
    Pieces pieces;
    tp_body body;
    float size;
} Target;

static Target begin_target(Rig *rig, int kinds) {
    Random *random = &rig->random;
    int kind = choose_below(rig, "kind", kinds);
    Vec3 place = vec3(choose(rig, "place", 0, 300), 0, 0);
    choose_below(rig, "pose", POSES);
    Target target = {.size = random_scale(random, 0.2f, 10)};
    target.solid = (Solid){random_any_shape(random, kind, target.size), place,
                           random_turn_near(random, quat_identity()), .fixed = kind == TP_MESH};
    rig_begin(rig, space());
    target.body = rig_add_solid(rig, target.solid);
    tp_shape_release(target.solid.shape);
    pieces_of(&target.pieces, target.solid);
    return target;
}

static const double FUZZ = 1e-3;  // m: answers may go either way this close to a surface

/// Walks by the distance to the pieces until a ball of that radius touches them.
static double walk_to(const Pieces *pieces, Vec3 origin, Vec3 way, double radius, double range) {
    for (double done = 0; done <= range;) {
        double room =
            pieces_to_point(pieces, vec3_add_scaled(origin, way, (float)done)).distance - radius;
        if (room < FUZZ / 10) return done;
        done += room;
    }
    return HUGE_VAL;
}

static void a_cast_ends_where_the_reference_first_touches(Rig *rig) {
    int hits = 0;
    while (rig_next(rig)) {
        Target target = begin_target(rig, ALL_SHAPE_KINDS);
        Random *random = &rig->random;
        Vec3 way = random_below(random, 4) ? random_direction(random)
                                           : quat_rotate(target.solid.turn, X_AXIS),
             aside = random_below(random, 4) ? random_point(random, 0.4f * target.size) : ZERO;
        float away = random_scale(random, 3, 30) * target.size,
              range = away + random_between(random, -1, 3) * target.size,
              radius =
                  random_below(random, 2) ? 0 : random_scale(random, 0.01f, 0.5f) * target.size;
        Vec3 origin = vec3_add_scaled(vec3_add(target.solid.at, aside), way, -away);
        // A triangle has no inside to reach into.
        double shrunk = (double)radius - FUZZ;
        if (target.solid.fixed && shrunk < 0) shrunk = 0;
        double latest = walk_to(&target.pieces, origin, way, shrunk, (double)range - FUZZ);
        tp_hit hit;
        if (tp_world_cast_sphere(rig->world, to_tp(origin), radius, to_tp(way), range, &hit)) {
            Vec3 centre = vec3_add_scaled(origin, way, hit.distance), point = from_tp(hit.point),
                 normal = from_tp(hit.normal);
            float back = vec3_dot(normal, way);
            assert_at_most(back, 1e-2);
            assert_at_most(((double)hit.distance - fmin(latest, (double)range)) * (double)-back,
                           FUZZ);
            assert_near(pieces_to_point(&target.pieces, centre).distance, radius, FUZZ);
            assert_vec3_near(vec3_add_scaled(point, normal, radius), centre, FUZZ);
            assert_at_most(pieces_off_surface(&target.pieces, point, 0), FUZZ);
            Piece touch = {.point_count = 1, .points = {double3_from(point)}};
            assert_near(pieces_gap_along(&target.pieces, &(Pieces){&touch, 1, 1}, normal, 0), 0,
                        FUZZ * (1 + (double)target.size));
            hits++;
        } else {
            assert_near(isfinite(latest), 0, 0);
        }
        array_free(&target.pieces);
    }
    assert_at_least(hits, 4 * POSES);
}

static bool note_hit(tp_blast_hit *hit, void *last) {
    *(tp_blast_hit *)last = *hit;
    return true;
}

static void a_blast_pushes_at_the_nearest_point_of_the_reference(Rig *rig) {
    while (rig_next(rig)) {
        Target target = begin_target(rig, TP_MESH);
        Vec3 centre = vec3_add(target.solid.at, random_point(&rig->random, 1.2f * target.size));
        double distance = fmax(pieces_to_point(&target.pieces, centre).distance, 0);
        tp_blast_hit hit;
        tp_blast_def blast = {
            to_tp(centre),      target.size,    1, .tumbles = random_below(&rig->random, 2),
            .filter = note_hit, .context = &hit};
        size_t pushed = tp_world_blast_with(rig->world, &blast);
        if (fabs(distance - (double)target.size) > FUZZ)
            assert_near(pushed, distance < (double)target.size, 0);
        if (pushed > 0) assert_near((1 - hit.falloff) * target.size, distance, FUZZ);
        if (pushed > 0 && !blast.tumbles && distance > FUZZ) {
            Vec3 point = from_tp(hit.point);
            assert_at_most(pieces_off_surface(&target.pieces, point, 0), FUZZ);
            assert_vec3_near(vec3_add_scaled(centre, from_tp(hit.direction), (float)distance),
                             point, FUZZ);
        }
        array_free(&target.pieces);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_cast_ends_where_the_reference_first_touches),
        rig_test(a_blast_pushes_at_the_nearest_point_of_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
