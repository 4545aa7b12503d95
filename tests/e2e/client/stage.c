#include "tests/e2e/client/stage.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"
#include "tests/support/test.h"

int stage_set_up(void **state) {
    *state = memory_allocate(1, sizeof(Stage));
    return 0;
}

int stage_tear_down(void **state) {
    Stage *stage = *state;
    for (size_t i = 0; i < COUNT_OF(stage->seats); i++) {
        desktop_dispose(&stage->seats[i].desktop);
        process_dispose(&stage->seats[i].client);
        image_free(&stage->seats[i].image);
    }
    process_dispose(&stage->server);
    image_free(&stage->baseline);
    free(stage);
    return 0;
}

void stage_host(Stage *stage, const char *max_players) {
    const char *arguments[] = {SERVER_PATH, "--scene", TARGET_SCENE,    "--bind",    "127.0.0.1",
                               "--port",    "0",       "--max-players", max_players, NULL};
    process_start(&stage->server, arguments, NULL);
    const char *address = process_wait_for(&stage->server, "listening on ");
    snprintf(stage->address, sizeof stage->address, "%.*s", (int)strspn(address, "0123456789.:"),
             address);
}

void seat_run(Seat *seat, const char *const *arguments) {
    if (!seat->desktop.server.id) desktop_start(&seat->desktop);
    process_start(&seat->client, arguments,
                  (const char *[]){seat->desktop.setting, "WAYLAND_DISPLAY", NULL});
}

void seat_wait_for_game(Seat *seat, int player_count) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, " %d players? . 1 body .*Esc frees", player_count);
    desktop_wait_for_title(&seat->desktop, pattern);
}

const Image *seat_capture(Seat *seat) {
    desktop_capture(&seat->desktop, &seat->image);
    return &seat->image;
}

void seat_leave(Seat *seat) {
    kill(seat->client.id, SIGTERM);
    int status = process_finish(&seat->client);
    if (status != 0) fail_msg("exit status %d:\n%s", status, process_output(&seat->client));
}
