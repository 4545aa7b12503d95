// The camera is 5 m up and looks along -Z.
#include "client/render/effects/effects.h"

#include "client/render/appearance.h"
#include "client/render/effects/particles.h"
#include "common/protocol/limits.h"
#include "tests/common/geometry/samples.h"
#include "tests/support/test.h"

static const Pose EYE = {{0, 5, 0}, {0, 0, 0, 1}};
static const Vec3 AHEAD = {0, 5, -30};

static Effects *effects;
static Picture picture;

static int begin(void **state) {
    (void)state;
    effects = effects_create();
    picture = (Picture){1280, 720, EYE, .field_of_view = PI / 2, .has_ground = true};
    return 0;
}

static int end(void **state) {
    (void)state;
    effects_destroy(effects);
    picture_free(&picture);
    return 0;
}

/// Returns how many puffs and lines show.
static size_t show(double tick, const ViewShot *shots, size_t count) {
    effects_compose(effects, &(View){tick, .shots = shots, .shot_count = count}, (Aim){0},
                    &picture);
    return picture.puffs.count + picture.lines.count;
}

static size_t show_crossing(ShotType type, double tick) {
    ViewShot shot = {7, type, {(float)tick / 4 - 15, 5, -30}, .radius = shot_default(type)->radius};
    return show(tick, &shot, 1);
}

static Vec3 sum_of_positions(void) {
    Vec3 sum = {0};
    for (size_t i = 0; i < picture.puffs.count; i++)
        sum = vec3_add(sum, picture.puffs.items[i].position);
    for (size_t i = 0; i < picture.lines.count; i++)
        sum = vec3_add(sum, picture.lines.items[i].from.position);
    return sum;
}

static void a_trail_is_the_same_at_any_frame_rate(void **state) {
    (void)state;
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        effects_reset(effects);
        for (int frame = 0; frame < 360; frame++) show_crossing(type, frame * 0.25);
        size_t count = show_crossing(type, 90.5);
        Vec3 sum = sum_of_positions();
        assert_at_least(count, 20);

        effects_reset(effects);
        for (int frame = 0; frame < 12; frame++) show_crossing(type, frame * 7.3);
        assert_int_equal(show_crossing(type, 90.5), count);
        assert_vec3_near(sum_of_positions(), sum, 0.02);
    }
}

static void a_trail_outlasts_its_shot_and_fades_within_a_second(void **state) {
    (void)state;
    for (int tick = 0; tick < 60; tick++) show_crossing(SHOT_ARTILLERY, tick);
    assert_at_least(show(65, NULL, 0), 10);
    assert_int_equal(show(120, NULL, 0), 0);
}

static void a_reset_or_a_rewind_leaves_nothing_behind(void **state) {
    (void)state;
    for (int resets = 0; resets < 2; resets++) {
        effects_add_impact(effects, &(Impact){IMPACT_BLAST, AHEAD, 310, .tick = 55});
        for (int tick = 0; tick < 60; tick++) show_crossing(SHOT_PISTOL, tick);
        if (resets) effects_reset(effects);
        assert_int_equal(show(resets ? 60 : 50, NULL, 0), 0);
    }
}

static void an_impact_shows_from_its_tick_for_two_seconds_or_a_crack_for_five(void **state) {
    (void)state;
    const int64_t start = (int64_t)1 << 33;
    for (uint32_t kind = 0; kind < IMPACT_KIND_COUNT; kind++) {
        effects_reset(effects);
        effects_add_impact(effects, &(Impact){kind, AHEAD, 20, .tick = start});
        assert_int_equal(show((double)start - 0.5, NULL, 0), 0);
        assert_at_least(show((double)start + 5, NULL, 0), 2);
        assert_int_equal(picture.lines.count > 0, kind != IMPACT_BODIES && kind != IMPACT_GROUND);
        assert_int_equal(picture.flash.reach > 0, kind == IMPACT_BLAST);
        assert_int_equal(show((double)start + (kind == IMPACT_CRACK ? 300 : 120), NULL, 0), 0);
    }
}

