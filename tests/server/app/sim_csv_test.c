// The CSV that `topple-server sim` writes, as a spreadsheet would read it.
#include <string.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "tests/server/app/program.h"

enum { TIME, TICK, KINETIC, POTENTIAL, SPRING, TOTAL, MOMENTUM, ANGULAR = MOMENTUM + 3 };
enum { FIRST_BODY = ANGULAR + 3, BODY_COLUMNS = 11 };

static char csv[1 << 17];

static int write_scene(void **state) {
    if (enter_folder(state) != 0) return -1;
    write_file(
        "scene",
        "{\"builders\": [{\"name\": \"row\", \"build\": \"row\", \"count\": 3,"
        "  \"position\": [0, 0, 9], \"body\": {\"shape\": \"sphere\", \"radius\": 0.1, \"static\": "
        "true}},"
        " {\"name\": \"=1,\\\"\xc3\xa9\\\";=2\", \"build\": \"row\", \"count\": 1,"
        "  \"position\": [0, 0, 5], \"body\": {\"shape\": \"sphere\", \"radius\": 0.1, \"static\": "
        "true}}],"
        " \"bodies\": [{\"name\": \"ball\", \"shape\": \"sphere\", \"radius\": 0.5, \"mass\": 2,"
        "  \"position\": [0, 100, 0], \"velocity\": [3, 0, 0], \"angular_velocity\": [0, 5, 0]}]}");
    return 0;
}

static void run(const char *arguments) {
    json_decref(report_of(arguments));
    read_file("r.csv", csv, sizeof csv);
}

/// Row 0 is the header.
static const char *cell(int row, int column) {
    const char *at = csv;
    for (int i = 0; i < row; i++) at += strcspn(at, "\n") + 1;
    for (int i = 0; i < column; i++) at += strcspn(at, ",") + 1;
    return at;
}

static double number(int row, int column) {
    return strtod(cell(row, column), NULL);
}

static void a_thrown_ball_keeps_its_energy_and_gains_momentum_from_its_weight(void **state) {
    (void)state;
    run("sim scene --ticks 60 --every 45 --trace r.csv --bodies ball");
    static const char header[] =
        "time (s),tick,kinetic energy (J),potential energy (J),spring energy (J),total energy (J),"
        "momentum x (kg m/s),momentum y (kg m/s),momentum z (kg m/s),angular momentum x (kg m^2/s),"
        "angular momentum y (kg m^2/s),angular momentum z (kg m^2/s),x of ball (m),y of ball (m),"
        "z of ball (m),velocity x of ball (m/s),velocity y of ball (m/s),velocity z of ball (m/s),"
        "speed of ball (m/s),spin x of ball (rad/s),spin y of ball (rad/s),spin z of ball (rad/s),"
        "kinetic energy of ball (J)\n";
    assert_memory_equal(csv, header, strlen(header));
    const double ticks[] = {0, 45, 60}, inertia = 0.4 * 2 * 0.5 * 0.5;
    for (int row = 1; row <= 3; row++) {
        double t = ticks[row - 1] / 60, x = 3 * t, y = 100 - 9.81 * t * t / 2, vy = -9.81 * t;
        double kinetic = 3 * 3 + vy * vy + inertia * 5 * 5 / 2, potential = 2 * 9.81 * y;
        const double totals[] = {t, 60 * t, kinetic, potential, 0,           kinetic + potential,
                                 6, 2 * vy, 0,       0,         inertia * 5, 2 * (x * vy - y * 3)};
        const double ball[] = {x, y, 0, 3, vy, 0, hypot(3, vy), 0, 5, 0, kinetic};
        for (int i = 0; i < FIRST_BODY; i++) assert_near(number(row, i), totals[i], 0.02);
        for (int i = 0; i < BODY_COLUMNS; i++)
            assert_near(number(row, FIRST_BODY + i), ball[i], 0.02);
    }
    assert_string_equal(cell(4, 0), "");
}

