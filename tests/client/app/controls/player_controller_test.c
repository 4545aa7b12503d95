// Where players start, and what their shots do, against a real server's sessions.
#include "client/app/controls/player_controller.h"

#include "client/session/spawn.h"
#include "server/scene/body.h"
#include "server/scene/built_in.h"
#include "server/scene/convert.h"
#include "tests/common/geometry/samples.h"
#include "tests/network/worlds.h"
#include "tests/server/game/load.h"

#define AVATAR_RADIUS 1.0f  // m

static void fly(PlayerController *controller, const Rig *rig, const RigClient *client) {
    controller_follow_world(controller, client->session);
    controller_fly(controller, client->session, &(View){0}, (FrameInput){0}, rig->now);
}

/// Fires a shell from the start view, and returns how the server fired it.
static Pose fire_shell(Rig *rig, const Settings *settings) {
    RigClient *client = join_and_wait(rig, GOOD_LINK), *watcher = join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(2));
    PlayerController controller = {0};
    fly(&controller, rig, client);
    Aim aim = controller_aim(&controller, client->session, rig_view(rig, client), SHOT_ARTILLERY,
                             settings);
    assert_true(controller_fire(&controller, client->session, (FrameInput){.was_clicked = true},
                                &aim, rig->now));
    for (int tick = 0; tick < 30; tick++) {
        rig_run(rig, 1);
        assert_near(fabsf(rig_view(rig, watcher)->players[0].camera.orientation.w), 1, 1e-3);
    }
    assert_int_equal(rig->game.entities.live_shots.count, 1);
    return game_shot(&rig->game, rig->game.entities.live_shots.items[0])->firing.camera;
}

static void a_shell_hits_the_body_under_the_crosshair_and_the_avatar_does_not_turn(void **state) {
    (void)state;
    Scene scene = empty_scene();
    scene.world.gravity.y = 0;
    add_cube(&scene, vec3(0, 3, -8));
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    Settings settings = settings_default();
    fire_shell(rig, &settings);
    assert_at_most(game_entity_state(&rig->game, 0).velocity.z, -30);
    rig_destroy(rig);
}

static void the_aim_is_raw_by_the_setting_and_in_classic(void **state) {
    (void)state;
    for (int is_classic = 0; is_classic < 2; is_classic++) {
        Rig *rig = rig_from(wall_scene(), (SessionsConfig){0}, 1);
        sessions_set_scene_name(rig->sessions, is_classic ? "classic" : "wall");
        Settings settings = settings_default();
        settings.raw_aim = !is_classic;
        assert_near(fabsf(fire_shell(rig, &settings).orientation.w), 1, 1e-6);
        rig_destroy(rig);
    }
}

static void players_start_apart_in_each_new_world(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    PlayerController controllers[2] = {0};
    for (int i = 0; i < 2; i++) join_and_wait(rig, GOOD_LINK);
    for (int world = 0; world < 2; world++) {
        for (int i = 0; i < 2; i++) fly(&controllers[i], rig, &rig->clients[i]);
        Vec3 start = rig->game.start_view.position;
        assert_vec3_near(controllers[0].camera.pose.position, start, 0.001);
        assert_between(vec3_distance(controllers[1].camera.pose.position, start), 2 * AVATAR_RADIUS,
                       3);
        Scene next = empty_scene();
        next.start_view.position.x = 50;
        change_world(rig, next);
        rig_run(rig, SECONDS(1));
    }
    rig_destroy(rig);
}

static void assert_all_have_room(const WorldInfo *world) {
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        Vec3 place = spawn_pose(world, id).position;
        assert_between(place.y, 0.6, CAMERA_RANGE);
        assert_at_most(float_max(fabsf(place.x), fabsf(place.z)), CAMERA_RANGE);
        for (uint32_t other = 0; other < id; other++)
            assert_at_least(vec3_distance(place, spawn_pose(world, other).position),
                            2 * AVATAR_RADIUS);
    }
}

static float distance_to_bounds(const tp_body_def *body, Vec3 point, Vec3 extent) {
    Vec3 local = quat_unrotate(quat_from_physics(body->orientation),
                               vec3_sub(point, vec3_from_physics(body->position)));
    local = vec3_sub(local, shape_middle(body->shape));
    return vec3_length(vec3_max(vec3_add_scaled(vec3_abs(local), extent, -0.5f), vec3(0, 0, 0)));
}

