#include <string.h>

#include "client/settings/settings_json.h"
#include "common/base/memory.h"
#include "tests/support/folder.h"
#include "tests/support/test.h"

static Settings parse(const char *text) {
    Settings settings;
    Error error;
    if (!settings_parse(text, strlen(text), &settings, &error)) fail_msg("%s", error.message);
    return settings;
}

static void check_format1(const Settings *settings) {
    assert_string_equal(settings->name.text, "민준");
    assert_near(settings->sensitivity, 2.5, 0);
    assert_near(settings->field_of_view, 75, 0);
    assert_near(settings->volume, 0.25, 0);
    assert_true(settings->invert_look && settings->full_screen);
    assert_int_equal(settings->quality, QUALITY_LOW);
    assert_string_equal(settings->last_address, "192.0.2.7:7500");
    // The numbers are GLFW's.
    const Bindings keys = {{{'I', 328},
                            {'K'},
                            {'J'},
                            {'L'},
                            {266},
                            {341},
                            {KEY_MOUSE + 3},
                            {KEY_MOUSE + 1, ' '},
                            {294},
                            {';'},
                            {'3'},
                            {KEY_MOUSE + 2},
                            {'T'},
                            {'`'},
                            {'H'},
                            {KEY_NONE}}};
    assert_memory_equal(&settings->keys, &keys, (ACTION_FULL_SCREEN + 1) * sizeof keys.of[0]);
    // It was written before the lab, and has other uses for some of the lab's default keys.
    assert_int_equal(bindings_action(&settings->keys, 'L'), ACTION_RIGHT);
    assert_int_equal(bindings_action(&settings->keys, key_from_name("F2")), ACTION_LAB);
    assert_int_equal(settings->keys.of[ACTION_DRAG][0], KEY_NONE);
}

static void format_1_is_read_and_survives_being_written(void **state) {
    (void)state;
    char text[4096] = "";
    read_file(FIXTURES "/format1.json", text, sizeof text);
    Settings settings = parse(text);
    check_format1(&settings);

    settings = parse(settings_to_json(settings).text);
    check_format1(&settings);
}

static void the_stored_file_with_every_key_keeps_its_meaning(void **state) {
    (void)state;
    char text[4096] = "";
    read_file(FIXTURES "/format1_every_key.json", text, sizeof text);
    Settings settings = parse(text);
    assert_string_equal(settings.name.text, "Ada");
    assert_string_equal(settings.last_address, "192.0.2.7");
    assert_true(settings.sensitivity == 2 && settings.field_of_view == 90 && settings.volume == 0);
    assert_true(settings.invert_look && settings.full_screen && settings.quality == QUALITY_HIGH);
    // Its actions have the letters, the digits and then F1 onwards, which is 290 to GLFW.
    for (int i = 0; i <= ACTION_NETWORK; i++) {
        Key later = i < 36 ? '0' + i - 26 : 290 + i - 36;
        assert_int_equal(settings.keys.of[i][0], i < 26 ? 'A' + i : later);
    }
}

static void settings_are_read_as_people_type_and_save_them(void **state) {
    (void)state;
#define TYPED                                                                                      \
    "// mine\r\n{\"Format\": \"1\", \"NAME\": \"민준\", /* low */ \"volume\": \"2.5e-1\",\r"     \
    "\"Quality\": \"Low\", \"invert_look\": True, \"Keys\": {\"Fire\": [\" f \",],},}"
    static const char narrow[] = "\xef\xbb\xbf" TYPED;
    static const uint16_t wide[] = u"\ufeff" TYPED;
    uint16_t swapped[COUNT_OF(wide)];
    for (size_t i = 0; i < COUNT_OF(wide); i++)
        swapped[i] = (uint16_t)(wide[i] << 8 | wide[i] >> 8);
    Error error;
    const void *files[] = {narrow, wide, swapped};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Settings settings;
        size_t size = i == 0 ? sizeof narrow - 1 : sizeof wide - 2;
        if (!settings_parse(files[i], size, &settings, &error)) fail_msg("%s", error.message);
        assert_string_equal(settings.name.text, "민준");
        assert_true(settings.volume == 0.25f && settings.quality == QUALITY_LOW);
        assert_true(settings.invert_look && settings.keys.of[ACTION_FIRE][0] == 'F');
    }
    assert_false(settings_parse((const char *)(wide + 1), sizeof wide - 4, &(Settings){0}, &error));
    assert_non_null(strstr(error.message, "no byte-order mark; save it as UTF-8"));
    assert_near(parse("\n// nothing yet").volume, 0.8f, 0);
}

