#include <inttypes.h>

#include "tests/server/physics/determinism/reference_world.h"
#include "tests/server/physics/determinism/stored_hash.h"
#include "tests/support/test.h"

static void every_back_end_on_1_to_8_threads_gives_the_stored_hash(void **state) {
    (void)state;
    int different = 0;
    for (tp_simd simd = TP_SIMD_PORTABLE; simd < TP_SIMD_COUNT; simd++) {
        for (int threads = 1; threads <= 8 && tp_simd_is_available(simd); threads++) {
            uint64_t hash = reference_world_run(simd, threads).hash;
            if (hash == STORED_HASH) continue;
            print_error("%-8s on %d: 0x%016" PRIx64 "\n", tp_simd_name(simd), threads, hash);
            different++;
        }
    }
    if (different)
        fail_msg("%d runs differ from the stored 0x%016" PRIx64 ". If all runs agree and the "
                 "simulation was meant to change, put their hash in stored_hash.h",
                 different, STORED_HASH);
}

static void the_reference_world_sleeps_wakes_collides_and_loses_a_body(void **state) {
    (void)state;
    ReferenceRun run = reference_world_run(TP_SIMD_AUTO, 1);
    assert_at_least(run.fell_asleep, 6);
    assert_at_least(run.woke, 4);  // by two removals, an impulse and a hit
    assert_at_least(run.lost, 1);
    assert_at_least(run.contact_events, 3176);  // the pavement's
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_back_end_on_1_to_8_threads_gives_the_stored_hash),
        cmocka_unit_test(the_reference_world_sleeps_wakes_collides_and_loses_a_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
