// What falls, and for whom it counts.
#include <string.h>

#include "tests/server/game/modes/match.h"

static void open_and_settle(Match *match) {
    match_open(match, MODE_SANDBOX);
    match_run(match, SECONDS(2));
}

static void assert_scores(const Match *match, uint32_t ada, uint32_t bo) {
    assert_int_equal(score_of(match, ADA), ada);
    assert_int_equal(score_of(match, BO), bo);
    assert_int_equal(match->referee.round.fallen, ada + bo);
}

static void each_row_of_dominoes_counts_for_whoever_pushed_its_first(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 30);
    add_dominoes(match, 20, 7);
    add_dominoes(match, 40, 5);
    open_and_settle(match);
    match_fire(match, ADA, SHOT_LASER, vec3(0, 0.8f, 3));
    match_fire(match, BO, SHOT_PISTOL, vec3(20, 0.8f, 3));
    match_run(match, SECONDS(12));
    assert_scores(match, 30, 7);
}

static void a_row_is_shared_by_two_who_push_it_and_nothing_counts_twice(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 40);
    // One domino is left out, which gives Bo's shot the room to start before the 21st.
    match->scene.bodies.items[19].def.position.x = 50;
    open_and_settle(match);
    match_fire(match, ADA, SHOT_LASER, vec3(0, 0.8f, 3));
    match_run(match, 20);
    match_fire(match, BO, SHOT_LASER, vec3(0, 0.8f, -0.6f * 19));
    match_run(match, SECONDS(10));
    assert_scores(match, 19, 20);
    match_fire(match, BO, SHOT_PISTOL, vec3(0, 0.25f, 3));
    match_run(match, SECONDS(3));
    assert_scores(match, 19, 20);
}

/// Slippery slabs on a light cube, which a shot takes away without touching them.
static void add_tower(Match *match, int slabs) {
    tp_body_def *base = add_body(match, tp_box(1, 1, 1), vec3(0, 0.5f, 0));
    base->mass = 0.5f;
    base->friction = 0;
    for (int i = slabs - 1; i >= 0; i--)
        add_body(match, tp_box(1, 0.4f, 1), vec3(0, 1.2f + 0.4f * (float)i, 0))->mass = 0.2f;
}

static void a_tower_counts_for_whoever_shot_out_its_base(void **state) {
    Match *match = *state;
    add_tower(match, 12);
    open_and_settle(match);
    match_fire(match, BO, SHOT_PISTOL, vec3(0, 0.5f, 3));
    match_run(match, SECONDS(4));
    assert_scores(match, 0, 13);
}

static void a_graze_just_before_does_not_take_the_tower_from_whoever_fells_it(void **state) {
    Match *match = *state;
    add_tower(match, 6);
    for (size_t i = 1; i <= 6; i++) match->scene.bodies.items[i].def.mass = 20;
    match->scene.bodies.items[0].def.mass = 1;
    open_and_settle(match);
    match_fire(match, ADA, SHOT_LASER, vec3(0, 3.2f, 3));
    match_fire(match, BO, SHOT_PISTOL, vec3(0, 0.5f, 4));
    match_run(match, SECONDS(4));
    assert_scores(match, 0, 7);
}

static void a_later_hit_takes_over_what_is_moving_but_has_not_fallen(void **state) {
    Match *match = *state;
    tp_body_def *crate = add_body(match, tp_box(1, 1, 1), vec3(0, 0.5f, 0));
    crate->mass = 50;
    crate->friction = 0;
    open_and_settle(match);
    match_fire(match, ADA, SHOT_LASER, vec3(0, 0.5f, 3));
    match_run(match, SECONDS(1));
    // 10 N s on 50 kg: alone, it would slide its own length in 5 s.
    assert_between(game_entity_state(&match->game, 0).velocity.z, -0.25, -0.15);
    match_fire(match, BO, SHOT_LASER, vec3(0, 0.5f, 3));
    match_run(match, SECONDS(6));
    assert_scores(match, 0, 1);
}

static void an_old_nudge_gives_way_to_the_chain_that_arrives_later(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 40);
    open_and_settle(match);
    match_fire(match, ADA, SHOT_LASER, vec3(0, 0.8f, 3));
    match_run(match, 10);
    // From above, which leaves the last domino standing.
    match_fire(match, BO, SHOT_LASER, vec3(0, 3, -0.6f * 39));
    match->commands.items[0].fire.camera.orientation = quat_from_axis_angle(vec3(1, 0, 0), -PI / 2);
    match_run(match, SECONDS(15));
    assert_scores(match, 40, 0);
}

