// Scenes as people type and save them.
#include <iconv.h>
#include <stdio.h>
#include <string.h>

#include "common/base/embedded.h"
#include "common/base/memory.h"
#include "server/scene/convert.h"
#include "tests/server/game/load.h"

extern const EmbeddedFiles typed_scenes;

#define BALL "'shape': 'sphere', 'radius': 1"

typedef struct {
    char bytes[20000];
    size_t size;
} File;

static const char *fixture(const char *name) {
    return embedded_find(&typed_scenes, name)->text;
}

static File saved_as(const char *text, const char *mark, const char *newline,
                     const char *encoding) {
    char lines[10000], *end = stpcpy(lines, mark);
    for (; *text; text++) end = *text == '\n' ? stpcpy(end, newline) : mempcpy(end, text, 1);
    File file;
    char *in = lines, *out = file.bytes;
    size_t left = (size_t)(end - lines), room = sizeof file.bytes;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &in, &left, &out, &room), 0);
    iconv_close(converter);
    file.size = sizeof file.bytes - room;
    return file;
}

#define MARK "\xef\xbb\xbf"
static const char *const WAYS_TO_SAVE[][3] = {
    {"", "\n", "UTF-8"},           {MARK, "\n", "UTF-8"},      {"", "\r\n", "UTF-8"},
    {"", "\r", "UTF-8"},           {MARK, "\r\n", "UTF-16LE"}, {MARK, "\n", "UTF-16BE"},
    {"", "\xc2\xa0\n\t", "UTF-8"},
};

/// Long enough for every shot to be fired and every material to count.
static uint64_t hash_after_a_second(Scene scene) {
    Game game = start_game(&scene);
    run_ticks(&game, 60);
    uint64_t hash = game_hash(&game);
    game_destroy(&game);
    return hash;
}

static void however_it_is_typed_and_saved_it_is_the_same_world(void **state) {
    (void)state;
    uint64_t clean = hash_after_a_second(load_scene(fixture("format1.json")));
    for (size_t i = 0; i < COUNT_OF(WAYS_TO_SAVE); i++) {
        const char *const *way = WAYS_TO_SAVE[i];
        File file = saved_as(fixture("as_typed.json"), way[0], way[1], way[2]);
        Scene scene;
        Error error;
        if (!scene_parse(&scene, "s", file.bytes, file.size, &error)) fail_msg("%s", error.message);
        assert_int_equal(scene.bodies.items[0].colour, 0x12abcd);
        assert_near(quat_rotate(scene.start_view.orientation, vec3(0, 0, -1)).x, -1, 1e-6);
        assert_int_equal(hash_after_a_second(scene), clean);
    }
}

static void assert_file_refused(File file, const char *message) {
    Scene scene;
    Error error;
    assert_false(scene_parse(&scene, "s", file.bytes, file.size, &error));
    if (!strstr(error.message, message)) fail_msg("got: %s\nwanted: %s", error.message, message);
}

static void a_place_is_the_one_that_an_editor_shows(void **state) {
    (void)state;
    for (size_t i = 0; i + 1 < COUNT_OF(WAYS_TO_SAVE); i++) {
        const char *const *way = WAYS_TO_SAVE[i];
        assert_file_refused(saved_as("{/* a\nb */\n/* 성 */ \"par\" 1}", way[0], way[1], way[2]),
                            "s: line 3, column 15: expected ':'");
        assert_file_refused(saved_as("{x}", way[0], way[1], way[2]), "s: line 1, column 2: ");
        assert_file_refused(saved_as("{\"bodies\": [\n{\"shape\": \"sphere\", \"radius\": 1},\n"
                                     "// the next\n{\"shape\":\n\"cube\"}]}",
                                     way[0], way[1], way[2]),
                            "s: line 4: bodies[1].shape: ");
    }
}

