// What playback shows is compared with what the recorded game had, as it was played.

#include <string.h>

#include "common/base/memory.h"
#include "server/timeline/checkpoints.h"
#include "tests/server/timeline/recording/viewer.h"

// The first world goes back by BACK_BY at BACK_AT. The second has a prop.
enum { BACK_AT = 200, BACK_BY = 110, SECOND_WORLD = 330, LAST = 500, PROP_AT = 30 };

typedef struct {
    uint64_t hash, game_tick;
    size_t shots, props;
    Vec3 ball;
    bool has_runaway;
} Moment;

static Moment played[LAST + 1];
static Bytes whole;

static Moment moment_of(const Game *game) {
    return (Moment){game_hash(game),
                    game->tick,
                    game->entities.live_shots.count,
                    game->entities.live_props.count,
                    game_entity_state(game, SAMPLE_BALL).pose.position,
                    game_has_body(game, SAMPLE_RUNAWAY)};
}

static void record_first_world(RecordingWriter *writer) {
    Game game = sample_game((GameOptions){0}), earlier = {0};
    recording_begin_world(writer, &SAMPLE_SCENE, &game);
    for (int tick = 0; tick < SECOND_WORLD; tick++) {
        if (tick == BACK_AT - BACK_BY) game_copy(&earlier, &game);
        if (tick == BACK_AT) {
            recording_end_span(writer, &game);
            game_copy(&game, &earlier);
            recording_go_back(writer, &game, BACK_BY);
        }
        played[tick] = moment_of(&game);
        sample_step(&game, writer);
    }
    recording_end_span(writer, &game);
    game_destroy(&game);
    game_destroy(&earlier);
}

static void record_second_world(RecordingWriter *writer) {
    Game game = sample_game((GameOptions){.first_tick = 7000});
    recording_begin_world(writer, &SAMPLE_SCENE, &game);
    GameCommand spawn = {GAME_COMMAND_SPAWN,
                         .prop = {tp_sphere(1), {40, 9, 0}, 2, .colour = 0xff00ff}};
    for (int tick = SECOND_WORLD; tick < LAST; tick++) {
        played[tick] = moment_of(&game);
        GameCommands commands = {&spawn, tick == SECOND_WORLD + PROP_AT, 1};
        game_step(&game, &commands);
        recording_add_tick(writer, &game, &commands);
    }
    played[LAST] = moment_of(&game);
    recording_end_span(writer, &game);
    game_destroy(&game);
}

static int record(void **state) {
    (void)state;
    RecordingWriter writer = recording_begin(0);
    record_first_world(&writer);
    record_second_world(&writer);
    whole = sample_finish(&writer);
    return 0;
}

static int forget(void **state) {
    (void)state;
    array_free(&whole);
    return 0;
}

static Bytes copy_of_whole(void) {
    Bytes file = {0};
    bytes_put(&file, whole.items, whole.count);
    return file;
}

/// With one byte of a chunk's body changed, and checks that fit.
static Bytes altered(uint32_t type, int index, size_t place, uint8_t flips) {
    Bytes file = copy_of_whole();
    file.items[sample_find_chunk(&file, type, index) + CHUNK_HEAD_BYTES + place] ^= flips;
    sample_repair_checks(&file);
    return file;
}

static Bytes of_another_version(void) {
    return altered(CHUNK_HEAD, 0, 1, 0x40);
}

static void ask(Playback *playback, LabRequest request) {
    Error refusal;
    assert_true(try_request(playback, request, &refusal));
}

static TickResult tick_once(Playback *playback) {
    return advance(playback).result;
}

/// Returns how many ticks it took.
static int seek(Playback *playback, uint64_t tick) {
    ask(playback, (LabRequest){LAB_SEEK, .tick = tick});
    int ticks = 0;
    for (; status_of(playback).lab.is_seeking; ticks++) {
        assert_at_most(ticks, 10 * LAST);
        tick_once(playback);
    }
    return ticks;
}

static void assert_notice(Playback *playback, const char *words) {
    Error notice;
    assert_true(playback_take_notice(playback, &notice));
    if (!strstr(notice.message, words)) fail_msg("%s", notice.message);
}

/// A keyframe's parabola is cut into chords of 0.1 s, which are up to g t^2 / 8 off it.
static void assert_posed_as_played(Playback *playback, uint64_t tick) {
    Moment shown = moment_of(status_of(playback).game);
    assert_int_equal(status_of(playback).time.tick, tick);
    assert_int_equal(shown.game_tick, played[tick].game_tick);
    assert_vec3_near(shown.ball, played[tick].ball, 0.02);
    assert_int_equal(shown.shots, played[tick].shots);
    assert_int_equal(shown.props, played[tick].props);
    assert_int_equal(shown.has_runaway, played[tick].has_runaway);
}

