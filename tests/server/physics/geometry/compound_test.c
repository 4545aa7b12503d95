// Compounds: their mass, their references, and taking parts away.

#include "server/physics/geometry/compound.h"

#include "server/physics/api/validate.h"
#include "tests/server/physics/rig.h"

static tp_part part_at(tp_shape shape, Vec3 position) {
    tp_part part = tp_part_default(shape);
    part.position = to_tp(position);
    return part;
}

static tp_shape compound_of(const tp_part *parts, size_t count) {
    tp_shape compound;
    assert_null(tp_compound_create(parts, count, &compound).field);
    return compound;
}

/// Three cubes, with their centre of mass at (1/3, 1/3, 0).
static tp_shape letter_l(void) {
    tp_shape cube = tp_box(1, 1, 1);
    return compound_of(
        (tp_part[]){part_at(cube, ZERO), part_at(cube, X_AXIS), part_at(cube, Y_AXIS)}, 3);
}

static tp_shape random_rock(Random *random) {
    tp_vec3 points[16];
    for (size_t i = 0; i < COUNT_OF(points); i++) points[i] = to_tp(random_direction(random));
    tp_shape rock;
    assert_null(tp_hull_create(points, COUNT_OF(points), &rock).field);
    return rock;
}

static void random_parts(Random *random, tp_shape rock, tp_part *parts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const tp_shape shapes[] = {random_shape(random, (int)(i % SHAPE_KINDS), 0.1f, 1), rock,
                                   tp_cylinder(0.3f, random_between(random, 0.1f, 2))};
        parts[i] = part_at(shapes[random_below(random, 3)], random_point(random, 3));
        parts[i].shape.offset = to_tp(random_point(random, 0.5f));
        parts[i].orientation = quat_to_tp(random_orientation(random));
        parts[i].density = random_scale(random, 0.1f, 10);
    }
}

static void assert_tensors_near(tp_mat3 tensor, tp_mat3 expected, double tolerance) {
    for (int i = 0; i < 9; i++)
        assert_near(tensor.m[i / 3][i % 3], expected.m[i / 3][i % 3], tolerance);
}

static tp_shape shape_of(const Rig *rig, tp_body body) {
    tp_shape shape;
    assert_true(tp_body_get_shape(rig->world, body, &shape));
    return shape;
}

static float mass_of(const Rig *rig, tp_body body) {
    tp_body_details details;
    assert_true(tp_body_get_details(rig->world, body, &details));
    return details.mass;
}

static size_t references(tp_shape shape) {
    return atomic_load(&shape.geometry->references);
}

static void an_l_and_a_cylinder_have_their_textbook_tensors(Rig *rig) {
    rig_begin(rig, space());
    tp_shape letter = letter_l(), cylinder = tp_cylinder(0.5f, 2);
    tp_mat3 tensor;
    tp_body_get_inertia(rig->world, rig_add(rig, letter, ZERO, .mass = 3), &tensor);
    assert_tensors_near(
        tensor, (tp_mat3){{{7 / 6.0f, 1 / 3.0f, 0}, {1 / 3.0f, 7 / 6.0f, 0}, {0, 0, 11 / 6.0f}}},
        1e-6);
    tp_body_get_inertia(rig->world, rig_add(rig, cylinder, {9, 0, 0}, .mass = 12), &tensor);
    assert_tensors_near(tensor, (tp_mat3){{{4.75f, 0, 0}, {0, 1.5f, 0}, {0, 0, 4.75f}}}, 1e-6);
    assert_near(tp_shape_get_details(letter).volume, 3, 0);
    assert_near(tp_shape_get_details(cylinder).volume, PI / 2, 1e-6);
    tp_shape_release(letter);
}

