// What each caption says, against the readings that a player has while it shows.

#include <string.h>

#include "common/base/memory.h"
#include "server/scene/body.h"
#include "server/scene/built_in.h"
#include "tests/server/lab/measurement/fixture.h"

static void open_lesson(ReadingsFixture *fixture, const char *name) {
    fixture_open(fixture, built_in_scene_find(name)->text, (Interest){.shows = SHOW_LEDGER});
}

/// Runs to where a part begins, counted from 1, and does to the laws what it does.
static const LessonCue *reach(ReadingsFixture *fixture, uint32_t number) {
    const LessonCue *cue = &fixture->game.lesson.cues[number - 1];
    Interest interest = cue->part.interest;
    interest.shows |= SHOW_LEDGER;
    fixture_set_interest(fixture, interest);
    fixture_stop_at(fixture, cue->tick);
    if (cue->iterations > 0) {
        GameCommand command = {GAME_COMMAND_SET_WORLD_SETTINGS,
                               .world_settings = fixture->game.world_settings};
        command.world_settings.iterations = cue->iterations;
        game_apply(&fixture->game, &command);
    }
    return cue;
}

/// The same, and the caption must make the claim that is about to be checked.
static const Survey *read_that(ReadingsFixture *fixture, uint32_t number, const char *claim) {
    const char *caption = reach(fixture, number)->part.caption;
    if (!strstr(caption, claim)) fail_msg("\"%s\" does not say \"%s\"", caption, claim);
    return readings_survey(fixture->readings);
}

static EntityState state_of(const ReadingsFixture *fixture, EntityId id) {
    return game_entity_state(&fixture->game, id);
}

/// `away` is 1 or -1: the way along Z that the shot flew.
static void assert_struck(ReadingsFixture *fixture, EntityId cube, float away, float impulse) {
    const Inspection *body = fixture_inspect(fixture, cube);
    const InspectedContact *hit = &body->contacts[0];
    assert_non_null(game_shot(&fixture->game, hit->other - FIRST_BODY_SLOT));
    assert_vec3_near(hit->normal, vec3(0, 0, away), 0.01);
    assert_near(hit->position.z, body->pose.position.z - 0.6f * away, 0.25);
    assert_near(hit->impulse, impulse, 0.5);
    assert_near(body->velocity.z, away * impulse / 10, 0.15);
}

static void a_shot_from_behind_pushes_as_one_from_the_front_does(void **state) {
    (void)state;
    ReadingsFixture fixture;
    open_lesson(&fixture, "lesson-1");
    read_that(&fixture, 1, "20 m/s");
    assert_vec3_near(state_of(&fixture, 2).velocity, vec3(0, 0, -20), 1e-4);
    assert_vec3_near(state_of(&fixture, 3).velocity, vec3(0, 0, 20), 1e-4);

    assert_int_equal(read_that(&fixture, 2, "29 N s")->contacts.count, 4 + 4 + 2);
    assert_struck(&fixture, 0, -1, 29);
    assert_struck(&fixture, 1, 1, 29);

    read_that(&fixture, 3,
              "slid 1.4 m. Now a laser comes at the red one from the right. It flies 1.7 m");
    assert_near(state_of(&fixture, 0).pose.position.z, -1.4, 0.05);
    assert_near(state_of(&fixture, 1).pose.position.z, 1.4, 0.05);
    const Survey *flight = readings_survey(fixture.readings);
    assert_int_equal(flight->sweeps.count, 1);
    assert_near(flight->sweeps.items[0].to.z - flight->sweeps.items[0].from.z, 1.7, 0.05);
    assert_at_most(fixture.game.entities.items[1].shape.size.z, 1.6);

    read_that(&fixture, 4, "did not pass through");
    assert_struck(&fixture, 1, 1, 11);
    assert_at_most(state_of(&fixture, 4).pose.position.z,
                   state_of(&fixture, 1).pose.position.z - 0.79f);
    assert_at_most(state_of(&fixture, 4).velocity.z, -1);
    fixture_close(&fixture);
}

