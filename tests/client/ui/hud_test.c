// What shows during play, and the chat.

#include <math.h>
#include <stdio.h>

#include "common/base/memory.h"
#include "tests/client/ui/player.h"

static void each_mode_shows_its_score(void **state) {
    Player *player = *state;
    player->roster.round = (Round){.fallen = 137};
    assert_shows(player, "137\nFallen\n");

    player->roster.round = (Round){MODE_PAR, .fallen = 30, .goal = 80, .shots = 3, .par = 5};
    assert_shows(player, "3\nShots\n5\nPar\n\u2013\nBest\n30 / 80 down\n");
    player->roster.round.fallen = 95;
    assert_shows(player, "80 / 80 down");

    player->roster.round = (Round){MODE_VERSUS, .phase_ends_at = 10000};
    player->model.tick = 10000 - 64.5 * TICKS_PER_SECOND;
    assert_shows(player, "5\nYour score\n1:05\nTime\n2/3\nRank\n");
    assert_shows(player, "1\n9\n민준\n2\n5\nAda\n2\n5\nGrace\n");
    ui_on_key(player->ui, GLFW_KEY_TAB, GLFW_PRESS, 0);
    assert_shows(player, "3 players\n1:05\n");
    ui_on_key(player->ui, GLFW_KEY_TAB, GLFW_RELEASE, 0);
    player->model.tick = 20000;
    assert_shows(player, "0:00");
}

static void a_round_counts_down_and_ends_with_a_verdict(void **state) {
    Player *player = *state;
    Round *round = &player->roster.round;
    *round = (Round){MODE_VERSUS, PHASE_COUNTDOWN, .phase_ends_at = 170};
    assert_shows(player, "3\nGet ready: Versus");
    round->phase = PHASE_OVER;
    assert_shows(player, "민준\n wins");
    assert_shows(player, "Next round in 3 s");
    player->roster.players[0].score = 9;
    assert_shows(player, "A draw");
    player->roster.players[0].score = 10;
    assert_shows(player, "You win!");

    *round = (Round){MODE_PAR, PHASE_OVER, .fallen = 8, .goal = 8, .shots = 3, .par = 5};
    assert_shows(player, "2 under par!");
    round->shots = 5;
    assert_shows(player, "On par");
    round->shots = 6;
    assert_shows(player, "1 over par");
}

static void trouble_with_the_connection_is_shown(void **state) {
    Player *player = *state;
    ClientStats *stats = &player->model.stats;
    assert_shows(player, "23 ms\n");
    stats->loss = 0.05f;
    stats->server_pace = 0.7f;
    assert_shows(player, "5% lost");
    assert_shows(player, "70% speed");
    stats->shots_refused = 1;
    stats->last_refusal = "too soon";
    assert_shows(player, "Shot refused: too soon");
    player_wait(player, 4);
    assert_hides(player, "refused");
    stats->silence = 3;
    assert_shows(player, "Waiting for the server");
    assert_hides(player, "23 ms");
    player->model.connection = UI_REJOINING;
    player->model.roster = NULL;
    assert_shows(player, "Rejoining");
    player_press(player, GLFW_KEY_ENTER);
    assert_string_equal(ui_screen_name(player->ui), "Chat");
}

static void of_names_that_overlap_the_nearer_shows(void **state) {
    Player *player = *state;
    UiTag tags[] = {{7, 300, 300, 20}, {1, 305, 302, 10}, {MAX_PLAYERS, 9, 9, 5}, {0, NAN, 1, 5}};
    player->model.tags = tags;
    player->model.tag_count = COUNT_OF(tags);
    assert_shows(player, "민준");
    assert_hides(player, "Grace");
    tags[0].x = 600;
    assert_shows(player, "Grace");
}

static void a_name_shows_only_between_arms_length_and_the_far_distance(void **state) {
    Player *player = *state;
    UiTag tag = {7, 640, 300, 100};
    player->model.tags = &tag;
    player->model.tag_count = 1;
    assert_shows(player, "Grace");
    tag.distance = 900;
    assert_hides(player, "Grace");
    tag.distance = 1;
    assert_hides(player, "Grace");
}

static void a_name_does_not_show_through_a_panel(void **state) {
    Player *player = *state;
    UiTag tag = {7, 640, 300, 20};
    player->model.tags = &tag;
    player->model.tag_count = 1;
    assert_shows(player, "Grace");
    tag.y = 690;  // on the shot bar
    assert_hides(player, "Grace");
}

