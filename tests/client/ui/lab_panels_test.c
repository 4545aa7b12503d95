// The lab's panels, with made-up readings.

#include "client/ui/hud/hud.h"
#include "client/ui/lab/panels/layout.h"
#include "client/ui/lab/panels/panels.h"
#include "common/base/memory.h"
#include "tests/client/ui/player.h"

static ClientLab *open_lab(Player *player) {
    static ClientLab lab;
    WorldSettings world_settings = {{0, -9.81f, 0}, -1, -1, 8};
    lab = (ClientLab){
        .facts = {.is_admin = true,
                  .status = {.has_world_settings = true, .world_settings = world_settings}},
        .first_world_settings = world_settings,
        .is_open = true,
        .has_time = true,
        .time = {900, 600, 1200},
        .has_inspection = true,
        .inspection = {.slot = FIRST_BODY_SLOT + 12,
                       .mass = 8,
                       .pose.orientation = quat_from_axis_angle(vec3(0, 0, 1), PI / 4),
                       .moments = {2, 3, 4},
                       .inertia = {{2.5f, -0.5f, 0}, {-0.5f, 2.5f, 0}, {0, 0, 4}},
                       .contact_count = 30,
                       .listed_count = INSPECTED_CONTACTS}};
    curves_of_ledger(&lab.ledger, &(LedgerEntry){.tick = 900, .kinetic_energy = 1500}, 1);
    curves_of_network(&lab.network, &(LinkHistory){.count = 2, .cap_kbit_s = 256});
    player->model.lab = &lab;
    player_wait(player, 1);
    return &lab;
}

static void everyone_is_told_of_a_pause_and_of_slow_motion(void **state) {
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    lab->is_open = false;
    assert_hides(player, "Running");
    lab->facts.status.slowness = 8;
    assert_shows(player, "1/8 speed");
    lab->facts.status.is_paused = true;
    assert_shows(player, "Paused");
    assert_hides(player, "Contacts");
}

static void the_panels_give_their_figures_with_units(void **state) {
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    lab->shows = SHOW_CONTACTS | SHOW_LEDGER | SHOW_INSPECTION | SHOW_NETWORK;
    lab->overlay_totals.left_out = 4321;
    const char *const expected[] = {"15.00 s",
                                    "tick 900",
                                    "Box 12",
                                    "8.00 kg",
                                    "2.500\n\u22120.500\n0.000",
                                    "1.50 kJ",
                                    "cap 256",
                                    "4321 of 4321 marks left out",
                                    "No unexplained"};
    for (size_t i = 0; i < COUNT_OF(expected); i++) assert_shows(player, expected[i]);
    curves_of_ledger(&lab->ledger, &(LedgerEntry){.unexplained_energy = 13, .allowance = 1}, 1);
    assert_shows(player, "12.0 J unexplained");
}

static void a_lopsided_body_has_products_of_inertia_in_its_own_axes_too(void **state) {
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    lab->shows = SHOW_INSPECTION;
    assert_shows(player, "in body axes\n2.000\n0.000\n0.000");
    lab->inspection.pose.orientation = quat_from_axis_angle(vec3(0, 0, 1), PI / 2);
    lab->inspection.moments = vec3(2.5f, 2.5f, 4);
    assert_shows(player, "in body axes\n2.500\n0.500\n0.000");
}

static void the_solver_is_called_exact_only_when_no_counter_is_known_to_have_risen(void **state) {
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    assert_hides(player, "exact");
    lab->shortfalls = (Shortfalls){.ticks = 60};
    assert_shows(player, "Solver, last second\nexact");
    lab->shortfalls = (Shortfalls){150, 2, 1, {{{"some_new_kind"}, 1234}}};
    assert_shows(player, "Solver, last 2.50 s\nsome new kind: 1234\nkinds not listed: 1");
    assert_hides(player, "exact");
}

