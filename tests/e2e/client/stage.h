// Real servers and graphical clients on loopback, each client on a virtual screen of its own.
// The world is target.json: one magenta plate of 2 m, afloat 8 m straight ahead of the start view.
#pragma once

#include "tests/desktop/desktop.h"

typedef struct {
    Desktop desktop;
    Process client;
    Image image;  // the last capture
} Seat;

typedef struct {
    Process server;
    char address[32];  // of the world that is being hosted
    Seat seats[2];
    Image baseline;
} Stage;

/// For cmocka: the state is a Stage.
int stage_set_up(void **state);
int stage_tear_down(void **state);
#define stage_test(test) cmocka_unit_test_setup_teardown(test, stage_set_up, stage_tear_down)

void stage_host(Stage *stage, const char *max_players);

/// Starts `topple --quality low` with more arguments, on the seat's desktop, which it starts if
/// need be: `seat_launch(seat, "--port", "0")`.
#define seat_launch(seat, ...)                                                                     \
    seat_run(seat, (const char *[]){TOPPLE_PATH, "--quality", "low", __VA_ARGS__, NULL})
void seat_run(Seat *seat, const char *const *arguments);

/// Waits until the client has drawn the whole world, sees that many players and holds the mouse.
void seat_wait_for_game(Seat *seat, int player_count);

const Image *seat_capture(Seat *seat);

/// Asks the client to stop, and checks that it ends well, which under a sanitizer means much.
void seat_leave(Seat *seat);
