// Each check fires on a fault that is put into a real run. The linker sends the soak's calls of
// some of the product's functions through the wrappers here.

#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"
#include "tests/soak/soak.h"
#include "tests/soak/tampering.h"
#include "tests/support/test.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
#define WRAPS(function) extern __typeof__(function) __real_##function, __wrap_##function

typedef enum {
    NO_FAULT,
    FIRES_TWICE,
    DROPS_A_SHOT,
    SERVER_FLOODS,
    CLIENT_FLOODS,
    DRAWS_NAN,
    HIDES_A_BODY,
    HIDES_PLAYERS,
    DRAWS_A_SHOT,
    HIDES_JOINTS,
    HIDES_SHAPES,
    BENDS_A_SHAPE,
    SHIFTS_A_BODY,
} Fault;

static Fault fault;

WRAPS(sessions_take_commands);
void __wrap_sessions_take_commands(Sessions *sessions, const Game *game, GameCommands *commands) {
    __real_sessions_take_commands(sessions, game, commands);
    if (commands->count == 0) return;
    GameCommand again = commands->items[0];
    again.fire.camera.position.y += 2;
    if (fault == FIRES_TWICE) array_push(commands, again);
    if (fault == DROPS_A_SHOT) commands->count--;
}

WRAPS(sessions_build_updates);
void __wrap_sessions_build_updates(Sessions *sessions, uint32_t sender, Outbox *outbox) {
    __real_sessions_build_updates(sessions, sender, outbox);
    if (fault == SERVER_FLOODS) array_push(outbox, (Datagram){.size = 480});  // 257 kbit/s
}

WRAPS(client_session_update);
void __wrap_client_session_update(ClientSession *session, Nanoseconds now, Outbox *outbox) {
    __real_client_session_update(session, now, outbox);
    if (fault == CLIENT_FLOODS) array_push(outbox, (Datagram){.size = 1});  // 27 kbit/s
}

