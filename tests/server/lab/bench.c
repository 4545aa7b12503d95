#include "tests/server/lab/bench.h"

#include "common/base/memory.h"

static char name[] = "wall";
static char text[] = "{\"builders\": [{\"build\": \"grid\", \"count\": [2, 3, 1],"
                     " \"body\": {\"shape\": \"box\", \"size\": [1, 1, 1]}}]}";

static void hold(void *writer, Game *game) {
    recording_end_span(writer, game);
}

static void go_back(void *writer, const Game *game, uint64_t ticks) {
    recording_go_back(writer, game, ticks);
}

int bench_set(void **state) {
    Bench *bench = memory_allocate(1, sizeof *bench);
    const SceneText scene = {name, text, sizeof text - 1};
    *state = bench;
    // The game's ticks are then not the lab's.
    GameOptions options = {.first_tick = 1000};
    if (!game_create_from_text(&bench->game, &scene, options, &bench->refusal)) return 1;
    bench->audience = (Audience){true, true, true};
    bench->writer = recording_begin(0);
    recording_begin_world(&bench->writer, &scene, &bench->game);
    lab_create(&bench->lab, &bench->game, (LabHooks){&bench->writer, hold, go_back}, true);
    return 0;
}

int bench_clear(void **state) {
    Bench *bench = *state;
    lab_destroy(&bench->lab);
    game_destroy(&bench->game);
    recording_writer_free(&bench->writer);
    free(bench);
    return 0;
}

void bench_run(Bench *bench, int ticks) {
    for (int i = 0; i < ticks; i++) {
        lab_attend(&bench->lab, bench->audience);
        bench->showing = lab_tick(&bench->lab);
        if (bench->lab.has_new_step)
            recording_add_tick(&bench->writer, &bench->game, &bench->lab.new_step);
    }
}

void bench_fire(Bench *bench, float x) {
    Firing firing = {SHOT_PISTOL, 0, bench->fire_count++, {{x, 1.7f, 6}, {0, 0, 0, 1}}};
    lab_submit(&bench->lab,
               &(GameCommands){&(GameCommand){GAME_COMMAND_FIRE, .fire = firing}, 1, 0});
}

bool bench_try(Bench *bench, LabRequest request, EntityId entity) {
    assert_true(lab_request_is_valid(&request));
    LabAction action = {request, entity, .camera = {{0, 2, 10}, {0, 0, 0, 1}}};
    return lab_obey(&bench->lab, &action, &bench->refusal);
}

void bench_ask(Bench *bench, LabRequest request) {
    if (!bench_try(bench, request, NO_ENTITY)) fail_msg("%s", bench->refusal.message);
    bench_run(bench, 1);
    for (int ticks = 0; bench->lab.pace.is_seeking; ticks++) {
        assert_true(ticks <= REWIND_TICKS);
        bench_run(bench, 1);
    }
}

void bench_seek(Bench *bench, uint64_t tick) {
    bench_ask(bench, (LabRequest){LAB_SEEK, .tick = tick});
}

void bench_play(Bench *bench, int ticks) {
    assert_true(bench_try(bench, (LabRequest){.kind = LAB_PLAY}, NO_ENTITY));
    bench_run(bench, ticks);
}

void bench_spawn(Bench *bench, Vec3 position) {
    Look look = {SHAPE_CAPSULE, .radius = 0.25f, .length = 1, .colour = 0xabcdef,
                 .has_colour = true};
    bench_ask(bench, (LabRequest){LAB_SPAWN, .look = look, .point = position});
}
