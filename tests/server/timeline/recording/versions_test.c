// format1.topple was written by simulation version 1, and is never made again.
#include <inttypes.h>

#include "common/base/embedded.h"
#include "common/base/memory.h"
#include "server/timeline/recording/keyframe_player.h"
#include "server/timeline/recording/replayer.h"
#include "tests/server/physics/determinism/stored_hash.h"
#include "tests/server/timeline/recording/sample.h"
#include "tests/support/test.h"

extern const EmbeddedFiles fixtures;

/// The bits of each SIMULATION_VERSION, from 1 on. Add rows, and never change one.
static const struct {
    uint64_t stored_hash;  // of the physics alone
    uint64_t sample_hash;  // of a game, with its builders and shots
} VERSIONS[] = {
    {UINT64_C(0xf47b57f998e14bb3), UINT64_C(0x0376eca48189876c)},
    {UINT64_C(0xe31eeadc8bf53e52), UINT64_C(0x0376eca48189876c)},
    {UINT64_C(0xe31eeadc8bf53e52), UINT64_C(0x0376eca48189876c)},  // differs in neither of these
    {UINT64_C(0xe31eeadc8bf53e52), UINT64_C(0x0376eca48189876c)},  // nor does this
    {UINT64_C(0x6efe87da5206d71d), UINT64_C(0xde2442b51d7c4829)},
    {UINT64_C(0x502b554f90a12be5), UINT64_C(0x64939177d7dee48b)},
    {UINT64_C(0x38f9940296a919b9), UINT64_C(0x64939177d7dee48b)},
};

static void the_simulation_version_names_these_bits(void **state) {
    (void)state;
    RecordingWriter writer = recording_begin(0);
    uint64_t sample_hash = sample_add_world(&writer, (GameOptions){0}, SAMPLE_TICKS);
    recording_writer_free(&writer);
    size_t last = COUNT_OF(VERSIONS) - 1;
    if (VERSIONS[last].stored_hash != STORED_HASH || VERSIONS[last].sample_hash != sample_hash)
        fail_msg("the simulation has changed. Raise SIMULATION_VERSION, and add the row "
                 "{0x%016" PRIx64 ", 0x%016" PRIx64 "}",
                 STORED_HASH, sample_hash);
    assert_int_equal(SIMULATION_VERSION, COUNT_OF(VERSIONS));
}

static void open_fixture(RecordingReader *reader, Bytes *file) {
    *file = (Bytes){0};
    bytes_put(file, fixtures.files[0].text, fixtures.files[0].size);
    Error error;
    if (!recording_open(reader, recording_source_of(file), &error)) fail_msg("%s", error.message);
    assert_int_equal(reader->simulation, 1);
}

/// A version that changes this game's bits cannot match the hashes, but must still read the scene
/// and every command.
static void the_fixtures_journal_still_reads_and_matches_while_its_bits_stand(void **state) {
    (void)state;
    Bytes file;
    RecordingReader reader;
    open_fixture(&reader, &file);
    bool has_same_bits = VERSIONS[COUNT_OF(VERSIONS) - 1].sample_hash == VERSIONS[0].sample_hash;
    Replayer replayer = replayer_start(&reader, (GameOptions){0});
    Error error;
    for (ReplayResult result; (result = replayer_next(&replayer, &error)) != REPLAY_ENDED;)
        if (result == REPLAY_BAD_FILE || (result == REPLAY_DIFFERS && has_same_bits))
            fail_msg("%s", error.message);
    assert_int_equal(replayer.tick, SAMPLE_TICKS);
    assert_int_equal(replayer.game.player_shots_fired, SAMPLE_SHOTS - 1);
    assert_int_equal(reader.span.hash, VERSIONS[0].sample_hash);
    replayer_free(&replayer);
    recording_close(&reader);
    array_free(&file);
}

static void the_fixture_is_shown_from_its_keyframes(void **state) {
    (void)state;
    Bytes file;
    RecordingReader reader;
    open_fixture(&reader, &file);
    KeyframePlayer player = keyframe_player_start(&reader);
    Error error;
    EntityState shown;
    for (ReplayResult result; (result = keyframe_player_next(&player, &error)) != REPLAY_ENDED;) {
        if (result == REPLAY_BAD_FILE) fail_msg("%s", error.message);
        assert_true(keyframe_player_entity_state(&player, SAMPLE_BALL, &shown));
        if (player.tick == 60) assert_vec3_near(shown.pose.position, vec3(-9, 15.095f, 0), 0.02);
    }
    assert_true(reader.is_complete);
    assert_int_equal(player.tick, SAMPLE_TICKS);
    assert_string_equal(reader.world.scene.name, "sample");
    assert_true(keyframe_player_entity_state(&player, SAMPLE_BALL, &shown));
    assert_vec3_near(shown.pose.position, vec3(-9, 0.5f, 0), 0.01);
    assert_true(keyframe_player_entity_state(&player, SAMPLE_PILLAR, &shown));
    assert_vec3_near(shown.pose.position, vec3(9, 2, 0), 0);
    assert_false(keyframe_player_entity_state(&player, SAMPLE_RUNAWAY, &shown));

    // The last shot has flown for 99 ticks at about 20 m/s.
    assert_true(keyframe_player_entity_state(&player, SAMPLE_BODIES, &shown));
    assert_int_equal(player.entities.items[SAMPLE_BODIES].number, SAMPLE_SHOTS - 1);
    assert_vec3_near(shown.pose.position, vec3(-30, 8.32f, -32.73f), 0.05);
    keyframe_player_free(&player);
    recording_close(&reader);
    array_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_simulation_version_names_these_bits),
        cmocka_unit_test(the_fixtures_journal_still_reads_and_matches_while_its_bits_stand),
        cmocka_unit_test(the_fixture_is_shown_from_its_keyframes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
