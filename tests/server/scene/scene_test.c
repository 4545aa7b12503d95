#include <string.h>

#include "common/base/embedded.h"
#include "common/base/memory.h"
#include "server/scene/convert.h"
#include "tests/server/game/load.h"

extern const EmbeddedFiles fixtures;

#define BALL "'shape': 'sphere', 'radius': 1"
#define BRICK "'body': {'shape': 'box', 'size': [1, 0.5, 0.5]}"

static void assert_vector(tp_vec3 value, float x, float y, float z) {
    assert_vec3_near(vec3_from_physics(value), vec3(x, y, z), 1e-5);
}

static Vec3 forward(Pose view) {
    return quat_rotate(view.orientation, vec3(0, 0, -1));
}

/// Each case is a scene, and how its message begins after the file's name.
static void assert_refusals(const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        Scene scene;
        Error error;
        if (try_scene(&scene, cases[i][0], &error)) fail_msg("accepted %.200s", cases[i][0]);
        assert_memory_equal(error.message, "s: ", 3);
        if (strncmp(error.message + 3, cases[i][1], strlen(cases[i][1])) != 0)
            fail_msg("got: %s\nwanted: %s", error.message, cases[i][1]);
    }
}

/// The caller frees it.
static char *repeated(const char *head, const char *item, size_t count, const char *tail) {
    char *text = memory_allocate(strlen(head) + count * strlen(item) + strlen(tail) + 1, 1);
    char *end = stpcpy(text, head);
    for (size_t i = 0; i < count; i++) end = stpcpy(end, item);
    stpcpy(end, tail);
    return text;
}

static void the_stored_scene_of_format_1_keeps_its_meaning(void **state) {
    (void)state;
    Scene scene = load_scene(embedded_find(&fixtures, "format1.json")->text);
    assert_vector(scene.world.gravity, 1, -5, 2);
    assert_true(scene.world.has_ground && !scene.world.sleep);
    assert_near(scene.world.ground_friction, 0.25, 0);
    assert_near(scene.world.ground_restitution, 0.5, 0);
    assert_vec3_near(scene.start_view.position, vec3(10, 2, 0), 0);
    assert_vec3_near(forward(scene.start_view), vec3(-1, 0, 0), 1e-6);

    const SceneBody *bodies = scene.bodies.items;
    assert_int_equal(scene.bodies.count, 3 + 8 + 6 + 5 + 2 + 4);
    assert_int_equal(bodies[0].def.shape.kind, TP_BOX);
    assert_vector(bodies[0].def.shape.size, 1, 2, 3);
    assert_vector(bodies[0].def.position, 4, 5, 6);
    assert_near(bodies[0].def.orientation.y, 0.6, 1e-6);
    assert_vector(bodies[0].def.velocity, 7, 8, 9);
    assert_vector(bodies[0].def.angular_velocity, -1, -2, -3);
    assert_near(bodies[0].def.mass, 8, 0);
    assert_near(bodies[0].def.friction, 0.125, 0);
    assert_near(bodies[0].def.restitution, 0.75, 0);
    assert_near(bodies[0].def.linear_damping, 0.5, 0);
    assert_near(bodies[0].def.angular_damping, 0.25, 0);
    assert_int_equal(bodies[0].colour, 0x12abcd);
    assert_true(bodies[1].def.is_static && bodies[1].def.shape.kind == TP_SPHERE);
    assert_int_equal(bodies[2].def.shape.kind, TP_CAPSULE);
    assert_near(bodies[2].def.shape.radius, 0.25, 0);
    assert_near(bodies[2].def.shape.length, 1.5, 0);
    assert_vector(bodies[3].def.position, 0.5f, 0.25f, -10);
    assert_vector(bodies[27].def.position, 0, 4, -48);

    const SceneShot *shots = scene.shots.items;
    assert_int_equal(scene.shots.count, 2);
    assert_true(shots[0].index == 1 && shots[0].tick == 0 && shots[0].type == SHOT_ARTILLERY);
    assert_true(shots[1].index == 0 && shots[1].tick == 30 && shots[1].type == SHOT_LASER);
    assert_vec3_near(shots[1].camera.position, vec3(0, 0.5f, 10), 0);
    assert_vec3_near(forward(shots[1].camera), vec3(0, 0, 1), 1e-6);
    scene_free(&scene);
}

static void what_is_left_out_has_its_stated_default(void **state) {
    (void)state;
    Scene scene = load_scene("\xef\xbb\xbf{'bodies':\r\n[{" BALL "}]}\r\n");
    assert_vector(scene.world.gravity, 0, -9.81f, 0);
    assert_true(scene.world.has_ground && scene.world.sleep);
    assert_near(scene.world.ground_friction, 0.6, 1e-7);
    assert_near(scene.world.ground_restitution, 0, 0);
    const tp_body_def *def = &scene.bodies.items[0].def;
    assert_true(def->mass == 1 && def->friction == 0.6f && def->restitution == 0);
    assert_true(def->linear_damping == 1 && def->angular_damping == 1 && !def->is_static);
    assert_int_equal(scene.bodies.items[0].colour, NO_COLOUR);
    scene_free(&scene);

    scene = load_scene("{'ground': false}");
    assert_false(scene.world.has_ground);
    scene_free(&scene);
}