static void a_colour_may_have_spaces_around_it(void **state) {
    (void)state;
    Scene scene = load_scene("{'bodies': [{" BALL ", 'colour': ' #FF8000 '}]}");
    assert_int_equal(scene.bodies.items[0].colour, 0xff8000);
    scene_free(&scene);
}

/// The values are those of CSS.
static void a_colour_may_be_named_and_its_key_spelt_either_way(void **state) {
    (void)state;
    Scene scene = load_scene(
        "{'bodies': [{" BALL ", 'color': 'red'}, {" BALL ", 'Colour': ' Light Gray '},"
        " {" BALL ", 'COLOR': 'light-grey'}, {" BALL ", 'colour': 'green'},"
        " {'shape': 'compound', 'parts': [{" BALL ", 'color': 'rebecca_purple'}]}],"
        " 'builders': [{'build': 'row', 'count': 2, 'gradient': ['aliceblue', 'YellowGreen'],"
        " 'color_variation': 0, 'body': {" BALL "}}]}");
    const uint32_t wanted[] = {0xff0000,  0xd3d3d3, 0xd3d3d3, 0x008000,
                               NO_COLOUR, 0xf0f8ff, 0x9acd32};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        assert_int_equal(scene.bodies.items[i].colour, wanted[i]);
    size_t count;
    assert_int_equal(part_colour(tp_shape_parts(scene.bodies.items[4].def.shape, &count)),
                     0x663399);
    scene_free(&scene);
}

static void an_encoding_that_is_not_read_is_named(void **state) {
    (void)state;
    const char *cause = "is UTF-32, or UTF-16 with no byte-order mark; save it as UTF-8";
    static const char *const beginnings[] = {"{}", "// a\n{}", "\n{}"};
    for (size_t i = 0; i < COUNT_OF(beginnings); i++) {
        assert_file_refused(saved_as(beginnings[i], "", "\n", "UTF-16LE"), cause);
        assert_file_refused(saved_as(beginnings[i], "", "\n", "UTF-16BE"), cause);
    }
    assert_file_refused(saved_as("{}", "", "\n", "UTF-32LE"), cause);
    assert_file_refused(saved_as("{}", "", "\n", "UTF-32BE"), cause);
    assert_file_refused(saved_as("{}", MARK, "\n", "UTF-32LE"), cause);
    assert_file_refused(saved_as("// a\n{}", "", "\n", "UTF-32LE"), cause);
    assert_file_refused(saved_as("{\"description\": \"é\"}", "", "\n", "LATIN1"),
                        "line 1, column 17: this text is in an older encoding");
    File cut = saved_as("{}", MARK, "\n", "UTF-16LE");
    cut.size--;
    assert_file_refused(cut, "line 1, column 2: the UTF-16 is broken here");
}

static void a_comment_is_neither_text_nor_part_of_an_items_size(void **state) {
    (void)state;
    char text[10000];
    snprintf(text, sizeof text, "{'description': 'a // b /* c', 'bodies': [{/*%9000s*/" BALL "}]}",
             "");
    Scene scene = load_scene(text);
    assert_string_equal(scene.challenge.description, "a // b /* c");
    scene_free(&scene);
}

static void escapes_give_their_characters(void **state) {
    (void)state;
    Scene scene =
        load_scene("{'description': '\\' \\\\ \\/ \\u00e9\\uC131 \\ud83c\\udff0 \xef\xbf\xbd'}");
    assert_string_equal(scene.challenge.description, "\" \\ / é성 🏰 \xef\xbf\xbd");
    scene_free(&scene);
}

static tp_quat orientation_of(const char *typed) {
    char text[256];
    snprintf(text, sizeof text, "{'bodies': [{" BALL ", 'orientation': %s}]}", typed);
    Scene scene = load_scene(text);
    tp_quat orientation = scene.bodies.items[0].def.orientation;
    scene_free(&scene);
    return orientation;
}

#define ROOT "0.7071067811865476"