static void what_is_left_out_has_its_default(void **state) {
    (void)state;
    Settings settings = parse("{\"sensitivity\": 0.1, \"keys\": {\"fire\": \"space\"}}");
    assert_near(settings.sensitivity, 0.1f, 0);
    assert_near(settings.field_of_view, 60, 0);
    assert_int_equal(settings.quality, QUALITY_AUTO);
    assert_int_equal(bindings_action(&settings.keys, 'W'), ACTION_FORWARD);
    assert_int_equal(bindings_action(&settings.keys, ' '), ACTION_FIRE);
    assert_int_equal(bindings_action(&settings.keys, 'E'), ACTION_UP);
    assert_int_equal(bindings_action(&settings.keys, KEY_MOUSE), ACTION_COUNT);
}

static void a_fault_is_named_with_its_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{\n  \"volume\" 1\n}", "line 2, column 12: expected ':'"},
        {"{\"volume\": 1, \"volume\": 0}", "column 23: \"volume\" is given twice"},
        {"{\"keys\": {\"up\": [], \"UP\": []}}", "\"UP\" is given twice, once as \"up\""},
        {"{\"volume\": 0,5}", "column 12: 0,5 looks like a decimal comma; write 0.5"},
        {"{\"Volume\": \"0,5\"}", "Volume: must be a number from 0 to 1; \"0,5\" looks like a"},
        {"{“volume”: 1}", "curly quotes"},
        {"{'volume': 1}", "single quotes"},
        {"{} {}", "expected nothing after"},
        {"{\"new\": 1, \"new\": 1, \"Format\": \"2\"}", "format: 2 is of a newer Topple"},
        {"[]", "must hold an object"},
        {"{\"format\": 2, \"new\": 1}", "format: 2 is of a newer Topple"},
        {"{\"format\": \"one\"}", "format: must be 1"},
        {"{\"volum\": 1}", "\"volum\" is not a setting; did you mean \"volume\"?"},
        {"{\"fov\": 90}", "use name, sensitivity, invert_look, mouse, raw_aim, field_of_view"},
        {"{\"volume\": 80}", "volume: must be a number from 0 to 1"},
        {"{\"volume\": \"loud\"}", "volume: must be a number"},
        {"{\"sensitivity\": 0}", "sensitivity: must be a number from 0.1 to 10"},
        {"{\"field_of_view\": 1e300}", "field_of_view: must be a number from 40 to 110"},
        {"{\"invert_look\": 1}", "invert_look: must be true or false"},
        {"{\"quality\": \"ultra\"}", "quality: \"ultra\" is not a quality; use auto, low or high"},
        {"{\"name\": 7}", "name: must be text"},
        {"{\"name\": \"가나다라마바사아자차카타파하가나다\"}", "name: must be at most 48 bytes"},
        {"{\"keys\": []}", "keys: must be an object"},
        {"{\"keys\": {\"foward\": []}}", "keys: \"foward\" is not an action; did you mean \"forw"},
        {"{\"keys\": {\"up\": [\"Spcae\"]}}", "keys.up: \"Spcae\" is not a key; did you mean \"Sp"},
        {"{\"keys\": {\"up\": [32]}}", "keys.up: must be a list of keys' names"},
        {"{\"keys\": {\"up\": [\"Esc\"]}}", "Esc always opens the menu"},
        {"{\"keys\": {\"up\": [\"A\", \"B\", \"C\"]}}", "at most 2 keys"},
        {"{\"keys\": {\"up\": [\"X\"], \"down\": [\"x\"]}}", "is already the key for \"up\""},
        {"{\"\\u001b[2J\": 1}", "\"?[2J\" is not a setting"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Settings settings;
        Error error;
        assert_false(settings_parse(cases[i][0], strlen(cases[i][0]), &settings, &error));
        if (!strstr(error.message, cases[i][1])) fail_msg("%s: %s", cases[i][0], error.message);
    }
}

