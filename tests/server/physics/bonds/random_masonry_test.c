// No sequence of calls on bonded bodies corrupts a world, or makes its bits depend on its threads
// or on whether it is a copy.

#include "server/physics/api/validate.h"
#include "tests/server/physics/bonds/walls.h"

static void meddle(Rig *rig, Stones *stones) {
    Random *random = &rig->random;
    const tp_body body = stones->bodies[random_below(random, (uint32_t)stones->count)],
                  other = stones->bodies[random_below(random, (uint32_t)stones->count)];
    tp_body_state state;
    if (!tp_body_get_state(rig->world, body, &state)) return;
    const Vec3 at = from_tp(state.position), way = random_direction(random);
    tp_joint_def joint =
        tp_ball(random_below(random, 2) ? other : (tp_body){0}, body, state.position);
    joint.break_force = 2e4f;
    tp_world_def def = tp_world_get_def(rig->world);
    switch (random_below(random, 10)) {
    case 0: tp_world_remove_body(rig->world, body); break;
    case 1: rig_place(rig, body, vec3_add(at, vec3(0, 12, 0))); break;
    case 2: rig_push(rig, body, vec3_scale(way, 2000), vec3_add_scaled(at, X_AXIS, 0.2f)); break;
    case 3:
        tp_body_apply_force(rig->world, body, to_tp(vec3_scale(way, 5e4f)), state.position);
        break;
    case 4: tp_world_blast(rig->world, to_tp(vec3_add(at, way)), 2.5f, 2000); break;
    case 5: tp_world_add_joint(rig->world, &joint); break;
    case 6:
        if (stones->count < MAX_STONES - 5)
            add_wall(rig, stones, vec3(at.x, 0, at.z + 0.5f), 1, 2, 100, 5e4f);
        break;
    case 7:
        def.gravity.x = way.x;
        tp_world_tune(rig->world, &def);
        break;
    default:
        rig_add(rig, tp_sphere(0.3f), vec3_add_scaled(at, vec3_abs(way), 3),
                .velocity = vec3_scale(vec3_abs(way), -40), .mass = 300);
    }
}

static uint64_t run(Rig *rig, Random start, int threads, int columns) {
    static Stones stones;
    tp_world_def def = tp_world_def_default();
    def.threads = threads;
    def.contact_events = def.contact_end_events = true;
    rig->random = start;
    stones.count = 0;
    rig_begin(rig, def);
    add_wall(rig, &stones, vec3(0, 0, -4), columns, columns, 100, 5e4f);
    add_wall(rig, &stones, vec3(0, 1, 4), 3, 4, 100, 3e5f);
    add_ring(rig, &stones, 1.2f, 6, 6, 1e5f);
    uint64_t hash = 0;
    for (int step = 0; step < (columns > 10 ? 30 : 100); step++) {
        while (random_below(&rig->random, 3) == 0) meddle(rig, &stones);
        if (threads > 1 && step % 3 == 0) rig_recopy(rig);
        rig_step(rig, 1);
        const char *problem = world_validate(rig->world);
        if (problem) fail_msg("step %d: %s", step, problem);
        hash = 31 * hash + tp_world_hash(rig->world) + tp_world_bond_count(rig->world);
    }
    return hash;
}

static void any_calls_leave_a_valid_world_with_the_same_bits(Rig *rig) {
    while (rig_next(rig)) {
        const int trial = choose_below(rig, "trial", 8);
        const Random start = {(uint64_t)trial + 1};
        const int columns = trial == 0 ? 30 : 6;  // that one is analysed over several steps
        const uint64_t hash = run(rig, start, 1, columns);
        assert_true(hash == run(rig, start, 3, columns));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(any_calls_leave_a_valid_world_with_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
