// A recording that begins in the middle of a world. format2.topple is the last file of
// `experiment`, was written by simulation version 3, and is never made again.
#include <string.h>

#include "common/base/embedded.h"
#include "common/base/memory.h"
#include "tests/server/lab/rig.h"
#include "tests/server/timeline/recording/viewer.h"

extern const EmbeddedFiles fixtures;

// Ticks of the last file. Its first world goes back to before the file began, and then on.
enum {
    STEPS_BEFORE = 90,
    BACK_AT = 30,
    BACK_TO = 50,
    WORLD_SETTINGS_AT = 48,
    NEW_WORLD = 90,
    LAST = 160
};

static const WorldSettings MOON = {{0, -1.6f, 0}, 0.3f, 0.1f, 4}, MARS = {{0, -3.7f, 0}, -1, -1, 8};

static Game *played;  // at each tick before NEW_WORLD
static uint64_t last_hash;

static uint64_t age_of(const Game *game) {
    return game->tick - game->first_tick;
}

static void play_and_note(Rig *rig, uint64_t until) {
    rig_ask(rig, (LabRequest){.kind = LAB_PLAY});
    for (; rig->writer.tick < until; rig_run(rig, 1))
        game_copy(&played[rig->writer.tick], &rig->game);
}

/// Gives the third file, so that its scene has been passed on twice.
static Bytes experiment(Rig *rig) {
    rig_spawn(rig, vec3(9, 3, 0));
    rig_fire(rig, 0.3f);
    rig_run(rig, 20);
    Bytes ended = sample_continue(&rig->writer, &rig->game);
    array_free(&ended);
    rig_run(rig, 60 - (int)age_of(&rig->game));
    rig_ask(rig, (LabRequest){LAB_SET_WORLD_SETTINGS, .world_settings = MOON});
    assert_true(rig_try(rig, (LabRequest){LAB_DELETE, .slot = FIRST_BODY_SLOT}, 0));
    rig_run(rig, STEPS_BEFORE - (int)age_of(&rig->game));
    ended = sample_continue(&rig->writer, &rig->game);
    array_free(&ended);

    game_copy(&played[0], &rig->game);
    play_and_note(rig, BACK_AT);
    rig_seek(rig, BACK_TO);
    rig_fire(rig, -0.3f);
    play_and_note(rig, WORLD_SETTINGS_AT);
    game_copy(&played[WORLD_SETTINGS_AT], &rig->game);
    rig_ask(rig, (LabRequest){LAB_SET_WORLD_SETTINGS, .world_settings = MARS});
    for (; rig->writer.tick < NEW_WORLD; rig_run(rig, 1))
        game_copy(&played[rig->writer.tick], &rig->game);
    recording_end_span(&rig->writer, &rig->game);
    last_hash = sample_add_world(&rig->writer, (GameOptions){0}, LAST - NEW_WORLD);
    return sample_finish(&rig->writer);
}

static const Game *seek(Playback *playback, uint64_t tick) {
    assert_true(try_request(playback, (LabRequest){LAB_SEEK, .tick = tick}, &(Error){0}));
    for (int i = 0; status_of(playback).lab.is_seeking; i++) {
        assert_at_most(i, 10 * LAST);
        advance(playback);
    }
    assert_false(playback_has_failed(playback));
    assert_int_equal(status_of(playback).time.tick, tick);
    return status_of(playback).game;
}

static void assert_same_place(const Game *shown, EntityId id, const Game *truth, EntityId true_id) {
    assert_vec3_near(game_entity_state(shown, id).pose.position,
                     game_entity_state(truth, true_id).pose.position, 0.002);
}