static void a_blast_counts_for_whoever_threw_the_fireball(void **state) {
    Match *match = *state;
    match->scene.blast.radius = 6;
    match->scene.blast.impulse = 30;
    add_body(match, tp_box(1, 3, 1), vec3(0, 1.5f, 0))->is_static = true;
    for (int side = -1; side <= 1; side += 2)
        add_body(match, tp_box(0.5f, 0.5f, 0.5f), vec3(2.5f * (float)side, 0.25f, 1));
    add_body(match, tp_box(0.5f, 0.5f, 0.5f), vec3(0, 0.25f, -20));
    open_and_settle(match);
    match_fire(match, BO, SHOT_FIREBALL, vec3(0, 1.2f, 4));
    match_run(match, SECONDS(4));
    assert_scores(match, 0, 2);
    assert_int_equal(match->referee.falls.total, 3);
}

static void a_chain_of_kegs_counts_for_whoever_set_off_the_first(void **state) {
    Match *match = *state;
    for (int i = 0; i < 3; i++) {
        add_body(match, tp_box(1, 1, 1), vec3(4 * (float)i, 0.5f, 0))->mass = 500;
        match->scene.bodies.items[i].explosive =
            (Explosive){{4, .pressure = 3000}, .trigger = 6, .delay = 30};
    }
    add_body(match, tp_box(0.5f, 0.5f, 0.5f), vec3(10, 0.25f, 0));  // which only the last reaches
    open_and_settle(match);
    match_fire(match, ADA, SHOT_PISTOL, vec3(0, 0.5f, 3));
    match_run(match, SECONDS(0.4));
    match_fire(match, BO, SHOT_LASER, vec3(4, 0.5f, 3));  // at one that is lit by then
    match_run(match, SECONDS(4));
    assert_scores(match, 4, 0);
}

static void a_blast_at_a_bonded_columns_foot_earns_what_it_never_pushed(void **state) {
    Match *match = *state;
    add_body(match, tp_box(0.5f, 0.5f, 0.5f), vec3(1.5f, 0.25f, 0))->mass = 50;
    match->scene.bodies.items[0].explosive =
        (Explosive){{2.5f, .pressure = 1e6f}, .trigger = 6, .delay = 8};
    for (int i = 0; i < 12; i++) {
        for (int side = -1; side <= 1; side += 2) {  // the other column is out of reach
            tp_body_def *stone = add_body(match, tp_box(0.5f, 0.5f, 0.5f),
                                          vec3(side < 0 ? 20 : 0, 0.25f + 0.5f * (float)i, 0));
            stone->mass = 300;
            stone->mortar = 1e5f;
        }
    }
    open_and_settle(match);
    match_fire(match, BO, SHOT_PISTOL, vec3(1.5f, 0.3f, 3));
    match_run(match, SECONDS(6));
    assert_scores(match, 0, 13);
}

static void a_ball_and_a_pin_fall_but_a_nudged_crate_does_not(void **state) {
    Match *match = *state;
    add_body(match, tp_sphere(0.5f), vec3(0, 0.5f, 0));
    add_body(match, tp_capsule(0.2f, 1), vec3(10, 0.7f, 0));
    add_body(match, tp_box(1, 1, 1), vec3(20, 0.5f, 0))->mass = 15;
    open_and_settle(match);
    match_fire(match, ADA, SHOT_PISTOL, vec3(0, 0.5f, 3));
    match_fire(match, ADA, SHOT_PISTOL, vec3(10, 1, 3));
    match_fire(match, BO, SHOT_PISTOL, vec3(20, 0.5f, 3));
    match_run(match, SECONDS(4));
    assert_between(game_entity_state(&match->game, 2).pose.position.z, -0.9, -0.05);
    assert_scores(match, 2, 0);
}