static float summed_radii(uint32_t kind, float impulse) {
    effects_reset(effects);
    effects_add_impact(effects, &(Impact){kind, AHEAD, impulse, .tick = 0});
    show(6, NULL, 0);
    float sum = 0;
    for (size_t i = 0; i < picture.puffs.count; i++) sum += picture.puffs.items[i].radius;
    return sum;
}

static void a_harder_blow_makes_a_larger_burst_and_a_light_thud_none(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < IMPACT_KIND_COUNT; kind++)
        assert_at_least(summed_radii(kind, 100) / summed_radii(kind, 3), 1.5);
    assert_near(summed_radii(IMPACT_GROUND, 0.5f), 0, 0);
}

static size_t crack_dust(MaterialKind material, double tick) {
    effects_reset(effects);
    effects_add_impact(effects, &(Impact){IMPACT_CRACK, {0, 2, -30}, 60, material, 0});
    show(tick, NULL, 0);
    size_t count = 0;
    for (size_t i = 0; i < picture.puffs.count; i++) count += picture.puffs.items[i].glow == 0;
    return count;
}

static void stone_leaves_dust_that_lingers_and_glass_only_splinters_that_glint(void **state) {
    (void)state;
    assert_at_least(crack_dust(MATERIAL_STONE, 120), 3);
    for (MaterialKind material = MATERIAL_STONE; material <= MATERIAL_GLASS; material += 4) {
        assert_int_equal(crack_dust(material, 20) > 0, material == MATERIAL_STONE);
        size_t glints = 0;
        for (size_t i = 0; i < picture.lines.count; i++)
            glints += picture.lines.items[i].glow > 0.5f;
        assert_at_least(picture.lines.count, 8);
        assert_int_equal(glints > 0, material == MATERIAL_GLASS);
    }
}

static void a_shell_that_meets_several_stones_flashes_once(void **state) {
    (void)state;
    size_t shown[3];
    for (int i = 0; i < 3; i++) {
        Vec3 place = {i < 2 ? 0.5f * (float)i : 5, 5, -30};
        effects_add_impact(effects, &(Impact){SHOT_ARTILLERY, place, 900, MATERIAL_STONE, 0});
        shown[i] = show(4, NULL, 0);
    }
    assert_true(shown[0] > 0 && shown[1] == shown[0] && shown[2] > shown[0]);
}

static void a_long_collapse_keeps_its_first_dust_and_leaves_room_for_the_last(void **state) {
    (void)state;
    for (int tick = 0; tick < 120; tick++) {
        Vec3 place = {(float)(tick * 7 % 5) - 20 + (float)tick / 3, 1 + (float)(tick % 3), -18};
        effects_add_impact(effects, &(Impact){IMPACT_CRACK, place, 200, MATERIAL_STONE, tick});
    }
    show(125, NULL, 0);
    int first = 0, last = 0;
    for (const Puff *puff = picture.puffs.items; puff < picture.puffs.items + picture.puffs.count;
         puff++) {
        first += puff->position.x < -16 && puff->colour.a > 20;
        last += puff->position.x > 18 && puff->colour.a > 100;
    }
    assert_at_least(first, 3);
    assert_at_least(last, 3);
}

static void the_most_shots_and_any_impacts_stay_within_the_limits(void **state) {
    (void)state;
    static ViewShot shots[MAX_SHOTS];
    for (int tick = 0; tick < 30; tick++) {
        for (uint32_t i = 0; i < MAX_SHOTS; i++)
            shots[i] = (ViewShot){i * 4096,
                                  i % 4,
                                  {(float)tick / 2, (float)(i % 9), -15 - (float)(i % 80)},
                                  .radius = shot_default(i % 4)->radius};
        for (uint32_t i = 0; i < 70; i++)
            effects_add_impact(effects,
                               &(Impact){i % IMPACT_KIND_COUNT, AHEAD, 1e9f, .tick = tick});
        show(tick, shots, MAX_SHOTS);
        assert_int_equal(picture.rounds.count, MAX_SHOTS);
        assert_at_most(picture.lines.count, MAX_LINES);
        assert_at_most(picture.puffs.count, 0.5 * MAX_SHOTS + MAX_PUFFS);  // half have a halo
    }
    assert_int_equal(picture.lines.count, MAX_LINES);
}