/// Returns the sum of their impulses.
static float assert_points_on_the_ground(const Survey *survey, size_t count) {
    assert_int_equal(survey->contacts.count, count);
    float impulse = 0;
    for (size_t i = 0; i < count; i++) {
        const ContactMark *mark = &survey->contacts.items[i];
        assert_near(mark->position.y, 0, 0.06);
        assert_vec3_near(mark->normal, vec3(0, 1, 0), 0);
        impulse += mark->impulse;
    }
    return impulse;
}

static void a_box_lands_on_one_point_then_two_then_four(void **state) {
    (void)state;
    ReadingsFixture fixture;
    open_lesson(&fixture, "lesson-2");
    assert_points_on_the_ground(read_that(&fixture, 1, "12 kg is in the air"), 0);
    assert_true(fixture.game.entities.items[0].mass == 12);
    assert_at_least(assert_points_on_the_ground(read_that(&fixture, 2, "one point"), 1), 10);
    assert_at_least(vec3_length(state_of(&fixture, 0).angular_velocity), 1);

    const Survey *edge = read_that(&fixture, 3, "Two points");
    assert_points_on_the_ground(edge, 2);
    assert_near(vec3_distance(edge->contacts.items[0].position, edge->contacts.items[1].position),
                1.6, 0.02);
    assert_near(assert_points_on_the_ground(read_that(&fixture, 4, "1.96 N s"), 4), 1.96, 0.015);
    fixture_run(&fixture, 300);
    assert_near(fixture_inspect(&fixture, 0)->contacts[0].impulse, 1.96, 0.005);
    fixture_close(&fixture);
}

static void assert_turned_about_x(const ReadingsFixture *fixture, EntityId id, float quarters) {
    Quat expected = quat_from_axis_angle(vec3(-1, 0, 0), quarters * PI / 2);
    assert_near(fabsf(quat_dot(state_of(fixture, id).pose.orientation, expected)), 1, 1e-4);
    assert_at_most(vec3_length(state_of(fixture, id).velocity), 0.001);
}

static void a_flipped_cube_flips_again_as_its_twin_does(void **state) {
    (void)state;
    ReadingsFixture fixture;
    open_lesson(&fixture, "lesson-3");
    read_that(&fixture, 2, "a quarter turn");
    assert_turned_about_x(&fixture, 0, 0);
    assert_turned_about_x(&fixture, 1, 1);
    assert_vec3_near(
        vec3_sub(state_of(&fixture, 3).pose.position, state_of(&fixture, 0).pose.position),
        vec3_sub(state_of(&fixture, 4).pose.position, state_of(&fixture, 1).pose.position), 0.002);

    read_that(&fixture, 3, "to within 1%");
    EntityState blue = state_of(&fixture, 0), red = state_of(&fixture, 1);
    assert_at_least(vec3_length(blue.angular_velocity), 2);
    assert_vec3_near(red.velocity, blue.velocity, 0.01f * vec3_length(blue.velocity));
    assert_vec3_near(red.angular_velocity, blue.angular_velocity,
                     0.01f * vec3_length(blue.angular_velocity));

    read_that(&fixture, 4, "side by side");
    assert_turned_about_x(&fixture, 0, 1);
    assert_turned_about_x(&fixture, 1, 2);
    assert_near(state_of(&fixture, 1).pose.position.z, state_of(&fixture, 0).pose.position.z, 0.02);
    fixture_close(&fixture);
}

static void assert_tensor(const ReadingsFixture *fixture, float xx, float yy, float xy) {
    const Inspection *slab = readings_inspection(fixture->readings);
    const float expected[3][3] = {{xx, xy, 0}, {xy, yy, 0}, {0, 0, 10}};
    assert_vec3_near(slab->moments, vec3(5, 13, 10), 0.001);
    for (int i = 0; i < 9; i++)
        assert_near(slab->inertia[i / 3][i % 3], expected[i / 3][i % 3], 0.005);
}