static void what_a_scene_does_by_itself_is_no_fall_and_does_not_become_one(void **state) {
    Match *match = *state;
    add_body(match, tp_box(1, 1, 1), vec3(20, 6, 0))->mass = 50;
    add_dominoes(match, 0, 5);
    array_push(&match->scene.shots,
               (SceneShot){.tick = 30, .camera = {vec3(0, 0.8f, 3), quat_identity()}});
    match_open(match, MODE_SANDBOX);
    match_run(match, SECONDS(5));
    assert_at_most(game_entity_state(&match->game, 5).pose.position.y, 0.3);
    match_fire(match, ADA, SHOT_PISTOL, vec3(20, 0.5f, 3));
    match_run(match, SECONDS(2));
    assert_scores(match, 0, 0);
}

static void a_body_that_leaves_the_world_counts_only_if_it_was_sent(void **state) {
    Match *match = *state;
    match->scene.world.gravity = (tp_vec3){0};
    add_body(match, tp_box(4, 4, 4), vec3(0, 9, 1 - TP_WORLD_EXTENT));
    add_body(match, tp_box(4, 4, 4), vec3(50, 9, 1 - TP_WORLD_EXTENT))->velocity.z = -5;
    open_and_settle(match);
    match_fire(match, ADA, SHOT_PISTOL, vec3(0, 9, 6 - TP_WORLD_EXTENT));
    match_run(match, SECONDS(2));
    assert_false(match->game.entities.items[0].is_alive);
    assert_scores(match, 1, 0);
    assert_int_equal(match->referee.falls.total, 1);
}

static void a_newcomer_inherits_nothing_and_whoever_returns_gets_it_all(void **state) {
    Match *match = *state;
    add_dominoes(match, 0, 20);
    open_and_settle(match);
    match_fire(match, ADA, SHOT_LASER, vec3(0, 0.8f, 30));
    match_run(match, 1);
    scoreboard_leave(&match->referee.board, ADA);
    match_join(match, ADA, "Cy");
    match_run(match, SECONDS(8));
    assert_int_equal(score_of(match, ADA), 0);
    match_join(match, 7, "Ada");
    assert_int_equal(score_of(match, 7), 20);
}

static void open_scene(Match *match, const char *json) {
    Error error;
    scene_free(&match->scene);
    if (!scene_parse(&match->scene, "s", json, strlen(json), &error)) fail_msg("%s", error.message);
    open_and_settle(match);
}

static void a_shot_at_a_catch_earns_what_the_freed_ball_knocks_over(void **state) {
    Match *match = *state;
    open_scene(
        match,
        "{\"bodies\": [{\"shape\": \"sphere\", \"radius\": 0.4, \"position\": [-5, 3.4, 0]},"
        " {\"shape\": \"sphere\", \"radius\": 0.5, \"position\": [-3, 3, 0], \"mass\": 100},"
        " {\"shape\": \"box\", \"size\": [0.3, 3, 1], \"position\": [1, 1.5, 0]},"
        " {\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [20, 9, 0], \"kinematic\": true, "
        "\"velocity\": [0, -1, 0]}],"
        " \"joints\": [{\"type\": \"weld\", \"b\": 0, \"anchor\": [-5, 3, 0], \"break_torque\": "
        "40},"
        " {\"type\": \"rope\", \"a\": 0, \"b\": 1, \"anchor_a\": [-5, 3, 0], \"anchor_b\": [-3, 3, "
        "0]},"
        " {\"type\": \"rod\", \"b\": 1, \"anchor_a\": [0, 7, 0], \"anchor_b\": [-3, 3, 0]}]}");
    assert_int_equal(match->referee.falls.total, 1);  // the rest is machinery
    match_fire(match, BO, SHOT_PISTOL, vec3(-5, 3.4f, 3));
    match_fire(match, ADA, SHOT_PISTOL, vec3(20, 7, 3));
    match_run(match, SECONDS(5));
    assert_scores(match, 0, 1);
}

static void what_hangs_has_fallen_only_once_it_is_cut_loose(void **state) {
    Match *match = *state;
    open_scene(match,
               "{\"bodies\": [{\"shape\": \"sphere\", \"radius\": 0.3, \"position\": [0, 5, 0], "
               "\"mass\": 5, \"linear_damping\": 0.2},"
               " {\"shape\": \"sphere\", \"radius\": 0.3, \"position\": [9, 5, 0], \"mass\": 5}],"
               " \"joints\": [{\"type\": \"rope\", \"b\": 0, \"anchor_a\": [0, 8, 0], "
               "\"anchor_b\": [0, 5, 0], \"break_force\": 5000},"
               " {\"type\": \"rope\", \"b\": 1, \"anchor_a\": [9, 8, 0], \"anchor_b\": [9, 5, 0], "
               "\"break_force\": 60}]}");
    assert_int_equal(match->referee.falls.total, 2);
    match_fire(match, ADA, SHOT_PISTOL, vec3(0, 5, 3));
    match_fire(match, BO, SHOT_PISTOL, vec3(9, 5, 3));
    match_run(match, 45);
    assert_at_most(game_entity_state(&match->game, 0).pose.position.z, -1);
    match_run(match, SECONDS(2));
    assert_scores(match, 0, 1);
}

