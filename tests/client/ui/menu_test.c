// The menu and the dialogs. At 1280 by 720 the menu's panel spans 224 to 1056 and 130 to 590.

#include "common/base/memory.h"
#include "common/math/random.h"
#include "tests/client/ui/player.h"

enum { HOST = 1, JOIN, LAN, LESSONS, SETTINGS, KEYS, LEAVE };  // presses of Down

static void open_page(Player *player, int item) {
    player_press(player, GLFW_KEY_ESCAPE);
    for (int i = 0; i < item; i++) player_press(player, GLFW_KEY_DOWN);
    player_press(player, GLFW_KEY_ENTER);
}

static void end_game(Player *player, DisconnectReason disconnect_reason, const char *sentence) {
    player->model.connection = UI_OFFLINE;
    player->model.roster = NULL;
    ui_show_disconnection(player->ui, player->model.address, disconnect_reason, sentence);
    player_look(player);
}

static void escape_opens_the_menu_and_backs_out_of_it(void **state) {
    Player *player = *state;
    assert_false(ui_on_button(player->ui, GLFW_MOUSE_BUTTON_LEFT, GLFW_PRESS));
    open_page(player, SETTINGS);
    assert_true(ui_wants_mouse(player->ui));
    assert_true(ui_on_button(player->ui, GLFW_MOUSE_BUTTON_LEFT, GLFW_PRESS));
    assert_false(ui_on_key(player->ui, GLFW_KEY_F11, GLFW_PRESS, 0));
    player_press(player, GLFW_KEY_ESCAPE);
    assert_string_equal(ui_screen_name(player->ui), "Menu");
    player_press(player, GLFW_KEY_ESCAPE);
    assert_false(ui_wants_mouse(player->ui));
    assert_int_equal(player->counts[UI_SETTINGS], 0);
}

static void with_no_game_the_menu_stays_and_can_quit(void **state) {
    Player *player = *state;
    open_page(player, LEAVE);
    assert_int_equal(player->counts[UI_LEAVE], 1);
    player->model.connection = UI_OFFLINE;
    player->model.roster = NULL;
    assert_hides(player, "Back to play");
    player_press(player, GLFW_KEY_ESCAPE, GLFW_KEY_UP, GLFW_KEY_ENTER);
    assert_int_equal(player->counts[UI_QUIT], 1);
}

static void a_game_is_hosted_by_keyboard(void **state) {
    Player *player = *state;
    open_page(player, HOST);
    player_press(player, GLFW_KEY_DOWN);
    assert_shows(player, "Tall and thin.");
    player_press(player, GLFW_KEY_RIGHT, GLFW_KEY_RIGHT, GLFW_KEY_RIGHT, GLFW_KEY_DOWN,
                 GLFW_KEY_RIGHT, GLFW_KEY_RIGHT, GLFW_KEY_RIGHT, GLFW_KEY_DOWN, GLFW_KEY_SPACE,
                 GLFW_KEY_TAB);
    player_type(player, "open sesame");
    assert_hides(player, "sesame");
    player_press(player, GLFW_KEY_TAB, GLFW_KEY_SPACE, GLFW_KEY_TAB, GLFW_KEY_ENTER);
    const UiRequest *request = &player->last[UI_HOST];
    assert_true(request->is_lab);
    assert_string_equal(request->scene, "tower");
    assert_int_equal(request->mode, MODE_VERSUS);
    assert_int_equal(request->bots, 3);
    assert_true(request->is_public);
    assert_string_equal(request->password, "open sesame");
}

static void a_game_is_hosted_by_mouse_on_a_dense_screen_and_is_private(void **state) {
    Player *player = *state;
    player->model.width *= 2;
    player->model.height *= 2;
    player_press(player, GLFW_KEY_ESCAPE);
    player_click(player, 2 * 300, 2 * 257);  // Host a game
    player_click(player, 2 * 500, 2 * 242);  // the second scene
    player_click(player, 2 * 878, 2 * 293);  // Par
    player_click(player, 2 * 956, 2 * 552);  // Start
    assert_string_equal(player->last[UI_HOST].scene, "tower");
    assert_int_equal(player->last[UI_HOST].mode, MODE_PAR);
    assert_false(player->last[UI_HOST].is_public);
}

