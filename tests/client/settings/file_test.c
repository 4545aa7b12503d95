#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/settings/settings.h"
#include "common/base/memory.h"
#include "tests/support/folder.h"
#include "tests/support/test.h"

#define STORED "topple/settings.json"

static char folder[256];
static SettingsFile file;
static Settings settings;
static Error error;

static int enter_config_folder(void **state) {
    return enter_folder(state) || !getcwd(folder, sizeof folder)
           || setenv("XDG_CONFIG_HOME", folder, 1);
}

static void store(const char *text) {
    mkdir("topple", 0700);
    write_file(STORED, text);
}

static const char *text_of(const char *path) {
    static char text[4096];
    read_file(path, text, sizeof text);
    return text;
}

static void nothing_is_written_until_something_changes(void **state) {
    (void)state;
    assert_true(settings_load(&file, &settings, &error));
    assert_true(settings_save(&file, &settings, &error));
    assert_int_equal(access("topple", F_OK), -1);

    settings.volume = 0.3f;
    settings.name = name_from("A \"quoted\" \\ 이름");
    settings.field_of_view = 500;
    assert_true(settings_save(&file, &settings, &error));
    assert_non_null(strstr(text_of(STORED), "\"volume\": 0.3,"));
    assert_true(settings_load(&file, &settings, &error));
    assert_string_equal(settings.name.text, "A \"quoted\" \\ 이름");
    assert_near(settings.field_of_view, 110, 0);
}

static void a_broken_or_newer_file_outlives_a_change(void **state) {
    (void)state;
    const char *texts[] = {"{\"volume\": ", "{\"format\": 2}", "{\"volum\": 1}", "{\"volume\": 7}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        store(texts[i]);
        assert_false(settings_load(&file, &settings, &error));
        assert_non_null(strstr(error.message, file.path));
        assert_near(settings.volume, 0.8f, 0);
        settings.invert_look = true;
        assert_false(settings_save(&file, &settings, &error));
        assert_non_null(strstr(error.message, "not saved"));
        assert_string_equal(text_of(STORED), texts[i]);
    }
}

static void edits_made_during_a_game_are_kept(void **state) {
    (void)state;
    assert_true(settings_load(&file, &settings, &error));
    settings.invert_look = true;
    store("{\"name\": \"Ada\"");
    assert_false(settings_save(&file, &settings, &error));
    store("{\"name\": \"Ada\"}");
    assert_true(settings_save(&file, &settings, &error));
    assert_true(settings_load(&file, &settings, &error));
    assert_true(settings.invert_look);
    assert_string_equal(settings.name.text, "Ada");
}

static void saving_changes_one_value_and_keeps_what_was_typed(void **state) {
    (void)state;
    store("// mine\r\n{\r\n  \"Volume\": /* quiet */ 0.25, // at night\r\n"
          "  \"Keys\": {\"Fire\": [\"f\", // or \"g\"\r\n], \"up\": \"u\",},\r\n"
          "  \"SENSITIVITY\": \"2e0\" // last\r\n}\r\n/* the end */");
    assert_true(settings_load(&file, &settings, &error));
    settings.volume = 0.5f;
    settings.full_screen = true;
    bindings_set(&settings.keys, ACTION_FIRE, 0, 'W');
    assert_true(settings_save(&file, &settings, &error));
    static const char *const kept[] = {
        "// mine\r\n{\r\n  \"Volume\": /* quiet */ 0.5, // at night\r\n",
        "\"Fire\": // or \"g\"\r\n      [\"W\"], \"up\": \"u\",\r\n",
        "\"SENSITIVITY\": \"2e0\", // last\r\n",
        "\r\n}\r\n/* the end */",
    };
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (!strstr(text_of(STORED), kept[i])) fail_msg("%s\nlacks %s", text_of(STORED), kept[i]);
    Settings loaded;
    assert_true(settings_load(&file, &loaded, &error));
    assert_true(loaded.volume == 0.5f && loaded.sensitivity == 2 && loaded.full_screen);
    assert_int_equal(bindings_action(&loaded.keys, 'W'), ACTION_FIRE);
    assert_int_equal(bindings_action(&loaded.keys, 'F'), ACTION_COUNT);
}