/// Welded together and spun as one, separate bodies would have the same momenta.
static void a_compound_has_the_momenta_of_its_parts_as_bodies(Rig *rig) {
    tp_shape rock = random_rock(&rig->random);
    while (rig_next(rig)) {
        tp_part parts[40];
        size_t count = (size_t)choose(rig, "parts", 1, 2, 5, 40);
        choose_below(rig, "case", 20);
        random_parts(&rig->random, rock, parts, count);
        Vec3 spin = random_direction(&rig->random);
        rig_begin(rig, space());
        float mass = 0;
        for (const tp_part *part = parts; part < parts + count; part++) {
            tp_shape_details own = tp_shape_get_details(part->shape);
            Quat turn = quat_from_public(part->orientation);
            Vec3 at = from_tp(part->position),
                 centre = vec3_add(at, quat_rotate(turn, from_tp(own.centre)));
            float share = 100 * part->density * own.volume;
            rig_add(rig, part->shape, at, turn, vec3_cross(spin, centre), spin, share);
            mass += share;
        }
        Vec3 linear = rig_momentum(rig), angular = rig_angular_momentum(rig);
        rig_begin(rig, space());
        tp_shape compound = compound_of(parts, count);
        Vec3 centre = from_tp(tp_shape_get_details(compound).centre);
        rig_add(rig, compound, ZERO, .velocity = vec3_cross(spin, centre), .spin = spin,
                .mass = mass);
        assert_vec3_near(rig_momentum(rig), linear, 3e-6f * mass);
        assert_vec3_near(rig_angular_momentum(rig), angular, 2e-5f * mass);
        tp_shape_release(compound);
    }
    tp_shape_release(rock);
}

static void a_bad_part_is_refused_by_name(Rig *rig) {
    static const char *const fields[] = {"shape",       "radius",  "length",   "position",
                                         "orientation", "density", "friction", "restitution"};
    tp_shape letter = letter_l(), made;
    while (rig_next(rig)) {
        int field = choose_below(rig, "field", COUNT_OF(fields));
        tp_part parts[2] = {tp_part_default(tp_sphere(1)), tp_part_default(tp_cylinder(1, 1))},
                *bad = &parts[1];
        float *const numbers[] = {&bad->shape.radius,  &bad->shape.length, &bad->position.y,
                                  &bad->orientation.w, &bad->density,      &bad->friction,
                                  &bad->restitution};
        if (field == 0)
            bad->shape = letter;
        else
            *numbers[field - 1] = choose(rig, "value", NAN, 1e20f, -INFINITY);
        assert_string_equal(tp_part_check(bad).field, fields[field]);
        assert_string_equal(tp_compound_create(parts, 2, &made).field, "parts");
    }
    assert_string_equal(tp_compound_create(NULL, 0, &made).field, "parts");
    assert_string_equal(tp_compound_create(NULL, TP_MAX_PARTS + 1, &made).field, "parts");
    tp_shape_release(letter);
}

static void a_geometry_lasts_as_long_as_a_part_a_body_or_a_copy_has_it(Rig *rig) {
    rig_begin(rig, space());
    tp_shape rock = random_rock(&rig->random),
             pair = compound_of((tp_part[]){part_at(rock, ZERO), part_at(rock, X_AXIS)}, 2);
    tp_body first = rig_add(rig, pair, ZERO), second = rig_add(rig, pair, {9, 0, 0});
    tp_shape_release(pair);
    assert_true(tp_body_remove_parts(rig->world, first, (uint32_t[]){0}, 1));
    tp_world_def def = space();
    tp_world *copy = tp_world_create(&def);
    tp_world_copy(copy, rig->world);
    tp_world_copy(copy, rig->world);
    tp_world_remove_body(rig->world, first);
    tp_world_remove_body(rig->world, second);
    assert_int_equal(references(rock), 3);
    tp_world_remove_body(copy, second);
    assert_int_equal(references(rock), 3);
    tp_world_copy(copy, rig->world);
    assert_int_equal(references(rock), 1);
    tp_world_add_body(copy, (tp_body_def[]){solid_def((Solid){.shape = rock})});
    assert_int_equal(references(rock), 2);
    tp_world_destroy(copy);
    assert_int_equal(references(rock), 1);
    tp_shape_release(rock);
}

