#include "common/math/random.h"
#include "server/scene/convert.h"
#include "tests/server/game/load.h"
#include "tests/support/angles.h"

/// The published table, apart from the one that the game reads.
static const struct {
    float mass, radius;
    Vec3 velocity, acceleration;
    double damping;
} table[SHOT_TYPE_COUNT] = {
    [SHOT_PISTOL] = {1.5f, 0.2f, {0, 0, -20}, {0, -0.5f, 0}, 0.99},
    [SHOT_ARTILLERY] = {200, 0.4f, {0, 30, -40}, {0, -21, 0}, 0.99},
    [SHOT_FIREBALL] = {4, 0.6f, {0, -0.5f, -10}, {0, 0.3f, 0}, 0.9},
    [SHOT_LASER] = {0.1f, 0.2f, {0, 0, -100}, {0, 0, 0}, 0.99},
};

static void add_shot(Scene *scene, ShotType type, Pose camera) {
    array_push(&scene->shots, (SceneShot){0, (uint32_t)scene->shots.count, type, camera});
}

static Game fire_alone(ShotType type, Pose camera) {
    Scene scene = load_scene("{'ground': false, 'gravity': [3, -30, 0]}");
    add_shot(&scene, type, camera);
    return start_game(&scene);
}

static void a_shot_starts_at_the_camera_as_an_unturned_solid_sphere(void **state) {
    (void)state;
    Pose facing_minus_x = {vec3(1, 2, 3), quat_from_axis_angle(vec3(0, 1, 0), PI / 2)};
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        Game game = fire_alone(type, facing_minus_x);
        EntityState shot = game_entity_state(&game, 0);
        assert_vec3_near(shot.pose.position, vec3(1, 2, 3), 0);
        assert_near(shot.pose.orientation.w, 1, 0);
        assert_vec3_near(shot.velocity, vec3(table[type].velocity.z, table[type].velocity.y, 0),
                         1e-4);
        assert_vec3_near(shot.angular_velocity, vec3(0, 0, 0), 0);

        tp_mat3 inertia;
        assert_true(tp_body_get_inertia(game.world, game.entities.items[0].body, &inertia));
        float radius = table[type].radius;
        assert_near(game.entities.items[0].shape.radius, radius, 0);
        assert_near(inertia.m[1][1] / (table[type].mass * radius * radius), 0.4, 1e-5);
        game_destroy(&game);
    }
}

// With c = -ln d, v' = a - c v gives x = v0 r + a (t - r) / c, where r = (1 - e^-ct) / c.
static void a_shot_flies_by_its_own_acceleration_and_not_by_gravity(void **state) {
    (void)state;
    Random random = {1};
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        Pose camera = {vec3(0, 0, 0), random_orientation(&random)};
        Game game = fire_alone(type, camera);
        run_ticks(&game, 120);
        double c = -log(table[type].damping), r = (1 - exp(-2 * c)) / c;
        Vec3 glided = vec3_scale(quat_rotate(camera.orientation, table[type].velocity), (float)r);
        Vec3 expected = vec3_add_scaled(glided, table[type].acceleration, (float)((2 - r) / c));
        assert_vec3_near(game_entity_state(&game, 0).pose.position, expected,
                         0.005f * vec3_length(glided));
        game_destroy(&game);
    }
}

enum { CAMERAS = 40, PHASES = 8, TRIALS = CAMERAS * PHASES };

