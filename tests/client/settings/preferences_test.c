#include "client/settings/preferences.h"

#include <stdlib.h>
#include <unistd.h>

#include "tests/support/folder.h"
#include "tests/support/test.h"

static Settings saved_settings(void) {
    Preferences preferences;
    Error error;
    assert_true(preferences_load(&preferences, (Overrides){NULL, QUALITY_CHOICE_COUNT}, &error));
    return preferences.current;
}

static void a_flag_is_not_saved_but_a_change_of_the_same_setting_is(void **state) {
    (void)state;
    char folder[PATH_MAX];
    assert_non_null(getcwd(folder, sizeof folder));
    setenv("XDG_CONFIG_HOME", folder, 1);
    Preferences preferences;
    Error error;
    assert_true(preferences_load(&preferences, (Overrides){"Guest", QUALITY_LOW}, &error));
    assert_string_equal(preferences.current.name.text, "Guest");

    Settings settings = preferences.current;
    settings.volume = 0.25f;
    preferences_change(&preferences, &settings, SECOND);
    assert_true(preferences_save(&preferences, SECOND, &error));
    assert_int_equal(access(preferences.file.path, F_OK), -1);  // the slider may still be moving
    assert_true(preferences_save(&preferences, 2 * SECOND, &error));
    assert_near(saved_settings().volume, 0.25, 0);
    assert_string_equal(saved_settings().name.text, "");
    assert_int_equal(saved_settings().quality, QUALITY_AUTO);
    assert_int_equal(preferences.current.quality, QUALITY_LOW);

    settings.name = name_from("Ada");
    settings.quality = QUALITY_HIGH;
    preferences_change(&preferences, &settings, 3 * SECOND);
    assert_true(preferences_save(&preferences, 4 * SECOND, &error));
    assert_string_equal(saved_settings().name.text, "Ada");
    assert_int_equal(saved_settings().quality, QUALITY_HIGH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_flag_is_not_saved_but_a_change_of_the_same_setting_is,
                                        enter_folder, leave_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