static void what_is_left_is_as_if_it_were_made_so_in_any_order(Rig *rig) {
    enum { COUNT = 200 };
    tp_shape rock = random_rock(&rig->random);
    while (rig_next(rig)) {
        tp_part parts[COUNT], rest[COUNT];
        uint32_t ids[COUNT], gone = (uint32_t)choose(rig, "removed", 1, 100, COUNT - 1), kept = 0;
        random_parts(&rig->random, rock, parts, COUNT);
        for (uint32_t i = 0; i < gone; i++) ids[i] = i * 37 % COUNT;
        parts[0].density = choose(rig, "density", 1, 1e6f);
        tp_shape whole = compound_of(parts, COUNT);
        rig_begin(rig, space());
        tp_body at_once = rig_add(rig, whole, ZERO), in_turn = rig_add(rig, whole, ZERO),
                other = rig_add(rig, whole, ZERO);
        assert_true(tp_body_remove_parts(rig->world, at_once, ids, gone));
        for (uint32_t i = gone; i-- > 0;)
            assert_true(tp_body_remove_parts(rig->world, in_turn, &ids[i], gone - i));
        tp_shape left = shape_of(rig, at_once);
        for (uint32_t i = 0; i < COUNT; i++)
            if (tp_shape_has_part(left, i)) rest[kept++] = parts[i];
        assert_int_equal(kept, COUNT - gone);
        assert_true(tp_shape_has_part(shape_of(rig, other), 0));

        tp_shape fresh = compound_of(rest, kept);
        tp_shape_details got = tp_shape_get_details(left), expected = tp_shape_get_details(fresh),
                         again = tp_shape_get_details(shape_of(rig, in_turn));
        assert_memory_equal(&got, &again, offsetof(tp_shape_details, error));
        assert_int_equal(got.hash, again.hash);
        assert_int_not_equal(got.hash, tp_shape_get_details(whole).hash);
        assert_near(got.volume, expected.volume, 0);
        assert_vec3_near(from_tp(got.centre), from_tp(expected.centre), 1e-6);
        assert_vec3_near(from_tp(got.low), from_tp(expected.low), 0);
        assert_vec3_near(from_tp(got.high), from_tp(expected.high), 0);
        assert_tensors_near(got.inertia, expected.inertia, 1e-5);
        Shape loose = shape_from_def(left), tight = shape_from_def(fresh);
        assert_at_least(loose.outer_radius, tight.outer_radius - 1e-5f);
        tp_shape_release(whole);
        tp_shape_release(fresh);
    }
    tp_shape_release(rock);
}

static void the_rest_of_a_body_keeps_its_place_its_velocity_and_its_joint(Rig *rig) {
    rig_begin(rig, space());
    tp_shape letter = letter_l();
    Solid solid = {letter,    {3, 4, 5},     random_orientation(&rig->random),
                   {1, 2, 3}, {0.3f, -2, 1}, .mass = 6};
    tp_body body = rig_add_solid(rig, solid),
            post = rig_add(rig, tp_sphere(1), {20, 0, 0}, .fixed = true);
    tp_shape_release(letter);
    tp_joint_def def = tp_hinge(body, post, (tp_vec3){4, 4, 4}, (tp_vec3){1, 0, 0});
    tp_joint joint = tp_world_add_joint(rig->world, &def);
    double energy = rig_energy(rig);

    assert_true(tp_body_remove_parts(rig->world, body, (uint32_t[]){2, 2}, 2));
    Vec3 shift = quat_rotate(solid.turn, vec3(1 / 6.0f, -1 / 3.0f, 0));
    assert_near(mass_of(rig, body), 4, 1e-6);
    assert_vec3_near(position_of(rig, body), solid.at, 2e-6);
    assert_near(fabsf(quat_dot(orientation_of(rig, body), solid.turn)), 1, 1e-6);
    assert_vec3_near(spin_of(rig, body), solid.spin, 0);
    assert_vec3_near(velocity_of(rig, body),
                     vec3_add(solid.velocity, vec3_cross(solid.spin, shift)), 2e-6);
    assert_near(rig_energy(rig) + tp_world_totals(rig->world).removed_energy, energy, 1e-9);
    tp_joint_state state;
    assert_true(tp_joint_get_state(rig->world, joint, &state));
    assert_vec3_near(from_tp(state.anchor_a), vec3(4, 4, 4), 2e-6);
    assert_vec3_near(from_tp(state.axis), X_AXIS, 1e-6);
    assert_near(state.position, 0, 1e-6);

    assert_false(tp_body_remove_parts(rig->world, body, (uint32_t[]){0, 1}, 2));
    assert_false(tp_body_remove_parts(rig->world, body, (uint32_t[]){0, 3}, 2));
    assert_false(tp_body_remove_parts(rig->world, post, (uint32_t[]){0}, 1));
    assert_false(tp_body_remove_parts(rig->world, (tp_body){0}, NULL, 0));
    assert_near(mass_of(rig, body), 4, 1e-6);
}