static void blasts_cover_the_picture_only_so_many_times(void **state) {
    (void)state;
    for (int i = 0; i < 60; i++)
        effects_add_impact(effects, &(Impact){IMPACT_BLAST, {0, 5, -9}, 310, .tick = i});
    show(60, NULL, 0);
    float cover = 0;  // at 90 degrees, the picture is 2 by 32 / 9 m at a depth of 1 m
    for (size_t i = 0; i < picture.puffs.count; i++) {
        float side = 2 * picture.puffs.items[i].radius / picture.puffs.items[i].position.z;
        cover += side * side / (2 * 32.0f / 9);
    }
    assert_between(cover, 1, MAX_PUFF_COVER);
}

static void for_the_lab_an_own_shot_is_on_its_true_path_from_the_start(void **state) {
    (void)state;
    ViewShot shot = {1, SHOT_PISTOL, {0, 5, -2}, .is_own = true, .radius = 0.2f};
    effects_set_exact(effects, true);
    show(0, &shot, 1);
    assert_vec3_near(picture.rounds.items[0].pose.position, shot.position, 0);
}

static void the_players_own_shot_leaves_small_and_then_joins_its_true_path(void **state) {
    (void)state;
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        effects_reset(effects);
        ViewShot shot = {1, type, {0, 0, 0}, .is_own = true, .radius = shot_default(type)->radius};
        for (int tick = 0; tick <= 80; tick++) {
            shot.position = shot_position_after(shot_default(type), EYE, (float)tick);
            show(tick, &shot, 1);
            for (size_t i = 0; i < picture.rounds.count; i++)
                assert_at_most(
                    picture.rounds.items[i].radius
                        / vec3_distance(picture.rounds.items[i].pose.position, EYE.position),
                    0.07);
            for (size_t i = 0; i < picture.puffs.count; i++)
                assert_at_most(picture.puffs.items[i].radius
                                   / vec3_distance(picture.puffs.items[i].position, EYE.position),
                               0.25);
        }
        assert_vec3_near(picture.rounds.items[0].pose.position, shot.position, 0);
        assert_near(picture.rounds.items[0].radius, shot_default(type)->radius, 0);
    }
}

// Level artillery rises at 30 m/s against 21 m/s^2: by 21.4 m, less a little for drag.
static void the_arc_rises_as_high_as_the_shot_and_a_straight_shot_has_none(void **state) {
    (void)state;
    const Obstacles lawn = {.has_ground = true};
    effects_compose(effects, &(View){0}, aim_raw(&lawn, shot_default(SHOT_ARTILLERY), EYE),
                    &picture);
    float top = 0;
    for (size_t i = 0; i < picture.lines.count; i++)
        top = float_max(top, picture.lines.items[i].to.position.y);
    assert_near(top, 5 + 21.2, 1);
    effects_compose(effects, &(View){0}, aim_raw(&lawn, shot_default(SHOT_LASER), EYE), &picture);
    assert_int_equal(picture.lines.count, 0);
    effects_compose(effects, &(View){0}, (Aim){0}, &picture);
    assert_int_equal(picture.lines.count, 0);
}

static void the_arc_and_its_ring_end_at_the_crosshair(void **state) {
    (void)state;
    const ViewBody wall = {0, {{0, 5, -30.5f}, quat_identity()}, {SHAPE_BOX, .size = {20, 10, 1}}};
    Aim aim = aim_at_crosshair(&(Obstacles){&wall, 1, .has_ground = true},
                               shot_default(SHOT_ARTILLERY), EYE);
    effects_compose(effects, &(View){0}, aim, &picture);
    float nearest = INFINITY;
    for (size_t i = 0; i < picture.lines.count; i++) {
        Vec3 end = picture.lines.items[i].to.position;
        nearest = float_min(nearest, vec3_distance(end, AHEAD));
        assert_between(end.y, 3, 7);
        assert_at_least(end.z, -30);
    }
    assert_at_most(nearest, 1.5);
}

