#include "common/math/random.h"
#include "server/replication/choose.h"
#include "tests/support/test.h"

static void the_best_are_kept_to_within_a_bin_and_stay_in_order(void **state) {
    (void)state;
    enum { COUNT = 500 };
    Random random = {1};
    Candidates candidates = {0};
    for (size_t wanted = 1; wanted < COUNT; wanted += 7) {
        float priorities[COUNT];
        array_clear(&candidates);
        for (uint32_t slot = 0; slot < COUNT; slot++) {
            priorities[slot] = exp2f(random_between(&random, -15, 5));
            array_push(&candidates, (Candidate){slot, 1, priorities[slot]});
        }
        float cut = candidates_keep_best(&candidates, wanted);
        assert_int_equal(candidates.count, wanted);
        size_t next = 0;
        for (uint32_t slot = 0; slot < COUNT; slot++) {
            bool is_kept = next < wanted && candidates.items[next].slot == slot;
            next += is_kept;
            assert_between(priorities[slot], is_kept ? cut : 0, is_kept ? INFINITY : 1.0625f * cut);
        }
        assert_int_equal(next, wanted);
    }
    assert_near(candidates_keep_best(&candidates, COUNT), 0, 0);
    array_free(&candidates);
}

static void priorities_beyond_the_bins_and_ties_are_chosen_among_too(void **state) {
    (void)state;
    Candidate items[] = {{0, 1, 1e-30f}, {1, 1, 1e30f}, {2, 1, 1e-30f}, {3, 1, 1e-30f}};
    Candidates candidates = {items, 4, 4};
    candidates_keep_best(&candidates, 2);
    assert_int_equal(candidates.count, 2);
    assert_int_equal(items[0].slot, 0);
    assert_int_equal(items[1].slot, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_are_kept_to_within_a_bin_and_stay_in_order),
        cmocka_unit_test(priorities_beyond_the_bins_and_ties_are_chosen_among_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