static void locks_and_forces_act_on_what_is_left(Rig *rig) {
    rig_begin(rig, space());
    tp_body_def def = solid_def((Solid){.shape = letter_l(), .mass = 3});
    def.locked_axes = TP_LOCK_Y | TP_LOCK_TURN_X | TP_LOCK_TURN_Y | TP_LOCK_TURN_Z;
    def.force = (tp_vec3){0, 5, 2};
    tp_body body = rig_add_def(rig, def);
    tp_shape_release(def.shape);
    assert_true(tp_body_remove_parts(rig->world, body, (uint32_t[]){0, 1}, 2));
    rig_recopy(rig);
    rig_step(rig, SECOND);
    assert_vec3_near(position_of(rig, body), vec3(0, 0, 1), 3e-3);
    assert_vec3_near(velocity_of(rig, body), vec3(0, 0, 2), 1e-3);
}

static void what_slept_on_a_part_falls_when_that_goes_and_the_rest_stays(Rig *rig) {
    while (rig_next(rig)) {
        int type = choose_below(rig, "type", 3);
        rig_begin(rig, tp_world_def_default());
        tp_part parts[3];
        for (int i = 0; i < 3; i++)
            parts[i] = part_at(tp_box(1, 1, 1), vec3(2 * (float)i, 0.5f, 0));
        tp_shape row = compound_of(parts, 3);
        tp_body base = rig_add(rig, row, ZERO, .mass = 30, .friction = ROUGH, .fixed = type == 1,
                               .kinematic = type == 2),
                stays = rig_add(rig, tp_box(0.5f, 0.5f, 0.5f), {0, 1.25f, 0}, .friction = ROUGH),
                falls = rig_add(rig, tp_box(0.5f, 0.5f, 0.5f), {4, 1.25f, 0}, .friction = ROUGH);
        tp_shape_release(row);
        rig_step(rig, 2 * SECOND);
        assert_false(is_awake(rig, falls));
        assert_true(tp_body_remove_parts(rig->world, base, (uint32_t[]){2}, 1));
        if (choose_below(rig, "copied", 2)) rig_recopy(rig);
        rig_step(rig, 2 * SECOND);
        assert_vec3_near(position_of(rig, base), ZERO, 2e-3);
        assert_vec3_near(position_of(rig, stays), vec3(0, 1.25f, 0), 2e-3);
        assert_vec3_near(position_of(rig, falls), vec3(4, 0.25f, 0), 2e-3);
        assert_null(world_validate(rig->world));
    }
}

static void a_body_gives_back_the_shape_that_it_was_given(Rig *rig) {
    rig_begin(rig, space());
    const tp_shape shapes[] = {tp_box(1, 2, 3), tp_sphere(0.3f), tp_capsule(0.2f, 0.7f),
                               tp_cylinder(0.2f, 0.7f), letter_l()};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        tp_shape given = shapes[i];
        given.offset.z = 0.1f;
        tp_shape read = shape_of(rig, rig_add(rig, given, ZERO));
        assert_memory_equal(&read, &given, offsetof(tp_shape, offset) + sizeof(tp_vec3));
        assert_ptr_equal(read.geometry, given.geometry);
        tp_shape_release(given);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(an_l_and_a_cylinder_have_their_textbook_tensors),
        rig_test(a_compound_has_the_momenta_of_its_parts_as_bodies),
        rig_test(a_bad_part_is_refused_by_name),
        rig_test(a_geometry_lasts_as_long_as_a_part_a_body_or_a_copy_has_it),
        rig_test(what_is_left_is_as_if_it_were_made_so_in_any_order),
        rig_test(the_rest_of_a_body_keeps_its_place_its_velocity_and_its_joint),
        rig_test(locks_and_forces_act_on_what_is_left),
        rig_test(what_slept_on_a_part_falls_when_that_goes_and_the_rest_stays),
        rig_test(a_body_gives_back_the_shape_that_it_was_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
