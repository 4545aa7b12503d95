#include "tests/server/game/modes/match.h"

#include "common/base/memory.h"
#include "server/scene/convert.h"

int match_setup(void **state) {
    Match *match = *state = memory_allocate(1, sizeof(Match));
    static const char empty[] = "{\"bodies\": []}";
    Error error;
    return scene_parse(&match->scene, "match", empty, sizeof empty - 1, &error) ? 0 : -1;
}

int match_teardown(void **state) {
    Match *match = *state;
    referee_destroy(&match->referee);
    game_destroy(&match->game);
    scene_free(&match->scene);
    array_free(&match->commands);
    free(match);
    return 0;
}

tp_body_def *add_body(Match *match, tp_shape shape, Vec3 position) {
    SceneBody body = {.def = tp_body_def_default(), .colour = NO_COLOUR};
    body.def.shape = shape;
    body.def.position = vec3_to_physics(position);
    array_push(&match->scene.bodies, body);
    return &match->scene.bodies.items[match->scene.bodies.count - 1].def;
}

void add_dominoes(Match *match, float x, int count) {
    for (int i = 0; i < count; i++)
        add_body(match, tp_box(0.5f, 1, 0.12f), vec3(x, 0.5f, -0.6f * (float)i));
}

void match_reset(Match *match) {
    Error error;
    game_destroy(&match->game);
    assert_true(game_create(&match->game, &match->scene, (GameOptions){.threads = 1}, &error));
    referee_begin(&match->referee, &match->game, &(Name){"match"});
}

void match_open(Match *match, Mode mode) {
    referee_create(&match->referee, mode, ROUND_TICKS);
    match_reset(match);
    match_join(match, ADA, "Ada");
    match_join(match, BO, "Bo");
}

void match_join(Match *match, uint32_t player, const char *name) {
    scoreboard_join(&match->referee.board, player,
                    &(Identity){name_from(name), {(uint8_t)name[0]}});
}

void match_fire(Match *match, uint32_t player, ShotType type, Vec3 from) {
    Firing firing = {.type = type, .owner = player, .camera = {from, quat_identity()}};
    array_push(&match->commands, (GameCommand){.kind = GAME_COMMAND_FIRE, .fire = firing});
}

void match_run(Match *match, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        game_step(&match->game, &match->commands);
        array_clear(&match->commands);
        referee_observe(&match->referee, &match->game);
        referee_take_result(&match->referee, &match->result);
        if (!match->referee.wants_reset) continue;
        match_reset(match);
        match->resets++;
    }
}

int match_run_until(Match *match, RoundPhase phase) {
    int ticks = 0;
    for (; match->referee.round.phase != phase; ticks++) {
        assert_true(ticks < 2 * ROUND_TICKS);
        match_run(match, 1);
    }
    return ticks;
}

uint32_t score_of(const Match *match, uint32_t player) {
    return scoreboard_score(&match->referee.board, player);
}