static void right_angles_have_the_bits_of_their_quaternions(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"{'axis': [0, 1, 0], 'degrees': 0}", "[0, 0, 0, 1]"},
        {"{'axis': [0, 1, 0], 'degrees': 90}", "[0, " ROOT ", 0, " ROOT "]"},
        {"{'axis': [3, 0, 0], 'degrees': -90}", "[-" ROOT ", 0, 0, " ROOT "]"},
        {"{'axis': [0, 0, 1], 'degrees': 180}", "[0, 0, 1, 0]"},
        {"{'axis': [0, 0, 1], 'degrees': 270}", "[0, 0, " ROOT ", -" ROOT "]"},
        {"{'axis': [0, 0, 1], 'degrees': 360}", "[0, 0, 0, -1]"},
        {"{'axis': [1, 1, 1], 'degrees': 120}", "[0.5, 0.5, 0.5, 0.5]"},
        {"{'axis': [0, 1, 0], 'degrees': 60}", "[0, 0.5, 0, 0.8660254037844386]"},
        {"[0, 0.7, 0, 0.7]", "[0, " ROOT ", 0, " ROOT "]"},
        {"[0, 0.707, 0, 0.707]", "[0, " ROOT ", 0, " ROOT "]"},
        {"[0, 0.7071, 0, 0.7071]", "[0, " ROOT ", 0, " ROOT "]"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        tp_quat typed = orientation_of(pairs[i][0]), full = orientation_of(pairs[i][1]);
        assert_memory_equal(&typed, &full, sizeof full);
    }
}

static void any_turn_may_be_in_degrees_or_rounded(void **state) {
    (void)state;
    for (int degrees = -720; degrees <= 720; degrees += 7) {
        double half = degrees * M_PI / 360, x = 0.6 * sin(half), z = -0.8 * sin(half);
        char typed[128];
        snprintf(typed, sizeof typed, "{'axis': [3, 0, -4], 'degrees': %d}", degrees);
        tp_quat q = orientation_of(typed);
        assert_vec3_near(vec3(q.x, q.z, q.w), vec3((float)x, (float)z, (float)cos(half)), 3e-7);
        for (int digits = 1; digits <= 4; digits++) {
            snprintf(typed, sizeof typed, "[%.*f, 0, %.*f, %.*f]", digits, x, digits, z, digits,
                     cos(half));
            Quat rounded = quat_from_physics(orientation_of(typed));
            assert_near(quat_dot(rounded, rounded), 1, 1e-6);
            assert_near(rounded.w, cos(half), pow(10, -digits));
        }
    }
}

static tp_quat rounded_turn(Vec3 axis, int degrees, int decimals) {
    double half = degrees * M_PI / 360, sine = sin(half) / sqrt((double)vec3_dot(axis, axis));
    char typed[128];
    snprintf(typed, sizeof typed, "[%.*f, %.*f, %.*f, %.*f]", decimals, (double)axis.x * sine + 0,
             decimals, (double)axis.y * sine + 0, decimals, (double)axis.z * sine + 0, decimals,
             cos(half));
    return orientation_of(typed);
}