static void the_panels_give_the_figures_of_bonds(void **state) {
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    lab->shows = SHOW_INSPECTION | SHOW_BONDS;
    assert_hides(player, "Piece");
    lab->inspection.piece_count = 1;
    lab->inspection.piece = (InspectedPiece){7, 120, false, 75000, 5};
    lab->inspection.listed_bond_count = 2;
    lab->inspection.bonds[0] = (InspectedBond){NO_SLOT, false, 0.25f, 120e3f, 0.425f};
    lab->inspection.bonds[1] = (InspectedBond){FIRST_BODY_SLOT + 3, true, 0.5f, 0, 0};
    lab->overlay_totals.bonds = (BondScale){900, 12, 0.81f, 2e5f};
    const char *const expected[] = {
        "120 bodies, 75000 kg\nPiece 7", "Bonds: 2/5", "42.5%\n120 kPa\n0.250 m\u00b2\nGround",
        "compression, 0 to 200 kPa", "888 whole, the worst at 81%; 12 cracked"};
    for (size_t i = 0; i < COUNT_OF(expected); i++) assert_shows(player, expected[i]);
}

static void the_panels_give_the_figures_of_machines(void **state) {
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    lab->shows = SHOW_INSPECTION | SHOW_LEDGER | SHOW_JOINTS;
    assert_hides(player, "Springs");
    assert_hides(player, "Motors");
    lab->inspection.is_kinematic = true;
    lab->inspection.joint_count = 9;
    lab->inspection.listed_joint_count = 1;
    lab->inspection.joints[0] =
        (InspectedJoint){{"hinge"}, NO_SLOT, true, PI / 4, {1200, 35, 0.4f, 2e-4f, PI / 360}};
    lab->overlay_totals.joints = (JointScale){500, 0.003f, 0};
    curves_of_ledger(&lab->ledger,
                     &(LedgerEntry){.kinetic_energy = 5, .spring_energy = 7, .work = 2}, 1);
    const char *const expected[] = {"kinematic",
                                    "Joints: 1/9",
                                    "hinge to the world, at 45.0\u00b0",
                                    "40% of strength",
                                    "1.20 kN, 35.0 N m",
                                    "error 200 \u00b5m, 0.500\u00b0",
                                    "0 to 500 N",
                                    "worst error 3.00 mm",
                                    "Springs\n7.00 J",
                                    "Total\n12.0 J",
                                    "120 W"};
    for (size_t i = 0; i < COUNT_OF(expected); i++) assert_shows(player, expected[i]);
}

static LabLayout layout_of(const Player *player, bool has_pointer) {
    const Canvas *canvas = player->canvas;
    return lab_layout(player->model.lab, canvas, hud_shot_bar(canvas),
                      hud_hints(&player->model, canvas), has_pointer);
}

static bool overlap(Rect a, Rect b) {
    return a.height > 0 && b.height > 0 && a.x < b.x + b.width && b.x < a.x + a.width
           && a.y < b.y + b.height && b.y < a.y + a.height;
}

static void check_layout(Player *player) {
    player_look(player);
    const Canvas *canvas = player->canvas;
    LabLayout layout = layout_of(player, false);
    const Rect rects[] = {
        layout.keys,   layout.timeline, layout.caption, layout.inspector,
        layout.ledger, layout.network,  layout.hints,   canvas_middle(canvas, 60, 60)};
    for (size_t i = 0; i < COUNT_OF(rects); i++) {
        assert_between(rects[i].x, 0, canvas->width - rects[i].width);
        assert_between(rects[i].y, 0, canvas->height - rects[i].height);
        for (size_t j = 0; j < i; j++)
            if (overlap(rects[i], rects[j]))
                fail_msg("panels %zu and %zu meet at a width of %d, showing %x", j, i,
                         player->model.width, player->model.lab->shows);
    }
}