static void a_file_of_comments_alone_keeps_them_too(void **state) {
    (void)state;
    const char *texts[] = {"// soon", "{// soon\n}", "\xef\xbb\xbf{\"keys\": {}} // soon"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        store(texts[i]);
        assert_true(settings_load(&file, &settings, &error));
        settings.volume = 0;
        assert_true(settings_save(&file, &settings, &error));
        assert_non_null(strstr(text_of(STORED), "// soon"));
        assert_true(settings_load(&file, &settings, &error));
        assert_near(settings.volume, 0, 0);
    }
}

static void a_link_stays_a_link_and_its_file_keeps_its_mode(void **state) {
    (void)state;
    assert_int_equal(mkdir("topple", 0700) || symlink("../dotfiles/topple.json", STORED), 0);
    assert_true(settings_load(&file, &settings, &error));
    settings.quality = QUALITY_LOW;
    assert_true(settings_save(&file, &settings, &error));
    assert_int_equal(chmod(STORED, 0640), 0);
    settings.quality = QUALITY_HIGH;
    assert_true(settings_save(&file, &settings, &error));

    assert_non_null(strstr(text_of("dotfiles/topple.json"), "\"high\""));
    struct stat status;
    assert_true(lstat(STORED, &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat(STORED, &status) == 0 && (status.st_mode & 0777) == 0640);
}

static void a_write_that_fails_leaves_the_old_file_and_no_other(void **state) {
    (void)state;
    store("{}");
    assert_true(settings_load(&file, &settings, &error));
    settings.volume = 0;
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    bool is_saved = settings_save(&file, &settings, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(is_saved);

    assert_int_equal(chmod(STORED, 0400), 0);
    assert_false(settings_save(&file, &settings, &error));
    assert_string_equal(text_of(STORED), "{}");
    assert_int_equal(unlink(STORED) || rmdir("topple"), 0);
}

static void a_pipe_or_a_huge_file_is_refused(void **state) {
    (void)state;
    store("{}");
    assert_int_equal(truncate(STORED, 1 << 20), 0);
    assert_false(settings_load(&file, &settings, &error));
    assert_non_null(strstr(error.message, "64 KiB"));
    assert_int_equal(unlink(STORED) || mkfifo(STORED, 0600), 0);
    assert_false(settings_load(&file, &settings, &error));
    assert_non_null(strstr(error.message, "not an ordinary file"));
}

static void an_unusable_config_folder_gives_way_to_home(void **state) {
    (void)state;
    char expected[PATH_MAX];
    snprintf(expected, sizeof expected, "%s/.config/" STORED, folder);
    setenv("HOME", folder, 1);
    const char *values[] = {"", "relative"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        setenv("XDG_CONFIG_HOME", values[i], 1);
        assert_true(settings_load(&file, &settings, &error));
        assert_string_equal(file.path, expected);
    }
    unsetenv("XDG_CONFIG_HOME");
    unsetenv("HOME");
    const struct passwd *user = getpwuid(getuid());
    if (user) snprintf(expected, sizeof expected, "%s/.config/" STORED, user->pw_dir);
    settings_load(&file, &settings, &error);
    assert_string_equal(file.path, user ? expected : "");
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_config_folder, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(nothing_is_written_until_something_changes),
        IN_FOLDER(a_broken_or_newer_file_outlives_a_change),
        IN_FOLDER(edits_made_during_a_game_are_kept),
        IN_FOLDER(saving_changes_one_value_and_keeps_what_was_typed),
        IN_FOLDER(a_file_of_comments_alone_keeps_them_too),
        IN_FOLDER(a_link_stays_a_link_and_its_file_keeps_its_mode),
        IN_FOLDER(a_write_that_fails_leaves_the_old_file_and_no_other),
        IN_FOLDER(a_pipe_or_a_huge_file_is_refused),
        IN_FOLDER(an_unusable_config_folder_gives_way_to_home),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
