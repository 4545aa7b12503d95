#include "common/math/random.h"
#include "common/protocol/acks.h"
#include "tests/support/test.h"

static void a_counter_is_expanded_to_the_nearest_number_across_the_wrap(void **state) {
    (void)state;
    assert_int_equal(counter_expand(2, 65534), 65538);
    assert_int_equal(counter_expand(65534, 65538), 65534);
    assert_int_equal(counter_expand(65535, 0), -1);
    assert_int_equal(counter_expand(1, 4294967295), 4294967297);
    assert_int_equal(counter_expand(32767, 0), 32767);
    assert_int_equal(counter_expand(32768, 0), -32768);
}

static void acks_agree_with_a_plain_list_under_loss_repeats_and_reordering(void **state) {
    (void)state;
    enum { COUNT = 20000 };
    bool seen[COUNT + 100] = {true};
    Random random = {1};
    Acks acks = {0, 0};
    while (acks.newest < COUNT) {
        int64_t sequence =
            acks.newest - 40 + random_below(&random, random_below(&random, 8) ? 44 : 80);
        if (sequence < 0) continue;
        bool is_new = !seen[sequence] && sequence >= acks.newest - 32;
        assert_int_equal(acks_is_new(&acks, sequence), is_new);
        if (!is_new) continue;
        acks_add(&acks, sequence);
        seen[sequence] = true;
        for (int64_t each = acks.newest + 1; each >= 0 && each >= acks.newest - 32; each--)
            assert_int_equal(acks_has(&acks, each), seen[each]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_counter_is_expanded_to_the_nearest_number_across_the_wrap),
        cmocka_unit_test(acks_agree_with_a_plain_list_under_loss_repeats_and_reordering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