static void no_panel_covers_another_or_the_crosshair_on_any_screen(void **state) {
    static const int sizes[][2] = {{640, 360}, {960, 540}, {1280, 720}, {600, 1000}, {3840, 2160}};
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    for (size_t size = 0; size < COUNT_OF(sizes); size++)
        for (uint32_t bits = 0; bits < 64; bits++) {
            player->model.width = sizes[size][0];
            player->model.height = sizes[size][1];
            lab->shows = (bits & 1 ? SHOW_LEDGER : 0) | (bits & 2 ? SHOW_NETWORK : 0)
                         | (bits & 4 ? SHOW_INSPECTION : 0);
            lab->is_open = bits & 8;
            lab->facts.status.is_recording = (bits & 48) == 16;
            lab->facts.lesson = (LessonPart){1, bits & 32 ? 3 : 0, .caption = "Watch the crate."};
            check_layout(player);
        }
}

static void a_caption_says_which_key_goes_on(void **state) {
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    lab->facts.lesson = (LessonPart){2, 3, .caption = "Watch the crate."};
    lab->facts.status.is_paused = true;
    bindings_set(&player->settings.keys, ACTION_PAUSE, 0, GLFW_KEY_K);
    assert_shows(player, "Watch the crate.\nPart 2 of 3\nPress K to go on");
    assert_shows(player, "One tick");
    lab->facts.is_admin = false;
    assert_shows(player, "to go on");
    assert_hides(player, "One tick");
}

static void
a_world_setting_is_sent_when_its_key_is_released_and_only_with_the_rights(void **state) {
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    player_press(player, GLFW_KEY_M, GLFW_KEY_END, GLFW_KEY_DOWN, GLFW_KEY_RIGHT);
    assert_true(ui_wants_mouse(player->ui));
    assert_int_equal(player->counts[UI_LAB], 2);
    const WorldSettings *world_settings = &player->last[UI_LAB].lab.world_settings;
    assert_vec3_near(world_settings->gravity, vec3(0, -30, 0), 1e-4);
    assert_near(world_settings->friction, 0, 0);
    assert_true(world_settings->restitution < 0);
    assert_int_equal(world_settings->iterations, 8);
    assert_false(ui_on_key(player->ui, GLFW_KEY_P, GLFW_PRESS, 0));
    assert_true(ui_on_key(player->ui, GLFW_KEY_X, GLFW_PRESS, 0));

    lab->facts.is_admin = false;
    assert_shows(player, "Only for admins");
    player_press(player, GLFW_KEY_RIGHT, GLFW_KEY_DOWN, GLFW_KEY_DOWN, GLFW_KEY_DOWN,
                 GLFW_KEY_SPACE, GLFW_KEY_ESCAPE);
    assert_int_equal(player->counts[UI_LAB], 2);
    assert_false(ui_wants_mouse(player->ui));
}

static void a_recording_has_a_timeline_to_drag_in_place_of_the_shot_bar(void **state) {
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    lab->is_open = false;
    lab->facts.status.is_recording = true;
    assert_hides(player, "Pistol");
    assert_shows(player, "15.00 of 20.0 s");
    player_press(player, GLFW_KEY_M);
    Rect track = lab_timeline_track(&lab->facts.status, layout_of(player, true).timeline);
    player_click(player, track.x + track.width / 4, track.y + 10);
    assert_int_equal(player->last[UI_LAB].lab.kind, LAB_SEEK);
    assert_int_equal(player->last[UI_LAB].lab.tick, 750);

    ui_on_button(player->ui, GLFW_MOUSE_BUTTON_LEFT, GLFW_PRESS);
    for (int x = 400; x < 1280; x++) ui_on_pointer(player->ui, (float)x, 100);
    ui_on_button(player->ui, GLFW_MOUSE_BUTTON_LEFT, GLFW_RELEASE);
    player_look(player);
    assert_int_equal(player->last[UI_LAB].lab.tick, 1200);
    assert_int_equal(player->counts[UI_LAB], 2);
}

/// How far the longest slanting line in the panel reaches across, in pixels.
static float widest_slope(Player *player, Rect panel) {
    player_look(player);
    float widest = 0;
    for (size_t i = 0; i < player->canvas->quads.count; i++) {
        const Quad *quad = &player->canvas->quads.items[i];
        if (quad->sine != 0 && rect_holds(panel, quad->x, quad->y))
            widest = float_max(widest, 2 * quad->half_width * fabsf(quad->cosine));
    }
    return widest;
}

