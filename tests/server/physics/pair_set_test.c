#include "server/physics/dynamics/pair_set.h"

#include "tests/server/physics/rig.h"

static void a_set_agrees_with_a_table_of_counts(Rig *rig) {
    enum { BODIES = 30 };
    int counts[BODIES][BODIES] = {0};
    PairSet set = {0};
    for (int call = 0; call < 20000; call++) {
        BodyId a = (BodyId)random_below(&rig->random, BODIES),
               b = (BodyId)random_below(&rig->random, BODIES);
        if (a == b) continue;
        int *count = a < b ? &counts[a][b] : &counts[b][a];
        assert_int_equal(pair_set_has(&set, a, b), *count > 0);
        if (random_below(&rig->random, 5) < 2) {
            pair_set_add(&set, a, b);
            ++*count;
        } else {
            assert_int_equal(pair_set_remove(&set, a, b), *count > 0);
            *count -= *count > 0;
        }
    }
    pair_set_add(&set, 1, 2);
    pair_set_clear(&set);
    pair_set_add(&set, 1, 3);
    assert_false(pair_set_has(&set, 1, 2));
    array_free(&set.keys);
}

int main(void) {
    const struct CMUnitTest tests[] = {rig_test(a_set_agrees_with_a_table_of_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
