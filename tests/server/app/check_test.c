#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "server/scene/built_in.h"
#include "tests/server/app/program.h"

#define CUBE "'shape': 'box', 'size': [1, 1, 1]"
#define CRUMB "'shape': 'box', 'size': [0.01, 0.01, 0.01]"
#define BEAD "'shape': 'sphere', 'radius': 0.005"
#define AT(body, ...) "{" body ", 'position': [" #__VA_ARGS__ "]},"

/// The scene has single quotes in place of double ones.
static Run check(const char *scene) {
    char *text = strdup(scene);
    for (char *c = text; *c; c++)
        if (*c == '\'') *c = '"';
    write_file("s", text);
    free(text);
    Run run = run_server("check s");
    assert_string_equal(run.err, "");
    assert_int_equal(run.status, 0);
    return run;
}

/// All that follows the summary.
static void assert_warnings(const char *scene, const char *warnings) {
    Run run = check(scene);
    assert_string_equal(strchr(run.out, '\n') + 1, warnings);
}

static void a_sound_scene_gets_a_summary(void **state) {
    (void)state;
    Run run = check("{'bodies': [{" CUBE ", 'static': true}], 'shots': [{'type': 'laser'}],"
                    " 'builders': [{'build': 'grid', 'position': [5, 0, 0], 'count': [2, 3, 2],"
                    " 'body': {" CUBE "}}]}");
    assert_string_equal(run.out, "s: a valid scene of 13 bodies (1 static, 12 from builders) and 1 "
                                 "shot\nno warnings\n");
    assert_int_equal(run_server("check s --strict").status, 0);
    assert_warnings("{}", "no warnings\n");
}

static void a_body_of_a_group_is_named_by_where_it_was_written_and_placed(void **state) {
    (void)state;
    assert_warnings(
        "{'groups': {'a': {'bodies': [" AT(CUBE, 5, 0.5, 0) AT(
            CUBE, 0, 0.5,
            0) "]},"
               " 'b': {'builders': [{'build': 'row', 'count': 1, 'body': {" CUBE "}}]}},"
               " 'builders': [{'build': 'group', 'group': 'a'}, {'build': 'group', 'group': 'b'}]}",
        "warning: groups.a.bodies[1] in builders[0] at [0, 0.5, 0] overlaps body 0 of "
        "groups.b.builders[0] in builders[1] at [0, 0.5, 0]\n");
}

static void overlaps_are_named_by_their_places_in_the_file(void **state) {
    (void)state;
    assert_warnings("{'builders': [{'build': 'row', 'count': 1, 'position': [9, 0, 0],"
                    " 'body': {" CUBE "}}, {'build': 'row', 'count': 3, 'body': {" CUBE "}}],"
                    " 'bodies': [" AT(CUBE, 1.9, 0.5, 0) AT(CUBE, 5, 0, 0) "]}",
                    "warning: bodies[0] at [1.9, 0.5, 0] overlaps body 2 of builders[1] at "
                    "[1, 0.5, 0]\n"
                    "warning: bodies[1] at [5, 0, 0] overlaps the ground; a position is that of "
                    "the centre\n");
    assert_int_equal(run_server("check s --strict").status, 1);
}

static void joints_hold_bodies_up_and_excuse_their_overlaps(void **state) {
    (void)state;
#define PAIR "'bodies': [" AT(CUBE, 0, 5, 0) AT(CUBE, 0.8, 5, 0) "], 'joints': ["
#define WELD "{'type': 'weld', 'anchor': [0, 5, 0], "
    assert_string_equal(check("{" PAIR WELD "'a': 0, 'b': 1}, " WELD "'b': 1}]}").out,
                        "s: a valid scene of 2 bodies (0 static, 0 from builders) and 0 shots, "
                        "with 2 joints\nno warnings\n");
    assert_non_null(strstr(check("{" PAIR WELD "'a': 0, 'b': 1}]}").out, "in the air"));
    assert_warnings("{" PAIR WELD "'a': 0, 'b': 1, 'collide': true}, " WELD "'b': 0}]}",
                    "warning: bodies[0] at [0, 5, 0] overlaps bodies[1] at [0.8, 5, 0]\n");
}

