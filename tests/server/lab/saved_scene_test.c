#include "server/game/saved_scene.h"
#include "server/scene/scene_write.h"

#include "tests/server/lab/rig.h"

static const Pose camera = {{1.25f, 7, -3}, {0, 0.6f, 0, 0.8f}};

static Game save_and_load(const Game *game) {
    Scene scene = scene_of_game(game, camera);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    scene_write(&scene, out);
    assert_int_equal(fclose(out), 0);
    scene_free(&scene);
    Error error;
    if (!scene_parse(&scene, "saved", text, size, &error)) fail_msg("%s", error.message);
    free(text);
    return start_game(&scene);
}

/// Loading scales an orientation to unit length, which may change its last bit.
static void assert_same_body(const Game *a, EntityId in_a, const Game *b, EntityId in_b) {
    EntityState was = game_entity_state(a, in_a), is = game_entity_state(b, in_b);
    assert_vec3_near(is.pose.position, was.pose.position, 0);
    assert_vec3_near(is.velocity, was.velocity, 0);
    assert_vec3_near(is.angular_velocity, was.angular_velocity, 0);
    assert_vec3_near(quat_rotate(is.pose.orientation, vec3(1, 2, 3)),
                     quat_rotate(was.pose.orientation, vec3(1, 2, 3)), 5e-6);
    const Entity *old = &a->entities.items[in_a], *loaded = &b->entities.items[in_b];
    assert_memory_equal(&loaded->shape, &old->shape, sizeof old->shape);
    assert_near(loaded->mass, old->mass, 0);
    assert_int_equal(loaded->colour, old->colour);
    assert_int_equal(loaded->is_static, old->is_static);
}

static void a_world_in_mid_fall_loads_with_its_props_and_world_settings(void **state) {
    Rig *rig = *state;
    rig_fire(rig, 0.3f);
    rig_spawn(rig, vec3(0.2f, 6, 0));
    rig_ask(rig,
            (LabRequest){LAB_SET_WORLD_SETTINGS, .world_settings = {{0.1f, -7, 0}, 0.123f, -1, 5}});
    assert_true(rig_try(rig, (LabRequest){LAB_DELETE, .slot = FIRST_BODY_SLOT}, 0));
    rig_run(rig, 50);

    Game loaded = save_and_load(&rig->game);
    assert_int_equal(loaded.body_count, WALL_BODIES);
    for (EntityId id = 1; id < WALL_BODIES; id++) assert_same_body(&rig->game, id, &loaded, id - 1);
    assert_same_body(&rig->game, rig->game.entities.live_props.items[0], &loaded, WALL_BODIES - 1);
    assert_vec3_near(loaded.world_settings.gravity, vec3(0.1f, -7, 0), 0);
    assert_int_equal(loaded.world_settings.iterations, 5);
    assert_near(loaded.ground.friction, 0.123f, 0);
    for (EntityId id = 0; id < WALL_BODIES; id++)
        assert_near(loaded.entities.materials.items[id].friction, 0.123f, 0);
    assert_vec3_near(loaded.start_view.position, camera.position, 0);
    assert_near(loaded.start_view.orientation.y, 0.6, 1e-6);
    game_destroy(&loaded);
}

static void the_scenes_own_settings_and_coming_shots_are_kept(void **state) {
    (void)state;
    Game game = load_game(
        "{'description': 'a \\\\ é', 'par': 3, 'goal': 0.25, 'ground': false, 'sleep': false,"
        " 'blast': {'radius': 2, 'impulse': 30}, 'bodies': ["
        "{'shape': 'box', 'size': [300, 1, 9], 'static': true, 'colour': '#00000f'},"
        "{'shape': 'sphere', 'radius': 1, 'position': [0, 9, 0], 'restitution': 0.7,"
        " 'linear_damping': 0.9, 'angular_damping': 0.3}],"
        " 'shots': [{'tick': 2, 'type': 'pistol'}, {'tick': 25, 'type': 'laser'}]}");
    run_ticks(&game, 10);
    Game loaded = save_and_load(&game);
    for (EntityId id = 0; id < 2; id++) assert_same_body(&game, id, &loaded, id);
    assert_memory_equal(&loaded.entities.materials.items[1], (&(Material){0.6f, 0.7f, 0.9f, 0.3f}),
                        sizeof(Material));
    assert_string_equal(loaded.challenge.description, "a \\ é");
    assert_int_equal(loaded.challenge.par, 3);
    assert_near(loaded.challenge.goal, 0.25, 0);
    assert_near(loaded.blast.impulse, 30, 0);
    assert_false(loaded.has_ground || tp_world_get_def(loaded.world).sleep);
    assert_int_equal(loaded.script.count, 1);
    assert_int_equal(loaded.script.items[0].tick, 15);
    assert_int_equal(loaded.script.items[0].type, SHOT_LASER);
    game_destroy(&game);
    game_destroy(&loaded);
}

static void an_empty_world_loads_too(void **state) {
    (void)state;
    Game game = load_game("{}"), loaded = save_and_load(&game);
    assert_int_equal(loaded.body_count, 0);
    game_destroy(&game);
    game_destroy(&loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_RIG(a_world_in_mid_fall_loads_with_its_props_and_world_settings),
        cmocka_unit_test(the_scenes_own_settings_and_coming_shots_are_kept),
        cmocka_unit_test(an_empty_world_loads_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
