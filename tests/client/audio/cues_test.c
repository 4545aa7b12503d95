#include "client/audio/cues.h"

#include "tests/support/test.h"

// Runs to the end of the phase, two frames to a tick, and counts each cue.
static void listen(Cues *cues, Round round, int from_tick, int counts[CUE_COUNT + 1]) {
    for (int half = 2 * from_tick; half < 2 * (int)round.phase_ends_at; half++)
        counts[cues_update(cues, &round, 0.5 * half)]++;
}

static void a_round_is_counted_in_begun_counted_out_and_ended(void **state) {
    (void)state;
    Cues cues = {0};
    int counts[CUE_COUNT + 1] = {0};
    listen(&cues, (Round){.phase = PHASE_COUNTDOWN, .phase_ends_at = 180}, 0, counts);
    assert_int_equal(counts[CUE_COUNTDOWN], 3);
    listen(&cues, (Round){.phase = PHASE_PLAYING, .phase_ends_at = 1800}, 180, counts);
    listen(&cues, (Round){.phase = PHASE_OVER, .phase_ends_at = 2400}, 1800, counts);
    assert_int_equal(counts[CUE_COUNTDOWN], 3 + 5);
    assert_int_equal(counts[CUE_ROUND_START], 1);
    assert_int_equal(counts[CUE_ROUND_OVER], 1);
}

static void a_sandbox_is_silent(void **state) {
    (void)state;
    Cues cues = {0};
    for (int tick = 0; tick < 600; tick++)
        assert_int_equal(cues_update(&cues, &(Round){0}, tick), CUE_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_is_counted_in_begun_counted_out_and_ended),
        cmocka_unit_test(a_sandbox_is_silent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
