// A body's density, material and mortar.
#include "common/base/memory.h"
#include "server/game/saved_scene.h"
#include "server/scene/scene_write.h"
#include "tests/server/game/load.h"

#define BLOCK "'shape': 'box', 'size': [2, 0.5, 0.25]"  // a quarter of a cubic metre
#define BODY(keys) "{'bodies': [{" BLOCK ", " keys "}]}"
#define HAMMER                                                                                     \
    "'shape': 'compound', 'parts': [{" BLOCK ", 'material': 'steel', 'colour': '#ffffff'},"        \
    " {" BLOCK ", 'position': [2, 0, 0], 'material': 'wood', 'friction': 0.25}]"

static SceneBody first_body(const char *json) {
    Scene scene = load_scene(json);
    SceneBody body = scene.bodies.items[0];
    scene_free(&scene);
    return body;
}

static void a_density_gives_the_mass_of_the_shape(void **state) {
    (void)state;
    assert_near(first_body(BODY("'density': 1000")).def.mass, 250, 1e-3);
    assert_near(first_body("{'bodies': [{'shape': 'sphere', 'radius': 1, 'density': 3}]}").def.mass,
                4 * PI, 1e-4);
}

static void a_material_sets_five_things_and_each_can_be_overruled(void **state) {
    (void)state;
    SceneBody ice = first_body(BODY("'material': ' Ice'"));
    assert_near(ice.def.mass, 917.0 / 4, 1e-3);
    assert_true(ice.def.friction == 0.03f && ice.def.restitution == 0.1f);
    assert_true(ice.finish.look == MATERIAL_ICE && ice.finish.sound == MATERIAL_ICE);

    SceneBody odd =
        first_body(BODY("'friction': 2, 'look': 'wood', 'density': 8, 'material': 'ice',"
                        " 'restitution': 0, 'sound': 'steel'"));
    assert_true(odd.def.mass == 2 && odd.def.friction == 2 && odd.def.restitution == 0);
    assert_true(odd.finish.look == MATERIAL_WOOD && odd.finish.sound == MATERIAL_STEEL);
    assert_true(first_body(BODY("'mass': 3, 'material': 'ice'")).def.mass == 3);
}

static void each_body_of_a_builder_weighs_by_its_own_volume(void **state) {
    (void)state;
    Scene scene =
        load_scene("{'builders': [{'build': 'wall', 'columns': 2, 'courses': 2, 'body': {" BLOCK
                   ", 'density': 40}}, {'build': 'arch', 'span': 4, 'spandrels': true, 'body': "
                   "{'density': 40}},"
                   " {'build': 'rocks', 'size': [1, 1, 1], 'body': {'density': 40}},"
                   " {'build': 'ragdoll', 'body': {'density': 40}}]}");
    for (size_t i = 0; i < scene.bodies.count; i++) {
        const tp_body_def *def = &scene.bodies.items[i].def;
        assert_near(def->mass / tp_shape_get_details(def->shape).volume, 40, 1e-3);
    }
    scene_free(&scene);
}

static void a_compound_weighs_what_its_parts_materials_do(void **state) {
    (void)state;
    Scene scene = load_scene("{'bodies': [{" HAMMER "}, {" HAMMER ", 'mass': 2}]}");
    const tp_body_def *def = &scene.bodies.items[0].def;
    assert_near(def->mass, (7850.0 + 600) / 4, 1e-2);
    assert_near(shape_centre(def->shape).x, 2 * 600 / (7850.0 + 600), 1e-5);
    assert_true(scene.bodies.items[1].def.mass == 2);
    size_t count;
    const tp_part *parts = tp_shape_parts(def->shape, &count);
    assert_true(part_material(&parts[0]) == MATERIAL_STEEL && part_colour(&parts[0]) == 0xffffff);
    assert_true(part_material(&parts[1]) == MATERIAL_WOOD && part_colour(&parts[1]) == NO_COLOUR);
    assert_true(parts[1].friction == 0.25f && parts[1].restitution == 0.3f);
    scene_free(&scene);
}

static void a_saved_game_keeps_its_materials(void **state) {
    (void)state;
    Game game = load_game("{'bodies': [{" BLOCK ", 'material': 'glass', 'seamless': true},"
                          " {" BLOCK ", 'material': 'stone', 'mass': 1, 'friction': 0.6},"
                          " {" BLOCK ", 'material': 'rubber', 'sound': 'wood', 'mortar': 5,"
                          " 'position': [9, 0.25, 0]},"
                          " {" BLOCK ", 'look': 'steel'}, {" HAMMER ", 'mass': 1}]}");
    Scene saved = scene_of_game(&game, game.start_view);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    scene_write(&saved, out);
    fclose(out);
    Game loaded = load_game(text);
    for (EntityId id = 0; id < game.entities.count; id++) {
        const Entity *before = &game.entities.items[id], *after = &loaded.entities.items[id];
        assert_true(before->mass == after->mass && before->mortar == after->mortar);
        assert_memory_equal(&before->finish, &after->finish, sizeof(Finish));
        assert_memory_equal(&game.entities.materials.items[id],
                            &loaded.entities.materials.items[id], sizeof(Material));
        assert_true(tp_shape_get_details(before->shape).hash
                    == tp_shape_get_details(after->shape).hash);
    }
    assert_true(loaded.entities.items[0].finish.is_seamless
                && loaded.entities.items[2].mortar == 5);
    free(text);
    scene_free(&saved);
    game_destroy(&loaded);
    game_destroy(&game);
}

static void mistakes_are_refused_with_their_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {BODY("'material': 'cheese'"),
         "bodies[0].material: \"cheese\" is not a material; use stone"},
        {BODY("'sound': 'stoen'"), "bodies[0].sound: \"stoen\" is not a material; did you mean"},
        {BODY("'look': 3"), "bodies[0].look: must be text"},
        {BODY("'mass': 1, 'density': 1"), "bodies[0]: has both \"mass\" and \"density\""},
        {BODY("'density': 0"), "bodies[0].density: must be above 0"},
        {BODY("'density': 0.001"), "bodies[0]: at 0.001 kg/m^3 it has 0.00025 kg, and a mass must"},
        {BODY("'mortar': -1"), "bodies[0].mortar: must be from 0 to 1e12 Pa"},
        {BODY("'mortar': 1, 'kinematic': true"),
         "bodies[0].mortar: cannot hold a body that is kin"},
        {"{'builders': [{'build': 'arch', 'span': 150, 'depth': 9, 'body': {'material': "
         "'steel'}}]}",
         "builders[0]: makes a body of "},
        {"{'bodies': [{'shape': 'compound', 'parts': [{" BLOCK "}, {" BLOCK
         ", 'material': 'ice'}]}]}",
         "bodies[0].parts[1]: once a part has a \"material\", give every part one"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_scene_refused(cases[i][0], cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_density_gives_the_mass_of_the_shape),
        cmocka_unit_test(a_material_sets_five_things_and_each_can_be_overruled),
        cmocka_unit_test(each_body_of_a_builder_weighs_by_its_own_volume),
        cmocka_unit_test(a_compound_weighs_what_its_parts_materials_do),
        cmocka_unit_test(a_saved_game_keeps_its_materials),
        cmocka_unit_test(mistakes_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