static void what_is_ignored_or_will_jerk_is_warned_of(void **state) {
    (void)state;
    assert_warnings("{'bodies': [{" CUBE ", 'static': true, 'angular_velocity': [0, 1, 0]}]}",
                    "warning: bodies[0] at [0, 0, 0] is static, so its velocity is ignored; "
                    "\"kinematic\": true would keep it\n");
    assert_int_equal(run_server("check s --strict").status, 1);
    assert_warnings("{'bodies': [{" CUBE ", 'kinematic': true, 'velocity': [1, 0, 0]}]}",
                    "no warnings\n");
    assert_warnings(
        "{'bodies': [{" CUBE ", 'kinematic': true, 'force': [1, 0, 0]}], 'joints': [" WELD
        "'b': 0}]}",
        "warning: joint 0, a weld on bodies[0] at [0, 0, 0], does nothing, since neither of its "
        "sides can be pushed\n"
        "warning: bodies[0] at [0, 0, 0] is kinematic, so its force and torque are ignored\n");
    assert_warnings(
        "{'bodies': [" AT(CUBE, 0, 5,
                          0) "], 'joints': [{'type': 'rope', 'b': 0,"
                             " 'anchor_a': [0, 9, 0], 'anchor_b': [0, 5, 0], 'length': 3.5}]}",
        "warning: joint 0, a rope on bodies[0] at [0, 5, 0], begins 0.5 m from where its anchors, "
        "length and limits allow, and will jerk\n");
}

/// 10 kg hang from it, by a second rod.
static void a_joint_that_is_too_weak_for_its_load_is_warned_of(void **state) {
    (void)state;
#define HUNG(strength)                                                                             \
    "{'bodies': [{" CUBE ", 'position': [0, 5, 0]}, {" CUBE                                        \
    ", 'position': [0, 2, 0], 'mass': 9}],"                                                        \
    " 'joints': [{'type': 'rod', 'b': 0, 'anchor_a': [0, 9, 0], 'anchor_b': [0, 5, 0],"            \
    " 'break_force': " strength "},"                                                               \
    " {'type': 'rod', 'a': 0, 'b': 1, 'anchor_a': [0, 5, 0], 'anchor_b': [0, 2, 0]}]}"
    assert_warnings(HUNG("100"), "no warnings\n");
    assert_warnings(HUNG("96"),
                    "warning: joint 0, a rod on bodies[0] at [0, 5, 0], breaks at once under its "
                    "load; raise its \"break_force\" or \"break_torque\"\n");
    assert_int_equal(run_server("check s --strict").status, 1);
}

static void an_angle_that_looks_like_degrees_is_warned_of(void **state) {
    (void)state;
#define JOINED(keys)                                                                               \
    "{'bodies': [" AT(CUBE, 0, 5, 0) "], 'joints': [{'b': 0, 'anchor': [0, 5, 0],"                 \
                                     " 'axis': [0, 1, 0], " keys "}]}"
    assert_warnings(JOINED("'type': 'hinge', 'limits': [0, 90]"),
                    "warning: joint 0, a hinge on bodies[0] at [0, 5, 0], has 90 as its "
                    "\"limits\", in radians; for 90 degrees, write 1.571\n");
    assert_int_equal(run_server("check s --strict").status, 1);
    assert_non_null(strstr(check(JOINED("'type': 'ball', 'cone': 45")).out, "45 as its \"cone\""));
    assert_non_null(strstr(check(JOINED("'type': 'hinge', 'stiffness': 5, 'target': -30")).out,
                           "write -0.5236"));
    assert_warnings(JOINED("'type': 'hinge', 'limits': [-6, 31.4]"), "no warnings\n");
    assert_warnings(JOINED("'type': 'slider', 'limits': [0, 90]"), "no warnings\n");
}

static void an_overlap_follows_the_turned_shape(void **state) {
    (void)state;
#define LOG "'shape': 'capsule', 'radius': 0.2, 'length': 2"
#define LYING LOG ", 'orientation': {'axis': [0, 0, 1], 'degrees': 90}"
    assert_warnings("{'bodies': [" AT(LYING, 0, 0.2, 0) AT(LYING, 0, 0.2, 0.4) "]}",
                    "no warnings\n");
    assert_non_null(strstr(check("{'bodies': [" AT(LOG, 0, 1.1, 0) "]}").out, "the ground"));
    assert_non_null(strstr(check("{'bodies': [" AT(LYING, 0, 0.2, 0) AT(LYING, 2, 0.2, 0) "]}").out,
                           "overlaps bodies[1]"));
}