static void without_a_camera_the_view_takes_in_every_body(void **state) {
    (void)state;
    Scene scene = load_scene("{'bodies': [{" BALL ", 'position': [100, 1, 0]},"
                             "{" BALL ", 'position': [140, 30, -20]}]}");
    for (size_t i = 0; i < 2; i++) {
        Vec3 way = vec3_sub(vec3_from_physics(scene.bodies.items[i].def.position),
                            scene.start_view.position);
        assert_at_least(vec3_dot(way, forward(scene.start_view)) / vec3_length(way), cosf(PI / 6));
    }
    scene_free(&scene);
}

static void broken_json_is_refused_with_its_line_and_column(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "is empty; a scene is a JSON object"},
        {"{", "line 1, column 2: expected a key in double quotes, but the file ends"},
        {"[]", "line 1, column 1: expected the '{'"},
        {"{sleep: true}", "line 1, column 2: expected a key in double quotes"},
        {"{'sleep' true}", "line 1, column 10: expected ':'"},
        {"{'sleep': true\n 'format': 1}", "line 2, column 2: expected ',' or '}'"},
        {"{} {}", "line 1, column 4: expected nothing after the last '}'"},
        {"{'bodies': [{" BALL "} {}]}", "bodies: line 1, column 46: expected ',' or ']'"},
        {"{'bodies': [{" BALL "},\n{'mass': NaN}]}",
         "bodies[1]: line 2, column 10: NaN is not a number"},
        {"{'sleep': true, 'sleep': true}", "line 1, column 24: \"sleep\" is given twice; keep one"},
        {"{'bodies': [{'mass': 1, 'mass': 2}]}",
         "bodies[0]: line 1, column 31: \"mass\" is given twice; keep one"},
    };
    assert_refusals(cases, COUNT_OF(cases));
}

static void every_truncation_of_a_scene_is_refused(void **state) {
    (void)state;
    const char *text = embedded_find(&fixtures, "format1.json")->text;
    for (size_t size = 0; text + size <= strrchr(text, '}'); size++) {
        Scene scene;
        Error error;
        char *cut = strndup(text, size);
        assert_false(try_scene(&scene, cut, &error));
        free(cut);
    }
}

static void unknown_keys_and_wrong_types_are_refused_by_name(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'gravty': 1}", "\"gravty\" is not a key of a scene; did you mean \"gravity\"?"},
        {"{'\\u001b[2J': 1}", "\"?[2J\" is not a key of a scene; use format, gravity,"},
        {"{'gravity': 9.81}", "gravity: must be 3 numbers, [x, y, z], not a number"},
        {"{'gravity': [0, -9,81, 0]}", "gravity: must be 3 numbers, [x, y, z], but has 4"},
        {"{'gravity': [0, 'one', 0]}", "gravity[1]: must be a number, not text"},
        {"{'ground': 0}", "ground: must be an object, or false for none"},
        {"{'sleep': 1}", "sleep: must be true or false, not a number"},
        {"{'bodies': {}}", "bodies: must be a list"},
        {"{'bodies': [null]}", "bodies[0]: must be an object, not null"},
        {"{'bodies': [{}]}",
         "bodies[0].shape: is missing; use box, sphere, capsule, cylinder, hull, compound or mesh"},
        {"{'bodies': [{" BALL "}, {'shape': 'cube'}]}",
         "bodies[1].shape: \"cube\" is not a shape; use box, sphere, capsule, cylinder, hull, "
         "compound or mesh"},
        {"{'bodies': [{'shape': 'capsule', 'radius': 1}]}", "bodies[0].length: is missing"},
        {"{'bodies': [{" BALL ", 'size': [1, 1, 1]}]}",
         "bodies[0]: \"size\" is not a key here; it is for a box, and this shape has a \"radius\""},
        {"{'bodies': [{" BALL ", 'coluor': 1}]}",
         "bodies[0]: \"coluor\" is not a key here; did you mean \"colour\"?"},
        {"{'bodies': [{" BALL ", 'colour': '#12345'}]}", "bodies[0].colour: must be \"#rrggbb\""},
        {"{'shots': [{'type': 'bow'}]}",
         "shots[0].type: \"bow\" is not a shot; use pistol, artillery, fireball or laser"},
        {"{'camera': {'position': [0, 0, 1], 'look_at': [0, 0, 0], 'orientation': [0, 0, 0, 1]}}",
         "camera: has both"},
    };
    assert_refusals(cases, COUNT_OF(cases));
}

