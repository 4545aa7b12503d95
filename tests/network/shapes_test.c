#include <string.h>

#include "client/bot/view_trace.h"
#include "common/base/memory.h"
#include "server/replication/shapes/list.h"
#include "server/scene/convert.h"
#include "tests/network/lab_rig.h"
#include "tests/network/view_error.h"
#include "tests/truth/truth.h"

// ---- Shapes and scenes. Nothing falls, and nothing touches. ----

static Scene weightless_scene(void) {
    Scene scene = empty_scene();
    scene.world.gravity = (tp_vec3){0, 0, 0};
    return scene;
}

static tp_shape keep(Scene *scene, tp_problem problem, const tp_shape *made) {
    assert_null(problem.field);
    array_push(&scene->geometries, *made);
    return *made;
}

/// About a metre wide.
static tp_shape make_rock(Scene *scene, uint64_t seed, uint32_t point_count, Vec3 middle) {
    Random random = {seed};
    tp_vec3 points[TP_MAX_HULL_VERTICES];
    for (uint32_t i = 0; i < point_count; i++)
        points[i] = vec3_to_physics(vec3_add_scaled(middle, random_direction(&random), 0.5f));
    tp_shape rock;
    return keep(scene, tp_hull_create(points, point_count, &rock), &rock);
}

/// A square of `side` cells of 1 m, whose origin is at a corner.
static tp_shape make_hills(Scene *scene, uint32_t side, float height) {
    ARRAY(tp_vec3) points = {0};
    ARRAY(tp_triangle) faces = {0};
    Random random = {3};
    for (uint32_t z = 0, v = 0; z <= side; z++) {
        for (uint32_t x = 0; x <= side; x++, v++) {
            float y = height * sinf(0.1f * (float)x) * cosf(0.13f * (float)z);
            array_push(&points,
                       (tp_vec3){(float)x, y + random_between(&random, 0, 0.1f), (float)z});
            if (x == side || z == side) continue;
            array_push(&faces, (tp_triangle){{v, v + side + 1, v + 1}});
            array_push(&faces, (tp_triangle){{v + 1, v + side + 1, v + side + 2}});
        }
    }
    tp_shape mesh;
    keep(scene, tp_mesh_create(points.items, points.count, faces.items, faces.count, &mesh), &mesh);
    array_free(&points);
    array_free(&faces);
    return mesh;
}

/// Of every convex kind. Some of its hulls are alike, and one is `shared`.
static tp_shape make_compound(Scene *scene, uint32_t count, tp_shape shared) {
    tp_part *parts = memory_allocate(count, sizeof *parts);
    for (uint32_t i = 0; i < count; i++) {
        const tp_shape shapes[] = {tp_box(1, 0.5f, 0.2f),
                                   tp_sphere(0.3f),
                                   tp_capsule(0.1f, 0.5f),
                                   tp_cylinder(0.4f, 0.01f),
                                   make_rock(scene, i % 50, 9, vec3(0, 2, 0)),
                                   shared};
        parts[i] = tp_part_default(shapes[i % COUNT_OF(shapes)]);
        parts[i].position = (tp_vec3){(float)(i % 20), (float)i / 20, 0};
        parts[i].orientation = quat_to_physics(quat_from_axis_angle(vec3(0, 0.6f, 0.8f), (float)i));
    }
    tp_shape compound;
    keep(scene, tp_compound_create(parts, count, &compound), &compound);
    free(parts);
    return compound;
}

static tp_body_def *add_static(Scene *scene, Vec3 position, tp_shape shape) {
    tp_body_def *def = add_cube(scene, position);
    def->shape = shape;
    def->is_static = true;
    return def;
}

/// They lie 2 m apart about the start view, in rows of 50, and are of `kinds` different shapes.
static void add_rocks(Scene *scene, uint32_t count, uint32_t kinds, uint32_t point_count) {
    for (uint32_t i = 0; i < count; i++) {
        Vec3 position = {2 * (float)(i % 50) - 50, 8, 12 + (float)(i - i % 50 - count / 2.0) / 25};
        add_static(scene, position, make_rock(scene, i % kinds, point_count, vec3(0, 0, 0)));
    }
}