static void no_line_crosses_the_ticks_that_were_not_measured(void **state) {
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    lab->shows = SHOW_LEDGER;
    const LedgerEntry entries[] = {{0, .kinetic_energy = 10},
                                   {5, .kinetic_energy = 20},
                                   {400, .kinetic_energy = 90},
                                   {405, .kinetic_energy = 80}};
    curves_of_ledger(&lab->ledger, entries, COUNT_OF(entries));
    Rect panel = layout_of(player, false).ledger;
    assert_between(widest_slope(player, panel), 1, 5);  // five ticks are about 2 pixels
}

static void pairs_and_quaternions_cannot_be_misread(void **state) {
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    lab->shows = SHOW_NETWORK | SHOW_INSPECTION;
    lab->inspection.pose.orientation = (Quat){.x = 0.1f, .y = 0.5f, .z = 0.7f, .w = -0.5f};
    lab->network.down.latest = 171000;
    lab->network.up.latest = 4000;
    lab->network.round_trip.latest = 0.017f;
    lab->network.view_delay.latest = 0.092f;
    assert_shows(player, "171 and 4 kbit/s");
    assert_shows(player, "17 and 92 ms");
    assert_shows(player, "\u22120.500\n0.700\n0.500\n0.100\nTurn\nxyzw");  // from the right
}

static void the_experiments_say_where_gravity_points_and_what_a_guest_lacks(void **state) {
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    player_press(player, GLFW_KEY_M);
    assert_hides(player, "Gravity is");
    lab->facts.status.world_settings.gravity = vec3(0, 5, 3);
    assert_shows(player, "Gravity is x 0, y 5, z 3");
    assert_hides(player, "password");
    lab->facts.is_admin = lab->facts.status.has_world_settings = false;
    assert_shows(player, "password");
}

static void a_scene_can_be_saved_in_versus_with_the_rights(void **state) {
    Player *player = *state;
    ClientLab *lab = open_lab(player);
    lab->facts.mode = MODE_VERSUS;
    player_press(player, GLFW_KEY_M);
    Rect page = layout_of(player, true).experiments;
    float x = page.x + 0.75f * page.width, y = page.y + page.height - 74;
    player_click(player, x, y);
    assert_int_equal(player->counts[UI_LAB], 1);
    assert_int_equal(player->last[UI_LAB].lab.kind, LAB_SAVE);
    assert_true(client_lab_ask(lab, player->last[UI_LAB].lab));
    lab->facts.is_admin = false;
    player_click(player, x, y);
    assert_int_equal(player->counts[UI_LAB], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PLAYER_TEST(everyone_is_told_of_a_pause_and_of_slow_motion),
        PLAYER_TEST(the_panels_give_their_figures_with_units),
        PLAYER_TEST(a_lopsided_body_has_products_of_inertia_in_its_own_axes_too),
        PLAYER_TEST(the_solver_is_called_exact_only_when_no_counter_is_known_to_have_risen),
        PLAYER_TEST(the_panels_give_the_figures_of_machines),
        PLAYER_TEST(the_panels_give_the_figures_of_bonds),
        PLAYER_TEST(no_panel_covers_another_or_the_crosshair_on_any_screen),
        PLAYER_TEST(a_caption_says_which_key_goes_on),
        PLAYER_TEST(a_world_setting_is_sent_when_its_key_is_released_and_only_with_the_rights),
        PLAYER_TEST(a_recording_has_a_timeline_to_drag_in_place_of_the_shot_bar),
        PLAYER_TEST(no_line_crosses_the_ticks_that_were_not_measured),
        PLAYER_TEST(pairs_and_quaternions_cannot_be_misread),
        PLAYER_TEST(the_experiments_say_where_gravity_points_and_what_a_guest_lacks),
        PLAYER_TEST(a_scene_can_be_saved_in_versus_with_the_rights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
