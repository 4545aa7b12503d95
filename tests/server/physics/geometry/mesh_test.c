// Making meshes, and giving them to bodies.

#include "server/physics/geometry/mesh.h"

#include "server/physics/api/world.h"
#include "tests/server/physics/rig.h"

static const tp_vec3 VERTICES[] = {{1, 0, 0}, {1, 0, 2}, {3, 4, 0}, {1, 0, 1}, {99, 99, 99}};

/// One with area, twice, and two with none. The last vertex is in none of them.
static const tp_triangle TRIANGLES[] = {{{0, 0, 1}}, {{0, 1, 2}}, {{0, 3, 1}}, {{0, 1, 2}}};

static tp_shape untidy_mesh(size_t triangle_count) {
    tp_shape mesh;
    assert_null(
        tp_mesh_create(VERTICES, COUNT_OF(VERTICES), TRIANGLES, triangle_count, &mesh).field);
    return mesh;
}

/// A bit for each triangle in its tree.
static unsigned in_tree(tp_shape mesh) {
    BvhWalk walk = bvh_walk(&shape_mesh(&mesh.geometry->shape)->bvh, ZERO, vec3(9, 9, 9), ZERO);
    unsigned found = 0;
    for (uint32_t item; bvh_next(&walk, &item);) found |= 1U << item;
    return found;
}

static void an_untidy_mesh_reads_back_whole_but_only_its_area_is_in_the_tree(Rig *rig) {
    (void)rig;
    tp_shape mesh = untidy_mesh(4), same = untidy_mesh(4), line = untidy_mesh(1);
    size_t vertices, triangles;
    assert_memory_equal(tp_shape_vertices(mesh, &vertices), VERTICES, sizeof VERTICES);
    assert_memory_equal(tp_shape_triangles(mesh, &triangles), TRIANGLES, sizeof TRIANGLES);
    assert_true(vertices == COUNT_OF(VERTICES) && triangles == COUNT_OF(TRIANGLES));
    assert_int_equal(in_tree(mesh), 2 | 8);
    assert_int_equal(in_tree(line), 0);
    tp_shape_details details = tp_shape_get_details(mesh);
    assert_vec3_near(from_tp(details.low), vec3(1, 0, 0), 0);
    assert_vec3_near(from_tp(details.high), vec3(3, 4, 2), 0);
    assert_vec3_near(from_tp(details.centre), ZERO, 0);
    assert_int_equal(details.hash, tp_shape_get_details(same).hash);
    assert_int_not_equal(details.hash, tp_shape_get_details(line).hash);
    tp_shape_release(mesh);
    tp_shape_release(same);
    tp_shape_release(line);
}

static void bad_arrays_are_refused_by_name(Rig *rig) {
    tp_shape mesh;
    assert_string_equal(tp_mesh_create(VERTICES, 3, TRIANGLES, 4, &mesh).field, "triangles");
    assert_string_equal(tp_mesh_create(VERTICES, 5, NULL, 0, &mesh).field, "triangles");
    assert_string_equal(tp_mesh_create(VERTICES, 5, NULL, TP_MAX_TRIANGLES + 1, &mesh).field,
                        "triangles");
    assert_string_equal(tp_mesh_create(NULL, 0, TRIANGLES, 1, &mesh).field, "vertices");
    while (rig_next(rig)) {
        const tp_vec3 vertices[3] = {[2].z = choose(rig, "z", NAN, INFINITY, -4001)};
        assert_string_equal(tp_mesh_create(vertices, 3, TRIANGLES, 1, &mesh).field, "vertices");
    }
}

static void a_mesh_is_static_or_turns_about_its_body_s_origin(Rig *rig) {
    rig_begin(rig, space());
    tp_shape mesh = untidy_mesh(4);
    tp_body_def dynamic = solid_def((Solid){.shape = mesh});
    assert_string_equal(tp_body_def_check(&dynamic).field, "shape");
    mesh.offset.x = 1;
    tp_body fixed = rig_add(rig, mesh, {0, 20, 0}, .fixed = true),
            turning = rig_add(rig, mesh, {0, 0, 20}, .spin = Y_AXIS, .kinematic = true);
    tp_shape_release(mesh);
    rig_step(rig, SECOND);
    assert_vec3_near(position_of(rig, fixed), vec3(0, 20, 0), 0);
    assert_vec3_near(position_of(rig, turning), vec3(0, 0, 20), 0);
    const Body *bodies = rig->world->bodies.items;
    assert_vec3_near(bodies[fixed.index + 1].half, vec3(1, 2, 1), 0);
    assert_vec3_near(bodies[turning.index + 1].half, vec3(4, 4, 2), 0);
}

/// The cost of a search goes with the nodes that hold its place, so with their areas.
static void a_million_triangles_get_a_small_and_tight_tree(Rig *rig) {
    (void)rig;
    enum { CELLS = 708, LINE = CELLS + 1, VERTEX_COUNT = LINE * LINE, COUNT = 2 * CELLS * CELLS };
    tp_vec3 *vertices = memory_allocate(VERTEX_COUNT, sizeof *vertices);
    tp_triangle *triangles = memory_allocate(COUNT, sizeof *triangles);
    for (int row = 0; row < LINE; row++)
        for (int i = 0; i < LINE; i++)
            vertices[row * LINE + i] = (tp_vec3){(float)row, 0, (float)i};
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t c = i / 2 / CELLS * LINE + i / 2 % CELLS;
        triangles[i] =
            (tp_triangle){{c + 1, i % 2 ? c + LINE + 1 : c + LINE, i % 2 ? c + LINE : c}};
    }
    tp_shape mesh;
    assert_null(tp_mesh_create(vertices, VERTEX_COUNT, triangles, COUNT, &mesh).field);
    const Bvh *bvh = &shape_mesh(&mesh.geometry->shape)->bvh;
    assert_at_most(bvh->node_count * sizeof(BvhNode), 40.0 * COUNT);
    double area = 0;
    for (size_t i = 0; i < bvh->node_count; i++) {
        BvhBox box = bvh_node_bounds(&bvh->nodes[i]);
        area += (double)((box.high.x - box.low.x) * (box.high.z - box.low.z));
    }
    assert_at_most(area / (CELLS * CELLS), 1.5 * 10);  // ten levels
    tp_shape_release(mesh);
    free(vertices);
    free(triangles);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(an_untidy_mesh_reads_back_whole_but_only_its_area_is_in_the_tree),
        rig_test(bad_arrays_are_refused_by_name),
        rig_test(a_mesh_is_static_or_turns_about_its_body_s_origin),
        rig_test(a_million_triangles_get_a_small_and_tight_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