static void the_smallest_bodies_may_touch_but_not_overlap(void **state) {
    (void)state;
    assert_warnings("{'builders': [{'build': 'grid', 'count': [4, 4, 4], 'body': {" CRUMB "}},"
                    " {'build': 'grid', 'count': [4, 4, 4], 'position': [1, 0, 0],"
                    " 'body': {" BEAD "}}]}",
                    "no warnings\n");
    assert_non_null(
        strstr(check("{'bodies': [" AT(CRUMB, 0, 0.005, 0) AT(BEAD, 0.006, 0.005, 0) "]}").out,
               "overlaps bodies[1]"));
}

static void a_floating_stack_hangs_though_it_touches_a_wall(void **state) {
    (void)state;
    assert_warnings("{'bodies': [" AT(CUBE, 0, 4, 0) AT(CUBE, 0, 3, 0)
                        AT("'shape': 'box', 'size': [1, 9, 9], 'static': true", 1, 4, 0) "]}",
                    "warning: bodies[0] at [0, 4, 0] rests only on bodies that hang in the air\n"
                    "warning: bodies[1] at [0, 3, 0] hangs in the air, and will fall\n");
    assert_non_null(strstr(check("{'ground': false, 'bodies': [" AT(CUBE, 0, 0.5, 0) "]}").out,
                           "hangs in the air"));
    assert_non_null(
        strstr(check("{'gravity': [0, 9, 0], 'bodies': [" AT(CUBE, 0, 0.5, 0) "]}").out, "hangs"));
}

static void what_is_held_or_thrown_or_weightless_does_not_hang(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "{'bodies': [" AT(CUBE, 0, 2.51, 0) AT(CUBE, 0, 1.51, 0) AT(CUBE, 0, 0.5, 0) "]}",
        "{'bodies': [" AT(CUBE, 0, 6, 0) AT(CUBE ", 'static': true", 0, 5, 0) "]}",
        "{'bodies': [" AT(CUBE ", 'velocity': [1, 0, 0]", 0, 5, 0) "]}",
        "{'gravity': [0, 0, 0], 'bodies': [" AT(CUBE, 0, 5, 0) "]}",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) assert_warnings(scenes[i], "no warnings\n");
}

static void the_report_of_a_huge_scene_is_short(void **state) {
    (void)state;
    Run run = check("{'gravity': [0, 0, 0], 'builders': [{'build': 'grid', 'count': [257, 1, 256],"
                    " 'body': {" CUBE ", 'static': true}}]}");
    assert_non_null(strstr(run.out, "too large to host or play, where the limit is 65536"));
    run = check("{'builders': [{'build': 'grid', 'count': [5, 5, 5], 'position': [0, 1, 0],"
                " 'body': {" CUBE "}}]}");
    assert_non_null(strstr(run.out, "warning: and 115 more in the air\n"));
    run = check("{'builders': [{'build': 'row', 'count': 1, 'around': 20000,"
                " 'body': {'shape': 'sphere', 'radius': 1}}]}");
    assert_non_null(strstr(run.out, "too crowded to check them all"));
}

#define WEDGE "'shape': 'hull', 'points': [[0,2,0], [2,2,0], [0,3,0], [0,2,1], [2,2,1], [0,3,1]]"
#define DRUM "'shape': 'cylinder', 'radius': 1, 'length': 0.5"

static void hulls_and_cylinders_are_judged_by_their_surfaces(void **state) {
    (void)state;
    assert_warnings("{'bodies': [" AT(WEDGE, 0, -2, 0) AT(DRUM, 5, 0.25, 0) AT(DRUM, 5, 0.75, 0)
                        AT(DRUM, 6.5, 0.25, 1.5) AT(WEDGE, 4.5, -1, -0.5) "]}",
                    "no warnings\n");
    assert_warnings("{'builders': [{'build': 'arch', 'span': 9, 'stones': 61}]}", "no warnings\n");
    assert_warnings("{'bodies': [" AT(WEDGE, 0, -2.1, 0) AT(WEDGE, 5, 0, 0) AT(WEDGE, 9, -2, 0)
                        AT(WEDGE, 10.5, -2, 0) "]}",
                    "warning: bodies[0] at [0, -2.1, 0] overlaps the ground; a position is that of "
                    "the shape's own origin\n"
                    "warning: bodies[2] at [9, -2, 0] overlaps bodies[3] at [10.5, -2, 0]\n"
                    "warning: bodies[1] at [5, 0, 0] hangs in the air, and will fall\n");
}