static void values_out_of_range_are_refused_by_name(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'gravity': [0, -1e300, 0]}", "gravity: must"},
        {"{'ground': {'friction': -1}}", "ground.friction: must"},
        {"{'ground': {'restitution': 2}}", "ground.restitution: must"},
        {"{'bodies': [{" BALL ", 'mass': -1}]}", "bodies[0].mass: must"},
        {"{'bodies': [{" BALL ", 'position': [1e9, 0, 0]}]}", "bodies[0].position: must"},
        {"{'bodies': [{" BALL ", 'linear_damping': 2}]}", "bodies[0].linear_damping: must"},
        {"{'bodies': [{" BALL ", 'orientation': [0, 0, 0, 0]}]}", "bodies[0].orientation: must"},
        {"{'bodies': [{'shape': 'box', 'size': [1, 0, 1]}]}", "bodies[0].size: must"},
        {"{'bodies': [{'shape': 'sphere', 'radius': 0}]}", "bodies[0].radius: must"},
        {"{'shots': [{'type': 'laser', 'tick': 1.5}]}", "shots[0].tick: must be a whole number"},
        {"{'shots': [{'type': 'laser', 'tick': -1}]}", "shots[0].tick: must be a whole number"},
        {"{'shots': [{'type': 'laser', 'position': [0, 1e9, 0]}]}", "shots[0].position: must"},
        {"{'camera': {'position': [0, 3000, 0]}}", "camera.position: must be within 2000 m"},
        {"{'camera': {'position': [1, 1, 1], 'look_at': [1, 1, 1]}}", "camera.look_at: must"},
        {"{'description': 7}", "description: must be text"},
        {"{'description': 'two\\nlines'}", "description: must be one line"},
        {"{'description': '\\u001b[2J'}", "description: must be one line"},
        {"{'par': 0}", "par: must be a whole number from 1 to 10000"},
        {"{'goal': 0}", "goal: must be above 0 and at most 1"},
        {"{'goal': 50}", "goal: must be above 0 and at most 1"},
        {"{'blast': true}", "blast: must be an object with a radius and an impulse"},
        {"{'blast': {'radius': 3}}", "blast.impulse: is missing"},
        {"{'blast': {'radius': 21, 'impulse': 1}}", "blast.radius: must be from 0.6 m"},
        {"{'blast': {'radius': 3, 'impulse': -1}}", "blast.impulse: must be above 0"},
    };
    assert_refusals(cases, COUNT_OF(cases));
}

static void a_newer_format_is_named_before_what_it_added(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'format': 2, 'joints': []}", "format: is 2, but this release reads only up to 1"},
        {"{'bodies': [{'shape': 'hull'}], 'wind': {}, 'format': 2}", "format: is 2, but"},
        {"{'wind': {}, 'format': 1}", "\"wind\" is not a key"},
        {"{'format': 0}", "format: must be 1, not 0"},
    };
    assert_refusals(cases, COUNT_OF(cases));
}

static void a_builder_that_cannot_be_built_is_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'builders': [{'build': 'dome'}]}", "builders[0].build: \"dome\" is not a builder"},
        {"{'builders': [{'build': 'row', 'count': 1}]}", "builders[0].body: is missing"},
        {"{'builders': [{'build': 'wall', 'columns': 1, " BRICK "}]}",
         "builders[0].courses: is missing"},
        {"{'builders': [{'build': 'wall', 'body': {" BALL "}}]}",
         "builders[0].body.shape: must be box"},
        {"{'builders': [{'build': 'row', 'body': {" BALL ", 'position': [0, 0, 0]}}]}",
         "builders[0].body: \"position\" is not a key here; it is for the builder itself"},
        {"{'builders': [{'build': 'grid', 'count': [1, 0, 1], " BRICK "}]}",
         "builders[0].count[1]: must be a whole number from 1"},
        {"{'builders': [{'build': 'row', 'count': 2, 'spacing': 0.9, " BRICK "}]}",
         "builders[0].spacing: would make the bodies overlap"},
        {"{'builders': [{'build': 'pyramid', 'columns': 2, 'gap': -1, " BRICK "}]}",
         "builders[0].gap: must be from 0 to 0.5 m"},
        {"{'builders': [{'build': 'tower', 'round': true, 'columns': 3, 'courses': 2, " BRICK "}]}",
         "builders[0].columns: a round tower needs at least 6"},
        {"{'builders': [{'build': 'row', 'count': 9000, " BRICK "}]}",
         "builders[0]: makes a body out of range: its position must"},
        {"{'builders': [{'build': 'row', 'count': 9, 'spacing': 2, 'radius': 2, " BRICK "}]}",
         "builders[0].radius: would make the bodies overlap; widen it, or lower the count"},
        {"{'builders': [{'build': 'row', 'count': 2, 'radius': 9, " BRICK "}]}",
         "builders[0].radius: would make the bodies overlap; widen it or the spacing"},
        {"{'builders': [{'build': 'row', 'count': 2, 'radius': -9, " BRICK "}]}",
         "builders[0].radius: must be from 0"},
        {"{'builders': [{'build': 'triangle', 'rows': 2, 'spacing': 1, 'body': {'shape': 'box', "
         "'size': [1, 1, 1]}}]}",
         "builders[0].spacing: would make the rows overlap"},
        {"{'builders': [{'build': 'row', 'count': 2, 'around': 0, " BRICK "}]}",
         "builders[0].around: must be a whole number from 1"},
        {"{'builders': [{'build': 'row', 'count': 2, 'palette': ['#000000'], " BRICK "}]}",
         "builders[0].palette: must be a list of 2 to 16 colours"},
        {"{'builders': [{'build': 'row', 'count': 2, 'gradient': ['#000000', 1], " BRICK "}]}",
         "builders[0].gradient[1]: must be \"#rrggbb\""},
        {"{'builders': [{'build': 'row', 'count': 2, 'gradient': 1, 'palette': 1, " BRICK "}]}",
         "builders[0]: has both"},
    };
    assert_refusals(cases, COUNT_OF(cases));
}

