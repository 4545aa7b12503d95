#include "common/math/random.h"
#include "common/protocol/wire/shell.h"
#include "tests/support/test.h"

/// Returns how many bits it took.
static uint32_t assert_survives_round_trip(Steps steps, uint32_t expected) {
    WireBuffer written, read;
    Wire writer = wire_writer(&written, MAX_MESSAGE_BYTES);
    uint32_t shell = 0;
    assert_true(wire_shell(&writer, &steps, expected, &shell));
    Wire reader = wire_reader(&read, written.bytes, (writer.position + 7) / 8);
    Steps result = {0};
    assert_true(wire_shell(&reader, &result, expected, &shell));
    assert_memory_equal(&result, &steps, sizeof steps);
    assert_int_equal(reader.position, writer.position);
    return writer.position;
}

static void every_index_of_a_shell_is_another_point_of_it(void **state) {
    (void)state;
    for (uint64_t shell = 1; shell <= 40; shell++) {
        for (uint64_t index = 0; index < 4 * shell * shell + 2; index++) {
            Steps point = shell_point(index, shell);
            assert_int_equal(shell_of(point), shell);
            assert_int_equal(shell_index(point, shell), index);
        }
    }
}

static void steps_of_every_size_survive_whatever_was_expected(void **state) {
    (void)state;
    Random random = {1};
    for (int round = 0; round < 100000; round++) {
        int32_t parts[3];
        for (size_t i = 0; i < 3; i++) {
            uint32_t limit = 1U << random_below(&random, CODE_BITS - 2);
            parts[i] = (int32_t)random_below(&random, 2 * limit + 1) - (int32_t)limit;
        }
        assert_survives_round_trip((Steps){parts[0], parts[1], parts[2]},
                                   (1U << random_below(&random, 26)) - 1);
    }
    const int32_t most = 1 << (CODE_BITS - 3);
    assert_survives_round_trip((Steps){most, -most, -most}, 0);
}

static void no_change_takes_one_bit_and_one_step_at_most_five(void **state) {
    (void)state;
    assert_int_equal(assert_survives_round_trip((Steps){0}, 0), 1);
    assert_int_equal(assert_survives_round_trip((Steps){0, -1, 0}, 0), 5);
    assert_int_equal(assert_survives_round_trip((Steps){-1, 0, 0}, 0), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_of_a_shell_is_another_point_of_it),
        cmocka_unit_test(steps_of_every_size_survive_whatever_was_expected),
        cmocka_unit_test(no_change_takes_one_bit_and_one_step_at_most_five),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
