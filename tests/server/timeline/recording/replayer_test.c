#include "server/timeline/recording/replayer.h"

#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"
#include "tests/server/timeline/recording/sample.h"
#include "tests/support/test.h"

static ReplayOutcome replay(const Bytes *file) {
    return sample_replay(file, (GameOptions){0}, false);
}

static void assert_fails(const Bytes *file, ReplayResult result, const char *words) {
    ReplayOutcome outcome = replay(file);
    assert_int_equal(outcome.result, result);
    if (!strstr(outcome.error.message, words))
        fail_msg("wanted \"%s\" in: %s", words, outcome.error.message);
}

static uint8_t *body_of(const Bytes *file, uint32_t type, int index) {
    size_t offset = sample_find_chunk(file, type, index);
    assert_int_not_equal(offset, 0);
    return file->items + offset + CHUNK_HEAD_BYTES;
}

static void several_worlds_replay_to_the_same_bits_on_another_machine(void **state) {
    (void)state;
    RecordingWriter writer = recording_begin(0);
    uint64_t first = sample_add_world(&writer, (GameOptions){0}, 131);
    sample_add_world(&writer, (GameOptions){0}, 0);
    uint64_t last = sample_add_world(
        &writer, (GameOptions){.iterations = 3, .first_tick = UINT32_MAX - 9}, 131);
    Bytes file = sample_finish(&writer);
    assert_int_not_equal(first, last);

    ReplayOutcome outcome =
        sample_replay(&file, (GameOptions){.threads = 3, .simd = TP_SIMD_PORTABLE}, false);
    assert_int_equal(outcome.result, REPLAY_ENDED);
    assert_true(outcome.is_complete);
    assert_int_equal(outcome.worlds, 3);
    assert_int_equal(outcome.ticks, 262);
    assert_int_equal(outcome.game_tick, UINT64_C(0xffffffff) - 9 + 131);
    assert_int_equal(outcome.hash, last);
    array_free(&file);
}

static void the_first_tick_does_not_change_the_bits(void **state) {
    (void)state;
    RecordingWriter writer = recording_begin(0);
    assert_int_equal(sample_add_world(&writer, (GameOptions){0}, 320),
                     sample_add_world(&writer, (GameOptions){.first_tick = 65500}, 320));
    recording_writer_free(&writer);
}

static void a_world_that_was_never_ended_still_replays(void **state) {
    (void)state;
    RecordingWriter writer = recording_begin(0);
    Game game = sample_game((GameOptions){0});
    recording_begin_world(&writer, &SAMPLE_SCENE, &game);
    while (game.tick < 75) sample_step(&game, &writer);
    Bytes file = sample_finish(&writer);
    assert_int_equal(replay(&file).hash, game_hash(&game));
    game_destroy(&game);
    array_free(&file);
}

/// The first span's body: its length, a flag, the hash, and the command at tick 59.
enum { AT_DUE = 10, AT_KIND, AT_SIZE, AT_TYPE, AT_OWNER, AT_X = AT_OWNER + 8 };

static void a_changed_command_is_named_at_the_next_hash(void **state) {
    (void)state;
    Bytes file = sample_recording(200);
    body_of(&file, CHUNK_TICKS, 1)[AT_X + 2] ^= 1;
    sample_repair_checks(&file);
    assert_fails(&file, REPLAY_DIFFERS, "differs at tick 120 ");
    assert_fails(&file, REPLAY_DIFFERS, "matched at tick 60");
    array_free(&file);
}

static void a_command_that_the_game_cannot_take_is_refused(void **state) {
    (void)state;
    static const struct {
        size_t at;
        const char *bytes, *words;
    } cases[] = {
        {AT_DUE, "\x3c", "out of order"},
        {AT_KIND, "\x09", "kind 9 need a newer"},
        {AT_SIZE, "\x7f", "cut short"},
        {AT_SIZE, "\x24", "out of range"},
        {AT_TYPE, "\x04", "out of range"},
        {AT_OWNER, "\xff\xff\xff\xff", "out of range"},
        {AT_X, "\xff\xff\xff\x7f", "out of range"},       // not a number
        {AT_X, "\x01\x01\x01\x46", "out of range"},       // 8 km away
        {AT_X + 24, "\x01\x01\x01\x40", "out of range"},  // an orientation of length 2
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bytes file = sample_recording(60);
        memcpy(body_of(&file, CHUNK_TICKS, 0) + cases[i].at, cases[i].bytes,
               strlen(cases[i].bytes));
        sample_repair_checks(&file);
        assert_fails(&file, REPLAY_BAD_FILE, cases[i].words);
        array_free(&file);
    }
}