static void a_challenge_is_optional_and_reaches_the_game(void **state) {
    (void)state;
    Game game = load_game("{'description': '성 한 채', 'par': 3, 'goal': 0.25}");
    assert_string_equal(game.challenge.description, "성 한 채");
    assert_true(game.challenge.par == 3 && game.challenge.goal == 0.25f);
    game_destroy(&game);
    game = load_game("{}");
    assert_true(!game.challenge.description[0] && !game.challenge.par
                && game.challenge.goal == 0.5f);
    game_destroy(&game);

    char *longest = repeated("{'description': '", "a", 120, "'}");
    char *longer = repeated("{'description': '", "a", 121, "'}");
    Scene scene = load_scene(longest);
    assert_int_equal(strlen(scene.challenge.description), 120);
    const char *const cases[][2] = {{longer, "description: has 121 bytes, and the limit is 120"}};
    assert_refusals(cases, COUNT_OF(cases));
    scene_free(&scene);
    free(longest);
    free(longer);
}

static void past_a_limit_comes_a_refusal(void **state) {
    (void)state;
    char *nested = repeated("{'sleep': ", "[", 100000, "}");
    char *padded = repeated("{'bodies': [{", " ", 9000, BALL "}]}");
    char *volley = repeated("{'shots': [", "{'type': 'laser'},", 8192, "{'type': 'laser'}]}");
    const char *const cases[][2] = {
        {nested,
         "sleep: line 1, column 27: lists and objects are nested deeper than the limit of 16"},
        {padded, "bodies[0]: line 1, column 13: this is longer than the limit of 8192 bytes"},
        {volley, "shots: 8193 would be in flight at once, and the limit is 8192"},
        {"{'builders': [{'build': 'grid', 'count': [500000, 500000, 500000], " BRICK "}]}",
         "builders[0]: brings the scene to 125000000000000000 bodies, and the limit is 500000"},
        {"{'builders': [{'build': 'grid', 'count': [100, 50, 100], " BRICK "}],"
         " 'bodies': [{" BALL "}]}",
         "bodies[0]: brings the scene to 500001 bodies"},
    };
    assert_refusals(cases, COUNT_OF(cases));
    free(nested);
    free(padded);
    free(volley);
}

static void two_hundred_thousand_bodies_are_admitted(void **state) {
    (void)state;
    char *text = repeated("{'bodies': [", "{" BALL "},", 199999, "{" BALL "}]}");
    Scene scene = load_scene(text);
    assert_int_equal(scene.bodies.count, 200000);
    scene_free(&scene);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stored_scene_of_format_1_keeps_its_meaning),
        cmocka_unit_test(what_is_left_out_has_its_stated_default),
        cmocka_unit_test(without_a_camera_the_view_takes_in_every_body),
        cmocka_unit_test(broken_json_is_refused_with_its_line_and_column),
        cmocka_unit_test(every_truncation_of_a_scene_is_refused),
        cmocka_unit_test(unknown_keys_and_wrong_types_are_refused_by_name),
        cmocka_unit_test(values_out_of_range_are_refused_by_name),
        cmocka_unit_test(a_newer_format_is_named_before_what_it_added),
        cmocka_unit_test(a_builder_that_cannot_be_built_is_refused),
        cmocka_unit_test(a_challenge_is_optional_and_reaches_the_game),
        cmocka_unit_test(past_a_limit_comes_a_refusal),
        cmocka_unit_test(two_hundred_thousand_bodies_are_admitted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
