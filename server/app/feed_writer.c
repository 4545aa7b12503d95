#include "server/app/feed_writer.h"

#include <string.h>

/// A player is told of MAX_IMPACTS in two ticks.
enum { IMPACTS_PER_TICK = (MAX_IMPACTS + 1) / 2 };

static bool put(FeedWriter *writer, const void *items, size_t count, size_t size) {
    return count == 0 || fwrite(items, size, count, writer->file) == count;
}

static bool put_head(FeedWriter *writer, FeedTick *head) {
    memcpy(head->notice, writer->notice, sizeof head->notice);
    writer->notice[0] = '\0';
    return put(writer, head, 1, sizeof *head);
}

bool feed_write_start(FeedWriter *writer, uint64_t last_tick) {
    return put(writer, &(FeedStart){FEED_SIGNATURE, last_tick}, 1, sizeof(FeedStart))
           && fflush(writer->file) == 0;
}

bool feed_write_progress(FeedWriter *writer, uint64_t tick) {
    return put_head(writer, &(FeedTick){.tick = tick}) && fflush(writer->file) == 0;
}

static uint32_t observe(FeedWriter *writer, const TickResult *tick_result, Impact *impacts) {
    SnapshotBuilder *builder = &writer->builder;
    builder->impacts = (RecentImpacts){0};
    snapshot_builder_update(builder, tick_result);
    ImpactListener listener = {MAX_PLAYERS, tick_result->game->start_view.position,
                               builder->snapshot.tick};
    impacts_choose(&builder->impacts, listener, IMPACTS_PER_TICK, &writer->update);
    for (uint32_t i = 0; i < writer->update.impact_count; i++) {
        impacts[i] = impact_decode(&writer->update.impacts[i], 0);
        impacts[i].tick = (int64_t)tick_result->time.tick;
    }
    return writer->update.impact_count;
}

static void list_things(FeedWriter *writer, const Game *game) {
    const NetSnapshot *snapshot = &writer->builder.snapshot;
    array_clear(&writer->bodies);
    for (uint32_t id = 0; id < game->body_count + MAX_PROPS; id++) {
        const MotionState *motion = &snapshot->states[FIRST_BODY_SLOT + id].motion;
        if (motion->mode != MOTION_GONE)
            array_push(&writer->bodies, (FeedBody){id, motion->pose, snapshot->shapes[id]});
    }
    array_clear(&writer->shots);
    for (size_t i = 0; i < game->entities.live_shots.count; i++) {
        EntityId id = game->entities.live_shots.items[i];
        const Shot *shot = game_shot(game, id);
        array_push(&writer->shots, (FeedShot){(uint32_t)shot->number, shot->firing.type,
                                              game_entity_state(game, id).pose.position});
    }
}

bool feed_write_tick(FeedWriter *writer, const TickResult *tick_result, bool is_new_world) {
    const Game *game = tick_result->game;
    FeedTick head = {.tick = tick_result->time.tick,
                     .is_new_world = is_new_world || !writer->has_snapshot,
                     .has_ground = game->has_ground,
                     .start_view = game->start_view};
    head.is_cut = head.is_new_world || tick_result->change == TICK_JUMPED;
    Impact impacts[IMPACTS_PER_TICK];
    if (head.is_cut) {
        if (writer->has_snapshot) snapshot_builder_destroy(&writer->builder);
        snapshot_builder_create(&writer->builder, game);
        writer->has_snapshot = true;
    } else {
        head.impact_count = observe(writer, tick_result, impacts);
    }
    list_things(writer, game);
    head.body_count = (uint32_t)writer->bodies.count;
    head.shot_count = (uint32_t)writer->shots.count;
    return put_head(writer, &head)
           && put(writer, writer->bodies.items, head.body_count, sizeof(FeedBody))
           && put(writer, writer->shots.items, head.shot_count, sizeof(FeedShot))
           && put(writer, impacts, head.impact_count, sizeof(Impact)) && fflush(writer->file) == 0;
}

void feed_writer_free(FeedWriter *writer) {
    if (writer->has_snapshot) snapshot_builder_destroy(&writer->builder);
    array_free(&writer->bodies);
    array_free(&writer->shots);
}