static void a_lesson_is_hosted_in_private_from_its_own_page(void **state) {
    Player *player = *state;
    open_page(player, LESSONS);
    assert_hides(player, "Tall and thin.");
    player_press(player, GLFW_KEY_DOWN, GLFW_KEY_ENTER);
    assert_string_equal(player->last[UI_HOST].scene, "lesson-2");
    assert_int_equal(player->last[UI_HOST].mode, MODE_SANDBOX);
    assert_false(player->last[UI_HOST].is_public);
}

static void among_the_scenes_a_lesson_is_listed_by_its_title(void **state) {
    Player *player = *state;
    open_page(player, HOST);
    assert_shows(player, "First things");
    assert_hides(player, "and why");
    assert_hides(player, "lesson-1");
}

static void joining_needs_an_address_and_forgets_the_password(void **state) {
    Player *player = *state;
    open_page(player, JOIN);
    player_press(player, GLFW_KEY_ENTER);
    assert_int_equal(player->counts[UI_JOIN], 0);
    ui_on_paste(player->ui, " 127.0.0.1:9 \n");
    player_press(player, GLFW_KEY_TAB);
    player_type(player, "비밀");
    assert_shows(player, "\n\u2022\u2022\n");
    player_press(player, GLFW_KEY_ENTER);
    assert_string_equal(player->last[UI_JOIN].address, "127.0.0.1:9");
    assert_string_equal(player->last[UI_JOIN].password, "비밀");

    open_page(player, JOIN);
    player_type(player, "localhost");
    player_press(player, GLFW_KEY_ENTER);
    assert_string_equal(player->last[UI_JOIN].address, "localhost");
    assert_string_equal(player->last[UI_JOIN].password, "");

    player->model.connection = UI_JOINING;
    assert_shows(player, "Joining");
    player_press(player, GLFW_KEY_ENTER);
    assert_int_equal(player->counts[UI_LEAVE], 0);
    player_press(player, GLFW_KEY_ESCAPE);
    assert_int_equal(player->counts[UI_LEAVE], 1);
}

static void an_address_that_is_refused_can_be_mended(void **state) {
    Player *player = *state;
    open_page(player, JOIN);
    player_type(player, "localhost:99999");
    ui_on_key(player->ui, GLFW_KEY_ENTER, GLFW_PRESS, 0);
    ui_show_problem(player->ui, "Not an address", "the port is too high");
    player_look(player);
    player_press(player, GLFW_KEY_ENTER, GLFW_KEY_BACKSPACE, GLFW_KEY_ENTER);
    assert_string_equal(player->last[UI_JOIN].address, "localhost:9999");
}

static void the_chosen_server_stays_chosen_and_a_locked_one_asks_first(void **state) {
    static const UiServer servers[] = {
        {.address = "127.0.0.1:1", .name = {"One"}, .players = 2, .max_players = 8},
        {.address = "127.0.0.1:2", .name = {"Two"}, .max_players = 8, .has_password = true},
        {.address = "127.0.0.1:3", .mode = MODE_COUNT, .is_other_version = true},
    };
    Player *player = *state;
    assert_false(ui_wants_servers(player->ui));
    open_page(player, LAN);
    assert_true(ui_wants_servers(player->ui));
    assert_shows(player, "Looking for servers");
    player_press(player, GLFW_KEY_ENTER);
    player->model.servers = servers;
    player->model.server_count = 3;
    assert_shows(player, "2 / 8\nOne\n");
    assert_shows(player, "Another version");

    player_press(player, GLFW_KEY_DOWN);
    player->model.servers++;
    player->model.server_count--;
    player_look(player);
    player_press(player, GLFW_KEY_ENTER);
    assert_int_equal(player->counts[UI_JOIN], 0);
    player_type(player, "a b");
    player_press(player, GLFW_KEY_ENTER);
    assert_string_equal(player->last[UI_JOIN].address, "127.0.0.1:2");
    assert_string_equal(player->last[UI_JOIN].password, "a b");
}

