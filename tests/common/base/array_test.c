#include "common/base/array.h"
#include "tests/support/test.h"

static void items_survive_growth_and_pop_in_reverse(void **state) {
    (void)state;
    ARRAY(int) squares = {0};
    for (int i = 0; i < 1000; i++) array_push(&squares, i * i);
    for (int i = 999; i >= 0; i--) assert_int_equal(array_pop(&squares), i * i);
    assert_int_equal(squares.count, 0);
    array_free(&squares);
    assert_null(squares.items);
}

static void resizing_zeroes_only_the_added_items(void **state) {
    (void)state;
    ARRAY(int) numbers = {0};
    for (int i = 0; i < 3; i++) array_push(&numbers, 7);
    array_resize(&numbers, 1);
    array_resize(&numbers, 100);
    assert_int_equal(numbers.items[0], 7);
    for (size_t i = 1; i < 100; i++) assert_int_equal(numbers.items[i], 0);
    array_free(&numbers);
}

static void reserved_room_is_kept_through_clearing_and_pushing(void **state) {
    (void)state;
    ARRAY(Vec3) points = {0};
    array_reserve(&points, 500);
    array_clear(&points);
    const Vec3 *room = points.items;
    for (int i = 0; i < 500; i++) array_push(&points, (Vec3){1, 2, 3});
    assert_ptr_equal(points.items, room);
    array_free(&points);
}

static void assigning_replaces_the_items_and_shares_no_memory(void **state) {
    (void)state;
    ARRAY(int) many = {0}, copy = {0}, none = {0};
    for (int i = 0; i < 100; i++) array_push(&many, i);
    array_push(&copy, -1);
    array_assign(&copy, &many);
    array_free(&many);
    assert_int_equal(copy.count, 100);
    for (int i = 0; i < 100; i++) assert_int_equal(copy.items[i], i);
    array_assign(&copy, &none);
    assert_int_equal(copy.count, 0);
    array_free(&copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_survive_growth_and_pop_in_reverse),
        cmocka_unit_test(resizing_zeroes_only_the_added_items),
        cmocka_unit_test(assigning_replaces_the_items_and_shares_no_memory),
        cmocka_unit_test(reserved_room_is_kept_through_clearing_and_pushing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