static const uint64_t STOPS[] = {190, 3, LAST, 329, 330, 200, 199, 201, 64, 0, 420, 260, 100};

static void playing_shows_every_tick_and_pauses_at_the_end(void **state) {
    (void)state;
    Playback *playback = open_playback(&whole, (PlaybackOptions){0});
    for (uint64_t tick = 1; tick <= LAST; tick++) {
        bool begins_segment = tick == BACK_AT || tick == SECOND_WORLD;
        TimelineTick advanced = advance(playback);
        TickResult tick_result = advanced.result;
        assert_int_equal(tick_result.time.tick, tick);
        assert_int_equal(game_hash(tick_result.game), played[tick].hash);
        assert_int_equal(advanced.is_new_world, tick == SECOND_WORLD);
        assert_int_equal(tick_result.change, begins_segment ? TICK_JUMPED : TICK_STEPPED);
    }
    TickResult end = tick_once(playback);
    assert_true(end.change == TICK_STILL && end.speed == 0 && status_of(playback).lab.is_paused);
    assert_false(playback_take_notice(playback, &(Error){0}));

    ask(playback, (LabRequest){.kind = LAB_PLAY});
    assert_int_equal(tick_once(playback).time.tick, 0);
    assert_int_equal(tick_once(playback).time.tick, 1);
    playback_close(playback);
}

static void seeking_gives_the_recorded_bits_with_any_memory(void **state) {
    (void)state;
    const size_t budgets[] = {0, 1, 100000};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        Playback *playback =
            open_playback(&whole, (PlaybackOptions){.checkpoint_bytes = budgets[i]});
        for (size_t stop = 0; stop < 2 * COUNT_OF(STOPS); stop++) {
            uint64_t tick = STOPS[stop % COUNT_OF(STOPS)];
            seek(playback, tick);
            assert_int_equal(status_of(playback).time.tick, tick);
            assert_int_equal(game_hash(status_of(playback).game), played[tick].hash);
        }
        assert_false(playback_take_notice(playback, &(Error){0}));
        playback_close(playback);
    }
}

static uint64_t racing_clock(void) {
    static uint64_t now;
    return now += SEEK_TIME_PER_TICK;
}

static void a_long_seek_is_spread_over_ticks_and_a_step_back_is_short(void **state) {
    (void)state;
    Playback *playback = open_playback(&whole, (PlaybackOptions){.game.clock = racing_clock});
    assert_at_least(seek(playback, 325), 325);
    assert_at_most(seek(playback, 324), TICKS_PER_SECOND + 1);
    assert_int_equal(game_hash(status_of(playback).game), played[324].hash);
    playback_close(playback);
}

static void slow_motion_spreads_a_step_over_ticks(void **state) {
    (void)state;
    Playback *playback = open_playback(&whole, (PlaybackOptions){0});
    ask(playback, (LabRequest){LAB_SLOW, .slowness = 4});
    for (int i = 1; i <= 12; i++) {
        TickResult tick_result = tick_once(playback);
        assert_near((float)tick_result.time.tick - 1 + tick_result.fraction, i / 4.0, 1e-6);
    }
    playback_close(playback);
}

static void it_may_wait_for_a_player_and_keeps_its_notices_for_them(void **state) {
    (void)state;
    Bytes file = of_another_version();
    Playback *playback = open_playback(&file, (PlaybackOptions){.waits_for_player = true});
    for (int i = 0; i < 5; i++) assert_int_equal(tick_once(playback).time.tick, 0);
    assert_false(playback_take_notice(playback, &(Error){0}));

    timeline_advance(playback_timeline(playback), (Audience){.has_players = true}, NULL);
    assert_int_equal(tick_once(playback).time.tick, 2);
    assert_notice(playback, "keyframes");
    playback_close(playback);
    array_free(&file);
}

static void the_world_cannot_be_changed(void **state) {
    (void)state;
    Playback *playback = open_playback(&whole, (PlaybackOptions){0});
    Error refusal;
    assert_false(try_request(playback, (LabRequest){.kind = LAB_DELETE}, &refusal));
    assert_non_null(strstr(refusal.message, "recording"));
    assert_true(status_of(playback).lab.is_recording);
    playback_close(playback);
}

static void another_version_is_shown_from_its_keyframes(void **state) {
    (void)state;
    Bytes file = of_another_version();
    Playback *playback = open_playback(&file, (PlaybackOptions){0});
    assert_notice(playback, "keyframes");
    for (size_t stop = 0; stop < COUNT_OF(STOPS); stop++) {
        seek(playback, STOPS[stop]);
        assert_posed_as_played(playback, STOPS[stop]);
    }
    playback_close(playback);
    array_free(&file);
}

