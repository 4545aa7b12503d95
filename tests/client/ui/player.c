#include "tests/client/ui/player.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"

int player_set_up(void **state) {
    static const UiScene scenes[] = {{"castle", "A keep."},
                                     {"tower", "Tall and thin."},
                                     {"lesson-1", "First things: and why."},
                                     {"lesson-2", "Second things."}};
    Player *player = memory_allocate(1, sizeof *player);
    *state = player;
    player->fonts = fonts_create();
    player->ui = ui_create(player->fonts);
    player->settings = settings_default();
    player->roster.players[0] = (RosterPlayer){name_from("Ada"), false, 5};
    player->roster.players[1] = (RosterPlayer){name_from("민준"), false, 9};
    player->roster.players[7] = (RosterPlayer){name_from("Grace"), false, 5};
    player->model = (UiModel){.width = 1280,
                              .height = 720,
                              .settings = &player->settings,
                              .scenes = scenes,
                              .scene_count = COUNT_OF(scenes),
                              .connection = UI_PLAYING,
                              .address = "127.0.0.1:7447",
                              .roster = &player->roster,
                              .stats = {.round_trip = 0.023f, .server_pace = 1},
                              .is_aiming = true};
    player_look(player);
    return 0;
}

int player_tear_down(void **state) {
    Player *player = *state;
    ui_destroy(player->ui);
    fonts_destroy(player->fonts);
    free(player);
    return 0;
}

const char *player_look(Player *player) {
    UiRequest request;
    while (ui_take_request(player->ui, &request)) {
        player->last[request.kind] = request;
        player->counts[request.kind]++;
        if (request.kind == UI_SETTINGS) player->settings = request.settings;
    }
    player->canvas = ui_draw(player->ui, &player->model);
    return canvas_words(player->canvas);
}

void player_wait(Player *player, double seconds) {
    player->model.now += time_from_seconds(seconds);
    player_look(player);
}

void player_press_all(Player *player, const int *keys) {
    for (; *keys; keys++) {
        ui_on_key(player->ui, *keys, GLFW_PRESS, 0);
        if (*keys < GLFW_KEY_ESCAPE) ui_on_character(player->ui, (uint32_t)*keys);
        ui_on_key(player->ui, *keys, GLFW_RELEASE, 0);
        player_look(player);
    }
}

void player_type(Player *player, const char *text) {
    for (size_t at = 0; text[at];) {
        uint32_t code = utf8_next(text, &at);
        int key = code == ' ' ? GLFW_KEY_SPACE : GLFW_KEY_UNKNOWN;
        ui_on_key(player->ui, key, GLFW_PRESS, 0);
        ui_on_character(player->ui, code);
        ui_on_key(player->ui, key, GLFW_RELEASE, 0);
    }
    player_look(player);
}

void player_click(Player *player, float x, float y) {
    ui_on_pointer(player->ui, x, y);
    ui_on_button(player->ui, GLFW_MOUSE_BUTTON_LEFT, GLFW_PRESS);
    ui_on_button(player->ui, GLFW_MOUSE_BUTTON_LEFT, GLFW_RELEASE);
    player_look(player);
}

void player_check(Player *player, const char *text, bool is_wanted, const char *file, int line) {
    const char *words = player_look(player);
    if ((strstr(words, text) != NULL) == is_wanted) return;
    print_error("\"%s\" should %sbe among:\n%s", text, is_wanted ? "" : "not ", words);
    _fail(file, line);
}
