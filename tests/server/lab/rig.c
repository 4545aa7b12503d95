#include "tests/server/lab/rig.h"

#include <string.h>

#include "common/base/memory.h"

static char name[] = "wall";
static char wall[] = "{\"builders\": [{\"build\": \"grid\", \"count\": [2, 3, 1],"
                     " \"body\": {\"shape\": \"box\", \"size\": [1, 1, 1]}}]}";

static void hold(void *writer, Game *game) {
    recording_end_span(writer, game);
}

static void go_back(void *writer, const Game *game, uint64_t ticks) {
    recording_go_back(writer, game, ticks);
}

int rig_set(void **state) {
    Rig *rig = memory_allocate(1, sizeof *rig);
    char *text = *state ? *state : wall;
    const SceneText scene = {name, text, strlen(text)};
    *state = rig;
    // The game's ticks are then not the lab's.
    GameOptions options = {.first_tick = 1000};
    if (!game_create_from_text(&rig->game, &scene, options, &rig->refusal)) return 1;
    rig->audience = (Audience){true, true, true, true};
    rig->writer = recording_begin(0);
    recording_begin_world(&rig->writer, &scene, &rig->game);
    lab_create(&rig->lab, &rig->game, (LiveOptions){name, true, {&rig->writer, hold, go_back}});
    return 0;
}

int rig_clear(void **state) {
    Rig *rig = *state;
    lab_destroy(&rig->lab);
    game_destroy(&rig->game);
    recording_writer_free(&rig->writer);
    free(rig);
    return 0;
}

void rig_run(Rig *rig, int ticks) {
    for (int i = 0; i < ticks; i++) {
        TimelineTick tick = timeline_advance(&rig->lab.live.timeline, rig->audience, NULL);
        rig->tick_result = tick.result;
        rig->is_new_step = tick.is_new_step;
        if (rig->is_new_step) recording_add_tick(&rig->writer, &rig->game, &rig->lab.live.new_step);
    }
}

TimelineStatus rig_status(const Rig *rig) {
    return timeline_status(&rig->lab.live.timeline);
}

void rig_fire(Rig *rig, float x) {
    Firing firing = {SHOT_PISTOL, 0, rig->fire_count++, {{x, 1.7f, 6}, {0, 0, 0, 1}}};
    live_submit(&rig->lab.live, (GameCommand){GAME_COMMAND_FIRE, .fire = firing});
}

bool rig_try(Rig *rig, LabRequest request, EntityId entity) {
    assert_true(lab_request_is_valid(&request));
    LabAction action = {request, entity, .camera = {{0, 2, 10}, {0, 0, 0, 1}}};
    return timeline_request(&rig->lab.live.timeline, &action, &rig->refusal);
}

void rig_ask(Rig *rig, LabRequest request) {
    if (!rig_try(rig, request, NO_ENTITY)) fail_msg("%s", rig->refusal.message);
    rig_run(rig, 1);
    for (int ticks = 0; rig_status(rig).lab.is_seeking; ticks++) {
        assert_true(ticks <= REWIND_TICKS);
        rig_run(rig, 1);
    }
}

void rig_seek(Rig *rig, uint64_t tick) {
    rig_ask(rig, (LabRequest){LAB_SEEK, .tick = tick});
}

void rig_play(Rig *rig, int ticks) {
    assert_true(rig_try(rig, (LabRequest){.kind = LAB_PLAY}, NO_ENTITY));
    rig_run(rig, ticks);
}

void rig_spawn(Rig *rig, Vec3 position) {
    ShapeDesc desc = {SHAPE_CAPSULE, .radius = 0.25f, .length = 1, .colour = 0xabcdef,
                      .has_colour = true};
    rig_ask(rig, (LabRequest){LAB_SPAWN, .desc = desc, .point = position});
}
