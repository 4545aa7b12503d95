// The validator finds corrupted worlds, and no sequence of calls makes one.

#include "server/physics/api/validate.h"

#include <string.h>

#include "server/physics/api/backends.h"
#include "server/physics/api/world.h"
#include "tests/server/physics/rig.h"

/// Bodies 1 and 2 sleep in a stack, and 3 to 22 slide side by side.
static void begin_mixed_world(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    for (int i = 0; i < 2; i++)
        rig_add(rig, tp_box(1, 1, 1), {0, 0.5f + (float)i, 0}, .friction = ROUGH);
    for (int i = 0; i < 20; i++)
        rig_add(rig, tp_box(1, 1, 1), {5, 0.5f, 3 * (float)i}, .velocity = {1, 0, 0});
    rig_step(rig, SECOND);
}

/// Returns a part of what the validator should say.
static const char *corrupt(tp_world *world, int fault) {
    Body *bodies = world->bodies.items;
    switch (fault) {
    case 0: bodies[3].velocity.x = NAN; return "not finite";
    case 1: bodies[3].orientation.w *= 1.01f; return "unit length";
    case 2: world->bodies.awake.count--; return "awake list";
    case 3: bodies[1].next_sleeper = 1; return "ring";
    case 4: world->pairs.active[GROUND_BOX].count--; return "slot";
    case 5: world->pairs.first_dormant.items[2] ^= 1; return "dormant list";
    case 6: bodies[3].position.y += 5; return "outside its bounds";
    case 7: world->broad_phase.tree.levels[1].items[0].high[1][0] = -1; return "node";
    case 8: world->islands.bodies.items[0] = world->islands.bodies.items[1]; return "islands";
    case 9: world->bodies.shapes.entries.items[1].references--; return "references";
    default:
        world->solver.scratch[0].graph.contacts.rows_b.items[1] =
            world->solver.scratch[0].graph.contacts.rows_b.items[0];
        return "bundle";
    }
}

static void each_kind_of_corruption_is_named(Rig *rig) {
    while (rig_next(rig)) {
        int fault = choose_below(rig, "fault", widest_simd() != TP_SIMD_PORTABLE ? 11 : 10);
        begin_mixed_world(rig);
        assert_null(world_validate(rig->world));
        const char *wanted = corrupt(rig->world, fault), *found = world_validate(rig->world);
        assert_true(found && strstr(found, wanted));
    }
}

static tp_filter random_filter(Random *random) {
    uint32_t bits = (uint32_t)random_below(random, 48);
    return (tp_filter){bits % 4, bits / 4 % 4, (int32_t)(bits / 16) - 1};
}

static tp_body add_random_body(Rig *rig) {
    Random *random = &rig->random;
    tp_body_def def = tp_body_def_default();
    def.shape = random_shape(random, (int)random_below(random, SHAPE_KINDS), 0.2f, 1.5f);
    def.position = to_tp(vec3_add(random_point(random, 3), vec3(0, 3, 0)));
    if (random_below(random, 2)) def.shape.offset = to_tp(random_point(random, 0.5f));
    def.mass = random_scale(random, 0.1f, 100);
    def.restitution = random_below(random, 4) ? 0 : 0.6f;
    def.linear_damping = def.angular_damping = 0.05f;  // so that some sleep
    if (random_below(random, 8) == 0)
        def.force = def.torque = to_tp(random_point(random, def.mass));
    def.is_static = random_below(random, 6) == 0;
    def.is_kinematic = !def.is_static && random_below(random, 6) == 0;
    def.rolling_resistance = random_below(random, 4) ? 0 : 0.2f;
    def.is_sensor = random_below(random, 8) == 0;
    if (random_below(random, 4) == 0) def.filter = random_filter(random);
    if (random_below(random, 8) == 0) def.velocity = to_tp(random_point(random, 200));
    return rig_add_def(rig, def);
}

static void do_something(Rig *rig, tp_body *body) {
    Random *random = &rig->random;
    tp_vec3 vector = to_tp(random_point(random, 20)), point = to_tp(random_point(random, 3));
    tp_world_def def = tp_world_get_def(rig->world);
    switch (random_below(random, 20)) {
    case 15: tp_body_set_pose(rig->world, *body, point, quat_to_tp(lying())); break;
    case 16: tp_body_set_velocity(rig->world, *body, point, vector); break;
    case 17: tp_body_set_velocity(rig->world, *body, to_tp(ZERO), to_tp(ZERO)); break;
    case 18: tp_body_move_to(rig->world, *body, point, quat_to_tp(lying())); break;
    case 19: tp_body_set_filter(rig->world, *body, random_filter(random)); break;
    case 9: tp_body_apply_force(rig->world, *body, vector, point); break;
    case 10: tp_body_apply_torque(rig->world, *body, vector); break;
    case 0: tp_world_remove_body(rig->world, *body); break;
    case 1: tp_body_apply_impulse(rig->world, *body, vector, point); break;
    case 2: tp_body_set_material(rig->world, *body, 1, 0); break;
    case 3: tp_world_blast(rig->world, point, 2, 10); break;
    case 4:
        def.gravity.y = random_between(random, -20, -5);
        assert_true(tp_world_tune(rig->world, &def));
        break;
    case 5: rig_recopy(rig); break;
    case 6: rig_step(rig, SECOND); break;
    case 7:
    case 8:
        tp_world_remove_body(rig->world, *body);
        *body = add_random_body(rig);
        break;
    default: rig_step(rig, 1);
    }
}

static void random_calls_keep_every_invariant(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = tp_world_def_default();
        def.contact_events = def.contact_end_events = true;
        def.threads = (int)choose(rig, "threads", 1, 2);
        def.steps_per_second = (int)choose(rig, "Hz", 30, 60, 144, 240);
        rig_begin(rig, def);
        tp_body bodies[40] = {0};
        for (int call = 0; call < 600; call++) {
            do_something(rig, &bodies[random_below(&rig->random, COUNT_OF(bodies))]);
            const char *problem = world_validate(rig->world);
            if (problem) fail_msg("call %d: %s", call, problem);
        }
    }
}

static void a_copy_labels_its_islands_before_its_first_step(Rig *rig) {
    begin_mixed_world(rig);
    tp_world_def def = tp_world_def_default();
    tp_world *copy = tp_world_create(&def);
    tp_world_copy(copy, rig->world);
    assert_int_equal(copy->islands.bodies.count, 20);
    uint32_t labels[22];
    tp_world_label_islands(copy, labels, COUNT_OF(labels));
    for (uint32_t i = 0; i < COUNT_OF(labels); i++) assert_int_equal(labels[i], i == 1 ? 0 : i);
    tp_world_destroy(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(each_kind_of_corruption_is_named),
        rig_test(random_calls_keep_every_invariant),
        rig_test(a_copy_labels_its_islands_before_its_first_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