static void the_tensor_turns_with_the_slab_and_its_momentum_does_not(void **state) {
    (void)state;
    ReadingsFixture fixture;
    open_lesson(&fixture, "lesson-4");
    read_that(&fixture, 1, "5, 13 and 10");
    assert_tensor(&fixture, 5, 13, 0);
    read_that(&fixture, 2, "9 each, and -4");
    assert_tensor(&fixture, 9, 9, -4);
    read_that(&fixture, 3, "13, 5 and 10");
    assert_tensor(&fixture, 13, 5, 0);

    read_that(&fixture, 4, "stays the same");
    Inspection struck = *readings_inspection(fixture.readings);
    assert_at_least(vec3_length(struck.angular_momentum), 20);
    float wobble = 0;
    for (int i = 0; i < 60; i++) {
        fixture_run(&fixture, 10);
        const Inspection *slab = readings_inspection(fixture.readings);
        assert_int_equal(slab->contact_count, 0);
        assert_vec3_near(slab->angular_momentum, struck.angular_momentum, 0.01);
        wobble = float_max(wobble, vec3_distance(slab->spin, struck.spin));
    }
    assert_at_least(wobble, 0.3);
    fixture_close(&fixture);
}

static void the_same_hit_gives_the_same_energy_at_any_iterations(void **state) {
    (void)state;
    ReadingsFixture fixture;
    open_lesson(&fixture, "lesson-5");
    read_that(&fixture, 1, "300 J");
    const int iterations[] = {1, 16, 256};
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(fixture.game.world_settings.iterations, iterations[i]);
        read_that(&fixture, i + 2, "68 J");
        const Inspection *cube = readings_inspection(fixture.readings);
        assert_near(cube->kinetic_energy, 68, 0.5);
        assert_near(vec3_length(cube->velocity), 5.8, 0.05);
        assert_at_most(fixture_entry(&fixture, fixture.game.tick - 1)->unexplained_energy, -200);
    }
    assert_near(fixture_entry(&fixture, 30)->kinetic_energy, 300, 0.5);
    fixture_stop_at(&fixture, 420);
    assert_no_energy_from_nothing(&fixture);
    fixture_close(&fixture);
}

/// The caption covers the picture's lowest quarter, and panels its left quarter and right third.
static void assert_is_clear_of_the_panels(const ReadingsFixture *fixture, EntityId id) {
    Pose pose = state_of(fixture, id).pose, camera = fixture->game.start_view;
    Vec3 extent = shape_extent(fixture->game.entities.items[id].shape);
    for (int i = 0; i < 8; i++) {
        Vec3 side = vec3(i & 1 ? 0.5f : -0.5f, i & 2 ? 0.5f : -0.5f, i & 4 ? 0.5f : -0.5f);
        Vec3 corner =
            vec3_add(pose.position, quat_rotate(pose.orientation, vec3_mul(side, extent)));
        Vec3 seen = quat_unrotate(camera.orientation, vec3_sub(corner, camera.position));
        float half_height = -seen.z * tanf(PI / 6);
        assert_between(seen.x / (half_height * 16 / 9), -0.5, 1 / 3.0);
        assert_between(seen.y / half_height, -0.5, 0.9);
    }
}

static void every_lesson_is_short_and_keeps_its_bodies_in_the_clear(void **state) {
    (void)state;
    static const char *const names[] = {"lesson-1", "lesson-2", "lesson-3", "lesson-4",
                                        "lesson-5", "lesson-8", "lesson-9", "lesson-10"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ReadingsFixture fixture;
        open_lesson(&fixture, names[i]);
        assert_between(fixture.game.lesson.count, 2, 4);
        for (uint32_t number = 1; number <= fixture.game.lesson.count; number++) {
            assert_at_most(strlen(reach(&fixture, number)->part.caption), 300);
            for (EntityId id = 0; id < fixture.game.body_count; id++)
                assert_is_clear_of_the_panels(&fixture, id);
        }
        fixture_close(&fixture);
    }
}

