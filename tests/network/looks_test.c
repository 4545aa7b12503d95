// Materials and shards on their way from a scene to a client's picture.
#include "client/render/appearance.h"
#include "tests/network/worlds.h"

static void a_body_and_each_part_arrive_with_their_look(void **state) {
    (void)state;
    Rig *rig = rig_from(
        scene_of("{\"bodies\": [{\"shape\": \"sphere\", \"radius\": 1, \"position\": [0, 1, 0]},"
                 " {\"shape\": \"sphere\", \"radius\": 1, \"position\": [3, 1, 0], \"material\": "
                 "\"steel\", \"look\": \"ice\"},"
                 " {\"shape\": \"compound\", \"position\": [6, 0.5, 0], \"material\": \"wood\", "
                 "\"parts\": ["
                 "  {\"shape\": \"box\", \"size\": [1, 1, 1], \"density\": 600},"
                 "  {\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [1, 0, 0], "
                 "\"material\": \"glass\"}]}]}"),
        (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    rig_run(rig, SECONDS(2));
    Picture picture = {0};
    picture_add_bodies(&picture, rig_view(rig, client));
    assert_true(picture.rounds.count == 2 && picture.boxes.count == 2);
    assert_int_equal(coat_layer(picture.rounds.items[0].coat), DRAWN_PLAIN);
    assert_int_equal(picture.rounds.items[1].coat.grain, MATERIAL_ICE);
    assert_int_equal(picture.boxes.items[0].coat.grain, MATERIAL_WOOD);
    assert_int_equal(picture.boxes.items[1].coat.grain, MATERIAL_GLASS);
    picture_free(&picture);
    rig_destroy(rig);
}

static void draw(const Rig *rig, const RigClient *client, Picture *picture) {
    picture_clear(picture);
    picture_add_bodies(picture, rig_view(rig, client));
}

/// The panes are alike, so the last shards of one and the first of the next would fill a box too.
static void panes_are_drawn_as_boxes_until_any_one_shard_is_gone(void **state) {
    (void)state;
    enum { SHARDS = 30 };
    for (EntityId gone = 0; gone < 2 * SHARDS; gone += SHARDS - 1) {
        Rig *rig = rig_from(
            scene_of(
                "{\"builders\": [{\"build\": \"shatter\", \"size\": [2, 1.5, 0.01], \"pieces\": 30,"
                " \"position\": [0, 0, 4], \"around\": 2, \"body\": {\"material\": \"glass\"}}]}"),
            (SessionsConfig){0}, 1);
        RigClient *client = join_and_wait(rig, BAD_LINK);
        Picture picture = {.camera = rig->game.start_view};
        rig_run(rig, SECONDS(3));
        draw(rig, client, &picture);
        assert_true(picture.boxes.count == 2 && picture.hulls.count == 0);
        assert_vec3_near(picture.boxes.items[0].half_extents, vec3(1, 0.75f, 0.005f), 0.002);
        assert_vec3_near(picture.boxes.items[1].pose.position, vec3(0, 0.75f, -4), 0.003);

        rig_receive(rig);
        game_step(&rig->game,
                  &(GameCommands){&(GameCommand){GAME_COMMAND_DELETE, .deleted = gone}, 1, 1});
        rig_replicate(rig);
        rig_end_tick(rig);
        rig_run(rig, SECONDS(2));
        draw(rig, client, &picture);
        assert_true(picture.boxes.count == 1 && picture.hulls.count == SHARDS - 1);
        picture_free(&picture);
        rig_destroy(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_and_each_part_arrive_with_their_look),
        cmocka_unit_test(panes_are_drawn_as_boxes_until_any_one_shard_is_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
