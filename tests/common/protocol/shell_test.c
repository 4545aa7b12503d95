#include "common/math/random.h"
#include "common/protocol/wire/shell.h"
#include "tests/support/test.h"

static void assert_survives_round_trip(Steps steps, uint32_t code) {
    WireBuffer written, read;
    Wire writer = wire_writer(&written, MAX_MESSAGE_BYTES);
    uint32_t shell = 0;
    assert_true(wire_shell(&writer, &steps, code, &shell));
    Wire reader = wire_reader(&read, written.bytes, (writer.position + 7) / 8);
    Steps result = {0};
    assert_true(wire_shell(&reader, &result, code, &shell));
    assert_memory_equal(&result, &steps, sizeof steps);
    assert_int_equal(reader.position, writer.position);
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

static void steps_of_every_size_survive_in_every_code(void **state) {
    (void)state;
    Random random = {1};
    for (int round = 0; round < 100000; round++) {
        int32_t parts[3];
        for (size_t i = 0; i < 3; i++) {
            uint32_t limit = 1U << random_below(&random, CODE_BITS - 2);
            parts[i] = (int32_t)random_below(&random, 2 * limit + 1) - (int32_t)limit;
        }
        assert_survives_round_trip((Steps){parts[0], parts[1], parts[2]},
                                   random_below(&random, PREFIX_CODE_COUNT));
    }
    const int32_t most = 1 << (CODE_BITS - 3);
    assert_survives_round_trip((Steps){most, -most, -most}, 0);
}

/// A table of lengths that was mistyped would leave some bits with no symbol, or with two.
static void every_prefix_code_is_complete_and_reads_back(void **state) {
    (void)state;
    for (const PrefixCode *code = entry_model; code < entry_model + PREFIX_CODE_COUNT; code++) {
        uint32_t shares = 0;
        for (uint32_t symbol = 0; symbol < SYMBOL_COUNT; symbol++)
            shares += 1U << (MAX_CODE_LENGTH - code->lengths[symbol]);
        assert_int_equal(shares, sizeof code->symbols);
        for (uint32_t bits = 0; bits < sizeof code->symbols; bits++) {
            uint32_t symbol = code->symbols[bits];
            assert_int_equal(bits % (1U << code->lengths[symbol]), code->bits[symbol]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_of_a_shell_is_another_point_of_it),
        cmocka_unit_test(steps_of_every_size_survive_in_every_code),
        cmocka_unit_test(every_prefix_code_is_complete_and_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
