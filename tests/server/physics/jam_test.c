// The work of a jam is bounded. The linker sends the solver's impacts through here to be counted.
#include <string.h>

#include "server/physics/strike.h"
#include "tests/server/physics/rig.h"

enum { MOST_PAIRS = 4096 };

static int strikes[MOST_PAIRS];  // in this step, by the pair that set each off

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
__typeof__(strike) __real_strike, __wrap_strike;

bool __wrap_strike(const Batch *batch, const Link *const *links, size_t count, float when,
                   bool patient) {
    assert_at_most(links[0]->contact->slot, MOST_PAIRS - 1);
    strikes[links[0]->contact->slot]++;
    return __real_strike(batch, links, count, when, patient);
}
// NOLINTEND(bugprone-reserved-identifier)

static int step_and_count_most_strikes(Rig *rig) {
    memset(strikes, 0, sizeof strikes);
    rig_step(rig, 1);
    int most = 0;
    for (size_t i = 0; i < MOST_PAIRS; i++) most = strikes[i] > most ? strikes[i] : most;
    return most;
}

/// A shell drives planks of 50 g into the ground, which takes the solver hundreds of substeps.
static void no_pair_is_struck_more_than_128_times_in_a_step(Rig *rig) {
    int most = 0;
    while (rig_next(rig)) {
        int courses = (int)choose(rig, "courses", 2, 5, 12);
        choose_below(rig, "trial", 8);
        rig_begin(rig, earth());
        for (int i = 0; i < 2 * courses; i++) {
            int course = i / 2;
            Quat turn = cube_turn(course % 2 + 2 * (i % 2));
            rig_add(rig, tp_box(3, 0.3f, 0.4f),
                    quat_rotate(turn, vec3(0, 0.15f + 0.3f * (float)course, 0.25f)), turn,
                    .mass = 0.05f, .friction = ROUGH);
        }
        Vec3 way = vec3_add(random_point(&rig->random, 0.3f), vec3(0, -1, 0));
        rig_add(rig, tp_sphere(0.4f), vec3_add_scaled(vec3(0, 0.3f * (float)courses, 0), way, -2),
                .velocity = vec3_scale(way, 50), .mass = 200, .friction = ROUGH,
                .restitution = 0.1f);
        double start = rig_energy(rig);
        for (int tick = 0; tick < SECOND / 2; tick++) {
            int count = step_and_count_most_strikes(rig);
            assert_at_most(count, 128);
            assert_at_most(rig_energy(rig), 1.001 * start);
            most = count > most ? count : most;
        }
    }
    assert_at_least(most, 2);  // or nothing was counted, or these were no jams
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(no_pair_is_struck_more_than_128_times_in_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