static void a_joint_pulls_as_hard_as_it_must_and_does_no_work(void **state) {
    (void)state;
    enum { GREY, BLUE, RED, ROD = 0, ROPE = 1 };
    ReadingsFixture fixture;
    open_lesson(&fixture, "lesson-6");
    read_that(&fixture, 2, "at right angles to the rod");
    EntityState blue = state_of(&fixture, BLUE);
    assert_near(vec3_dot(blue.velocity, vec3_sub(blue.pose.position, vec3(0, 6, 0))), 0, 0.1);
    assert_near(state_of(&fixture, RED).pose.position.y, state_of(&fixture, GREY).pose.position.y,
                0.01);

    read_that(&fixture, 3, "98 N. The rod must also bend a path at 7.7 m/s");
    assert_near(game_joint_force(&fixture.game, ROPE), 98, 1);
    assert_near(game_joint_force(&fixture.game, ROD), 3 * 98, 4);
    assert_near(vec3_length(state_of(&fixture, BLUE).velocity), 7.7, 0.05);
    for (EntityId id = GREY; id <= RED; id++) assert_is_clear_of_the_panels(&fixture, id);

    read_that(&fixture, 4, "as high as it began");
    assert_near(state_of(&fixture, BLUE).pose.position.y, 6, 0.02);
    for (EntityId id = GREY; id <= RED; id++) assert_is_clear_of_the_panels(&fixture, id);
    assert_int_equal(fixture.game.joints.items[ROPE].status, JOINT_WHOLE);
    read_that(&fixture, 5, "it broke");
    assert_int_equal(fixture.game.joints.items[ROPE].status, JOINT_BROKEN);
    fixture_close(&fixture);
}

/// kN, that a support takes from the wall.
static float load_on(ReadingsFixture *fixture, EntityId support) {
    const Inspection *body = fixture_inspect(fixture, support);
    float load = 0;
    for (const InspectedBond *bond = body->bonds; bond < body->bonds + body->listed_bond_count;
         bond++)
        if (bond->other != NO_SLOT) load += bond->pressure * bond->area / 1000;
    return load;
}

/// The body that is marked with the whole bond that is nearest to breaking.
static EntityId most_strained(const ReadingsFixture *fixture, float *share) {
    const BondedBodies *bonded = readings_bonds(fixture->readings);
    EntityId worst = 0;
    uint16_t most = 0;
    for (EntityId id = 0; id < bonded->count; id++) {
        for (size_t i = 0; i < bonded->items[id].count; i++) {
            uint16_t code = bonded->items[id].marks[i].share;
            if (code <= most || code == CRACKED_CODE) continue;
            most = code;
            worst = id;
        }
    }
    *share = bond_share_decode(most);
    return worst;
}