static void a_simplified_hull_is_named_with_its_error(void **state) {
    (void)state;
    enum { POINTS = 2000 };
    static char scene[64 * POINTS];
    char *end = stpcpy(scene, "{'bodies': [{'shape': 'hull', 'static': true, 'points': [");
    for (int i = 0; i < POINTS; i++) {  // spread evenly over a ball
        double y = 1 - (2.0 * i + 1) / POINTS, ring = sqrt(1 - y * y);
        end += sprintf(end, "[%f, %f, %f],", ring * cos(2.39996 * i), y, ring * sin(2.39996 * i));
    }
    stpcpy(end, "]}]}");
    Run run = check(scene);
    const char *words = "to at most 255 vertices, which leaves points up to ",
               *at = strstr(run.out, words);
    assert_non_null(at);
    assert_between(strtod(at + strlen(words), NULL), 0.005, 0.05);
}

#define HILLS(keys) "'builders': [{'build': 'terrain', 'size': [50, 8, 50], " keys "}]"
#define FLAT(height) "'flats': [{'position': [0, " #height ", 0], 'radius': 5}]"

/// Four triangles, from the corners of a rectangle to its middle.
#define FAN(x, z, rim, middle)                                                                     \
    "{'shape': 'mesh', 'static': true, 'triangles': [[0,1,4], [1,2,4], [2,3,4], [3,0,4]], "        \
    "'vertices': [[-" #x "," #rim ",-" #z "], [-" #x "," #rim "," #z "], [" #x "," #rim "," #z     \
    "], [" #x "," #rim ",-" #z "], [0," #middle ",0]]},"
#define WITH_CUBE(scenery) "{'bodies': [" scenery AT(CUBE, 0, 0.5, 0) "]}"

static void a_body_under_terrain_is_warned_of(void **state) {
    (void)state;
    assert_warnings("{'bodies': [" AT(CUBE, 0, 0.5, 0) AT(CUBE, 2, 5.5, 0) "], " HILLS(FLAT(5)) "}",
                    "warning: bodies[0] at [0, 0.5, 0] is under the terrain, body 0 of builders[0] "
                    "at [0, 0, 0]; raise it above the surface\n");
    assert_int_equal(run_server("check s --strict").status, 1);
    assert_non_null(strstr(check(WITH_CUBE(FAN(20, 20, 0, 5))).out, "under the terrain"));
}

static void a_valley_that_the_ground_covers_is_warned_of(void **state) {
    (void)state;
    assert_warnings("{" HILLS(FLAT(-3)) "}",
                    "warning: body 0 of builders[0] at [0, 0, 0] dips 3 m below the ground, which "
                    "covers that part; raise it, or add \"ground\": false\n");
    assert_int_equal(run_server("check s --strict").status, 1);
    assert_warnings("{'ground': false, " HILLS(FLAT(-3)) "}", "no warnings\n");
    assert_warnings("{'bodies': [" FAN(10, 10, 3, -3) AT(CUBE, 0, -2, 0) "]}",
                    "warning: bodies[0] at [0, 0, 0] dips 3 m below the ground, which covers that "
                    "part; raise it, or add \"ground\": false\n"
                    "warning: bodies[1] at [0, -2, 0] overlaps the ground, which fills all below "
                    "y = 0; \"ground\": false removes it\n");
}