static void every_setting_can_be_changed_and_put_back(void **state) {
    Player *player = *state;
    const Settings *settings = &player->settings, defaults = settings_default();
    open_page(player, SETTINGS);
    player_type(player, "김민");
    player_type(player, "준");
    assert_int_equal(player->counts[UI_SETTINGS], 0);
    player_press(player, GLFW_KEY_DOWN, GLFW_KEY_RIGHT, GLFW_KEY_DOWN, GLFW_KEY_ENTER,
                 GLFW_KEY_DOWN, GLFW_KEY_RIGHT, GLFW_KEY_DOWN, GLFW_KEY_END, GLFW_KEY_RIGHT,
                 GLFW_KEY_DOWN, GLFW_KEY_HOME, GLFW_KEY_DOWN, GLFW_KEY_RIGHT, GLFW_KEY_DOWN,
                 GLFW_KEY_SPACE);
    assert_string_equal(settings->name.text, "김민준");
    assert_near(settings->sensitivity, defaults.sensitivity + 0.1f, 1e-5);
    assert_true(settings->invert_look && settings->full_screen);
    assert_near(settings->field_of_view, MAX_FIELD_OF_VIEW, 0);
    assert_near(settings->volume, 0, 0);
    assert_int_equal(settings->quality, QUALITY_LOW);
    player_press(player, GLFW_KEY_DOWN, GLFW_KEY_SPACE);
    assert_true(settings->raw_aim && settings->mouse == MOUSE_RAW);

    player_press(player, GLFW_KEY_DOWN, GLFW_KEY_ENTER);
    assert_near(settings->volume, defaults.volume, 0);
    assert_false(settings->invert_look || settings->full_screen || settings->raw_aim);
    assert_int_equal(settings->mouse, MOUSE_HELD);
    assert_string_equal(settings->name.text, "김민준");
}

static void a_dragged_slider_is_saved_once_when_it_is_let_go(void **state) {
    Player *player = *state;
    open_page(player, SETTINGS);
    ui_on_pointer(player->ui, 700, 385);  // the volume
    ui_on_button(player->ui, GLFW_MOUSE_BUTTON_LEFT, GLFW_PRESS);
    ui_on_pointer(player->ui, 5000, 0);
    assert_shows(player, "100%");
    assert_int_equal(player->counts[UI_SETTINGS], 0);
    ui_on_button(player->ui, GLFW_MOUSE_BUTTON_LEFT, GLFW_RELEASE);
    ui_on_pointer(player->ui, 0, 0);
    player_look(player);
    assert_int_equal(player->counts[UI_SETTINGS], 1);
    assert_near(player->settings.volume, 1, 0);
}

static void keys_are_bound_taken_cleared_and_put_back(void **state) {
    Player *player = *state;
    const Key *forward = player->settings.keys.of[ACTION_FORWARD];
    open_page(player, KEYS);
    player_press(player, GLFW_KEY_ENTER, GLFW_KEY_ESCAPE);
    assert_int_equal(forward[0], GLFW_KEY_W);
    player_press(player, GLFW_KEY_ENTER, GLFW_KEY_UNKNOWN, GLFW_KEY_S);
    assert_int_equal(forward[0], GLFW_KEY_S);
    assert_int_equal(player->settings.keys.of[ACTION_BACK][0], KEY_NONE);
    assert_shows(player, "taken from \u201cFly back");

    player_press(player, GLFW_KEY_RIGHT, GLFW_KEY_ENTER);
    ui_on_button(player->ui, GLFW_MOUSE_BUTTON_RIGHT, GLFW_PRESS);
    player_look(player);
    assert_int_equal(forward[1], KEY_MOUSE + GLFW_MOUSE_BUTTON_RIGHT);
    player_press(player, GLFW_KEY_ENTER, GLFW_KEY_DELETE);
    assert_int_equal(forward[1], KEY_NONE);
    for (int i = 0; i < ACTION_COUNT; i++) player_press(player, GLFW_KEY_DOWN);
    player_press(player, GLFW_KEY_ENTER);
    assert_int_equal(forward[0], GLFW_KEY_W);
}

static void the_keys_of_the_lab_are_bound_on_tabs_of_their_own(void **state) {
    Player *player = *state;
    open_page(player, KEYS);
    player_press(player, GLFW_KEY_UP, GLFW_KEY_RIGHT);
    assert_shows(player, "Retake the shot");
    player_press(player, GLFW_KEY_RIGHT, GLFW_KEY_TAB, GLFW_KEY_TAB, GLFW_KEY_ENTER, GLFW_KEY_K);
    assert_int_equal(player->settings.keys.of[ACTION_CONTACTS][0], GLFW_KEY_K);
}

// ---- This game ----