static void a_load_finds_another_way_down_until_there_is_none(void **state) {
    (void)state;
    enum { PIER, MIDDLE, END, STONES = 30 };
    ReadingsFixture fixture;
    open_lesson(&fixture, "lesson-7");
    float share;
    read_that(&fixture, 1, "170 kN");
    read_that(&fixture, 1, "73 kN, and each end 48");
    assert_near(load_on(&fixture, PIER) + load_on(&fixture, MIDDLE) + load_on(&fixture, END), 170,
                2);
    assert_near(load_on(&fixture, MIDDLE), 73, 1);
    assert_near(load_on(&fixture, PIER), 48, 1);
    assert_near(load_on(&fixture, END), 48, 1);
    read_that(&fixture, 1, "none is at half");
    most_strained(&fixture, &share);
    assert_between(share, 0.1, 0.5);
    for (EntityId id = 0; id < fixture.game.body_count; id++)
        assert_is_clear_of_the_panels(&fixture, id);

    size_t bonds = tp_world_bond_count(fixture.game.world);
    read_that(&fixture, 2, "each end takes 85 kN");
    assert_false(game_has_body(&fixture.game, MIDDLE));
    assert_int_equal(tp_world_bond_count(fixture.game.world), bonds - 2);  // the prop's own
    assert_near(load_on(&fixture, PIER), 85, 1);
    assert_near(load_on(&fixture, END), 85, 1);
    read_that(&fixture, 2, "about 80%");
    EntityId stone = most_strained(&fixture, &share);
    assert_near(share, 0.8, 0.05);
    assert_vec3_near(state_of(&fixture, stone).pose.position, vec3(0, 2.25f, 0), 1.1);
    assert_near(state_of(&fixture, stone).pose.position.y, 2.25, 1e-4);

    read_that(&fixture, 3, "eased by the fall, and it comes down as one rigid piece");
    most_strained(&fixture, &share);
    assert_at_most(share, 0.75);
    const InspectedPiece *piece = &fixture_inspect(&fixture, stone)->piece;
    assert_true(!piece->is_anchored && piece->body_count >= STONES - 2);
    assert_at_most(state_of(&fixture, stone).velocity.y, -1);

    read_that(&fixture, 4, "broke the wall up");
    assert_at_most(tp_world_bond_count(fixture.game.world), 0.75 * (double)bonds);
    fixture_close(&fixture);
}

#define G 9.81

static double speed_of(const ReadingsFixture *fixture, EntityId id) {
    return (double)vec3_length(state_of(fixture, id).velocity);
}

static double x_of(const ReadingsFixture *fixture, EntityId id) {
    return (double)state_of(fixture, id).pose.position.x;
}

/// The caption's figure is the closed form to within `rounding`, and the physics is within 0.5%.
static void assert_figure(double measured, double exact, double said, double rounding) {
    assert_near(said, exact, rounding);
    assert_near(measured, exact, 0.005 * fabs(exact));
}

static void a_block_slides_v_squared_over_two_mu_g_whatever_its_mass(void **state) {
    (void)state;
    enum { BLUE, RED, GREEN, HELD, SLIPPING };
    const double mu[] = {0.5, 0.5, 0.25}, mass[] = {10, 40, 10}, slope = 20 * M_PI / 180;
    ReadingsFixture fixture;
    open_lesson(&fixture, "lesson-8");
    read_that(&fixture, 1, "5 m/s. The blue one has 10 kg and the red one 40");
    for (EntityId id = BLUE; id <= GREEN; id++) {
        assert_near(speed_of(&fixture, id), 5, 0);
        assert_near(fixture.game.entities.items[id].mass, mass[id], 0);
    }
    double start = x_of(&fixture, BLUE);
    Vec3 perch = state_of(&fixture, HELD).pose.position;

    read_that(&fixture, 2,
              "half a second, blue and red are both down to 2.5 m/s, and green to 3.8");
    for (EntityId id = BLUE; id <= GREEN; id++)
        assert_figure(speed_of(&fixture, id), 5 - mu[id] * G / 2, id == GREEN ? 3.8 : 2.5, 0.05);

    read_that(&fixture, 3, "which is 0.36. The blue one has 0.5, and has not moved");
    assert_near(tan(slope), 0.36, 0.005);
    assert_vec3_near(state_of(&fixture, HELD).pose.position, perch, 0.001);
    read_that(&fixture, 3, "1.05 m/s in each second");
    assert_figure(speed_of(&fixture, SLIPPING) * 60 / (double)fixture.game.tick,
                  G * (sin(slope) - mu[GREEN] * cos(slope)), 1.05, 0.005);

    read_that(&fixture, 4,
              "2.5 m for blue and red. With half the friction, green slid twice as far: 5.1 m");
    for (EntityId id = BLUE; id <= GREEN; id++) {
        assert_at_most(speed_of(&fixture, id), 0.001);
        assert_figure(x_of(&fixture, id) - start, 5 * 5 / (2 * mu[id] * G), id == GREEN ? 5.1 : 2.5,
                      0.05);
    }
    fixture_close(&fixture);
}

