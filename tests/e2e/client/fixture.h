// Real servers and graphical clients on loopback, each client on a virtual screen of its own, with
// settings and state of its own. The world is target.json: one magenta plate of 2 m, afloat 8 m
// straight ahead of the start view.
#pragma once

#include "tests/desktop/desktop.h"

#define HOSTING "--scene", TARGET_SCENE, "--bind", "127.0.0.1"

// At 60 degrees over 720 pixels, the lens is 360 / tan 30 pixels from the picture.
#define LENS 623.54
#define PLATE_WIDTH (LENS * 2 / 8)

/// One player's screen, keyboard and mouse, with their client.
typedef struct {
    Desktop desktop;
    Process client;
    Image image;      // the last capture
    char folder[32];  // its XDG_CONFIG_HOME and XDG_STATE_HOME
} Seat;

typedef struct {
    Process server;
    char address[32];                // of the world that is being hosted
    int silent_socket, silent_port;  // it never answers, and is the LAN until a server is hosted
    Seat seats[2];
    Image baseline;
} Fixture;

/// For cmocka: the state is a Fixture.
int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define fixture_test(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

/// A UDP socket on loopback that never answers, or -1 if the port is in use. Port 0 is any.
int occupy_port(int *port);

/// Starts a server with more arguments: `fixture_host(fixture, "--max-players=1")`.
#define fixture_host(fixture, ...)                                                                 \
    fixture_run(fixture, (const char *[]){SERVER_PATH, HOSTING, "--port=0", __VA_ARGS__, NULL})
void fixture_run(Fixture *fixture, const char *const *arguments);

/// Takes the address that the first seat is told to give a friend, and returns its port.
int fixture_read_invitation(Fixture *fixture);

/// Starts a light `topple` with more arguments, on the seat's desktop, which it starts if need be:
/// `seat_launch(seat, "--port", "0")`.
#define seat_launch(seat, ...)                                                                     \
    seat_run(seat,                                                                                 \
             (const char *[]){TOPPLE_PATH, "--quality=low", "--max-fps=20", __VA_ARGS__, NULL})
void seat_run(Seat *seat, const char *const *arguments);
void seat_run_without_display(Seat *seat, const char *const *arguments);

void seat_write_settings(const Seat *seat, const char *text);

/// Empty if there is no file. Valid until the next call.
const char *seat_read_settings(const Seat *seat);

#define seat_do(seat, ...) desktop_do(&(seat)->desktop, __VA_ARGS__)
#define seat_wait_for_title(seat, pattern) desktop_wait_for_title(&(seat)->desktop, pattern)

#define seat_has_title(seat, pattern) desktop_has_title(&(seat)->desktop, pattern)

/// For a key that does nothing until the client is ready for it, and nothing soon after.
void seat_press_until_title(Seat *seat, const char *key, const char *pattern);

/// Waits until the client has drawn the whole world, sees that many players and holds the mouse.
void seat_wait_for_game(Seat *seat, int player_count);

const Image *seat_capture(Seat *seat);
int patch_width(Patch patch);
void seat_wait_for_plate_at(Seat *seat, double x, double y);
void seat_wait_for_plate_to_recede(Seat *seat);

/// Turns the view by that many pixels of the mouse, just after the mouse was taken.
void seat_turn(Seat *seat, const char *right, const char *down);

/// Types the text and presses Enter; seat_say opens the chat first.
void seat_enter(Seat *seat, const char *text);
void seat_say(Seat *seat, const char *line);

/// Asks the client to stop, and checks how it ends, which under a sanitizer means much.
void seat_leave(Seat *seat);

/// Waits for a dialog whose title matches, and for `words` on standard error. Stopping the client
/// there must give status 1.
void seat_leave_from_error(Seat *seat, const char *title, const char *words);