static void a_rounded_quaternion_is_accepted_and_only_normalised(void **state) {
    (void)state;
    static const Vec3 axes[] = {{1, 0, 0}, {0, -1, 0}, {1, 0, -1}, {-1, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        for (int degrees = -359; degrees < 360; degrees++)
            assert_near(rounded_turn(axes[i], degrees, 2).w, cos(degrees * M_PI / 360), 0.01);
    assert_near(orientation_of("[0, 0.259, 0, 0.966]").y, 0.259 / hypot(0.259, 0.966), 1e-7);
    assert_near(orientation_of("[0, 0.195, 0, 0.981]").y, 0.195 / hypot(0.195, 0.981), 1e-7);
    assert_near(orientation_of("[0, 0.28, 0, 0.96]").y, 0.28, 1e-7);
    assert_near(orientation_of("[0, 0.1, 0, 1]").y, 0.1 / hypot(0.1, 1), 1e-7);
}

/// A case is a scene, and a part of its message.
static void assert_each_refused(const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        Scene scene;
        Error error;
        if (try_scene(&scene, cases[i][0], &error)) fail_msg("accepted %s", cases[i][0]);
        if (!strstr(error.message, cases[i][1]))
            fail_msg("got: %s\nwanted: %s", error.message, cases[i][1]);
    }
}

static void a_mistake_is_refused_with_its_place_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'Bodies': [{" BALL ", 'Mas': 1}]}",
         "Bodies[0]: \"Mas\" is not a key here; did you mean \"mass\"?"},
        {"{'bodies': [{" BALL ", 'pos': 1}]}", "did you mean \"position\"?"},
        {"{'bodies': [{" BALL ", 'angularVelocity': 1}]}", "did you mean \"angular_velocity\"?"},
        {"{'bodies': [{'shpae': 'box'}]}", "\"shpae\" is not a key here; did you mean \"shape\"?"},
        {"{'bodies': [{'shape': 'box', 'Radius': 1}]}",
         "\"Radius\" is not a key here; it is for a sphere, a capsule or a cylinder, and a box has "
         "a \"size\""},
        {"{'builders': [{'build': 'row', 'body': {" BALL "}, 'columns': 3}]}",
         "builders[0]: \"columns\" is not a key here; it is for a wall, a tower or a pyramid"},
        {"{'bodies': [{" BALL ", 'texture': 1}]}",
         "is not a key here; use shape, radius, position,"},
        {"{'bodies': [{'Type': 'box'}]}", "\"Type\" is not a key here; did you mean \"shape\"?"},
        {"{'builders': [{'type': 'wall'}]}", "did you mean \"build\"?"},
        {"{'shots': [{'shot': 'laser'}]}", "did you mean \"type\"?"},
        {"{'bodies': [{'build': 'row'}]}", "bodies[0]: is a builder, and belongs in \"builders\""},
        {"{'builders': [{" BALL "}]}", "builders[0]: is a body, and belongs in \"bodies\""},
        {"{'builders': [{'build': 'wall', 'body': {'shape': 'box', 'size': [1, 1, 1]}, 'rows': "
         "3}]}",
         "and this has \"courses\""},
        {"{'bodies': [{" BALL ", 'colour': '#ff0000             0'}]}", "must be \"#rrggbb\""},
        {"{'bodies': [{" BALL ", 'color': 'Ornage'}]}",
         "bodies[0].color: \"Ornage\" is not a colour; did you mean \"orange\"?"},
        {"{'bodies': [{" BALL ", 'color': 'ff0000'}]}", "or a colour's name in CSS"},
        {"{'bodies': [{" BALL ", 'color': 'red', 'colour': 'red'}]}",
         "bodies[0]: has both \"colour\" and \"color\"; keep one"},
        {"{'builders': [{'build': 'arch', 'span': 4, 'color_variation': 2}]}",
         "builders[0].color_variation: must be from 0 to 1"},
        {"{'body': []}", "did you mean \"bodies\"?"},
        {"{'bodies': [{" BALL ", 'is_static': true}]}", "did you mean \"static\"?"},
        {"{'bodies': [{" BALL ", 'rotation': 1}]}", "did you mean \"orientation\"?"},
        {"{'bodies': [{" BALL ", 'static': true, 'mass': -5}]}", "mass: must not be negative"},
        {"{'Par': 1, 'par': 1}", "line 1, column 17: \"par\" is given twice, once as \"Par\""},
        {"{'bodies': [{'mass': 1, 'MASS': 1}]}", "\"MASS\" is given twice, once as \"mass\""},
        {"{'bodies': [{" BALL ", 'Mass': -2}]}",
         "bodies[0].Mass: must be from 0.001 to 1000000 kg, not negative"},
        {"{'bodies': [{" BALL ", 'mass': 2kg}]}", "2kg is not a number"},
        {"{'bodies': [{" BALL ", 'mass': '0x10'}]}", "mass: must be a number, not text"},
        {"{'bodies': [{" BALL ", 'mass': 'nan'}]}", "mass: must be a number, not text"},
        {"{'bodies': [{" BALL ", 'mass': ''}]}", "mass: must be a number, not text"},
        {"{'bodies': [{'shape': box}]}", "text needs double quotes"},
        {"{'bodies': [{" BALL ", 'orientation': [0, 90, 0, 1]}]}", "quaternion of length 1, not"},
        {"{'bodies': [{" BALL ", 'orientation': [0, 0.5, 0, 1]}]}", "quaternion of length 1, not"},
        {"{'bodies': [{" BALL ", 'orientation': {'axis': [0, 0, 0], 'degrees': 9}}]}",
         "bodies[0].orientation.axis: must not be zero"},
        {"{'bodies': [{" BALL ", 'orientation': {'axis': [0, 1, 0], 'angle': 9}}]}",
         "\"angle\" is not a key here; use axis or degrees"},
        {"{“par”: 1}", "column 2: expected a key in double quotes; curly quotes"},
        {"{'bodies': [{'shape': 'box”, 'mass': 1}]}", "curly quotes"},
        {"{'description': 'a”\n}", "has no closing \" on its line; curly quotes"},
        {"{'gravity': [0, −9, 0]}", "typographic minus"},
        {"{'par': 1 /* a }", "column 11: expected ',' or '}'; this comment is never closed"},
        {"# a\n{}", "a comment begins with //"},
        {"{'gravity': [0,, 1]}", "column 16: expected a value"},
        {"```json\n{}\n```", "remove the lines of backticks"},
        {"{'description': 'a\\u0000'}", "column 17: this text has \\u0000 in it"},
        {"{'description': 'C:\\scenes'}", "column 17: this text has a bad escape"},
        {"{'description': '\\u12'}", "bad escape"},
        {"{'description': '\\ud83c'}", "bad escape"},
        {"{'description': '\\ud83c\\u0041'}", "bad escape"},
        {"{'description': '\\udff0'}", "bad escape"},
        {"{'description': 'a\tb'}", "has a control character in it, such as a tab"},
        {"{'description': 'a\\\n'}", "has no closing"},
        {"{'builders': [{'build': 'row', 'count': 1, 'body': {" BALL
         "}, 'palette': {'a': '#000000', 'b': '#ffffff'}}]}",
         "palette: must be a list"},
        {"{'description': null}", "description: must be text, not null"},
        {"{'par': 1, ' par ': 1}", "is given twice"},
        {"{,}", "column 2: expected a key"},
        {" // nothing\n", "s: is empty"},
        {"{'a': 1, 'a': [[[[[[[[[[[[[[[[[[['}']]]]]]]]]]]]]]]]]]], 'FORMAT': '2'}",
         "s: format: is 2, but"},
        {"{'wind': {'format': 2}, /* 'format': 2 */ 'par': 'format'}", "\"wind\" is not a key"},
    };
    assert_each_refused(cases, COUNT_OF(cases));
    assert_file_refused(saved_as("{'par': 1}", "", "\n", "UTF-8"), "single quotes must be double");
}