/// At a keyframe.
static void assert_as_played(const Game *shown, const Game *truth) {
    assert_int_equal(shown->tick, truth->tick);
    assert_true(world_settings_are_equal(&shown->world_settings, &truth->world_settings));
    for (EntityId id = 0; id < WALL_BODIES; id++) {
        assert_int_equal(game_has_body(shown, id), game_has_body(truth, id));
        if (game_has_body(truth, id)) assert_same_place(shown, id, truth, id);
    }
    assert_int_equal(shown->entities.live_props.count, 1);
    assert_same_place(shown, shown->entities.live_props.items[0], truth,
                      truth->entities.live_props.items[0]);
    assert_int_equal(shown->entities.live_shots.count, truth->entities.live_shots.count);
    for (size_t i = 0; i < truth->entities.live_shots.count; i++) {
        EntityId id = shown->entities.live_shots.items[i],
                 true_id = truth->entities.live_shots.items[i];
        assert_same_place(shown, id, truth, true_id);
        assert_int_equal(game_shot(shown, id)->birth_tick, game_shot(truth, true_id)->birth_tick);
    }
}

static void it_shows_what_was_played_and_steps_the_next_world(void **state) {
    played = memory_allocate(NEW_WORLD, sizeof *played);
    Bytes file = experiment(*state);
    Playback *playback = open_playback(&file, (PlaybackOptions){0});
    Error notice;
    assert_true(playback_take_notice(playback, &notice));
    assert_non_null(strstr(notice.message, "begins in the middle of a world"));
    assert_true(played[0].entities.live_shots.count > 0 && !game_has_body(&played[0], 0));

    const uint64_t stops[] = {0, 6, 24, 36, 48, 54, 84, LAST, 42, 12, LAST, 0};
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        if (stops[i] == LAST)
            assert_int_equal(game_hash(seek(playback, LAST)), last_hash);
        else
            assert_as_played(seek(playback, stops[i]), &played[stops[i]]);

    try_request(playback, (LabRequest){.kind = LAB_PLAY}, &notice);
    for (int i = 0; i < 2 * LAST; i++) advance(playback);
    assert_int_equal(game_hash(status_of(playback).game), last_hash);
    assert_false(playback_take_notice(playback, &notice));
    playback_close(playback);
    array_free(&file);
    for (size_t i = 0; i < NEW_WORLD; i++) game_destroy(&played[i]);
    free(played);
}

static void it_may_go_back_before_its_first_step(void **state) {
    Rig *rig = *state;
    rig_run(rig, 50);
    Bytes file = sample_continue(&rig->writer, &rig->game);
    array_free(&file);
    rig_seek(rig, 20);
    rig_fire(rig, 0);
    rig_play(rig, 12);
    recording_end_span(&rig->writer, &rig->game);
    file = sample_finish(&rig->writer);
    Playback *playback = open_playback(&file, (PlaybackOptions){0});
    assert_int_equal(seek(playback, status_of(playback).time.last)->tick, rig->game.tick);
    assert_int_equal(age_of(seek(playback, 0)), 20);
    playback_close(playback);
    array_free(&file);
}

static void the_fixture_opens_whole(void **state) {
    (void)state;
    Bytes file = {0};
    bytes_put(&file, fixtures.files[0].text, fixtures.files[0].size);
    Playback *playback = open_playback(&file, (PlaybackOptions){0});
    assert_int_equal(status_of(playback).time.last, LAST);
    const Game *game = status_of(playback).game;
    assert_int_equal(age_of(game), STEPS_BEFORE);
    assert_true(world_settings_are_equal(&game->world_settings, &MOON) && !game_has_body(game, 0));
    assert_true(game->entities.live_props.count == 1 && game->entities.live_shots.count > 0);
    game = seek(playback, BACK_AT);
    assert_int_equal(age_of(game), BACK_TO);
    assert_true(!world_settings_are_equal(&game->world_settings, &MOON) && game_has_body(game, 0));
    assert_true(
        world_settings_are_equal(&seek(playback, WORLD_SETTINGS_AT + 1)->world_settings, &MARS));
    assert_int_equal(seek(playback, LAST)->body_count, SAMPLE_BODIES);
    playback_close(playback);
    array_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_RIG(it_shows_what_was_played_and_steps_the_next_world),
        ON_RIG(it_may_go_back_before_its_first_step),
        cmocka_unit_test(the_fixture_opens_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