static Scene scene_of_every_kind(float hill_height, uint64_t rock_seed) {
    Scene scene = weightless_scene();
    tp_shape far_rock = make_rock(&scene, rock_seed, 255, vec3(100, 0, 0));
    add_static(&scene, vec3(-100, 5, 0), far_rock);
    tp_body_def *coin = add_cube(&scene, vec3(0, 9, 0));
    coin->shape = tp_cylinder(0.5f, 0.02f);
    coin->is_kinematic = true;
    add_static(&scene, vec3(30, 9, 0), make_compound(&scene, 300, far_rock));
    add_static(&scene, vec3(-40, -5, -40), make_hills(&scene, 70, hill_height))->orientation =
        quat_to_physics(quat_from_axis_angle(vec3(0, 1, 0), 0.3f));
    return scene;
}

static double seconds_until_whole(Rig *rig, const RigClient *client) {
    uint64_t start = rig->ticks;
    while (!rig_has_all_arrived(rig, client)) {
        assert_at_most(rig->ticks - start, SECONDS(120));
        rig_run(rig, 6);
    }
    return (double)(rig->ticks - start) / TICKS_PER_SECOND;
}

static const ShapeData *data_of(const Rig *rig, const RigClient *client, uint32_t id) {
    ViewBody body;
    if (!client_session_find_body(client->session, id, &body)) return NULL;
    return shape_table_find(rig_view(rig, client)->shapes, &body.desc);
}

// ---- Arriving ----

static void every_kind_arrives_over_any_link_within_any_cap(void **state) {
    (void)state;
    const uint32_t caps[] = {MIN_BANDWIDTH_KBIT_S, 256, MAX_BANDWIDTH_KBIT_S};
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        Rig *rig = rig_from(scene_of_every_kind(2, 1), (SessionsConfig){.kbit_s = caps[i]}, i);
        for (int late = 0; late < 2; late++) {
            RigClient *client = join_and_wait(rig, late ? AWFUL_LINK : GOOD_LINK);
            seconds_until_whole(rig, client);
            rig_run(rig, SECONDS(2));
            assert_sees_the_world(rig, client);
            assert_at_most(client->down_meter.fullest_second * 0.008, caps[i]);

            uint64_t before = client->down_meter.total;
            rig_run(rig, SECONDS(3));
            assert_at_most((double)(client->down_meter.total - before) * 0.008 / 3, 4);
        }
        rig_destroy(rig);
    }
}

static void a_part_has_its_own_colour_or_none(void **state) {
    (void)state;
    Scene scene = weightless_scene();
    tp_part parts[] = {tp_part_default(tp_sphere(1)), tp_part_default(tp_box(1, 1, 3))};
    for (uint32_t id = 0; id < 2; id++) {
        tp_shape toy;
        part_set_colour(&parts[0], id * 0x12abcd);
        add_static(&scene, vec3(0, 5, 0), keep(&scene, tp_compound_create(parts, 2, &toy), &toy));
    }
    Rig *rig = rig_from(scene, (SessionsConfig){.kbit_s = 256}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    seconds_until_whole(rig, client);
    for (uint32_t id = 0; id < 2; id++)
        for (size_t i = 0; i < 2; i++) {
            const ShapeDesc *desc = &data_of(rig, client, id)->parts.items[i].desc;
            assert_int_equal(desc->has_colour, desc->shape == SHAPE_SPHERE);
            if (desc->has_colour) assert_int_equal(desc->colour, id * 0x12abcd);
        }
    rig_destroy(rig);
}

static void a_shape_goes_once_however_many_bodies_share_it(void **state) {
    (void)state;
    Scene scene = weightless_scene();
    add_rocks(&scene, 500, 2, 255);
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    seconds_until_whole(rig, client);
    assert_int_equal(rig_view(rig, client)->shapes->shapes.count, 2);
    assert_at_most(client->down_meter.total, 2 * 2000 + 500 * 12);
    rig_destroy(rig);
}

static void three_thousand_different_rocks_arrive_nearest_first_and_fill_the_cap(void **state) {
    (void)state;
    Scene scene = weightless_scene();
    add_rocks(&scene, 3000, 3000, 16);
    add_static(&scene, vec3(-50, -3, -40), make_hills(&scene, 100, 2));
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, (LinkFaults){.lag = 100});
    rig_run(rig, SECONDS(4));
    float farthest_had = 0, nearest_lacked = INFINITY;
    for (uint32_t id = 0; id < 3000; id++) {
        float distance =
            vec3_distance(true_pose(&rig->game, id).position, rig->game.start_view.position);
        if (data_of(rig, client, id))
            farthest_had = float_max(farthest_had, distance);
        else
            nearest_lacked = float_min(nearest_lacked, distance);
    }
    assert_between(farthest_had, 20, nearest_lacked + 2);

    double seconds = 4 + seconds_until_whole(rig, client);
    assert_at_most(client->down_meter.total, 3000 * 130 + 20000 * 2);
    assert_at_least((double)client->down_meter.total * 0.008 / seconds, 0.9 * 256);
    assert_at_most(client->down_meter.fullest_second * 0.008, 256);
    assert_sees_the_world(rig, client);
    rig_destroy(rig);
}