static void rooms_bridges_and_sunk_hills_raise_no_false_alarm(void **state) {
    (void)state;
#define HALL(floor)                                                                                \
    "{'shape': 'mesh', 'static': true, 'vertices': [[-20,-1,-20], [-20,-1,20], [20,-1,20],"        \
    " [20,-1,-20], [-20,3,-20], [-20,3,20], [20,3,20], [20,3,-20]], 'triangles': [[4,5,6],"        \
    " [4,6,7], [0,1,5], [0,5,4], [1,2,6], [1,6,5], [2,3,7], [2,7,6], [3,0,4], [3,4,7]," floor      \
    "]},"
    static const char *const scenes[] = {
        WITH_CUBE(HALL("")),
        WITH_CUBE(HALL("[0,2,1], [0,3,2]")),
        WITH_CUBE(FAN(20, 20, 3, 5)),  // a roof
        WITH_CUBE(FAN(4, 4, 0, 4)),    // a tent
        WITH_CUBE(
            "{'shape': 'mesh', 'static': true, 'vertices': [[-20,-1,-2], [-20,-1,2], [0,4,-2],"
            " [0,4,2], [20,-1,-2], [20,-1,2]],"
            " 'triangles': [[0,1,3], [0,3,2], [2,3,5], [2,5,4]]},"),           // a bridge
        "{'bodies': [" HALL("") AT(CUBE, 0, 0.5, 0) "], " HILLS(FLAT(5)) "}",  // a cellar
        "{" HILLS("'position': [0, -3, 0]") "}",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) assert_warnings(scenes[i], "no warnings\n");
}

/// Three lessons begin by dropping a body.
static void the_built_in_scenes_raise_no_false_alarm(void **state) {
    (void)state;
    for (size_t i = 0; i < built_in_scenes.count; i++) {
        char name[BUILT_IN_NAME_SIZE], command[100];
        built_in_scene_name(&built_in_scenes.files[i], name);
        snprintf(command, sizeof command, "check %s", name);
        Run run = run_server(command);
        assert_int_equal(run.status, 0);
        const char *expected = "no warnings\n";
        if (strcmp(name, "lesson-2") == 0)
            expected = "warning: bodies[0] at [0, 1.9, 0] hangs in the air, and will fall\n";
        if (strcmp(name, "lesson-6") == 0)
            expected = "warning: bodies[0] at [-5, 6, 0] hangs in the air, and will fall\n";
        if (strcmp(name, "lesson-9") == 0)
            expected = "warning: bodies[0] at [-2, 4.3, 0] hangs in the air, and will fall\n"
                       "warning: bodies[1] at [-0.2, 4.3, 0] hangs in the air, and will fall\n"
                       "warning: bodies[2] at [1.6, 4.3, 0] hangs in the air, and will fall\n";
        assert_string_equal(strchr(run.out, '\n') + 1, expected);
    }
}

static void what_is_no_scene_is_refused_as_what_it_is(void **state) {
    (void)state;
    write_file("s", "{\"gravty\": 1}");
    assert_refused("check s", 2, "did you mean \"gravity\"?");
    assert_int_equal(truncate("s", 0), 0);
    assert_refused("check s", 2, "s: is empty");
    assert_int_equal(truncate("s", 1L << 32), 0);
    assert_refused("check s", 2, "s: is larger than the limit of 256 MiB");
    assert_refused("check .", 2, "Is a directory; give a JSON file");
    write_file("s", "\x89TOPPLE\n and so on");
    assert_refused("check s", 2, "s: is a recording, not a scene");
}

/// Four cubes of 100 kg stand out from a wall, at whose face M / Z is 3,924 N x 2 m x 6 / m^3.
static Run check_cantilever(double mortar) {
    char scene[512];
    snprintf(scene, sizeof scene,
             "{'bodies': [{" CUBE ", 'static': true, 'position': [0, 5.5, 0], 'mortar': %g}],"
             " 'builders': [{'build': 'row', 'count': 4, 'position': [2.5, 5, 0],"
             " 'body': {" CUBE ", 'mass': 100, 'mortar': %g}}]}",
             mortar, mortar);
    return check(scene);
}

static void a_structure_that_cannot_bear_its_weight_is_told_a_mortar_that_would(void **state) {
    (void)state;
    const double stress = 47088;
    assert_non_null(strstr(check_cantilever(1.1 * stress).out, "\nno warnings\n"));
    Run run = check_cantilever(stress / 1.5);
    static const char start[] = "\nwarning: a structure cannot bear its own weight: the bond at "
                                "[0.5, 5.5, 0], of body 0 of builders[0] to bodies[0], breaks at ";
    const char *warning = strstr(run.out, start);
    assert_non_null(warning);
    assert_near(strtod(warning + strlen(start), NULL), 150, 3);
    assert_int_equal(run_server("check s --strict").status, 1);

    const double weak[] = {stress / 1.5, 10};
    for (size_t i = 0; i < COUNT_OF(weak); i++) {
        run = check_cantilever(weak[i]);
        double advised = strtod(strrchr(run.out, ' '), NULL);
        assert_between(advised, stress, 1.6 * stress);
        assert_non_null(strstr(check_cantilever(advised).out, "\nno warnings\n"));
    }
}