/// Opens the menu on "This game", with the focus on its first control.
static void open_game_as(Player *player, bool is_host) {
    player->roster.players[0].is_admin = true;
    player->roster.scene_name = line_from("castle");
    player->model.hosts_game = is_host;
    if (is_host) player->model.address = NULL;
    player_press(player, GLFW_KEY_ESCAPE, GLFW_KEY_RIGHT);
}

static void a_guest_sees_the_facts_of_the_game_and_no_controls(void **state) {
    Player *player = *state;
    player_press(player, GLFW_KEY_ESCAPE, GLFW_KEY_RIGHT);
    assert_shows(player, "Ada (you) and 2 others");
    assert_hides(player, "Restart");
    assert_hides(player, "Kick");
    assert_hides(player, "Let others in");
    assert_string_equal(ui_screen_name(player->ui), "Menu");
}

static void an_admin_restarts_and_changes_the_mode_and_the_scene_but_names_no_file(void **state) {
    Player *player = *state;
    open_game_as(player, false);
    assert_hides(player, "Let others in");
    player_press(player, GLFW_KEY_ENTER);
    assert_string_equal(player->last[UI_SAY].line.text, "/reset");

    open_game_as(player, false);
    player_press(player, GLFW_KEY_TAB, GLFW_KEY_TAB, GLFW_KEY_RIGHT, GLFW_KEY_RIGHT);
    assert_int_equal(player->counts[UI_SAY], 1);
    player_press(player, GLFW_KEY_ENTER);
    assert_string_equal(player->last[UI_SAY].line.text, "/mode versus");

    open_game_as(player, false);
    player_press(player, GLFW_KEY_RIGHT, GLFW_KEY_ENTER);
    assert_hides(player, "Your own file");
    player_press(player, GLFW_KEY_DOWN, GLFW_KEY_ENTER);
    assert_string_equal(player->last[UI_SCENE].scene, "tower");
    assert_int_equal(player->counts[UI_HOST], 0);
}

static void the_chosen_player_is_kicked_though_another_joins_above(void **state) {
    Player *player = *state;
    open_game_as(player, false);
    player_click(player, 980, 348);  // Kick
    player_press(player, GLFW_KEY_DOWN);
    player->roster.players[3].name = name_from("Newcomer");
    player_press(player, GLFW_KEY_ENTER, GLFW_KEY_ENTER);
    assert_string_equal(player->last[UI_SAY].line.text, "/kick #7");
    assert_int_equal(player->counts[UI_SAY], 1);
}

static void a_hosts_file_that_is_refused_can_be_mended(void **state) {
    Player *player = *state;
    open_game_as(player, true);
    player_press(player, GLFW_KEY_RIGHT, GLFW_KEY_ENTER, GLFW_KEY_END);
    player_type(player, "my fort.jsonn");
    player_press(player, GLFW_KEY_ENTER);
    player_wait(player, 0.2);
    ui_show_problem(player->ui, "Cannot load the scene", "no such file");
    player_press(player, GLFW_KEY_ENTER, GLFW_KEY_BACKSPACE, GLFW_KEY_ENTER);
    assert_string_equal(player->last[UI_SCENE].scene, "my fort.json");

    // Once play has gone on, a problem is about something else.
    player_press(player, GLFW_KEY_W);
    ui_show_problem(player->ui, "Cannot load the scene", "no such file");
    player_press(player, GLFW_KEY_ENTER);
    assert_false(ui_wants_mouse(player->ui));
}

static void the_screen_says_who_can_join_only_as_the_server_reports_it(void **state) {
    Player *player = *state;
    open_game_as(player, true);
    player_click(player, 700, 400);  // Password
    player_type(player, "sesame");
    player_press(player, GLFW_KEY_DOWN, GLFW_KEY_SPACE);
    assert_string_equal(player->last[UI_OPEN].password, "sesame");
    assert_shows(player, "Off\nPrivate: only this computer can join.");

    player->model.access = (UiAccess){true, true, "192.0.2.7:7447"};
    assert_shows(player, "On\nFriends with the password can join at");
    player_click(player, 980, 400);  // Remove
    assert_int_equal(player->counts[UI_PASSWORD], 1);
    assert_string_equal(player->last[UI_PASSWORD].password, "");
    player->model.access.has_password = false;
    assert_shows(player, "Anyone can join at 192.0.2.7:7447");
    player_click(player, 590, 440);  // the switch
    assert_int_equal(player->counts[UI_CLOSE], 1);

    // Left is the way back to the column, and must not open the game.
    player->model.access = (UiAccess){0};
    player_look(player);
    player_press(player, GLFW_KEY_LEFT);
    assert_int_equal(player->counts[UI_OPEN], 1);
}

