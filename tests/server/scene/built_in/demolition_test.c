// The bonded scenes come down as their descriptions say.

#include "common/base/memory.h"
#include "server/scene/built_in.h"
#include "tests/server/game/load.h"
#include "tests/server/scene/built_in/marksman.h"

typedef struct {
    Game game;
    Marksman marksman;
} Site;

static void site_open(Site *site, const char *name) {
    site->game = load_game(built_in_scene_find(name)->text);
    marksman_start(&site->marksman, &site->game);
    marksman_wait(&site->marksman, 30);
}

static void site_close(Site *site) {
    marksman_free(&site->marksman);
    game_destroy(&site->game);
}

static bool has_won(const Site *site) {
    const Falls *falls = &site->marksman.falls;
    return (float)falls->count >= site->game.challenge.goal * (float)falls->total;
}

/// How far the bodies that began above `height` have moved, on average.
static Vec3 travel_of_the_top(const Site *site, float height) {
    Vec3 sum = vec3(0, 0, 0);
    float count = 0;
    for (EntityId id = 0; id < site->game.body_count; id++) {
        Vec3 home = site->marksman.homes.items[id];
        if (home.y < height) continue;
        Pose pose = game_entity_state(&site->game, id).pose;
        sum = vec3_add(sum, vec3_sub(entity_centre(&site->game.entities.items[id], pose), home));
        count++;
    }
    return vec3_scale(sum, 1 / count);
}

static void every_type_of_shot_makes_a_hole_and_the_rest_stands(void **state) {
    (void)state;
    const struct {
        const char *name;
        Vec3 wall;
    } walls[] = {{"castle", {5.6f, 2.1f, 10.8f}},
                 {"town", {7, 4.5f, -7.5f}},
                 {"chimney", {-6.9f, 3.9f, -15.2f}},
                 {"glasshouse", {0.9f, 1.9f, 4.2f}}};
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
            Site site;
            site_open(&site, walls[i].name);
            marksman_fire_at(&site.marksman, type, vec3_add(walls[i].wall, vec3(0.3f, 0.2f, 2)),
                             walls[i].wall);
            marksman_wait(&site.marksman, 60);
            const Falls *falls = &site.marksman.falls;
            if (falls->count == 0 || falls->count > falls->total / 8)
                fail_msg("%s: %u of %u fell to shot %d", walls[i].name, falls->count, falls->total,
                         type);
            site_close(&site);
        }
    }
}

/// Fireballs, each at a point from a little way off, until the round is won.
static void assert_par_is_reached(Site *site, uint32_t shots, const Vec3 (*plan)[2], size_t count) {
    assert_at_most(shots + count, site->game.challenge.par);
    for (size_t i = 0; i < count && !has_won(site); i++) {
        marksman_fire_at(&site->marksman, SHOT_FIREBALL, vec3_add(plan[i][0], plan[i][1]),
                         plan[i][0]);
        marksman_wait(&site->marksman, 30);
    }
    for (int tick = 0; tick < 600 && !has_won(site); tick++) marksman_wait(&site->marksman, 1);
    if (!has_won(site))
        fail_msg("only %u of %u fell", site->marksman.falls.count, site->marksman.falls.total);
}

static void the_powder_store_topples_the_great_tower_and_par_takes_more(void **state) {
    (void)state;
    Site site;
    site_open(&site, "castle");
    marksman_fire_at(&site.marksman, SHOT_LASER, site.game.start_view.position,
                     vec3(6.4f, 1.4f, -2));
    marksman_wait(&site.marksman, 270);
    Vec3 travel = travel_of_the_top(&site, 14);
    assert_at_most(travel.y, -10);
    assert_at_least(hypotf(travel.x, travel.z), 5);
    assert_false(has_won(&site));
    const Vec3 plan[][2] = {
        {{-7.2f, 0.7f, 12.1f}, {0, 1, 4}},    {{10.5f, 1.5f, 12.4f}, {0, 0, 4}},
        {{-7.2f, 2.5f, -0.6f}, {-1, 0, 4}},   {{-2.5f, 2.5f, -0.6f}, {0, 0, 4}},
        {{-10.5f, 1.5f, -12.4f}, {0, 0, -4}}, {{10.5f, 1.5f, -12.4f}, {0, 0, -4}},
        {{1.8f, 2.5f, 12.2f}, {0, 0, 4}}};
    assert_par_is_reached(&site, 1, plan, COUNT_OF(plan));
    site_close(&site);
}