/// Each trial is a turned box of its own, and a shot at it. The shots of one camera start an
/// eighth of a tick's flight apart, so that their contacts fall throughout the tick.
static Game set_up_range(ShotType type, Random *random, Vec3 ways[TRIALS]) {
    Scene scene = load_scene("{'ground': false, 'gravity': [0, 0, 0]}");
    float speed = vec3_length(table[type].velocity);
    for (int camera = 0; camera < CAMERAS; camera++) {
        Quat facing = random_orientation(random), turn = random_orientation(random);
        Vec3 way = vec3_scale(quat_rotate(facing, table[type].velocity), 1 / speed);
        for (int phase = 0; phase < PHASES; phase++) {
            Vec3 centre = vec3(40 * (float)camera - 800, 40 * (float)phase, 0);
            SceneBody box = {tp_body_def_default(), .colour = NO_COLOUR};
            box.def.position = vec3_to_physics(centre);
            box.def.orientation = quat_to_physics(turn);
            box.def.mass = 8;
            ways[scene.bodies.count] = way;
            array_push(&scene.bodies, box);
            float distance = 1.6f + speed / 60 * (1 + (float)phase / PHASES);
            add_shot(&scene, type, (Pose){vec3_add_scaled(centre, way, -distance), facing});
        }
    }
    return start_game(&scene);
}

static void every_shot_hits_from_every_direction_wherever_in_the_tick(void **state) {
    (void)state;
    Random random = {2};
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        Vec3 ways[TRIALS];
        Game game = set_up_range(type, &random, ways);
        float speed = vec3_length(table[type].velocity);
        run_ticks(&game, 3 + (int)(60 * 1.6f / speed));

        // Were they to stick together, the box would get this speed. A glancing hit gives less,
        // and only a perfect bounce could give twice as much.
        float shared = speed * table[type].mass / (table[type].mass + 8);
        for (EntityId id = 0; id < TRIALS; id++)
            assert_between(vec3_dot(game_entity_state(&game, id).velocity, ways[id]), shared / 2,
                           2 * shared);
        game_destroy(&game);
    }
}

static void a_tuned_shot_changes_only_in_what_the_scene_gives(void **state) {
    (void)state;
    Game game =
        load_game("{'tuning': {'artillery': {'mass': 900, 'speed': 100}, 'laser': "
                  "{'radius': 1}}, 'shots': [{'type': 'artillery', 'position': [0, 5, 0]}]}");
    Game copy = {0};
    game_copy(&copy, &game);
    game_apply(&copy, &(GameCommand){GAME_COMMAND_FIRE,
                                     .fire = {SHOT_LASER, .camera = {{9, 5, 0}, quat_identity()}}});
    const Entity *shell = &copy.entities.items[0], *laser = &copy.entities.items[1];
    assert_true(shell->mass == 900 && shell->shape.radius == 0.4f);
    assert_vec3_near(game_entity_state(&copy, 0).velocity, vec3(0, 60, -80), 1e-4);
    assert_true(laser->mass == 0.1f && laser->shape.radius == 1);
    assert_vec3_near(game_entity_state(&copy, 1).velocity, vec3(0, 0, -100), 0);
    game_destroy(&copy);
    game_destroy(&game);
}

static void a_bad_tuning_is_refused_with_its_place(void **state) {
    (void)state;
    assert_scene_refused("{'tuning': {'pistol': {'mass': 0}}}",
                         "tuning.pistol.mass: must be from 0.01 to 100000 kg");
    assert_scene_refused("{'tuning': {'laser': {'speed': 501}}}", "tuning.laser.speed: must be");
    assert_scene_refused("{'tuning': {'laser': {'radius': -1}}}", "tuning.laser.radius: must be");
    assert_scene_refused("{'tuning': {'laser': {'cooldown': 5}}}", "tuning.laser.cooldown: must");
    assert_scene_refused("{'tuning': {'pistl': {}}}", "pistol");
    assert_scene_refused("{'tuning': {'pistol': 3}}", "tuning.pistol: must be an object");
    assert_scene_refused(
        "{'blast': {'radius': 1, 'impulse': 1}, 'tuning': {'fireball': {'radius': 2}}}",
        "blast.radius: would not reach");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tuned_shot_changes_only_in_what_the_scene_gives),
        cmocka_unit_test(a_bad_tuning_is_refused_with_its_place),
        cmocka_unit_test(a_shot_starts_at_the_camera_as_an_unturned_solid_sphere),
        cmocka_unit_test(a_shot_flies_by_its_own_acceleration_and_not_by_gravity),
        cmocka_unit_test(every_shot_hits_from_every_direction_wherever_in_the_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