/// Of its lowest point.
static double height_of_ball(const ReadingsFixture *fixture, EntityId id) {
    return (double)state_of(fixture, id).pose.position.y - 0.3;
}

static double speed_at_the_ground(const ReadingsFixture *fixture, EntityId ball) {
    return sqrt(pow(speed_of(fixture, ball), 2) + 2 * G * height_of_ball(fixture, ball));
}

static double energy_at(const ReadingsFixture *fixture, uint64_t tick) {
    const LedgerEntry *entry = fixture_entry(fixture, tick);
    return (double)(entry->kinetic_energy + entry->potential_energy);
}

static void a_bounce_keeps_e_of_the_speed_and_e_squared_of_the_height(void **state) {
    (void)state;
    enum { GREY, BLUE, RED, BLUE_POST, LANDING = 55 };
    const double landing = sqrt(2 * G * 4);
    ReadingsFixture fixture;
    open_lesson(&fixture, "lesson-9");
    // The ledger is kept only while it is shown, so it must be open before the landing.
    for (uint32_t i = 0; i < fixture.game.lesson.count; i++)
        assert_true(fixture.game.lesson.cues[i].part.interest.shows & SHOW_LEDGER);
    read_that(&fixture, 1, "fall 4 m, and land at 8.9 m/s");
    fixture_stop_at(&fixture, LANDING - 1);
    for (EntityId id = GREY; id <= RED; id++)
        assert_figure(speed_at_the_ground(&fixture, id), landing, 8.9, 0.05);

    read_that(&fixture, 2, "4.4 m/s, half of its speed, and the red one at 7.1 m/s");
    assert_at_most(speed_of(&fixture, GREY), 0.01);
    assert_figure(speed_at_the_ground(&fixture, BLUE), 0.5 * landing, 4.4, 0.05);
    assert_figure(speed_at_the_ground(&fixture, RED), 0.8 * landing, 7.1, 0.05);

    read_that(&fixture, 3, "climbed back 1 m, to the top of its post");
    assert_figure(height_of_ball(&fixture, BLUE), 0.5 * 0.5 * 4, 1, 0);
    assert_near(fixture.game.entities.items[BLUE_POST].shape.size.y, 1, 0);
    read_that(&fixture, 3, "39 J, and the ledger shows a drop of 83 J");
    assert_figure(energy_at(&fixture, LANDING - 1) / 3 - G * 0.3, G * 4, 39, 0.5);
    assert_figure(energy_at(&fixture, LANDING - 1) - energy_at(&fixture, LANDING),
                  G * 4 * (3 - 0.5 * 0.5 - 0.8 * 0.8), 83, 0.5);

    read_that(&fixture, 4, "climbed back 2.56 m");
    assert_figure(height_of_ball(&fixture, RED), 0.8 * 0.8 * 4, 2.56, 1e-9);
    read_that(&fixture, 4, "the next will reach 1.64 m");
    assert_near(energy_at(&fixture, fixture.game.tick), energy_at(&fixture, LANDING), 0.01);
    fixture_stop_at(&fixture, (uint64_t)lround(60 * landing / G * (1 + 2 * 0.8 + 0.8 * 0.8)));
    assert_figure(height_of_ball(&fixture, RED), pow(0.8, 4) * 4, 1.64, 0.005);
    fixture_close(&fixture);
}