static const char *azerty(int key) {
    if (key == GLFW_KEY_Q) return "A";
    return key == GLFW_KEY_W ? "Z" : NULL;
}

static void the_keys_are_shown_as_the_keyboard_has_them(void **state) {
    Player *player = *state;
    player->model.key_label = azerty;
    player_press(player, GLFW_KEY_F1);
    assert_shows(player, "Z\nFly forward");
    assert_false(ui_on_key(player->ui, GLFW_KEY_W, GLFW_PRESS, 0));
    player_press(player, GLFW_KEY_F1);
    assert_hides(player, "Fly forward");

    player_press(player, GLFW_KEY_ENTER);
    player_type(player, "old");
    ui_on_key(player->ui, GLFW_KEY_Q, GLFW_PRESS, GLFW_MOD_CONTROL);
    player_type(player, "new");
    assert_shows(player, "\nnew\n");
}

static void assert_all_on_screen(const Canvas *canvas) {
    for (size_t i = 0; i < canvas->quads.count; i++) {
        const Quad *quad = &canvas->quads.items[i];
        assert_between(quad->x, quad->half_width, (float)canvas->pixel_width - quad->half_width);
        assert_between(quad->y, quad->half_height, (float)canvas->pixel_height - quad->half_height);
    }
}

static void a_full_server_fits_on_any_screen_while_tab_is_held(void **state) {
    static const int sizes[][2] = {{640, 360}, {1280, 720}, {600, 1000}, {3840, 2160}};
    Player *player = *state;
    for (uint32_t i = 0; i < MAX_PLAYERS; i++)
        player->roster.players[i] = (RosterPlayer){name_numbered(&(Name){"Guest"}, i), false, i};
    assert_true(ui_on_key(player->ui, GLFW_KEY_TAB, GLFW_PRESS, 0));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        player->model.width = sizes[i][0];
        player->model.height = sizes[i][1];
        assert_shows(player, "1\n127\nGuest (127)\n");
        assert_shows(player, "128\n0\nGuest (0)\n");
        assert_all_on_screen(player->canvas);
    }
    ui_on_focus_lost(player->ui);  // as Alt+Tab does, with no release
    assert_hides(player, "128 players");
}

static void a_window_with_no_pixels_does_no_harm(void **state) {
    Player *player = *state;
    player->model.width = player->model.height = 0;
    player_press(player, GLFW_KEY_F1, GLFW_KEY_ENTER, GLFW_KEY_H, GLFW_KEY_ENTER, GLFW_KEY_ESCAPE);
    for (int i = 0; i < 8; i++) player_press(player, GLFW_KEY_DOWN);
    assert_string_equal(player->last[UI_SAY].line.text, "H");
}

// ---- Chat ----

static void chat_is_edited_by_whole_characters(void **state) {
    Player *player = *state;
    player_press(player, GLFW_KEY_ENTER);
    assert_true(ui_wants_keys(player->ui));
    assert_false(ui_wants_mouse(player->ui));
    assert_true(ui_on_key(player->ui, GLFW_KEY_W, GLFW_PRESS, 0));
    player_type(player, "x한글 é!");
    player_press(player, GLFW_KEY_LEFT, GLFW_KEY_BACKSPACE, GLFW_KEY_HOME, GLFW_KEY_DELETE,
                 GLFW_KEY_RIGHT);
    ui_on_paste(player->ui, "a\r\nb\x1b\n");
    player_press(player, GLFW_KEY_ENTER);
    assert_string_equal(player->last[UI_SAY].line.text, "한a b?글 !");
    assert_false(ui_wants_keys(player->ui));
}

static void a_line_stops_at_its_limit_between_characters(void **state) {
    Player *player = *state;
    player_press(player, GLFW_KEY_ENTER);
    for (int i = 0; i < 100; i++) ui_on_paste(player->ui, "한");
    assert_shows(player, "2 left");
    player_press(player, GLFW_KEY_KP_ENTER);
    assert_int_equal(strlen(player->last[UI_SAY].line.text), 198);
}

