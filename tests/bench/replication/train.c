// Trains the entry model, and prints the table of lengths for common/protocol/entry_model.c. Bots
// play every built-in scene over a poor link.
#include <stdio.h>

#include "common/base/memory.h"
#include "common/protocol/wire/entries.h"
#include "server/scene/built_in.h"
#include "server/scene/scene_file.h"
#include "tests/network/rig.h"

enum { BOTS = 8, PLAY_TICKS = 15 * TICKS_PER_SECOND };

/// An update counts by its mean level, since only a full link gains by a shorter code, plus this.
#define SPARE_WEIGHT 0.1

static const LinkFaults POOR_LINK = {.lag = 100, .jitter = 10, .loss = 5};

typedef double Weights[PREFIX_CODE_COUNT][SYMBOL_COUNT];

static bool count_symbols(void *context, Datagram *datagram, bool is_from_server) {
    Message message;
    if (!is_from_server || !message_read(&message, datagram->bytes, datagram->size)
        || (message.kind != MESSAGE_UPDATE && message.kind != MESSAGE_PIECE_UPDATE))
        return true;
    uint32_t tally[PREFIX_CODE_COUNT * SYMBOL_COUNT] = {0}, levels = 0;
    WireBuffer buffer;
    Wire wire = wire_writer(&buffer, MAX_MESSAGE_BYTES);
    wire.tally = tally;
    wire_entries(&wire, &message.update, message.kind == MESSAGE_PIECE_UPDATE);
    for (uint32_t i = 0; i < message.update.entry_count; i++)
        levels += message.update.entries[i].code.level;
    double weight = SPARE_WEIGHT + (double)levels / (message.update.entry_count + 1);
    Weights *weights = context;
    for (size_t i = 0; i < COUNT_OF(tally); i++)
        (*weights)[i / SYMBOL_COUNT][i % SYMBOL_COUNT] += weight * tally[i];
    return true;
}

static void play(const Scene *scene, Weights *weights) {
    Rig *rig = rig_create(scene, (SessionsConfig){0}, 1);
    rig->tap = count_symbols;
    rig->tap_context = weights;
    for (int i = 0; i < BOTS; i++)
        rig_join_bot(rig, POOR_LINK, (BotConfig){.fire_rate = 2, .fire_for = 1000});
    rig_run(rig, PLAY_TICKS);
    rig_destroy(rig);
}

/// Starts with every length at the limit, and shortens whichever saves the most bits for the share
/// of all codes that it takes, until none is left.
static void print_lengths(const double weights[SYMBOL_COUNT]) {
    uint32_t shares[SYMBOL_COUNT], left = (1 << MAX_CODE_LENGTH) - SYMBOL_COUNT;
    for (size_t i = 0; i < SYMBOL_COUNT; i++) shares[i] = 1;
    while (left > 0) {
        size_t best = 0;
        double most = 0;
        for (size_t i = 0; i < SYMBOL_COUNT; i++) {
            double gain = (weights[i] + 1) / shares[i];
            if (shares[i] > left || gain <= most) continue;
            best = i;
            most = gain;
        }
        left -= shares[best];
        shares[best] *= 2;
    }
    printf("    \"");
    for (size_t i = 0; i < SYMBOL_COUNT; i++) printf("%u", MAX_CODE_LENGTH - bit_width(shares[i]));
    puts("\",");
}

int main(void) {
    static Weights weights;
    for (size_t i = 0; i < built_in_scenes.count; i++) {
        char name[BUILT_IN_NAME_SIZE];
        built_in_scene_name(&built_in_scenes.files[i], name);
        Scene scene;
        Error error;
        if (!scene_file_load(&scene, name, &error))
            return (int)error_report(&error, EXIT_STATUS_FAILED);
        play(&scene, &weights);
        scene_free(&scene);
    }
    for (size_t code = 0; code < PREFIX_CODE_COUNT; code++) print_lengths(weights[code]);
    return EXIT_STATUS_OK;
}