static void one_escape_goes_back_to_play_after_a_click_on_the_switch(void **state) {
    Player *player = *state;
    open_game_as(player, true);
    player_click(player, 590, 440);
    assert_int_equal(player->counts[UI_OPEN], 1);
    player_press(player, GLFW_KEY_ESCAPE);
    assert_false(ui_wants_mouse(player->ui));
}

static void a_loopback_bind_takes_the_place_of_the_switch(void **state) {
    Player *player = *state;
    ui_set_host_flags(player->ui, (UiHostFlags){.is_bound_to_loopback = true});
    open_game_as(player, true);
    assert_shows(player, "Let others in\nNo: --bind");
    player_click(player, 590, 440);
    assert_int_equal(player->counts[UI_OPEN], 0);
}

static void continue_names_its_game_and_asks_first_if_another_is_on(void **state) {
    Player *player = *state;
    player_press(player, GLFW_KEY_ESCAPE);
    assert_hides(player, "Continue");
    player->model.last_game = (UiLastGame){{"castle"}, MODE_PAR, "yesterday"};
    assert_shows(player, "castle, yesterday");
    player_press(player, GLFW_KEY_DOWN, GLFW_KEY_ENTER);
    assert_int_equal(player->counts[UI_CONTINUE], 0);
    player_press(player, GLFW_KEY_ENTER);
    assert_int_equal(player->counts[UI_CONTINUE], 1);

    player_press(player, GLFW_KEY_ESCAPE);
    player->model.connection = UI_OFFLINE;
    assert_shows(player, "from the start view");
    player_press(player, GLFW_KEY_ENTER);
    assert_int_equal(player->counts[UI_CONTINUE], 2);
}

// ---- Dialogs ----

static void a_wrong_password_asks_for_one(void **state) {
    Player *player = *state;
    end_game(player, DISCONNECT_WRONG_PASSWORD, "the password is missing or wrong");
    assert_shows(player, "Password needed\n127.0.0.1:7447\nThe password is missing or wrong.\n");
    player_press(player, GLFW_KEY_ENTER);
    assert_int_equal(player->counts[UI_RETRY], 0);
    player_type(player, "swordfish");
    assert_hides(player, "swordfish");
    player_press(player, GLFW_KEY_ENTER);
    assert_string_equal(player->last[UI_RETRY].password, "swordfish");
}

static void going_on_without_the_password_takes_more_than_enter(void **state) {
    Player *player = *state;
    player->model.connection = UI_OFFLINE;
    ui_show_open_server(player->ui, player->model.address);
    assert_shows(player, "Password not known\n127.0.0.1:7447\n");
    player_press(player, GLFW_KEY_ENTER);
    assert_hides(player, "Password not known");
    assert_int_equal(player->counts[UI_RETRY_OPEN], 0);
    ui_show_open_server(player->ui, player->model.address);
    player_press(player, GLFW_KEY_LEFT, GLFW_KEY_ENTER);
    assert_int_equal(player->counts[UI_RETRY_OPEN], 1);
}

static void another_try_is_offered_only_where_it_could_help(void **state) {
    static const DisconnectReason final[] = {DISCONNECT_KICKED, DISCONNECT_BANNED,
                                             DISCONNECT_CLIENT_TOO_OLD};
    Player *player = *state;
    for (size_t i = 0; i < COUNT_OF(final); i++) {
        end_game(player, final[i], "it is over");
        player_press(player, GLFW_KEY_SPACE);  // still flying
        assert_shows(player, "It is over.");
        player_press(player, GLFW_KEY_ENTER);
        assert_shows(player, "Host a game");
    }
    assert_int_equal(player->counts[UI_RETRY], 0);
    end_game(player, DISCONNECT_SERVER_FULL, "the server is full");
    player_press(player, GLFW_KEY_ENTER);
    assert_int_equal(player->counts[UI_RETRY], 1);
}

