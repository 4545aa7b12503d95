#include <string.h>

#include "server/host/access/lab_access.h"
#include "tests/support/test.h"

#define EVERY_KIND ((1u << LAB_REQUEST_KIND_COUNT) - 1)

/// A bit for each kind. Each refusal must have `words`.
static unsigned allowed(LabRights rights, const char *words) {
    unsigned kinds = 0;
    for (LabRequestKind kind = 0; kind < LAB_REQUEST_KIND_COUNT; kind++) {
        Error refusal;
        if (rights_allow(rights, kind, &refusal))
            kinds |= 1u << kind;
        else
            assert_non_null(strstr(refusal.message, words));
    }
    return kinds;
}

static void the_lab_is_for_admins_unless_it_is_open_to_all(void **state) {
    (void)state;
    assert_int_equal(allowed((LabRights){0}, "--lab"), 1 << LAB_RELEASE);
    assert_int_equal(allowed((LabRights){.is_admin = true}, ""), EVERY_KIND);
    assert_int_equal(allowed((LabRights){.is_open_to_all = true}, ""), EVERY_KIND);
}

static void not_even_an_admin_may_change_a_contest(void **state) {
    (void)state;
    unsigned harmless = 1 << LAB_RELEASE | 1 << LAB_SAVE;
    assert_int_equal(allowed((LabRights){true, true, .mode = MODE_PAR}, "during Par"), harmless);
    assert_int_equal(allowed((LabRights){true, true, .mode = MODE_VERSUS}, "during Versus"),
                     harmless);
}

static void anyone_may_go_on_with_a_lesson_that_has_paused(void **state) {
    (void)state;
    assert_int_equal(allowed((LabRights){.is_paused_by_lesson = true}, "admins"),
                     1 << LAB_RELEASE | 1 << LAB_PLAY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lab_is_for_admins_unless_it_is_open_to_all),
        cmocka_unit_test(not_even_an_admin_may_change_a_contest),
        cmocka_unit_test(anyone_may_go_on_with_a_lesson_that_has_paused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