static void nothing_is_said_by_escape_a_blank_line_or_a_held_key(void **state) {
    Player *player = *state;
    player_press(player, GLFW_KEY_ENTER, GLFW_KEY_A, GLFW_KEY_ESCAPE);
    assert_string_equal(ui_screen_name(player->ui), "");
    player_press(player, GLFW_KEY_ENTER, GLFW_KEY_SPACE, GLFW_KEY_ENTER, GLFW_KEY_ENTER,
                 GLFW_KEY_A);
    ui_on_key(player->ui, GLFW_KEY_ENTER, GLFW_REPEAT, 0);
    player_look(player);
    assert_int_equal(player->counts[UI_SAY], 0);
}

static void the_letter_that_opens_the_chat_is_not_typed(void **state) {
    Player *player = *state;
    bindings_set(&player->settings.keys, ACTION_CHAT, 0, GLFW_KEY_T);
    player_look(player);
    player_press(player, GLFW_KEY_T, GLFW_KEY_I, GLFW_KEY_T, GLFW_KEY_ENTER);
    assert_string_equal(player->last[UI_SAY].line.text, "IT");
}

static void lines_fade_and_can_be_scrolled_back_to(void **state) {
    Player *player = *state;
    for (int i = 0; i < 150; i++) {
        ChatLine said = {.player = 1, .name = {"민준"}};
        snprintf(said.line.text, sizeof said.line.text, "100%%s <%d>", i);
        ui_add_chat(player->ui, &said);
    }
    assert_shows(player, "민준\n100%s <149>");
    player_wait(player, 13);
    assert_hides(player, "<149>");
    player_press(player, GLFW_KEY_ENTER);
    assert_shows(player, "<149>");
    ui_on_wheel(player->ui, 1000);
    assert_shows(player, "<50>");
    assert_hides(player, "<149>");
}

static void comings_and_goings_are_told_but_not_who_was_there_first(void **state) {
    Player *player = *state;
    player->roster.players[2].name = name_from("Early");
    player_wait(player, 0.1);
    player_wait(player, 2);
    assert_hides(player, "joined");
    player->roster.players[3].name = name_from("Late");
    player->roster.players[7].name = name_from("");
    player->roster.players[0].name = name_from("Lovelace");
    assert_shows(player, "Grace left\nLate joined\nAda is now Lovelace\n");
}

static void the_crosshair_says_when_a_shot_would_not_reach_it(void **state) {
    Player *player = *state;
    player->model.aim = AIM_OUT_OF_RANGE;
    assert_shows(player, "Out of range");
    player->model.aim = AIM_BLOCKED;
    assert_shows(player, "Blocked");
    player->model.aim = AIM_RAW;
    assert_shows(player, "raw\n");
    player->model.aim = AIM_ON_TARGET;
    assert_hides(player, "Out of range");
    assert_hides(player, "Blocked");
    assert_hides(player, "raw\n");
}

static void the_shot_bar_marks_a_fireball_that_will_burst(void **state) {
    Player *player = *state;
    size_t plain = player->canvas->quads.count;
    player->model.fireballs_burst = true;
    player_look(player);
    assert_true(player->canvas->quads.count > plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PLAYER_TEST(each_mode_shows_its_score),
        PLAYER_TEST(a_round_counts_down_and_ends_with_a_verdict),
        PLAYER_TEST(trouble_with_the_connection_is_shown),
        PLAYER_TEST(of_names_that_overlap_the_nearer_shows),
        PLAYER_TEST(a_name_shows_only_between_arms_length_and_the_far_distance),
        PLAYER_TEST(a_name_does_not_show_through_a_panel),
        PLAYER_TEST(the_keys_are_shown_as_the_keyboard_has_them),
        PLAYER_TEST(a_full_server_fits_on_any_screen_while_tab_is_held),
        PLAYER_TEST(a_window_with_no_pixels_does_no_harm),
        PLAYER_TEST(chat_is_edited_by_whole_characters),
        PLAYER_TEST(a_line_stops_at_its_limit_between_characters),
        PLAYER_TEST(nothing_is_said_by_escape_a_blank_line_or_a_held_key),
        PLAYER_TEST(the_letter_that_opens_the_chat_is_not_typed),
        PLAYER_TEST(lines_fade_and_can_be_scrolled_back_to),
        PLAYER_TEST(comings_and_goings_are_told_but_not_who_was_there_first),
        PLAYER_TEST(the_crosshair_says_when_a_shot_would_not_reach_it),
        PLAYER_TEST(the_shot_bar_marks_a_fireball_that_will_burst),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