static void problems_wait_their_turn_and_paths_keep_their_case(void **state) {
    Player *player = *state;
    ui_show_problem(player->ui, "Settings", "settings.json: line 3 is broken");
    ui_show_problem(player->ui, "Settings", "settings.json: line 3 is broken");
    ui_show_problem(player->ui, "Sound", "no device");
    assert_shows(player, "settings.json: line 3 is broken.");
    player_press(player, GLFW_KEY_ESCAPE);
    assert_shows(player, "No device.");
    player_press(player, GLFW_KEY_ENTER);
    assert_false(ui_wants_mouse(player->ui));
}

static void random_input_keeps_the_settings_within_their_ranges(void **state) {
    static const int keys[] = {GLFW_KEY_ESCAPE, GLFW_KEY_ENTER, GLFW_KEY_TAB,       GLFW_KEY_UP,
                               GLFW_KEY_DOWN,   GLFW_KEY_LEFT,  GLFW_KEY_RIGHT,     GLFW_KEY_END,
                               GLFW_KEY_HOME,   GLFW_KEY_SPACE, GLFW_KEY_BACKSPACE, GLFW_KEY_A};
    Player *player = *state;
    Random random = {1};
    for (int i = 0; i < 2000; i++) {
        if (i % 3 == 0)
            player_click(player, random_between(&random, 200, 1100),
                         random_between(&random, 100, 600));
        if (i % 7 == 0) ui_on_paste(player->ui, "한글 \xff\xe2\x82 and more");
        if (i % 11 == 0) ui_on_wheel(player->ui, random_between(&random, -3, 3));
        if (i == 1000) {
            player->roster.players[0].is_admin = player->model.hosts_game = true;
            player->model.address = NULL;
        }
        if (i % 50 == 0)
            player->model.connection = (UiConnection)random_below(&random, UI_REJOINING + 1);
        player_press(player, keys[random_below(&random, COUNT_OF(keys))]);
        assert_between(player->settings.sensitivity, MIN_SENSITIVITY, MAX_SENSITIVITY);
        assert_between(player->settings.field_of_view, MIN_FIELD_OF_VIEW, MAX_FIELD_OF_VIEW);
        assert_in_range(player->settings.quality, 0, QUALITY_CHOICE_COUNT - 1);
    }
    assert_at_least(player->counts[UI_SETTINGS], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PLAYER_TEST(escape_opens_the_menu_and_backs_out_of_it),
        PLAYER_TEST(with_no_game_the_menu_stays_and_can_quit),
        PLAYER_TEST(a_game_is_hosted_by_keyboard),
        PLAYER_TEST(a_game_is_hosted_by_mouse_on_a_dense_screen_and_is_private),
        PLAYER_TEST(a_lesson_is_hosted_in_private_from_its_own_page),
        PLAYER_TEST(among_the_scenes_a_lesson_is_listed_by_its_title),
        PLAYER_TEST(joining_needs_an_address_and_forgets_the_password),
        PLAYER_TEST(an_address_that_is_refused_can_be_mended),
        PLAYER_TEST(the_chosen_server_stays_chosen_and_a_locked_one_asks_first),
        PLAYER_TEST(every_setting_can_be_changed_and_put_back),
        PLAYER_TEST(a_dragged_slider_is_saved_once_when_it_is_let_go),
        PLAYER_TEST(keys_are_bound_taken_cleared_and_put_back),
        PLAYER_TEST(the_keys_of_the_lab_are_bound_on_tabs_of_their_own),
        PLAYER_TEST(a_guest_sees_the_facts_of_the_game_and_no_controls),
        PLAYER_TEST(an_admin_restarts_and_changes_the_mode_and_the_scene_but_names_no_file),
        PLAYER_TEST(the_chosen_player_is_kicked_though_another_joins_above),
        PLAYER_TEST(a_hosts_file_that_is_refused_can_be_mended),
        PLAYER_TEST(the_screen_says_who_can_join_only_as_the_server_reports_it),
        PLAYER_TEST(one_escape_goes_back_to_play_after_a_click_on_the_switch),
        PLAYER_TEST(a_loopback_bind_takes_the_place_of_the_switch),
        PLAYER_TEST(continue_names_its_game_and_asks_first_if_another_is_on),
        PLAYER_TEST(a_wrong_password_asks_for_one),
        PLAYER_TEST(going_on_without_the_password_takes_more_than_enter),
        PLAYER_TEST(another_try_is_offered_only_where_it_could_help),
        PLAYER_TEST(problems_wait_their_turn_and_paths_keep_their_case),
        PLAYER_TEST(random_input_keeps_the_settings_within_their_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