static void a_decimal_comma_is_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'bodies': [{'mass': 1,5}]}",
         "bodies[0]: line 1, column 22: 1,5 looks like a decimal comma; write 1.5"},
        {"{'goal': 0,5}", "goal: line 1, column 10: 0,5 looks like a decimal comma; write 0.5"},
        {"{'bodies': [{" BALL ", 'mass': '1,5'}]}",
         "bodies[0].mass: must be a number, not text; \"1,5\" looks like a decimal comma"},
        {"{'bodies': [{" BALL ", 'mass': '1,000'}]}", "write 1.000, or thousands with no comma"},
        {"{'bodies': [{" BALL ", 'mass': 1,000}]}", "write 1.000, or thousands with no comma"},
        {"{'gravity': [0, 1,500, 2]}", "write 1.500, or thousands with no comma"},
        {"{'gravity': [1,000, 0, 2]}", "thousands"},
        {"{'gravity': [0,5, 1, 2]}", "but has 4; 0,5 looks like a decimal comma; write 0.5"},
        {"{'gravity': [0,1,5,0]}", "but has 4; if one is a decimal comma, write a point"},
        {"{'gravity': [0, -9,81, 0]}", "but has 4; -9,81 looks like a decimal comma; write -9.81"},
        {"{'gravity': [0, -0,5, 2]}", "-0,5 looks like a decimal comma; write -0.5"},
        {"{'gravity': [1,05, 2]}", "column 16: the comma before 05 looks like a decimal comma"},
    };
    assert_each_refused(cases, COUNT_OF(cases));

    Scene scene;
    Error error;
    assert_false(try_scene(&scene, "{'gravity': [0, 5, 1, 2]}", &error));
    assert_null(strstr(error.message, "comma"));
}

