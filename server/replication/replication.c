#include "server/replication/replication.h"

#include "common/base/memory.h"
#include "server/replication/page_sender.h"
#include "server/replication/snapshot_builder.h"

#define WELCOME_INTERVAL (100 * MILLISECOND)  // to a client that has not heard of a new world

enum {
    SEND_INTERVAL_TICKS = 2,
    SATURATED_IMPACTS = 1,  // in an update: the bits are better spent on the errors that go unsent
};

typedef struct {
    Stream stream;
    PageSender page_sender;
    ClientCamera camera;
    Interest interest;
    bool knows_world, has_camera;
} ReplicatedClient;

struct Replication {
    ReplicationConfig config;
    uint16_t world_number;
    SnapshotBuilder world;
    Instruments *instruments;
    ReplicatedClient *clients[MAX_PLAYERS];
    StreamScratch *scratch;  // by thread
};

static void begin_world(Replication *replication, const Game *game) {
    snapshot_builder_create(&replication->world, game);
    replication->instruments = instruments_create();
}

static void end_world(Replication *replication) {
    snapshot_builder_destroy(&replication->world);
    instruments_destroy(replication->instruments);
}

Replication *replication_create(const Game *game, ReplicationConfig config) {
    Replication *replication = memory_allocate(1, sizeof *replication);
    replication->config = config;
    replication->scratch = memory_allocate(config.thread_count, sizeof(StreamScratch));
    begin_world(replication, game);
    return replication;
}

void replication_change_world(Replication *replication, const Game *game, Nanoseconds now) {
    end_world(replication);
    begin_world(replication, game);
    replication->world_number++;
    for (uint32_t player = 0; player < MAX_PLAYERS; player++) {
        ReplicatedClient *client = replication->clients[player];
        if (!client) continue;
        stream_restart(&client->stream, &replication->world.snapshot, now);
        page_sender_clear(&client->page_sender);
        *client = (ReplicatedClient){client->stream, .camera.pose = game->start_view};
    }
}

void replication_destroy(Replication *replication) {
    end_world(replication);
    for (uint32_t i = 0; i < replication->config.thread_count; i++)
        array_free(&replication->scratch[i].candidates);
    free(replication->scratch);
    free(replication);
}

static uint32_t slot_of(const void *snapshot, EntityId id) {
    return slot_allocator_slot_of(&((const NetSnapshot *)snapshot)->slots, id);
}

static bool entity_in(const void *snapshot, uint32_t slot, EntityId *id) {
    return snapshot_entity_in(snapshot, slot, id);
}

void replication_update(Replication *replication, const TickResult *tick_result) {
    NetSnapshot *snapshot = &replication->world.snapshot;
    snapshot_builder_update(&replication->world, tick_result);
    Interest interests[MAX_PLAYERS];
    size_t count = 0;
    for (uint32_t player = 0; player < MAX_PLAYERS; player++) {
        ReplicatedClient *client = replication->clients[player];
        if (client && client->has_camera)
            snapshot_follow_camera(snapshot, player, client->camera.pose);
        else
            snapshot_empty_slot(snapshot, player);
        if (!client) continue;
        stream_forget_reused_slots(&client->stream, snapshot);
        if (!interest_is_empty(client->interest)) interests[count++] = client->interest;
    }
    instruments_update(replication->instruments, tick_result, count > 0 ? interests : NULL, count,
                       (SlotMap){snapshot, slot_of, entity_in});
}

uint64_t replication_host_tick(const Replication *replication, uint64_t game_tick) {
    return game_tick + replication->world.snapshot.tick - replication->world.snapshot.game_tick;
}

EntityId replication_entity_in(const Replication *replication, uint32_t slot) {
    EntityId id;
    return snapshot_entity_in(&replication->world.snapshot, slot, &id) ? id : NO_ENTITY;
}

// ---- One client ----

