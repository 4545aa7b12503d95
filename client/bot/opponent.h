// A bot to play against: it takes its time, aims at what still stands, and can miss. It knows only
// what any client is told, and does no I/O.
#pragma once

#include "client/bot/bot.h"
#include "common/base/array.h"

/// Where a body stood at first.
typedef struct {
    Vec3 position;
    bool is_known;
} Home;

typedef struct {
    Random random;
    uint32_t world_number;  // that it plays in; 0 until it has joined
    Nanoseconds played_at, fire_at;
    Nanoseconds round_began_at;
    Pose camera;
    Vec3 destination, target;
    bool has_target;
    ShotSpec shot;
    ARRAY(Home) homes;  // by body
    uint32_t next_home;
} Opponent;

/// Sixteen numbers in a row have different names.
Name opponent_name(uint64_t number);

Opponent opponent_create(uint64_t seed);

/// Accepts all zeroes.
void opponent_destroy(Opponent *opponent);

/// As bot_play. In Par it only watches, since every shot there counts against everyone.
void opponent_play(Opponent *opponent, ClientSession *session, Nanoseconds now);
