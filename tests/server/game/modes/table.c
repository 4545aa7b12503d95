#include "tests/server/game/modes/table.h"

#include "common/base/memory.h"
#include "server/scene/convert.h"

int table_set(void **state) {
    Table *table = *state = memory_allocate(1, sizeof(Table));
    static const char empty[] = "{\"bodies\": []}";
    Error error;
    return scene_parse(&table->scene, "table", empty, sizeof empty - 1, &error) ? 0 : -1;
}

int table_clear(void **state) {
    Table *table = *state;
    referee_destroy(&table->referee);
    game_destroy(&table->game);
    scene_free(&table->scene);
    array_free(&table->commands);
    free(table);
    return 0;
}

tp_body_def *add_body(Table *table, tp_shape shape, Vec3 position) {
    SceneBody body = {.def = tp_body_def_default(), .colour = NO_COLOUR};
    body.def.shape = shape;
    body.def.position = vec3_to_physics(position);
    array_push(&table->scene.bodies, body);
    return &table->scene.bodies.items[table->scene.bodies.count - 1].def;
}

void add_dominoes(Table *table, float x, int count) {
    for (int i = 0; i < count; i++)
        add_body(table, tp_box(0.5f, 1, 0.12f), vec3(x, 0.5f, -0.6f * (float)i));
}

void table_reset(Table *table) {
    Error error;
    game_destroy(&table->game);
    assert_true(game_create(&table->game, &table->scene, (GameOptions){.threads = 1}, &error));
    referee_begin(&table->referee, &table->game, &(Name){"table"});
}

void table_open(Table *table, Mode mode) {
    referee_create(&table->referee, mode, ROUND_TICKS);
    table_reset(table);
    table_join(table, ADA, "Ada");
    table_join(table, BO, "Bo");
}

void table_join(Table *table, uint32_t player, const char *name) {
    scoreboard_join(&table->referee.board, player,
                    &(Identity){name_from(name), {(uint8_t)name[0]}});
}

void table_fire(Table *table, uint32_t player, ShotType type, Vec3 from) {
    Firing firing = {.type = type, .owner = player, .camera = {from, quat_identity()}};
    array_push(&table->commands, (GameCommand){.kind = GAME_COMMAND_FIRE, .fire = firing});
}

void table_run(Table *table, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        game_step(&table->game, &table->commands);
        array_clear(&table->commands);
        referee_observe(&table->referee, &table->game);
        referee_take_news(&table->referee, &table->news);
        if (!table->referee.wants_reset) continue;
        table_reset(table);
        table->resets++;
    }
}

int table_run_until(Table *table, RoundPhase phase) {
    int ticks = 0;
    for (; table->referee.round.phase != phase; ticks++) {
        assert_true(ticks < 2 * ROUND_TICKS);
        table_run(table, 1);
    }
    return ticks;
}

uint32_t score_of(const Table *table, uint32_t player) {
    return scoreboard_score(&table->referee.board, player);
}