static void a_file_cut_anywhere_replays_its_whole_seconds(void **state) {
    (void)state;
    Bytes file = sample_recording(120);
    size_t size = file.count, has_world = sample_find_chunk(&file, CHUNK_FULL, 0);
    size_t has_60 = sample_find_chunk(&file, CHUNK_MOVES, 10);
    size_t has_120 = sample_find_chunk(&file, CHUNK_DONE, 0);
    for (file.count = 0; file.count < size; file.count += 7) {
        ReplayOutcome outcome = replay(&file);
        assert_int_equal(outcome.result, file.count < has_world ? REPLAY_BAD_FILE : REPLAY_ENDED);
        assert_int_equal(outcome.ticks, 60 * ((file.count >= has_60) + (file.count >= has_120)));
        assert_false(outcome.is_complete);
    }
    array_free(&file);
}

static void damage_to_any_byte_is_named_by_its_chunk(void **state) {
    (void)state;
    Bytes file = sample_recording(13);
    ChunkHead head;
    for (size_t start = SIGNATURE_BYTES; start < file.count;
         start += CHUNK_HEAD_BYTES + head.size) {
        assert_true(chunk_read_head(file.items + start, &head));
        char place[40];
        snprintf(place, sizeof place, "at byte %zu,", start);
        for (size_t at = start; at < start + CHUNK_HEAD_BYTES + head.size; at++) {
            file.items[at] ^= (uint8_t)(1U << at % 8);
            assert_fails(&file, REPLAY_BAD_FILE, place);
            file.items[at] ^= (uint8_t)(1U << at % 8);
        }
    }
    array_free(&file);
}

static void a_missing_second_and_bytes_after_the_end_are_refused(void **state) {
    (void)state;
    Bytes file = sample_recording(130);
    array_push(&file, 0);
    assert_fails(&file, REPLAY_BAD_FILE, "more follows the end");
    size_t from = sample_find_chunk(&file, CHUNK_MOVES, 10);
    size_t to = sample_find_chunk(&file, CHUNK_MOVES, 20);
    memmove(file.items + from, file.items + to, file.count - to);
    assert_fails(&file, REPLAY_BAD_FILE, "after tick 60: a chunk is malformed or out of order");
    array_free(&file);
}

static void what_a_newer_release_adds_is_skipped_or_named(void **state) {
    (void)state;
    RecordingWriter writer = recording_begin(0);
    sample_add_world(&writer, (GameOptions){0}, 5);
    size_t added = writer.out.count;
    chunk_put(&writer.out, CHUNK_TYPE('c', 'h', 'a', 't'), 5, (const uint8_t *)"hi", 2);
    Bytes file = sample_finish(&writer);
    assert_true(replay(&file).is_complete);

    file.items[added] = 'C';
    sample_repair_checks(&file);
    assert_fails(&file, REPLAY_BAD_FILE, "this kind of chunk needs a newer Topple");
    body_of(&file, CHUNK_HEAD, 0)[0] = RECORDING_FORMAT + 1;
    sample_repair_checks(&file);
    assert_fails(&file, REPLAY_BAD_FILE, "use a newer Topple");
    array_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(several_worlds_replay_to_the_same_bits_on_another_machine),
        cmocka_unit_test(the_first_tick_does_not_change_the_bits),
        cmocka_unit_test(a_world_that_was_never_ended_still_replays),
        cmocka_unit_test(a_changed_command_is_named_at_the_next_hash),
        cmocka_unit_test(a_command_that_the_game_cannot_take_is_refused),
        cmocka_unit_test(a_file_cut_anywhere_replays_its_whole_seconds),
        cmocka_unit_test(damage_to_any_byte_is_named_by_its_chunk),
        cmocka_unit_test(a_missing_second_and_bytes_after_the_end_are_refused),
        cmocka_unit_test(what_a_newer_release_adds_is_skipped_or_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