static bool has_ground_under(const ShapeData *mesh, Vec3 point) {
    for (size_t i = 0; mesh && i < mesh->vertices.count; i++)
        if (mesh->vertices.items[i].x == point.x && mesh->vertices.items[i].z == point.z)
            return true;
    return false;
}

static void the_terrain_under_a_player_comes_first_wherever_its_origin_is(void **state) {
    (void)state;
    Scene scene = cloud_scene(10000);
    const Vec3 corner = {-300, -5, -288};
    add_static(&scene, corner, make_hills(&scene, 400, 2));
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    rig_run(rig, SECONDS(1));
    assert_true(has_ground_under(data_of(rig, client, 10000), vec3(300, 0, 300)));
    assert_at_least(rig_view(rig, client)->body_count, 500);

    client_session_set_camera(client->session, (Pose){{-200, 3, 12}, quat_identity()});
    assert_false(has_ground_under(data_of(rig, client, 10000), vec3(100, 0, 300)));
    rig_run(rig, SECONDS(3));  // of which the server's copy of the camera takes up to two
    assert_true(has_ground_under(data_of(rig, client, 10000), vec3(100, 0, 300)));
    assert_false(has_ground_under(data_of(rig, client, 10000), vec3(0, 0, 0)));
    rig_destroy(rig);
}

static float error_over(Rig *rig, const RigClient *client, int ticks) {
    ViewError error = {.camera = rig->game.start_view};
    for (int tick = 0; tick < ticks; tick++) {
        rig_run(rig, 1);
        view_error_sample(&error, rig);
        view_error_update(&error, rig, client);
    }
    float pixels = view_error_percentile(&error, 0.9);
    view_error_free(&error);
    return pixels;
}

static void updates_and_shapes_share_a_link_that_either_could_fill(void **state) {
    (void)state;
    float errors[2];
    for (int has_hills = 0; has_hills < 2; has_hills++) {
        // With the hills the link is twice as wide, and so leaves the updates at least as much.
        Scene scene = bouncing_scene(30);
        if (has_hills) add_static(&scene, vec3(-150, -9, -150), make_hills(&scene, 300, 2));
        Rig *rig = rig_from(scene, (SessionsConfig){.kbit_s = has_hills ? 256 : 128}, 1);
        RigClient *client = join_and_wait(rig, BAD_LINK);
        rig_run(rig, SECONDS(3));
        errors[has_hills] = error_over(rig, client, SECONDS(2));
        if (has_hills) assert_between(data_of(rig, client, 900)->triangles.count, 25000, 100000);
        rig_destroy(rig);
    }
    assert_at_most(errors[1], errors[0]);
}

// ---- Coming and going ----