static void a_fireball_for_each_building_makes_par_in_the_town(void **state) {
    (void)state;
    Site site;
    site_open(&site, "town");
    const Vec3 plan[][2] = {{{2.4f, 0.7f, -0.5f}, {1, 0.5f, 4}}, {{-2.4f, 3, -9}, {0, 0, 3}},
                            {{-13, 2.7f, 0}, {4, 0, 3}},         {{13.5f, 2.7f, 1}, {-4, 0, 3}},
                            {{-9, 2.7f, -9}, {2, 0, 6}},         {{20, 2.7f, -7}, {-3, 0, 5}},
                            {{-15, 2.7f, 8}, {5, 0, 2}},         {{16, 2.7f, 9}, {-5, 0, 2}},
                            {{5, 3, -14.5f}, {0, 0, -4}},        {{10.3f, 3, -11}, {3, 0, 0}}};
    assert_par_is_reached(&site, 0, plan, COUNT_OF(plan));
    site_close(&site);
}

static Vec3 heading(float degrees) {
    return vec3(sinf(degrees * PI / 180), 0, cosf(degrees * PI / 180));
}

/// Waits until it leans well over, and returns the degrees between that and `way`.
static float chimney_error(Site *site, Vec3 way) {
    Vec3 lean = vec3(0, 0, 0);
    for (int tick = 0; tick < 420 && vec3_length(lean) < 4; tick++) {
        marksman_wait(&site->marksman, 1);
        lean = vec3_mul(travel_of_the_top(site, 20), vec3(1, 0, 1));
    }
    assert_at_least(vec3_length(lean), 4);
    return atan2f(vec3_length(vec3_cross(lean, way)), vec3_dot(lean, way)) * 180 / PI;
}

static void blast_the_foot(Site *site, Vec3 way) {
    const Vec3 foot = vec3(0, 0.9f, 0);
    marksman_fire_at(&site->marksman, SHOT_FIREBALL, vec3_add_scaled(foot, way, 5), foot);
}

static void the_chimney_falls_towards_a_blast_at_its_foot(void **state) {
    (void)state;
    for (int degrees = 0; degrees < 360; degrees += 100) {
        Site site;
        site_open(&site, "chimney");
        blast_the_foot(&site, heading((float)degrees));
        assert_at_most(chimney_error(&site, heading((float)degrees)), 45);
        site_close(&site);
    }
}

static void the_chimney_falls_to_the_side_that_shells_cut_away(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        Site site;
        site_open(&site, "chimney");
        for (int shot = 0; shot < 3; shot++) {
            const Vec3 pier = vec3((float)side * (1.4f - 0.45f * (float)shot), 0.9f, 0);
            marksman_fire_at(&site.marksman, SHOT_ARTILLERY, vec3_add(pier, vec3(0, 0.2f, 6)),
                             pier);
            marksman_wait(&site.marksman, 30);
        }
        assert_at_most(chimney_error(&site, heading((float)side * 90)), 45);
        site_close(&site);
    }
}

static void the_chimney_makes_par_on_the_mill(void **state) {
    (void)state;
    Site site;
    site_open(&site, "chimney");
    blast_the_foot(&site, heading(90));
    assert_par_is_reached(&site, 1, NULL, 0);
    site_close(&site);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_of_shot_makes_a_hole_and_the_rest_stands),
        cmocka_unit_test(the_powder_store_topples_the_great_tower_and_par_takes_more),
        cmocka_unit_test(a_fireball_for_each_building_makes_par_in_the_town),
        cmocka_unit_test(the_chimney_falls_towards_a_blast_at_its_foot),
        cmocka_unit_test(the_chimney_falls_to_the_side_that_shells_cut_away),
        cmocka_unit_test(the_chimney_makes_par_on_the_mill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
