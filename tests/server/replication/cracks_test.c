#include "server/replication/cracks.h"

#include "tests/support/test.h"

static void neighbours_of_one_material_make_one_crack_and_the_largest_comes_first(void **state) {
    (void)state;
    Cracks cracks = {0};
    Impact crack;
    cracks_add(&cracks, vec3(0, 0, 0), 0.01f, MATERIAL_GLASS);
    cracks_add(&cracks, vec3(0, 0, 0), 0.25f, MATERIAL_STONE);
    cracks_add(&cracks, vec3(9, 0, 0), 0.5f, MATERIAL_STONE);
    cracks_add(&cracks, vec3(1, 0, 0), 0.75f, MATERIAL_STONE);
    static const float areas[] = {100, 50, 1}, places[] = {0.75f, 9, 0};
    for (int i = 0; i < 3; i++) {
        assert_true(cracks_take(&cracks, &crack) && crack.kind == IMPACT_CRACK);
        assert_near(crack.impulse, areas[i], 1e-4);
        assert_vec3_near(crack.position, vec3(places[i], 0, 0), 1e-5);
    }
    assert_int_equal(crack.material, MATERIAL_GLASS);
    assert_false(cracks_take(&cracks, &crack));
}

/// The bonds come row by row, so the first rows alone would take all the room.
static void a_wall_that_fails_all_at_once_has_cracks_all_over_and_loses_no_area(void **state) {
    (void)state;
    Cracks cracks = {0};
    for (int row = 0; row < 60; row++)
        for (int column = 0; column < 80; column++)
            cracks_add(&cracks, vec3(0.5f * (float)column, 0.5f * (float)row, 0), 0.25f,
                       MATERIAL_STONE);
    float areas[3] = {0};
    for (Impact crack; cracks_take(&cracks, &crack);)
        areas[(int)crack.position.y / 10] += crack.impulse;
    assert_near(areas[0] + areas[1] + areas[2], 4800 * 25, 1);
    for (int third = 0; third < 3; third++) assert_near(areas[third], 1600 * 25, 400 * 25);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbours_of_one_material_make_one_crack_and_the_largest_comes_first),
        cmocka_unit_test(a_wall_that_fails_all_at_once_has_cracks_all_over_and_loses_no_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