void replication_add_client(Replication *replication, uint32_t player, uint32_t peer,
                            Nanoseconds now) {
    const NetSnapshot *snapshot = &replication->world.snapshot;
    ReplicatedClient *client = replication->clients[player] = memory_allocate(1, sizeof *client);
    stream_create(&client->stream, peer, player, replication->config.kbit_s,
                  replication->config.first_counter, snapshot, now);
    client->camera.pose = snapshot->world.start_view;
}

void replication_remove_client(Replication *replication, uint32_t player) {
    ReplicatedClient *client = replication->clients[player];
    stream_destroy(&client->stream);
    page_sender_clear(&client->page_sender);
    free(client);
    replication->clients[player] = NULL;
}

void replication_welcome(Replication *replication, uint32_t player, Nanoseconds now,
                         Outbox *outbox) {
    stream_welcome(&replication->clients[player]->stream, &replication->world.snapshot,
                   replication->world_number, now, outbox);
}

bool replication_receive(Replication *replication, uint32_t player, const ClientInput *input,
                         Nanoseconds now) {
    if (input->world_number != replication->world_number) return false;
    ReplicatedClient *client = replication->clients[player];
    client->knows_world = true;
    client->camera.lens = input->lens;
    client->interest = input->interest;
    stream_acknowledge(&client->stream, input, now);
    return true;
}

void replication_set_camera(Replication *replication, uint32_t player, Pose camera) {
    replication->clients[player]->camera.pose = camera;
    replication->clients[player]->has_camera = true;
}

NoteLink replication_link(Replication *replication, uint32_t player) {
    Stream *stream = &replication->clients[player]->stream;
    return (NoteLink){stream->peer, &stream->budget, stream->congestion.round_trip};
}

bool replication_is_responsive(const Replication *replication, uint32_t player, Nanoseconds now) {
    const ReplicatedClient *client = replication->clients[player];
    return client->knows_world && !stream_is_stalled(&client->stream, now);
}

bool replication_is_turn(const Replication *replication, uint32_t player) {
    return (replication->world.snapshot.tick + player) % SEND_INTERVAL_TICKS == 0;
}

static bool send_updates(const SnapshotBuilder *world, ReplicatedClient *client,
                         const InputReply *reply, StreamScratch *scratch, Nanoseconds now,
                         Outbox *outbox) {
    Stream *stream = &client->stream;
    Update *update = &scratch->message.update;
    update->pace = reply->pace;
    update->newest_input = reply->newest_input;
    update->held_ms = reply->held_ms;
    update->next_fire = reply->next_fire;
    update->verdicts = reply->verdicts;
    ImpactListener listener = {stream->player, client->camera.pose.position, world->snapshot.tick};
    bool is_saturated = stream->chooser.threshold > SATURATED_THRESHOLD;
    impacts_choose(&world->impacts, listener, is_saturated ? SATURATED_IMPACTS : MAX_IMPACTS,
                   update);
    if (stream_is_stalled(stream, now)) update->impact_count = 0;
    return stream_send(stream, &world->snapshot, &client->camera,
                       reply->is_urgent || update->impact_count > 0, scratch, now, outbox);
}

bool replication_send(Replication *replication, uint32_t player, const InputReply *reply,
                      uint32_t thread, Nanoseconds now, Outbox *outbox) {
    ReplicatedClient *client = replication->clients[player];
    if (!client->knows_world) {
        if (now - client->stream.sent_at >= WELCOME_INTERVAL)
            replication_welcome(replication, player, now, outbox);
        return false;
    }
    StreamScratch *scratch = &replication->scratch[thread];
    PageTurn turn = {.instruments = replication->instruments,
                     .subscriber = {client->interest, client->camera.pose, client->camera.lens},
                     .world_number = replication->world_number,
                     .stream = &client->stream,
                     .scratch = &scratch->message,
                     .outbox = outbox,
                     .now = now};
    bool has_pages = !interest_is_empty(client->interest) && !stream_is_stalled(turn.stream, now);
    if (has_pages && !page_sender_spend_share(&client->page_sender, &turn)) return false;
    bool has_replied = send_updates(&replication->world, client, reply, scratch, now, outbox);
    if (has_pages) page_sender_spend_leftovers(&client->page_sender, &turn);
    return has_replied;
}
