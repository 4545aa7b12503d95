#include "tests/e2e/client/fixture.h"

#include <arpa/inet.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "tests/support/folder.h"
#include "tests/support/test.h"

enum { PATH_SIZE = 96 };

int occupy_port(int *port) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)*port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int socket_fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (bind(socket_fd, (struct sockaddr *)&address, size) != 0) {
        close(socket_fd);
        return -1;
    }
    getsockname(socket_fd, (struct sockaddr *)&address, &size);
    *port = ntohs(address.sin_port);
    return socket_fd;
}

// The clients then search that address alone, and broadcast nothing.
static void set_address(Fixture *fixture, int port) {
    snprintf(fixture->address, sizeof fixture->address, "127.0.0.1:%d", port);
    setenv("TOPPLE_LAN", fixture->address, 1);
}

static const char *path_in(const Seat *seat, const char *name, char path[PATH_SIZE]) {
    snprintf(path, PATH_SIZE, "%s/topple/%s", seat->folder, name);
    return path;
}

int fixture_set_up(void **state) {
    Fixture *fixture = *state = memory_allocate(1, sizeof(Fixture));
    fixture->silent_socket = occupy_port(&fixture->silent_port);
    set_address(fixture, fixture->silent_port);
    setenv("ALSOFT_DRIVERS", "null", 1);
    unsetenv("TOPPLE_PASSWORD");
    unsetenv("TOPPLE_ADMIN_PASSWORD");
    for (size_t i = 0; i < COUNT_OF(fixture->seats); i++) {
        Seat *seat = &fixture->seats[i];
        char path[PATH_SIZE];
        snprintf(seat->folder, sizeof seat->folder, "/tmp/topple-seat-XXXXXX");
        if (!mkdtemp(seat->folder) || mkdir(path_in(seat, "", path), S_IRWXU) != 0) return -1;
    }
    return setenv("XDG_STATE_HOME", fixture->seats[0].folder, 1);  // for the fixture's own server
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int fixture_tear_down(void **state) {
    Fixture *fixture = *state;
    process_dispose(&fixture->server);
    for (size_t i = 0; i < COUNT_OF(fixture->seats); i++) {
        Seat *seat = &fixture->seats[i];
        if (seat->desktop.server.id) kill(seat->desktop.server.id, SIGCONT);
        process_dispose(&seat->client);
        desktop_dispose(&seat->desktop);
        image_free(&seat->image);
        nftw(seat->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    close(fixture->silent_socket);
    image_free(&fixture->baseline);
    free(fixture);
    return 0;
}

void fixture_run(Fixture *fixture, const char *const *arguments) {
    process_start(&fixture->server, arguments, NULL);
    const char *port = process_wait_for(&fixture->server, "listening on 127.0.0.1:");
    set_address(fixture, (int)strtol(port, NULL, 10));
}

int fixture_read_invitation(Fixture *fixture) {
    const char *rest = process_wait_for(&fixture->seats[0].client, "    topple 127.0.0.1");
    int port = *rest == ':' ? (int)strtol(rest + 1, NULL, 10) : DEFAULT_PORT;
    set_address(fixture, port);
    return port;
}

static void run_on(Seat *seat, const char *display, const char *const *arguments) {
    char home[PATH_SIZE], state[PATH_SIZE];
    snprintf(state, sizeof state, "XDG_STATE_HOME=%s", seat->folder);
    snprintf(home, sizeof home, "XDG_CONFIG_HOME=%s", seat->folder);
    process_start(&seat->client, arguments,
                  (const char *[]){display, home, state, "WAYLAND_DISPLAY", NULL});
}

void seat_run(Seat *seat, const char *const *arguments) {
    if (!seat->desktop.server.id) desktop_start(&seat->desktop);
    run_on(seat, seat->desktop.setting, arguments);
}

void seat_run_without_display(Seat *seat, const char *const *arguments) {
    run_on(seat, "DISPLAY", arguments);
}

void seat_write_settings(const Seat *seat, const char *text) {
    char path[PATH_SIZE];
    write_file(path_in(seat, "settings.json", path), text);
}

const char *seat_read_settings(const Seat *seat) {
    static char text[8192];
    char path[PATH_SIZE];
    FILE *file = fopen(path_in(seat, "settings.json", path), "re");
    if (!file) return "";
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

void seat_press_until_title(Seat *seat, const char *key, const char *pattern) {
    for (Nanoseconds limit = patience_begin(); !seat_has_title(seat, pattern);) {
        if (!patience_lasts(limit)) fail_msg("%s never led to \"%s\"", key, pattern);
        seat_do(seat, "key", key);
    }
}

void seat_wait_for_game(Seat *seat, int player_count) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, " %d players? . 1 body . Esc for", player_count);
    seat_wait_for_title(seat, pattern);
}

const Image *seat_capture(Seat *seat) {
    desktop_capture(&seat->desktop, &seat->image);
    return &seat->image;
}

int patch_width(Patch patch) {
    return patch.count ? patch.right + 1 - patch.left : 0;
}

void seat_wait_for_plate_at(Seat *seat, double x, double y) {
    Patch plate = {0};
    for (Nanoseconds limit = patience_begin(); patience_lasts(limit);) {
        plate = image_find_magenta(seat_capture(seat));
        if (plate.left < x && x < plate.right && fabs(0.5 * (plate.left + plate.right) - x) < 6
            && fabs(0.5 * (plate.top + plate.bottom) - y) < 6)
            return;
    }
    fail_msg("the plate spans x %d to %d and y %d to %d, and its centre is not at (%g, %g)",
             plate.left, plate.right, plate.top, plate.bottom, x, y);
}

// Something in front of the plate could hide its middle, but could not make it narrower.
void seat_wait_for_plate_to_recede(Seat *seat) {
    int width = 0;
    for (Nanoseconds limit = patience_begin(); patience_lasts(limit);) {
        width = patch_width(image_find_magenta(seat_capture(seat)));
        if (width > 0 && width < PLATE_WIDTH / 2) return;
    }
    fail_msg("the plate is still %d pixels wide", width);
}

// The first event after the mouse is taken is dropped, so that one is kept small.
void seat_turn(Seat *seat, const char *right, const char *down) {
    seat_do(seat, "mousemove_relative", "1", "0", "mousemove_relative", "--", right, down);
}

void seat_enter(Seat *seat, const char *text) {
    seat_do(seat, "type", text);
    seat_do(seat, "key", "Return");
}

void seat_say(Seat *seat, const char *line) {
    seat_do(seat, "key", "Return");
    seat_wait_for_title(seat, "Chat$");
    seat_enter(seat, line);
}

static void stop_with_status(Seat *seat, int expected) {
    kill(seat->client.id, SIGTERM);
    int status = process_finish(&seat->client);
    const char *output = process_output(&seat->client);
    if (status != expected || strstr(output, "Sanitizer") || strstr(output, "runtime error"))
        fail_msg("exit status %d:\n%s", status, output);
}

void seat_leave(Seat *seat) {
    stop_with_status(seat, 0);
}

void seat_leave_from_error(Seat *seat, const char *title, const char *words) {
    char pattern[96];
    snprintf(pattern, sizeof pattern, "not connected . %s", title);
    process_wait_for(&seat->client, words);
    seat_wait_for_title(seat, pattern);
    stop_with_status(seat, 1);
}