// The sessions follow a game by its lists alone.
static void played_keyframes_list_what_moves_as_steps_do(void **state) {
    (void)state;
    Bytes file = of_another_version();
    Playback *playback = open_playback(&file, (PlaybackOptions){0});
    EntityStates moved = {0};
    Vec3 ball = played[0].ball;
    size_t shots = played[0].shots;
    for (uint64_t tick = 1; tick < BACK_AT; tick++) {
        TickResult tick_result = tick_once(playback);
        Game *game = tick_result.game;
        assert_int_equal(tick_result.change, TICK_STEPPED);
        game_list_moved(game, &moved);
        for (size_t i = 0; i < moved.count; i++)
            if (moved.items[i].id == SAMPLE_BALL) ball = moved.items[i].pose.position;
        shots += game->entities.spawned.count;
        for (size_t i = 0; i < game->entities.removed.count; i++)
            shots -= game_shot(game, game->entities.removed.items[i]) != NULL;
        if (tick % 6 == 0) assert_vec3_near(ball, played[tick].ball, 0.001);
        assert_int_equal(shots, played[tick].shots);
    }
    array_free(&moved);
    playback_close(playback);
    array_free(&file);
}

static void a_hash_that_differs_turns_it_to_keyframes(void **state) {
    (void)state;
    Bytes file = altered(CHUNK_TICKS, 0, 2, 1);
    Playback *playback = open_playback(&file, (PlaybackOptions){0});
    for (int i = 0; i < 100; i++) tick_once(playback);
    assert_notice(playback, "no longer matches the recording by 1.0 s");
    assert_posed_as_played(playback, 100);
    assert_false(playback_has_failed(playback));
    playback_close(playback);
    array_free(&file);
}

static void a_file_that_was_cut_anywhere_plays_as_far_as_it_goes(void **state) {
    (void)state;
    for (int is_other = 0; is_other < 2; is_other++) {
        Bytes file = is_other ? of_another_version() : copy_of_whole();
        size_t first = sample_find_chunk(&file, CHUNK_MOVES, 0);
        uint64_t last = LAST;
        for (file.count--; file.count >= first; file.count -= 53) {
            Playback *playback = open_playback(&file, (PlaybackOptions){0});
            if (is_other) assert_notice(playback, "keyframes");
            assert_notice(playback, "end is missing");
            assert_at_most(status_of(playback).time.last, last);
            last = status_of(playback).time.last;
            seek(playback, LAST);
            assert_int_equal(status_of(playback).time.tick, last);
            assert_false(playback_take_notice(playback, &(Error){0}));
            playback_close(playback);
        }
        assert_int_equal(last, 0);
        array_free(&file);
    }
}

static void a_damaged_file_gets_the_readers_error(void **state) {
    (void)state;
    Bytes file = copy_of_whole();
    file.items[sample_find_chunk(&file, CHUNK_TICKS, 2) + CHUNK_HEAD_BYTES] ^= 1;
    Error error;
    assert_null(playback_open(recording_source_of(&file), (PlaybackOptions){0}, &error));
    assert_non_null(strstr(error.message, "checksum is wrong"));
    array_free(&file);
}

static void a_world_that_cannot_be_made_ends_the_timeline(void **state) {
    (void)state;
    Bytes file = copy_of_whole();
    size_t world = sample_find_chunk(&file, CHUNK_WORLD, 1);
    *(char *)memmem(file.items + world, file.count - world, "bodies", 6) = 'n';
    sample_repair_checks(&file);
    Playback *playback = open_playback(&file, (PlaybackOptions){0});
    seek(playback, 50);
    seek(playback, LAST);
    assert_notice(playback, "nodies");
    assert_true(playback_has_failed(playback));
    assert_int_equal(game_hash(tick_once(playback).game), played[50].hash);
    seek(playback, LAST);
    assert_int_equal(game_hash(status_of(playback).game), played[SECOND_WORLD - 1].hash);
    playback_close(playback);
    array_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(playing_shows_every_tick_and_pauses_at_the_end),
        cmocka_unit_test(seeking_gives_the_recorded_bits_with_any_memory),
        cmocka_unit_test(a_long_seek_is_spread_over_ticks_and_a_step_back_is_short),
        cmocka_unit_test(slow_motion_spreads_a_step_over_ticks),
        cmocka_unit_test(it_may_wait_for_a_player_and_keeps_its_notices_for_them),
        cmocka_unit_test(the_world_cannot_be_changed),
        cmocka_unit_test(another_version_is_shown_from_its_keyframes),
        cmocka_unit_test(played_keyframes_list_what_moves_as_steps_do),
        cmocka_unit_test(a_hash_that_differs_turns_it_to_keyframes),
        cmocka_unit_test(a_file_that_was_cut_anywhere_plays_as_far_as_it_goes),
        cmocka_unit_test(a_damaged_file_gets_the_readers_error),
        cmocka_unit_test(a_world_that_cannot_be_made_ends_the_timeline),
    };
    return cmocka_run_group_tests(tests, record, forget);
}