/// Above the highest vertex that is near. The terrain is not turned, and its cells are under 3 m.
static float height_above_terrain(const tp_body_def *terrain, Vec3 point) {
    Vec3 local = vec3_sub(point, vec3_from_physics(terrain->position));
    size_t count;
    const tp_vec3 *vertices = tp_shape_vertices(terrain->shape, &count);
    float height = INFINITY;
    for (const tp_vec3 *v = vertices; v < vertices + count; v++)
        if (fabsf(v->x - local.x) < 3 && fabsf(v->z - local.z) < 3)
            height = float_min(height, local.y - v->y);
    return height;
}

static void a_full_server_starts_clear_of_each_other_and_of_every_built_in_scene(void **state) {
    (void)state;
    for (size_t i = 0; i < built_in_scenes.count; i++) {
        Scene scene = load_scene(built_in_scenes.files[i].text);
        WorldInfo world = {.has_ground = true, .start_view = scene.start_view};
        Pose first = spawn_pose(&world, 0);
        assert_memory_equal(&first, &scene.start_view, sizeof first);
        assert_all_have_room(&world);
        for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
            Vec3 place = spawn_pose(&world, id).position;
            for (size_t body = 0; body < scene.bodies.count; body++) {
                const tp_body_def *def = &scene.bodies.items[body].def;
                assert_at_least(def->shape.kind == TP_MESH
                                    ? height_above_terrain(def, place)
                                    : distance_to_bounds(def, place, shape_extent(def->shape)),
                                AVATAR_RADIUS);
            }
        }
        scene_free(&scene);
    }
}

static void a_start_view_under_the_ground_or_at_the_edge_leaves_room_for_all(void **state) {
    (void)state;
    const Vec3 places[] = {{0, -5, 0}, {2000, 2000, -2000}, {-1990, 3, 0}, {0, 1985, 0}};
    const Quat turns[] = {quat_identity(), quat_from_axis_angle(vec3(1, 0, 0), -PI / 2),
                          quat_from_axis_angle(vec3(0, 1, 0), 1)};
    for (int place = 0; place < 4; place++)
        for (int turn = 0; turn < 3; turn++)
            assert_all_have_room(
                &(WorldInfo){.has_ground = true, .start_view = {places[place], turns[turn]}});
}

/// The height after two seconds of a player who starts 5 m up, under a mesh at 20 m.
static float height_after_waiting(WorldInfo world, size_t meshes) {
    ShapeTable table = {0};
    ShapeTrees trees = {0};
    ShapeDesc sheet = sample_terrain(&table, (SampleTerrain){NULL, 1, 1, 10});
    const ViewBody bodies[] = {{0, {{0, 20, 0}, quat_identity()}, sheet},
                               {1, {{0, 1, 0}, quat_identity()}, sheet}};
    ClientSession *session = client_session_create(NULL, 0);
    PlayerController controller = {.camera.pose = {{0, 5, 0}, quat_identity()}, .world = world};
    for (int frame = 0; frame < 120; frame++)
        controller_fly(&controller, session,
                       &(View){0, bodies, meshes, .shapes = &table, .trees = &trees},
                       (FrameInput){0}, frame * SECOND / 60);
    client_session_destroy(session);
    shape_trees_free(&trees);
    shape_table_free(&table);
    return controller.camera.pose.position.y;
}

static void a_player_who_starts_in_a_hill_rises_out_of_it_but_not_out_of_a_room(void **state) {
    (void)state;
    WorldInfo beside = {.has_ground = true, .start_view.position = {9, 5, 0}};
    assert_between(height_after_waiting(beside, 1), 20.6, 25);
    assert_between(height_after_waiting((WorldInfo){0}, 1), 20.6, 25);
    assert_near(height_after_waiting(beside, 2), 5, 0);
    assert_near(
        height_after_waiting((WorldInfo){.has_ground = true, .start_view.position = {2, 5, 0}}, 1),
        5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shell_hits_the_body_under_the_crosshair_and_the_avatar_does_not_turn),
        cmocka_unit_test(the_aim_is_raw_by_the_setting_and_in_classic),
        cmocka_unit_test(players_start_apart_in_each_new_world),
        cmocka_unit_test(a_full_server_starts_clear_of_each_other_and_of_every_built_in_scene),
        cmocka_unit_test(a_start_view_under_the_ground_or_at_the_edge_leaves_room_for_all),
        cmocka_unit_test(a_player_who_starts_in_a_hill_rises_out_of_it_but_not_out_of_a_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