static void a_new_world_is_sent_only_the_shapes_that_the_client_lacks(void **state) {
    (void)state;
    Rig *rig = rig_from(scene_of_every_kind(2, 1), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    seconds_until_whole(rig, client);
    uint64_t hills = data_of(rig, client, 3)->serial, rock = data_of(rig, client, 0)->serial;

    uint64_t before = client->down_meter.total;
    change_world(rig, scene_of_every_kind(2, 1));
    rig_run(rig, SECONDS(1));
    assert_sees_the_world(rig, client);
    assert_at_most(client->down_meter.total - before, 2000);
    assert_int_equal(data_of(rig, client, 0)->serial, rock);

    change_world(rig, scene_of_every_kind(2, 2));
    rig_run(rig, SECONDS(2));
    assert_sees_the_world(rig, client);
    assert_int_not_equal(data_of(rig, client, 0)->serial, rock);
    assert_int_equal(data_of(rig, client, 3)->serial, hills);

    change_world(rig, empty_scene());
    rig_run(rig, SECONDS(1));
    assert_int_equal(rig_view(rig, client)->shapes->shapes.count, 0);
    rig_destroy(rig);
}

static void shapes_are_right_after_worlds_that_change_before_they_arrive(void **state) {
    (void)state;
    Random random = {1};
    Rig *rig = rig_from(scene_of_every_kind(2, 1), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, AWFUL_LINK);
    for (int round = 0; round < 12; round++) {
        for (uint32_t changes = 1 + random_below(&random, 3); changes > 0; changes--) {
            rig_run(rig, (int)random_below(&random, random_below(&random, 2) ? 3 : 60));
            change_world(rig, scene_of_every_kind(random_below(&random, 4) ? 2 : 3,
                                                  random_below(&random, 2)));
        }
        rig_run(rig, SECONDS(2));
        seconds_until_whole(rig, client);
        assert_sees_the_world(rig, client);
    }
    rig_destroy(rig);
}

static void the_shape_of_a_body_that_is_gone_is_sent_when_a_rewind_brings_it_back(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(scene_of_every_kind(2, 1), (SessionsConfig){0}, 1);
    lab_rig_save(&lab);
    lab_rig_apply(&lab, (GameCommand){GAME_COMMAND_DELETE, .deleted = 3});
    lab_rig_run(&lab, 1);
    RigClient *client = rig_join(lab.rig, BAD_LINK);
    lab_rig_run(&lab, SECONDS(3));
    assert_sees_the_lab(&lab, client);
    assert_at_most(rig_view(lab.rig, client)->shapes->triangle_count, 1000);
    lab_rig_rewind(&lab);
    lab_rig_run(&lab, SECONDS(3));
    assert_sees_the_lab(&lab, client);
    assert_int_equal(rig_view(lab.rig, client)->body_count, 4);
    lab_rig_destroy(&lab);
}

static void a_game_with_more_parts_than_a_client_takes_is_refused(void **state) {
    (void)state;
    Scene scene = weightless_scene();
    tp_part *parts = memory_allocate(TP_MAX_PARTS, sizeof *parts);
    for (uint32_t i = 0; i < TP_MAX_PARTS; i++) {
        parts[i] = tp_part_default(tp_sphere(0.1f));
        parts[i].position.x = (float)i / 1000;
    }
    for (uint32_t i = 0; i <= MAX_SHAPE_PARTS / TP_MAX_PARTS; i++) {
        tp_shape row;
        add_static(&scene, vec3(0, 1, (float)i),
                   keep(&scene, tp_compound_create(parts, TP_MAX_PARTS - i, &row), &row));
    }
    free(parts);
    for (int is_over = 1; is_over >= 0; is_over--, scene.bodies.count--) {
        Game game;
        Error error;
        assert_true(game_create(&game, &scene, (GameOptions){0}, &error));
        assert_int_equal(shape_list_check(&game, &error), !is_over);
        game_destroy(&game);
    }
    scene_free(&scene);
}

// ---- Centres of mass ----

static void a_rock_far_from_its_origin_tumbles_as_truly_and_cheaply_as_any(void **state) {
    (void)state;
    float errors[2];
    uint64_t bytes[2];
    for (int is_far = 0; is_far < 2; is_far++) {
        Scene scene = weightless_scene();
        Vec3 middle = vec3(is_far ? 100 : 0, 0, 0);
        for (int i = 0; i < 10; i++) {
            tp_body_def *rock = add_cube(&scene, vec3_sub(vec3(2 * (float)i - 9, 3, -4), middle));
            rock->shape = make_rock(&scene, 1, 30, middle);
            rock->velocity = (tp_vec3){0, 0.2f, 0};
            rock->angular_velocity = (tp_vec3){0, 3, (float)i / 5};
        }
        Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
        RigClient *client = join_and_wait(rig, BAD_LINK);
        rig_run(rig, SECONDS(1));
        errors[is_far] = error_over(rig, client, SECONDS(3));
        bytes[is_far] = client->down_meter.total;
        rig_destroy(rig);
    }
    assert_at_most(errors[1], 1.2f * errors[0] + 0.1f);
    assert_at_most(errors[1], 2);
    assert_at_most(bytes[1], 1.1 * (double)bytes[0]);
}

static void a_joint_is_drawn_at_its_anchor_on_a_body_far_from_its_origin(void **state) {
    (void)state;
    Rig *rig = rig_from(
        scene_of("{\"bodies\": [{\"shape\": \"hull\", \"position\": [-5, 3, 0], \"points\":"
                 " [[5, 0, 0], [6, 0, 0], [5, 1, 0], [5, 0, 1]]}],"
                 " \"joints\": [{\"type\": \"ball\", \"b\": 0, \"anchor\": [0, 4, 0]}]}"),
        (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(1));
    const View *view = rig_view(rig, client);
    assert_int_equal(view->joint_count, 1);
    // A tetrahedron's centre is the mean of its corners.
    Vec3 anchor = view->joints[0].desc.sides[1].anchor;
    assert_vec3_near(anchor, vec3(-0.25f, 0.75f, -0.25f), 0.001);
    Pose pose = view->bodies[0].pose;
    assert_vec3_near(vec3_add(pose.position, quat_rotate(pose.orientation, anchor)), vec3(0, 4, 0),
                     0.005);
    rig_destroy(rig);
}

static void a_bots_trace_gives_a_bodys_origin_as_the_servers_does(void **state) {
    (void)state;
    Scene scene = weightless_scene();
    add_static(&scene, vec3(-5, 2, 1), make_rock(&scene, 1, 9, vec3(0, 0, 5)))->orientation =
        (tp_quat){0, 1, 0, 0};
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(1));
    char text[4096] = "";
    ViewTrace trace = {.file = fmemopen(text, sizeof text, "w"), .every = 1};
    Error error;
    for (int tick = 0; tick < 3; tick++) {
        rig_run(rig, 1);
        assert_true(view_trace_update(&trace, client->session, rig->now, &error));
    }
    assert_true(view_trace_close(&trace, &error));

    char *at = text + strcspn(text, "[");
    assert_memory_equal(at, "[{\"id\":0,\"position\":[", 21);
    float x = strtof(at + 21, &at), y = strtof(at + 1, &at), z = strtof(at + 1, &at);
    assert_vec3_near(vec3(x, y, z), vec3(-5, 2, 1), 0.003);
    rig_destroy(rig);
}

static void the_far_edge_of_a_turned_terrain_is_in_place(void **state) {
    (void)state;
    Scene scene = weightless_scene();
    tp_shape sheet;
    keep(&scene,
         tp_mesh_create((tp_vec3[]){{0, 0, 0}, {0, 0, 500}, {500, 0, 0}}, 3,
                        &(tp_triangle){{0, 1, 2}}, 1, &sheet),
         &sheet);
    Quat turn = quat_from_axis_angle(vec3(0.6f, 0, 0.8f), 0.4f);
    add_static(&scene, vec3(0, 0, 0), sheet)->orientation = quat_to_physics(turn);
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(1));
    assert_vec3_near(
        quat_rotate(rig_view(rig, client)->bodies[0].pose.orientation, vec3(500, 0, 0)),
        quat_rotate(turn, vec3(500, 0, 0)), 0.003);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_arrives_over_any_link_within_any_cap),
        cmocka_unit_test(a_part_has_its_own_colour_or_none),
        cmocka_unit_test(a_shape_goes_once_however_many_bodies_share_it),
        cmocka_unit_test(three_thousand_different_rocks_arrive_nearest_first_and_fill_the_cap),
        cmocka_unit_test(the_terrain_under_a_player_comes_first_wherever_its_origin_is),
        cmocka_unit_test(updates_and_shapes_share_a_link_that_either_could_fill),
        cmocka_unit_test(a_new_world_is_sent_only_the_shapes_that_the_client_lacks),
        cmocka_unit_test(shapes_are_right_after_worlds_that_change_before_they_arrive),
        cmocka_unit_test(the_shape_of_a_body_that_is_gone_is_sent_when_a_rewind_brings_it_back),
        cmocka_unit_test(a_game_with_more_parts_than_a_client_takes_is_refused),
        cmocka_unit_test(a_rock_far_from_its_origin_tumbles_as_truly_and_cheaply_as_any),
        cmocka_unit_test(a_joint_is_drawn_at_its_anchor_on_a_body_far_from_its_origin),
        cmocka_unit_test(a_bots_trace_gives_a_bodys_origin_as_the_servers_does),
        cmocka_unit_test(the_far_edge_of_a_turned_terrain_is_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