static void a_bonded_tower_counts_whole_for_whoever_broke_it_off(void **state) {
    Match *match = *state;
    for (int i = 0; i < 2 * 12; i++) {
        Vec3 position = vec3(i < 12 ? 0 : 20, 0.15f + 0.3f * (float)(i % 12), 0);
        tp_body_def *block = add_body(match, tp_box(0.3f, 0.3f, 0.3f), position);
        block->is_static = i % 12 == 0;
        block->mortar = block->is_static ? 100 : 1e9f;
    }
    open_and_settle(match);
    assert_int_equal(match->referee.falls.total, 22);
    match_fire(match, BO, SHOT_PISTOL, vec3(0, 3.4f, 3));
    match_run(match, SECONDS(4));
    assert_int_equal(game_broken_bonds(&match->game), 1);
    assert_scores(match, 0, 11);
}

#define BLOCK "\"shape\": \"box\", \"size\": [0.5, 0.5, 0.5], \"mortar\": 1e7, \"position\": "

static void what_hangs_from_masonry_has_fallen_only_once_that_gives_way(void **state) {
    Match *match = *state;
    open_scene(match,
               "{\"bodies\": [{" BLOCK "[0, 8.5, 0], \"static\": true}, {" BLOCK "[0, 8, 0]},"
               " {" BLOCK "[0, 5, 0], \"mass\": 3}, {" BLOCK "[0, 4.5, 0], \"mass\": 3}],"
               " \"joints\": [{\"type\": \"rope\", \"a\": 1, \"b\": 2, \"anchor_a\": [0, 7.75, 0],"
               " \"anchor_b\": [0, 5.25, 0]}]}");
    assert_int_equal(match->referee.falls.total, 3);
    match_fire(match, ADA, SHOT_PISTOL, vec3(0, 4.85f, 3));
    match_run(match, 45);
    assert_at_most(game_entity_state(&match->game, 3).pose.position.z, -1);
    assert_scores(match, 0, 0);
    array_push(&match->commands, (GameCommand){GAME_COMMAND_DELETE, .deleted = 0});
    match_run(match, SECONDS(3));
    assert_scores(match, 3, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MATCH_TEST(each_row_of_dominoes_counts_for_whoever_pushed_its_first),
        MATCH_TEST(a_row_is_shared_by_two_who_push_it_and_nothing_counts_twice),
        MATCH_TEST(a_tower_counts_for_whoever_shot_out_its_base),
        MATCH_TEST(a_graze_just_before_does_not_take_the_tower_from_whoever_fells_it),
        MATCH_TEST(a_later_hit_takes_over_what_is_moving_but_has_not_fallen),
        MATCH_TEST(an_old_nudge_gives_way_to_the_chain_that_arrives_later),
        MATCH_TEST(a_blast_counts_for_whoever_threw_the_fireball),
        MATCH_TEST(a_chain_of_kegs_counts_for_whoever_set_off_the_first),
        MATCH_TEST(a_blast_at_a_bonded_columns_foot_earns_what_it_never_pushed),
        MATCH_TEST(a_ball_and_a_pin_fall_but_a_nudged_crate_does_not),
        MATCH_TEST(what_a_scene_does_by_itself_is_no_fall_and_does_not_become_one),
        MATCH_TEST(a_body_that_leaves_the_world_counts_only_if_it_was_sent),
        MATCH_TEST(a_newcomer_inherits_nothing_and_whoever_returns_gets_it_all),
        MATCH_TEST(a_shot_at_a_catch_earns_what_the_freed_ball_knocks_over),
        MATCH_TEST(what_hangs_has_fallen_only_once_it_is_cut_loose),
        MATCH_TEST(a_bonded_tower_counts_whole_for_whoever_broke_it_off),
        MATCH_TEST(what_hangs_from_masonry_has_fallen_only_once_that_gives_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