WRAPS(client_session_view);
const View *__wrap_client_session_view(ClientSession *session, double tick) {
    static View view;
    static ViewShot shot;
    view = *__real_client_session_view(session, tick);
    shot.position.x = fault == DRAWS_NAN ? NAN : 0;
    if (fault == DRAWS_NAN || fault == DRAWS_A_SHOT) {
        view.shots = &shot;
        view.shot_count = 1;
    }
    if (fault == HIDES_A_BODY && view.body_count > 0) view.body_count--;
    if (fault == SHIFTS_A_BODY && view.body_count > 0)
        ((ViewBody *)view.bodies)->pose.position.y += 0.005f;
    if (fault == HIDES_PLAYERS) view.player_count = 0;
    if (fault == HIDES_JOINTS) view.joint_count = 0;
    if (fault == HIDES_SHAPES) view.shapes = NULL;
    const ShapeData *shape =
        view.body_count > 0 ? shape_table_find(view.shapes, &view.bodies[0].desc) : NULL;
    if (fault == BENDS_A_SHAPE && shape) shape->vertices.items[0].y = shape->low.y - 0.002f;
    return &view;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

/// The first body is too heavy for any shot to move far.
static char scene_json[] =
    "{\"format\": 1, \"bodies\": ["
    "{\"shape\": \"box\", \"size\": [2, 1, 2], \"position\": [0, 0.5, 0], \"mass\": 100000},"
    "{\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [5, 0.5, 0], \"mass\": 500}]}";
static char scene_name[] = "two boxes";
static const SceneText scene = {scene_name, scene_json, sizeof scene_json - 1};

static Soak *start(Fault with, uint32_t players, uint64_t seconds) {
    fault = with;
    Error error;
    Soak *soak = soak_create(
        (SoakConfig){&scene, players, seconds * TICKS_PER_SECOND, .seed = 1, .threads = 1}, &error);
    if (!soak) fail_msg("%s", error.message);
    return soak;
}

static void run_until(Soak *soak, uint64_t tick) {
    while (!soak_is_over(soak) && soak->findings.tick < tick) soak_tick(soak);
}

static SoakResult finish(Soak *soak) {
    SoakResult result;
    run_until(soak, UINT64_MAX);
    soak_finish(soak, &result);
    return result;
}

/// Returns the violation's tick.
static uint64_t assert_finds(Soak *soak, Check check, const char *words) {
    SoakResult result = finish(soak);
    const Violation *violation = findings_of(&result.findings, check);
    if (violation && strstr(violation->cause.message, words)) return violation->tick;
    fail_msg("wanted \"%s\", and found \"%s\"", words, result.findings.items[0].cause.message);
    return 0;
}

/// A run that is one second from its end, with everything at rest.
static Soak *start_settled(void) {
    Soak *soak = start(NO_FAULT, 2, 16);
    crowd_begin_storm(&soak->crowd, 0);
    run_until(soak, soak->judge_at - TICKS_PER_SECOND);
    assert_int_equal(soak->findings.count, 0);
    return soak;
}

static void a_sound_run_is_clean_and_meets_every_kind_of_trouble(void **state) {
    (void)state;
    SoakResult result = finish(start(NO_FAULT, 8, 90));
    assert_string_equal(result.findings.items[0].cause.message, "");
    assert_int_equal(result.findings.tick, 90 * TICKS_PER_SECOND);
    const CrowdCounts *crowd = &result.crowd;
    assert_true(crowd->leaves && crowd->vanishes && crowd->returns && crowd->stalls
                && crowd->blackouts && crowd->lines_heard);
    assert_true(result.counts.shots_fired && result.counts.poses_compared);
}

static void state_that_is_not_finite_is_found_on_both_sides(void **state) {
    (void)state;
    Soak *soak = start_settled();
    tamper_spin_to_nan(soak->game.world);
    assert_finds(soak, CHECK_FINITE, "not finite");
    soak = start(NO_FAULT, 0, 1);  // and in a body that is awake
    tamper_spin_to_nan(soak->game.world);
    assert_finds(soak, CHECK_FINITE, "body 0");
    assert_finds(start(DRAWS_NAN, 1, 5), CHECK_FINITE, "draws a shot");
}

static void a_body_that_falls_through_the_ground_is_found(void **state) {
    (void)state;
    Soak *soak = start(NO_FAULT, 0, 3);
    tamper_remove_ground(soak->game.world);
    // Half a metre takes 0.319 s.
    assert_int_equal(assert_finds(soak, CHECK_GROUND, "through the ground"), 20);
}

/// A cube whose origin is below the ground, and a drum, rest on a square 2 m up.
static Soak *start_on_a_mesh(void) {
    static char json[] =
        "{\"bodies\": [{\"shape\": \"compound\", \"position\": [0.2, -0.5, 0], \"mass\": 500,"
        " \"parts\": [{\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [2, 3, 0]}]},"
        " {\"shape\": \"cylinder\", \"radius\": 1, \"length\": 1, \"position\": [-1, 2.5, 0]},"
        " {\"shape\": \"mesh\", \"static\": true, \"position\": [0, 2, 0], \"triangles\": [[0, 1, "
        "2], [0, 2, 3]],"
        " \"vertices\": [[-5, 0, -5], [-5, 0, 5], [5, 0, 5], [5, 0, -5]]}]}";
    static const SceneText text = {scene_name, json, sizeof json - 1};
    fault = NO_FAULT;
    Error error;
    Soak *soak = soak_create(
        (SoakConfig){&text, 0, 2 * (uint64_t)TICKS_PER_SECOND, .seed = 1, .threads = 1}, &error);
    if (!soak) fail_msg("%s", error.message);
    return soak;
}

static void a_body_that_falls_through_a_mesh_is_found(void **state) {
    (void)state;
    assert_string_equal(finish(start_on_a_mesh()).findings.items[0].cause.message, "");
    Soak *soak = start_on_a_mesh();
    tp_body_set_filter(soak->game.world, soak->game.entities.items[1].body, (tp_filter){2, 0, 0});
    assert_int_equal(assert_finds(soak, CHECK_GROUND, "body 1 went through the mesh of body 2"),
                     20);
}

static void a_push_from_nowhere_is_found_in_its_tick(void **state) {
    (void)state;
    Soak *soak = start(NO_FAULT, 0, 3);
    run_until(soak, 100);
    tp_body_apply_impulse(soak->game.world, soak->game.entities.items[1].body, (tp_vec3){0, 200, 0},
                          (tp_vec3){5, 0.5f, 0});  // 40 J
    assert_int_equal(assert_finds(soak, CHECK_ENERGY, "from nothing"), 101);
}

/// Returns whether the ledger objects to a step in which a fireball bursts on a wall.
static bool objects_to_a_blast(float stray_impulse) {
    static const char json[] =
        "{\"blast\": {\"radius\": 4, \"impulse\": 50},"
        " \"shots\": [{\"type\": \"fireball\", \"position\": [0, 1, 3]}],"
        " \"builders\": [{\"build\": \"wall\", \"columns\": 2, \"courses\": 2, \"body\":"
        " {\"shape\": \"box\", \"size\": [1, 1, 1], \"mass\": 5, \"linear_damping\": 0.2}}]}";
    Scene wall;
    Game game;
    Error error;
    assert_true(scene_parse(&wall, "wall", json, sizeof json - 1, &error));
    assert_true(game_create(&game, &wall, (GameOptions){0}, &error));
    WorldWatch watch = {0};
    Findings findings = {0};
    world_watch_start(&watch, &game, &wall);
    size_t pushes = 0;
    while (game.tick < 60) {
        game_step(&game, NULL);
        pushes += game.pushes.count;
        Vec3 centre = game_entity_state(&game, 3).pose.position;
        if (game.blasts.count > 0)
            tp_body_apply_impulse(game.world, game.entities.items[3].body,
                                  (tp_vec3){0, 0, -stray_impulse},
                                  (tp_vec3){centre.x, centre.y, centre.z});
        world_watch_step(&watch, &game, &findings);
    }
    assert_int_equal(pushes, 5);
    world_watch_free(&watch);
    game_destroy(&game);
    scene_free(&wall);
    return findings_of(&findings, CHECK_ENERGY) != NULL;
}

static void a_blast_is_granted_its_own_energy_and_no_more(void **state) {
    (void)state;
    assert_false(objects_to_a_blast(0));
    assert_true(
        objects_to_a_blast(20));  // gives more than the impact loses, and less than the blast
}

static void memory_that_is_never_freed_is_found(void **state) {
    (void)state;
    Soak *soak = start(NO_FAULT, 1, 2);
    void *volatile leak = memory_allocate(30000, 1);
    assert_finds(soak, CHECK_MEMORY, "never freed");
    free(leak);
}

static void memory_that_grows_is_found_even_if_it_would_be_freed(void **state) {
    (void)state;
    Soak *soak = start(NO_FAULT, 0, 1200);
    ARRAY(void *) hoard = {0};
    while (!soak_is_over(soak)) {
        soak_tick(soak);
        array_push(&hoard, memory_allocate(200, 1));
    }
    while (hoard.count > 0) free(array_pop(&hoard));
    array_free(&hoard);
    assert_finds(soak, CHECK_MEMORY, "at the end of a calm");
}

static void a_shot_that_is_fired_twice_or_never_is_found(void **state) {
    (void)state;
    assert_finds(start(FIRES_TWICE, 2, 20), CHECK_SHOTS, "twice");
    assert_finds(start(DROPS_A_SHOT, 2, 20), CHECK_SHOTS, "the game has had 0");
}

static void a_second_over_the_cap_is_found_either_way(void **state) {
    (void)state;
    assert_finds(start(SERVER_FLOODS, 1, 5), CHECK_CAP, "was sent");
    assert_finds(start(CLIENT_FLOODS, 1, 5), CHECK_CAP, "1 sent");
}

static void a_body_that_is_drawn_6_mm_out_is_found(void **state) {
    (void)state;
    Soak *soak = start_settled();
    tamper_shift(soak->game.world, 0.006f);
    assert_finds(soak, CHECK_CONVERGENCE, "from where it rests");
}

static void ghosts_are_found(void **state) {
    (void)state;
    Soak *soak = start_settled();
    tp_world_remove_body(soak->game.world, soak->game.entities.items[0].body);
    soak->game.entities.items[0].is_alive = false;
    assert_finds(soak, CHECK_CONVERGENCE, "which is gone");
    assert_finds(start(DRAWS_A_SHOT, 1, 16), CHECK_CONVERGENCE, "there are none");
}

static void what_is_not_drawn_is_found(void **state) {
    (void)state;
    assert_finds(start(HIDES_A_BODY, 1, 16), CHECK_CONVERGENCE, "does not draw body 1");
    assert_finds(start(HIDES_PLAYERS, 2, 16), CHECK_CONVERGENCE, "every other player");
}

static void a_player_who_is_thrown_out_for_nothing_is_found(void **state) {
    (void)state;
    Soak *soak = start_settled();
    sessions_dismiss(soak->sessions, client_session_player(soak->crowd.guests[0].session),
                     DISCONNECT_SILENCE, &soak->outbox);
    assert_finds(soak, CHECK_CONNECTION, "lost a working connection");
}

/// A winch winds up a spring, a lift carries a crate, and a torque spins a ball.
static char machines_json[] =
    "{\"bodies\": [{\"shape\": \"box\", \"size\": [2, 0.2, 0.2], \"position\": [0, 5, 0], "
    "\"mass\": 50},"
    " {\"shape\": \"sphere\", \"radius\": 0.5, \"position\": [9, 5, 0], \"mass\": 20},"
    " {\"shape\": \"box\", \"size\": [3, 0.2, 3], \"kinematic\": true, \"path\": {\"points\": "
    "[[-9, 1, 0], [-7, 3, 0]], \"speed\": 1, \"smooth\": true}},"
    " {\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [-9, 1.6, 0], \"mass\": 100},"
    " {\"shape\": \"sphere\", \"radius\": 0.5, \"position\": [-9, 0.5, 9], \"mass\": 100, "
    "\"torque\": [20, 0, 0]}],"
    " \"joints\": [{\"type\": \"hinge\", \"b\": 0, \"anchor\": [0, 5, 0], \"axis\": [0, 0, 1], "
    "\"motor\": {\"speed\": 3, \"limit\": 500}},"
    " {\"type\": \"spring\", \"b\": 1, \"anchor_a\": [9, 9, 0], \"anchor_b\": [9, 5, 0], "
    "\"length\": 2, \"stiffness\": 300}]}";
static const SceneText machines = {scene_name, machines_json, sizeof machines_json - 1};

static Soak *start_machines(void) {
    fault = NO_FAULT;
    Error error;
    Soak *soak = soak_create(
        (SoakConfig){&machines, 0, 4 * (uint64_t)TICKS_PER_SECOND, .seed = 1, .threads = 1},
        &error);
    if (!soak) fail_msg("%s", error.message);
    return soak;
}

static void motors_springs_lifts_and_torques_are_granted_their_work_and_no_more(void **state) {
    (void)state;
    assert_string_equal(finish(start_machines()).findings.items[0].cause.message, "");
    Soak *soak = start_machines();
    run_until(soak, 100);
    Vec3 centre = game_entity_state(&soak->game, 1).pose.position;
    tp_body_apply_impulse(soak->game.world, soak->game.entities.items[1].body, (tp_vec3){0, 0, 60},
                          (tp_vec3){centre.x, centre.y, centre.z});  // 90 J
    assert_int_equal(assert_finds(soak, CHECK_ENERGY, "from nothing"), 101);
}

static void a_joint_that_comes_apart_or_vanishes_is_found(void **state) {
    (void)state;
    Soak *soak = start_machines();
    tp_body_set_pose(soak->game.world, soak->game.entities.items[0].body, (tp_vec3){0, 5, 20},
                     (tp_quat){0, 0, 0, 1});
    assert_finds(soak, CHECK_JOINTS, "hinge 0 has come apart");
    soak = start_machines();
    tp_world_remove_joint(soak->game.world, soak->game.joints.items[1].handle);
    assert_finds(soak, CHECK_JOINTS, "whether spring 1 is whole");
}

static void a_shape_that_is_missing_or_bent_is_found(void **state) {
    (void)state;
    static char json[] =
        "{\"bodies\": [{\"shape\": \"hull\", \"static\": true, \"position\": [-9, 1, 0],"
        " \"points\": [[9, 0, 0], [10, 0, 0], [9, 1, 0], [9, 0, 1]]}]}";
    const SceneText wedge = {scene_name, json, sizeof json - 1};
    SoakConfig config = {&wedge, 1, 16 * (uint64_t)TICKS_PER_SECOND, .seed = 1, .threads = 1};
    Error error;
    fault = NO_FAULT;
    SoakResult result = finish(soak_create(config, &error));
    assert_string_equal(result.findings.items[0].cause.message, "");
    fault = HIDES_SHAPES;
    assert_finds(soak_create(config, &error), CHECK_CONVERGENCE, "without all of its shape");
    fault = BENDS_A_SHAPE;
    assert_finds(soak_create(config, &error), CHECK_CONVERGENCE, "a part that is wrong");
}

static void a_joint_that_is_not_drawn_or_is_drawn_after_its_end_is_found(void **state) {
    (void)state;
    static char json[] =
        "{\"bodies\": [{\"shape\": \"box\", \"size\": [2, 1, 2], \"position\": [0, 0.5, 0],"
        " \"mass\": 100000}], \"joints\": [{\"type\": \"weld\", \"b\": 0, \"anchor\": [0, 1, 0]}]}";
    const SceneText welded = {scene_name, json, sizeof json - 1};
    SoakConfig config = {&welded, 1, 16 * (uint64_t)TICKS_PER_SECOND, .seed = 1, .threads = 1};
    Error error;
    fault = HIDES_JOINTS;
    assert_finds(soak_create(config, &error), CHECK_CONVERGENCE, "does not draw joint 0");

    fault = NO_FAULT;
    Soak *soak = soak_create(config, &error);
    run_until(soak, soak->judge_at - TICKS_PER_SECOND);
    Joint *weld = &soak->game.joints.items[0];
    tp_world_remove_joint(soak->game.world, weld->handle);
    weld->status = JOINT_REMOVED;
    run_until(soak, soak->judge_at - 1);
    soak->watch.entities.items[0].changed = 0;
    assert_finds(soak, CHECK_CONVERGENCE, "draws joint 0, which has ended");
}

/// Two cubes that are bonded to each other, and to the ground if there is one.
static void a_body_that_is_drawn_5_mm_out_of_its_piece_is_found_before_any_calm(void **state) {
    (void)state;
    for (int has_ground = 0; has_ground < 2; has_ground++) {
        char json[400];
        int size = snprintf(json, sizeof json,
                            "{\"gravity\": [0, 0, 0], \"bodies\": ["
                            "{\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [0, %d.5, 0], "
                            "\"mortar\": 1e9},"
                            "{\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [0, %d.5, 0], "
                            "\"mortar\": 1e9}]}",
                            has_ground ? 0 : 8, has_ground ? 1 : 9);
        const SceneText cubes = {scene_name, json, (size_t)size};
        SoakConfig config = {&cubes, 1, 5 * (uint64_t)TICKS_PER_SECOND, .seed = 1, .threads = 1};
        Error error;
        fault = NO_FAULT;
        SoakResult result = finish(soak_create(config, &error));
        assert_string_equal(result.findings.items[0].cause.message, "");
        fault = SHIFTS_A_BODY;
        assert_finds(soak_create(config, &error), CHECK_PIECES, "out of its piece");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_run_is_clean_and_meets_every_kind_of_trouble),
        cmocka_unit_test(state_that_is_not_finite_is_found_on_both_sides),
        cmocka_unit_test(a_body_that_falls_through_the_ground_is_found),
        cmocka_unit_test(a_body_that_falls_through_a_mesh_is_found),
        cmocka_unit_test(a_push_from_nowhere_is_found_in_its_tick),
        cmocka_unit_test(a_blast_is_granted_its_own_energy_and_no_more),
        cmocka_unit_test(memory_that_is_never_freed_is_found),
        cmocka_unit_test(memory_that_grows_is_found_even_if_it_would_be_freed),
        cmocka_unit_test(a_shot_that_is_fired_twice_or_never_is_found),
        cmocka_unit_test(a_second_over_the_cap_is_found_either_way),
        cmocka_unit_test(a_body_that_is_drawn_6_mm_out_is_found),
        cmocka_unit_test(ghosts_are_found),
        cmocka_unit_test(what_is_not_drawn_is_found),
        cmocka_unit_test(a_shape_that_is_missing_or_bent_is_found),
        cmocka_unit_test(a_joint_that_is_not_drawn_or_is_drawn_after_its_end_is_found),
        cmocka_unit_test(a_player_who_is_thrown_out_for_nothing_is_found),
        cmocka_unit_test(motors_springs_lifts_and_torques_are_granted_their_work_and_no_more),
        cmocka_unit_test(a_joint_that_comes_apart_or_vanishes_is_found),
        cmocka_unit_test(a_body_that_is_drawn_5_mm_out_of_its_piece_is_found_before_any_calm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