static void the_stored_scene_with_every_key_keeps_its_meaning(void **state) {
    (void)state;
    Scene scene = load_scene(fixture("format1_every_key.json"));
    assert_string_equal(scene.challenge.description, "Every key of format 1");
    assert_true(scene.challenge.goal == 0.75f && scene.challenge.par == 7);
    assert_true(scene.blast.radius == 4 && scene.blast.impulse == 9);
    assert_true(scene.world.iterations == 12 && !scene.world.sleep);
    assert_vec3_near(quat_rotate(scene.start_view.orientation, vec3(0, 0, -1)), vec3(-1, 0, 0),
                     1e-6);
    assert_int_equal(scene.bodies.count, 3 + 8 + 12 + 5 + 4 + 4 + 3);
    assert_int_equal(scene.bodies.items[23].colour, 0x000000);
    assert_int_equal(scene.bodies.items[27].colour, 0xffffff);
    assert_int_equal(scene.bodies.items[28].colour, 0xff0000);
    assert_true(scene.shots.items[0].tick == 30 && scene.shots.items[0].type == SHOT_FIREBALL);
    const LessonCue *cue = &scene.lesson.cues[0];
    assert_true(cue->tick == 5 && cue->pauses && cue->slowness == 4 && cue->iterations == 3);
    assert_string_equal(cue->part.caption, "A part");
    assert_int_equal(cue->part.interest.shows, SHOW_EVERYTHING & ~(SHOW_JOINTS | SHOW_BONDS));
    assert_int_equal(cue->part.interest.slot, FIRST_BODY_SLOT + 2);

    // Every bit of every pose, before any step. Recordings hold scenes, and rely on these.
    Game game = start_game(&scene);
    assert_int_equal(game_hash(&game), 0x66cb148326638b1e);
    game_destroy(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(however_it_is_typed_and_saved_it_is_the_same_world),
        cmocka_unit_test(a_place_is_the_one_that_an_editor_shows),
        cmocka_unit_test(an_encoding_that_is_not_read_is_named),
        cmocka_unit_test(a_comment_is_neither_text_nor_part_of_an_items_size),
        cmocka_unit_test(escapes_give_their_characters),
        cmocka_unit_test(right_angles_have_the_bits_of_their_quaternions),
        cmocka_unit_test(any_turn_may_be_in_degrees_or_rounded),
        cmocka_unit_test(a_rounded_quaternion_is_accepted_and_only_normalised),
        cmocka_unit_test(a_colour_may_have_spaces_around_it),
        cmocka_unit_test(a_colour_may_be_named_and_its_key_spelt_either_way),
        cmocka_unit_test(a_mistake_is_refused_with_its_place_and_cause),
        cmocka_unit_test(a_decimal_comma_is_named),
        cmocka_unit_test(the_stored_scene_with_every_key_keeps_its_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