static void one_bad_value_costs_only_itself(void **state) {
    (void)state;
    const char *text = "{\"volume\": 9, \"name\": \"Ada\", \"quality\": 1}";
    Settings settings;
    Error error;
    assert_false(settings_parse(text, strlen(text), &settings, &error));
    assert_non_null(strstr(error.message, "volume"));
    assert_string_equal(settings.name.text, "Ada");
    assert_near(settings.volume, 0.8f, 0);
}

static void each_key_has_a_name_of_its_own(void **state) {
    (void)state;
    int named = 0;
    for (Key key = -1; key <= KEY_LIMIT; key++) {
        if (!key_name(key)) continue;
        assert_int_equal(key_from_name(key_name(key)), key);
        named++;
    }
    assert_int_equal(named, 120 - 1 + 8);  // GLFW's keys but Esc, and its buttons
}

static void no_default_key_has_two_actions(void **state) {
    (void)state;
    Bindings keys = bindings_default();
    for (Action action = 0; action < ACTION_COUNT; action++) {
        assert_int_equal(bindings_action(&keys, keys.of[action][0]), action);
        if (keys.of[action][1] != KEY_NONE)
            assert_int_equal(bindings_action(&keys, keys.of[action][1]), action);
    }
}

static void binding_a_key_takes_it_from_its_last_action(void **state) {
    (void)state;
    Bindings keys = bindings_default();
    assert_true(bindings_set(&keys, ACTION_CHAT, 1, 'W'));
    assert_int_equal(keys.of[ACTION_FORWARD][0], KEY_NONE);
    assert_int_equal(bindings_action(&keys, 'W'), ACTION_CHAT);
    assert_int_equal(bindings_action(&keys, KEY_NONE), ACTION_COUNT);
    assert_false(bindings_set(&keys, ACTION_CHAT, 1, -1));   // an unknown key
    assert_false(bindings_set(&keys, ACTION_CHAT, 1, 256));  // Esc
    assert_int_equal(keys.of[ACTION_CHAT][1], 'W');
}

static void raw_aim_and_raw_motion_are_off_unless_asked_for(void **state) {
    (void)state;
    Settings settings = parse("{\"format\": 1}");
    assert_true(settings.mouse == MOUSE_HELD && !settings.raw_aim);
    assert_int_equal(parse("{\"mouse\": \"raw\"}").mouse, MOUSE_RAW);
    settings = parse("{\"mouse\": \"Drag\", \"raw_aim\": true}");
    SettingsJson json = settings_to_json(settings);
    assert_non_null(strstr(json.text, "\"mouse\": \"drag\""));
    assert_non_null(strstr(json.text, "\"raw_aim\": true"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_1_is_read_and_survives_being_written),
        cmocka_unit_test(the_stored_file_with_every_key_keeps_its_meaning),
        cmocka_unit_test(settings_are_read_as_people_type_and_save_them),
        cmocka_unit_test(what_is_left_out_has_its_default),
        cmocka_unit_test(a_fault_is_named_with_its_place),
        cmocka_unit_test(one_bad_value_costs_only_itself),
        cmocka_unit_test(each_key_has_a_name_of_its_own),
        cmocka_unit_test(no_default_key_has_two_actions),
        cmocka_unit_test(binding_a_key_takes_it_from_its_last_action),
        cmocka_unit_test(raw_aim_and_raw_motion_are_off_unless_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