static void bodies_are_chosen_as_joints_choose_them(void **state) {
    (void)state;
    run("sim scene --ticks 0 --trace r.csv --bodies row[-1],3,BALL");
    assert_non_null(strstr(csv, ",x of row[-1] (m),"));
    assert_non_null(strstr(csv, ",x of body 3 (m),"));
    assert_at_least(number(1, FIRST_BODY), 0.1);
    assert_near(number(1, FIRST_BODY), number(1, FIRST_BODY + BODY_COLUMNS), 0);
    assert_near(number(1, FIRST_BODY + 2 * BODY_COLUMNS + 1), 100, 0);

    write_file("doll", "{\"builders\": [{\"build\": \"ragdoll\", \"name\": \"bob\"}]}");
    run("sim doll --ticks 0 --trace r.csv --bodies bob.head");
    assert_between(number(1, FIRST_BODY + 1), 1.5, 1.8);

    write_file(
        "pair",
        "{\"groups\": {\"g\": {\"bodies\": [{\"shape\": \"sphere\", \"radius\": 1},"
        " {\"name\": \"top\", \"shape\": \"sphere\", \"radius\": 1, \"position\": [0, 3, 0]}]}},"
        " \"builders\": [{\"build\": \"group\", \"group\": \"g\", \"name\": \"left\","
        " \"position\": [0, 4, 0]}]}");
    run("sim pair --ticks 0 --trace r.csv --bodies left.top");
    assert_near(number(1, FIRST_BODY + 1), 7, 0);
}

static void a_name_stays_text_in_one_cell(void **state) {
    (void)state;
    run("sim scene --ticks 0 --trace r.csv --bodies =1,\"\xc3\xa9\";=2,0");
    assert_memory_equal(csv, "\xef\xbb\xbftime", 7);
    assert_non_null(strstr(csv, ",\"z of =1,\"\"\xc3\xa9\"\"; =2 (m)\","));
    assert_near(number(1, FIRST_BODY + 2), 5, 0);
    run("sim scene --ticks 0 --trace r.csv");
    assert_memory_equal(csv, "time", 4);
}

static void a_body_that_has_left_the_world_has_empty_cells(void **state) {
    (void)state;
    write_file("far", "{\"bodies\": [{\"shape\": \"sphere\", \"radius\": 1,"
                      " \"position\": [3999, 9, 0], \"velocity\": [600, 0, 0]}]}");
    run("sim far --ticks 1 --trace r.csv --bodies 0");
    assert_string_equal(cell(2, FIRST_BODY - 1), "0,,,,,,,,,,,\n");
}

static void a_bad_choice_is_refused_before_anything_is_written(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"sim scene --ticks 1 --trace r.csv --bodies bal,0", "did you mean \"ball\"?"},
        {"sim scene --ticks 1 --trace r.csv --bodies 5", "--bodies: there is no body 5"},
        {"sim scene --ticks 1 --trace r.csv --bodies row", "\"row\" has 3 bodies"},
        {"sim scene --ticks 1 --trace r.csv --bodies world", "is not a body"},
        {"sim scene --ticks 1 --trace r.csv --bodies 0,", "is not a body"},
        {"sim scene --ticks 1 --trace r.jsonl --bodies 0", "give --trace FILE.csv"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_refused(cases[i][0], 2, cases[i][1]);
    char many[256] = "sim scene --ticks 1 --trace r.csv --bodies 0", *end = many + strlen(many);
    for (int i = 0; i < 64; i++) end = stpcpy(end, ",0");
    assert_refused(many, 2, "over 64 bodies");
    assert_int_not_equal(access("r.csv", F_OK), 0);
}

static void only_an_earlier_trace_is_replaced(void **state) {
    (void)state;
    write_file("r.csv", "{\"tick\":0}\n");
    run("sim scene --ticks 0 --trace r.csv");
    write_file("r.csv", "time (s),height (m)\n");
    assert_refused("sim scene --ticks 0 --trace r.csv", 2, "other than a trace");
}

#define WITH_SCENE(test) cmocka_unit_test_setup_teardown(test, write_scene, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SCENE(a_thrown_ball_keeps_its_energy_and_gains_momentum_from_its_weight),
        WITH_SCENE(bodies_are_chosen_as_joints_choose_them),
        WITH_SCENE(a_name_stays_text_in_one_cell),
        WITH_SCENE(a_body_that_has_left_the_world_has_empty_cells),
        WITH_SCENE(a_bad_choice_is_refused_before_anything_is_written),
        WITH_SCENE(only_an_earlier_trace_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
