#include "server/replication/replication.h"

#include "common/base/memory.h"
#include "server/lab/measurement/reporter.h"
#include "server/replication/snapshot_builder.h"
#include "server/replication/stream.h"

#define WELCOME_INTERVAL (100 * MILLISECOND)  // to a client that has not heard of a new world
#define PAGES_SHARE 0.4                       // of the budget

enum {
    SEND_INTERVAL_TICKS = 2,
    SATURATED_IMPACTS = 1,  // in an update: the bits are better spent on the errors that go unsent
    // With its headers. Less would go mostly on those, and the thinnest budget holds this much.
    LEAST_PAGE_COST = 256 + PAGE_OVERHEAD_BYTES,
    MAX_PAGES_PER_SEND = 4,
};

typedef struct {
    Stream stream;
    ClientCamera camera;
    Interest interest;
    bool knows_world, has_camera;

    // The lab's readings go in pages, which are paid for from the budget of the updates: they have
    // a share of it for certain, and whatever the updates leave.
    Reporter *reporter;  // NULL until the client is interested
    Bucket page_share;   // of bytes
    bool had_leftovers;  // on the last turn
} ReplicatedClient;

struct Replication {
    ReplicationConfig config;
    uint16_t world_number;
    ShapeCatalogue catalogue;
    SnapshotBuilder world;
    Instruments *instruments;
    ReplicatedClient *clients[MAX_PLAYERS];
    StreamScratch *scratch;  // by thread
};

static void begin_world(Replication *replication, const Game *game) {
    shape_catalogue_follow(&replication->catalogue, game);
    snapshot_builder_create(&replication->world, game, &replication->catalogue);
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
        stream_restart(&client->stream, &replication->world.snapshot, client->knows_world, now);
        reporter_destroy(client->reporter);
        *client = (ReplicatedClient){client->stream, .camera.pose = game->start_view};
    }
}

void replication_destroy(Replication *replication) {
    end_world(replication);
    for (uint32_t i = 0; i < replication->config.thread_count; i++)
        stream_scratch_free(&replication->scratch[i]);
    shape_catalogue_free(&replication->catalogue);
    free(replication->scratch);
    free(replication);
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
        stream_follow_snapshot(&client->stream, snapshot);
        if (!interest_is_empty(client->interest)) interests[count++] = client->interest;
    }
    instruments_update(replication->instruments, tick_result, count > 0 ? interests : NULL, count,
                       snapshot_slot_map(snapshot));
}

const WorldInfo *replication_world(const Replication *replication) {
    return &replication->world.snapshot.world;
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
    reporter_destroy(client->reporter);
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

// ---- Sending ----

/// Spends at most `bytes`, which the budget has.
static void send_pages(const Replication *replication, ReplicatedClient *client, double bytes,
                       Message *message, Outbox *outbox) {
    if (!client->reporter) client->reporter = reporter_create();
    Subscriber subscriber = {client->interest, client->camera.pose, client->camera.lens};
    Page *page = &message->readings.page;
    for (int pages = 0; pages < MAX_PAGES_PER_SEND && bytes >= LEAST_PAGE_COST; pages++) {
        uint32_t size = (uint32_t)fmin(bytes - PAGE_OVERHEAD_BYTES, sizeof page->bytes);
        if (!reporter_fill(client->reporter, replication->instruments, &subscriber, size, page))
            return;
        message->kind = MESSAGE_READINGS;
        message->readings.world_number = replication->world_number;
        message_send(message, &client->stream.budget, client->stream.peer, outbox);
        double cost = page->size + PAGE_OVERHEAD_BYTES;
        bytes -= cost;
        client->page_share.tokens = fmax(client->page_share.tokens - cost, 0);
    }
}

/// Returns false while a page waits for the budget, which the updates must then leave alone.
static bool spend_page_share(const Replication *replication, ReplicatedClient *client,
                             Message *message, Nanoseconds now, Outbox *outbox) {
    Bucket *budget = &client->stream.budget, *share = &client->page_share;
    share->rate = PAGES_SHARE * budget->rate;
    share->depth = budget->depth;
    bucket_fill(share, now);
    // While the updates leave room, one large page after them is cheaper than two small ones.
    if (client->had_leftovers || share->tokens < LEAST_PAGE_COST) return true;
    bucket_fill(budget, now);
    if (budget->tokens < LEAST_PAGE_COST) return false;
    // If the link is wide enough, the updates do not lose their turn.
    double room = fmax(budget->tokens - stream_least_budget(&client->stream), LEAST_PAGE_COST);
    send_pages(replication, client, fmin(share->tokens, room), message, outbox);
    return true;
}

static bool send_updates(const SnapshotBuilder *world, ReplicatedClient *client,
                         const InputReply *reply, StreamScratch *scratch, Nanoseconds now,
                         Outbox *outbox) {
    Stream *stream = &client->stream;
    Update *update = &scratch->message.update;
    update->pace = reply->pace;
    update->newest_input = reply->newest_input;
    update->held_ms = reply->held_ms;
    update->next_verdict = reply->next_verdict;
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
    bool has_pages =
        !interest_is_empty(client->interest) && !stream_is_stalled(&client->stream, now);
    if (has_pages && !spend_page_share(replication, client, &scratch->message, now, outbox))
        return false;
    bool has_replied = send_updates(&replication->world, client, reply, scratch, now, outbox);
    if (!has_pages) return has_replied;

    // With less, the updates may have been waiting for more.
    double left = client->stream.budget.tokens;
    client->had_leftovers = left >= fmax(stream_least_budget(&client->stream), LEAST_PAGE_COST);
    if (client->had_leftovers) send_pages(replication, client, left, &scratch->message, outbox);
    return has_replied;
}