static void bonds_hold_bodies_up_and_idle_mortar_is_warned_of(void **state) {
    (void)state;
#define MORTARED CUBE ", 'mortar': 1e6"
    assert_warnings("{'bodies': [" AT(MORTARED, 0, 0.525, 0) AT(MORTARED, 0, 1.55, 0)
                        AT(MORTARED, 1, 1.55, 0) AT(CUBE, 1.1, 2.55, 0) "]}",
                    "no warnings\n");
    assert_warnings("{'bodies': [" AT(CUBE, 0, 0.5, 0) AT(MORTARED, 0, 1.5, 0)
                        AT(MORTARED, 1, 1.9, 0) "]}",
                    "no warnings\n");
    assert_warnings("{'bodies': [" AT(MORTARED, 0, 5, 0) AT(MORTARED, 1, 5, 0) "]}",
                    "warning: bodies[0] at [0, 5, 0] hangs in the air, and will fall\n"
                    "warning: bodies[1] at [1, 5, 0] hangs in the air, and will fall\n");
    assert_warnings(
        "{'bodies': [" AT(CUBE, 0, 0.5, 0) AT(MORTARED, 0, 1.5, 0) "]}",
        "warning: bodies[1] at [0, 1.5, 0] has mortar that bonds to nothing; lay a flat "
        "face of it within 3 cm of the ground, or of a body that has mortar too\n");
}

static void what_the_builders_cut_is_bonded_and_stands(void **state) {
    (void)state;
#define STONE "'body': {'material': 'stone', 'mortar': 1e5}"
    assert_warnings(
        "{'builders': [{'build': 'masonry', 'length': 6, 'width': 4, 'height': 3, 'gable': "
        "2, " STONE ", 'openings': [{'width': 2, 'height': 2}]},"
        " {'build': 'masonry', 'radius': 2, 'top_radius': 1.5, 'height': 4, 'battlements': "
        "true, " STONE ", 'position': [9, 0, 0], 'openings': [{'width': 1, 'height': 2}]},"
        " {'build': 'shatter', 'size': [2, 2, 0.01], 'pieces': 50, 'position': [0, 0, 9]},"
        " {'build': 'shatter', 'size': [1, 1, 1], 'pieces': 50, 'position': [9, 0, 9]}]}",
        "no warnings\n");
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_sound_scene_gets_a_summary),
        IN_FOLDER(a_body_of_a_group_is_named_by_where_it_was_written_and_placed),
        IN_FOLDER(overlaps_are_named_by_their_places_in_the_file),
        IN_FOLDER(joints_hold_bodies_up_and_excuse_their_overlaps),
        IN_FOLDER(what_is_ignored_or_will_jerk_is_warned_of),
        IN_FOLDER(a_joint_that_is_too_weak_for_its_load_is_warned_of),
        IN_FOLDER(a_structure_that_cannot_bear_its_weight_is_told_a_mortar_that_would),
        IN_FOLDER(bonds_hold_bodies_up_and_idle_mortar_is_warned_of),
        IN_FOLDER(what_the_builders_cut_is_bonded_and_stands),
        IN_FOLDER(an_angle_that_looks_like_degrees_is_warned_of),
        IN_FOLDER(an_overlap_follows_the_turned_shape),
        IN_FOLDER(the_smallest_bodies_may_touch_but_not_overlap),
        IN_FOLDER(a_floating_stack_hangs_though_it_touches_a_wall),
        IN_FOLDER(what_is_held_or_thrown_or_weightless_does_not_hang),
        IN_FOLDER(the_report_of_a_huge_scene_is_short),
        IN_FOLDER(hulls_and_cylinders_are_judged_by_their_surfaces),
        IN_FOLDER(a_simplified_hull_is_named_with_its_error),
        IN_FOLDER(a_body_under_terrain_is_warned_of),
        IN_FOLDER(a_valley_that_the_ground_covers_is_warned_of),
        IN_FOLDER(rooms_bridges_and_sunk_hills_raise_no_false_alarm),
        IN_FOLDER(the_built_in_scenes_raise_no_false_alarm),
        IN_FOLDER(what_is_no_scene_is_refused_as_what_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