static void a_name_tag_stands_above_a_player_in_sight(void **state) {
    (void)state;
    TagPlace tag;
    assert_true(name_tag_place(&picture, &(ViewPlayer){0, {{5, 5, -10}, quat_identity()}}, &tag));
    assert_near(tag.x, 640 + 180, 0.1);
    assert_between(tag.y, 360 - 45, 360 - 20);
    const Vec3 unseen[] = {{0, 5, 10}, {50, 5, -10}};
    for (int i = 0; i < 2; i++)
        assert_false(
            name_tag_place(&picture, &(ViewPlayer){0, {unseen[i], quat_identity()}}, &tag));
}

static void no_two_players_have_the_same_colours(void **state) {
    (void)state;
    static Colour colours[MAX_PLAYERS][16];
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        picture_clear(&picture);
        picture_add_player(&picture, id, (Pose){AHEAD, quat_identity()});
        for (size_t i = 0; i < picture.rounds.count; i++)
            colours[id][i] = picture.rounds.items[i].colour;
        for (uint32_t other = 0; other < id; other++)
            assert_memory_not_equal(colours[id], colours[other], sizeof colours[id]);
    }
}

static float slope(float x, float z) {
    return 0.4f * x - 0.2f * z;
}

static void sparks_and_dust_stay_above_terrain(void **state) {
    (void)state;
    ShapeTable table = {0};
    ShapeTrees trees = {0};
    ViewBody hill = {0,
                     {.orientation = quat_identity()},
                     sample_terrain(&table, (SampleTerrain){slope, 2, 4, 20})};
    effects_add_impact(effects, &(Impact){SHOT_ARTILLERY, {0, 5.99f, -30}, 50, .tick = 0});
    effects_compose(effects, &(View){15, &hill, 1, .shapes = &table, .trees = &trees}, (Aim){0},
                    &picture);
    assert_at_least(picture.lines.count, 20);
    for (size_t i = 0; i < picture.lines.count + picture.puffs.count; i++) {
        Vec3 at = i < picture.lines.count ? picture.lines.items[i].to.position
                                          : picture.puffs.items[i - picture.lines.count].position;
        assert_at_least(at.y, slope(at.x, at.z) - 0.01f);
    }
    shape_trees_free(&trees);
    shape_table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_trail_is_the_same_at_any_frame_rate, begin, end),
        cmocka_unit_test_setup_teardown(a_trail_outlasts_its_shot_and_fades_within_a_second, begin,
                                        end),
        cmocka_unit_test_setup_teardown(a_reset_or_a_rewind_leaves_nothing_behind, begin, end),
        cmocka_unit_test_setup_teardown(
            an_impact_shows_from_its_tick_for_two_seconds_or_a_crack_for_five, begin, end),
        cmocka_unit_test_setup_teardown(a_harder_blow_makes_a_larger_burst_and_a_light_thud_none,
                                        begin, end),
        cmocka_unit_test_setup_teardown(the_most_shots_and_any_impacts_stay_within_the_limits,
                                        begin, end),
        cmocka_unit_test_setup_teardown(
            stone_leaves_dust_that_lingers_and_glass_only_splinters_that_glint, begin, end),
        cmocka_unit_test_setup_teardown(
            a_long_collapse_keeps_its_first_dust_and_leaves_room_for_the_last, begin, end),
        cmocka_unit_test_setup_teardown(a_shell_that_meets_several_stones_flashes_once, begin, end),
        cmocka_unit_test_setup_teardown(blasts_cover_the_picture_only_so_many_times, begin, end),
        cmocka_unit_test_setup_teardown(for_the_lab_an_own_shot_is_on_its_true_path_from_the_start,
                                        begin, end),
        cmocka_unit_test_setup_teardown(
            the_players_own_shot_leaves_small_and_then_joins_its_true_path, begin, end),
        cmocka_unit_test_setup_teardown(
            the_arc_rises_as_high_as_the_shot_and_a_straight_shot_has_none, begin, end),
        cmocka_unit_test_setup_teardown(the_arc_and_its_ring_end_at_the_crosshair, begin, end),
        cmocka_unit_test_setup_teardown(a_name_tag_stands_above_a_player_in_sight, begin, end),
        cmocka_unit_test_setup_teardown(no_two_players_have_the_same_colours, begin, end),
        cmocka_unit_test_setup_teardown(sparks_and_dust_stay_above_terrain, begin, end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