static void a_pile_stands_while_each_centre_of_mass_is_over_its_support(void **state) {
    (void)state;
    enum { PLANKS = 5, BLUE = 0, RED = PLANKS, BLUE_TABLE = 2 * PLANKS, RED_TABLE };
    const double length = 2.4, impulse = 10 * G / 60;
    ReadingsFixture fixture;
    open_lesson(&fixture, "lesson-10");
    read_that(&fixture, 1, "Both reach 2.5 m past their table");
    // A table is as long as a plank, so their edges are as far apart as their centres.
    double blue[PLANKS + 1] = {0}, red_centre = 0, blue_centre = 0;
    for (EntityId i = 0; i < PLANKS; i++) {
        double red = x_of(&fixture, RED + i) - x_of(&fixture, RED_TABLE);
        assert_near(red, 2.5 * (i + 1) / PLANKS, 1e-5);
        blue[i + 1] = x_of(&fixture, BLUE + i) - x_of(&fixture, BLUE_TABLE);
        red_centre += red / PLANKS;
        blue_centre += blue[i + 1] / PLANKS;
    }
    assert_near(blue[PLANKS], 2.5, 1e-5);
    Vec3 top = state_of(&fixture, BLUE + PLANKS - 1).pose.position;

    read_that(&fixture, 2,
              "0.3 m beyond its table, and it is tipping. That of the blue pile is 0.14 m inside");
    assert_near(red_centre - length / 2, 0.3, 1e-5);
    assert_near(blue_centre - length / 2, -0.14, 1e-5);
    assert_at_most(state_of(&fixture, RED).angular_velocity.z, -0.3);

    read_that(&fixture, 3, "6.5 N s from above");
    const Survey *survey = read_that(&fixture, 3, "8.2 N s from the table");
    const Inspection *lowest = readings_inspection(fixture.readings);
    assert_figure((double)lowest->contacts[0].impulse, 5 * impulse, 8.2, 0.05);
    assert_figure((double)lowest->contacts[1].impulse, 4 * impulse, 6.5, 0.05);
    read_that(&fixture, 3, "The points at the edge take nearly all");
    Vec3 edge = vec3_add(state_of(&fixture, BLUE_TABLE).pose.position, vec3(1.2f, 0.5f, 0));
    float at_edge = 0;
    for (size_t i = 0; i < survey->contacts.count; i++) {
        const ContactMark *mark = &survey->contacts.items[i];
        if (hypotf(mark->position.x - edge.x, mark->position.y - edge.y) < 0.05f)
            at_edge += mark->impulse;
    }
    assert_near(at_edge, 5 * impulse * (1 - 0.14 / (length - blue[1])), 0.1);  // the lever rule

    read_that(&fixture, 4, "a little under 1/2, 1/4, 1/6, 1/8 and 1/10 of a plank");
    for (int n = 1; n <= PLANKS; n++)
        assert_between((blue[PLANKS + 1 - n] - blue[PLANKS - n]) / (length / (2 * n)), 0.8, 0.99);
    fixture_run(&fixture, 600);
    assert_vec3_near(state_of(&fixture, BLUE + PLANKS - 1).pose.position, top, 0.005);
    fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shot_from_behind_pushes_as_one_from_the_front_does),
        cmocka_unit_test(a_box_lands_on_one_point_then_two_then_four),
        cmocka_unit_test(a_flipped_cube_flips_again_as_its_twin_does),
        cmocka_unit_test(the_tensor_turns_with_the_slab_and_its_momentum_does_not),
        cmocka_unit_test(the_same_hit_gives_the_same_energy_at_any_iterations),
        cmocka_unit_test(every_lesson_is_short_and_keeps_its_bodies_in_the_clear),
        cmocka_unit_test(a_joint_pulls_as_hard_as_it_must_and_does_no_work),
        cmocka_unit_test(a_load_finds_another_way_down_until_there_is_none),
        cmocka_unit_test(a_block_slides_v_squared_over_two_mu_g_whatever_its_mass),
        cmocka_unit_test(a_bounce_keeps_e_of_the_speed_and_e_squared_of_the_height),
        cmocka_unit_test(a_pile_stands_while_each_centre_of_mass_is_over_its_support),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
