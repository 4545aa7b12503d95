#include "client/settings/settings_json.h"

#include <assert.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/json/reader.h"
#include "common/math/scalar.h"

enum { SETTINGS_FORMAT = 1 };

static const char *const QUALITIES[QUALITY_CHOICE_COUNT] = {"auto", "low", "high"};
static const char *const MOUSE_MODES[MOUSE_MODE_COUNT] = {"hold", "raw", "drag"};

typedef enum { KIND_FLAG, KIND_NUMBER, KIND_CHOICE, KIND_NAME, KIND_TEXT, KIND_KEYS } SettingKind;

/// One key of the file, which is named after its field.
typedef struct {
    const char *key;
    size_t offset, size;
    SettingKind kind;
    float min, max;   // of a number
    Choices choices;  // in the order of the field's enum
} Setting;

#define FIELD(name) #name, offsetof(Settings, name), sizeof(((Settings *)0)->name)

static const Setting SETTINGS[] = {
    {FIELD(name), .kind = KIND_NAME},
    {FIELD(sensitivity), KIND_NUMBER, .min = MIN_SENSITIVITY, .max = MAX_SENSITIVITY},
    {FIELD(invert_look), .kind = KIND_FLAG},
    {FIELD(mouse), KIND_CHOICE, .choices = {"a mouse mode", MOUSE_MODES, MOUSE_MODE_COUNT}},
    {FIELD(raw_aim), .kind = KIND_FLAG},
    {FIELD(field_of_view), KIND_NUMBER, .min = MIN_FIELD_OF_VIEW, .max = MAX_FIELD_OF_VIEW},
    {FIELD(volume), KIND_NUMBER, .max = 1},
    {FIELD(quality), KIND_CHOICE, .choices = {"a quality", QUALITIES, QUALITY_CHOICE_COUNT}},
    {FIELD(full_screen), .kind = KIND_FLAG},
    {FIELD(last_address), .kind = KIND_TEXT},
    {FIELD(keys), .kind = KIND_KEYS},
};

static void *field_of(const Settings *settings, const Setting *setting) {
    return (char *)settings + setting->offset;
}

Settings settings_default(void) {
    return (Settings){
        .sensitivity = 1, .field_of_view = 60, .volume = 0.8f, .keys = bindings_default()};
}

const char *quality_choice_name(QualityChoice choice) {
    assert(choice < QUALITY_CHOICE_COUNT);
    return QUALITIES[choice];
}

bool settings_merge(Settings *into, const Settings *before, const Settings *after) {
    bool has_changed = false;
    for (const Setting *setting = SETTINGS; setting < SETTINGS + COUNT_OF(SETTINGS); setting++) {
        const char *old = field_of(before, setting), *new = field_of(after, setting);
        bool is_text = setting->kind == KIND_NAME || setting->kind == KIND_TEXT;
        if ((is_text ? strcmp(old, new) : memcmp(old, new, setting->size)) == 0) continue;
        memcpy(field_of(into, setting), new, setting->size);
        has_changed = true;
    }
    return has_changed;
}

// ---- Reading ----

static bool read_key(const Json *value, Key *key, Error *error) {
    const char *name = value->text;
    if (!name)
        return error_fail(error,
                          "must be a list of keys' names in quotes, such as [\"Up\", \"1\"]");
    *key = key_from_name(name);
    if (*key != KEY_NONE) return true;
    if (json_same_word(name, "Esc") || json_same_word(name, "Escape"))
        return error_fail(error, "Esc always opens the menu; choose another key");
    // Any one letter resembles any other.
    for (Key near = 0; strlen(name) > 2 && near < KEY_LIMIT; near++)
        if (key_name(near) && text_resembles(name, key_name(near)))
            return error_fail(error, "\"%s\" is not a key; did you mean \"%s\"?", name,
                              key_name(near));
    return error_fail(error,
                      "\"%.60s\" is not a key; use its name on a US keyboard, such as \"W\", "
                      "\"F5\", \"Left Shift\" or \"Right Mouse\"",
                      name);
}

/// `given` has only the keys that the file has named so far.
static bool read_action(const Json *value, Action action, Bindings *given, Error *error) {
    bool is_list = value->kind == JSON_KIND_LIST;
    size_t count = is_list ? value->count : 1;
    if (count > KEYS_PER_ACTION)
        return error_fail(error, "an action can have at most %d keys", KEYS_PER_ACTION);
    for (size_t slot = 0; slot < count; slot++) {
        Key key;
        if (!read_key(is_list ? &value->items[slot] : value, &key, error)) return false;
        Action holder = bindings_action(given, key);
        if (holder != ACTION_COUNT)
            return error_fail(error, "\"%s\" is already the key for \"%s\"; keep one of the two",
                              key_name(key), action_name(holder));
        given->of[action][slot] = key;
    }
    return true;
}

/// An action that is left out keeps those of its default keys that no other has taken.
static bool read_bindings(const Json *object, Bindings *bindings, Error *error) {
    if (object->kind != JSON_KIND_OBJECT)
        return error_fail(error, ": must be an object, such as {\"forward\": [\"W\", \"Up\"]}");
    const char *names[ACTION_COUNT];
    for (Action action = 0; action < ACTION_COUNT; action++) names[action] = action_name(action);
    Bindings given = {0}, result = *bindings;
    for (size_t i = 0; i < object->count; i++) {
        const char *name = object->items[i].key;
        size_t action;
        if (!choices_find((Choices){"an action", names, ACTION_COUNT}, name, &action, error)) {
            error_prefix(error, ": ");
            return false;
        }
        if (!read_action(&object->items[i], (Action)action, &given, error)) {
            error_prefix(error, ".%s: ", name);
            return false;
        }
        for (int slot = 0; slot < KEYS_PER_ACTION; slot++)
            bindings_set(&result, (Action)action, slot, given.of[action][slot]);
    }
    *bindings = result;
    return true;
}

static bool read_text(const char *text, const Setting *setting, void *field, Error *error) {
    if (!text) return error_fail(error, "must be text in double quotes");
    if (setting->kind == KIND_CHOICE) {
        size_t index;
        if (!choices_find(setting->choices, text, &index, error)) return false;
        *(unsigned *)field = (unsigned)index;
    } else if (strlen(text) >= setting->size) {
        return error_fail(error, "must be at most %zu bytes long", setting->size - 1);
    } else if (setting->kind == KIND_NAME) {
        *(Name *)field = name_from(text);
    } else {
        text_copy_trimmed(field, setting->size, text);
    }
    return true;
}

static bool read_scalar(const Json *value, const Setting *setting, void *field, Error *error) {
    if (setting->kind == KIND_FLAG)
        return json_to_flag(value, field) || error_fail(error, "must be true or false");
    if (setting->kind != KIND_NUMBER) return read_text(value->text, setting, field, error);
    double number, min = (double)setting->min, max = (double)setting->max;
    // The margin is for limits that a float cannot hold exactly.
    if (!json_to_number(value, &number) || number < min * (1 - 1e-7) || number > max) {
        error_set(error, "must be a number from %g to %g", min, max);
        return json_hint_decimal_comma(value, error);
    }
    *(float *)field = float_max((float)number, setting->min);
    return true;
}

static bool read_setting(const Json *member, Settings *settings, Error *error) {
    const char *keys[] = {[COUNT_OF(SETTINGS)] = "format"};
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) keys[i] = SETTINGS[i].key;
    size_t index;
    if (!choices_find((Choices){"a setting", keys, COUNT_OF(keys)}, member->key, &index, error))
        return false;
    if (index == COUNT_OF(SETTINGS)) return true;

    const Setting *setting = &SETTINGS[index];
    bool is_keys = setting->kind == KIND_KEYS;
    if (is_keys ? read_bindings(member, &settings->keys, error)
                : read_scalar(member, setting, field_of(settings, setting), error))
        return true;
    error_prefix(error, "%s%s", member->key, is_keys ? "" : ": ");
    return false;
}

static bool read_root(JsonReader *reader, Json *root, Error *error) {
    double number = json_find_format(reader);
    if (number > SETTINGS_FORMAT)
        return error_fail(
            error, "format: %g is of a newer Topple, and this one reads up to %d; update Topple",
            number, SETTINGS_FORMAT);
    if (!json_read_tree(reader, root, error)) return false;
    if (root->kind != JSON_KIND_OBJECT)
        return error_fail(error, "must hold an object, such as {\"format\": 1, \"volume\": 0.5}");
    const Json *format = json_member(root, "format");
    return !format || (json_to_number(format, &number) && number == SETTINGS_FORMAT)
           || error_fail(error, "format: must be %d", SETTINGS_FORMAT);
}

bool settings_parse(const char *text, size_t size, Settings *settings, Error *error) {
    *settings = settings_default();
    JsonReader reader;
    if (!json_open(&reader, text, size, SIZE_MAX, error)) return false;
    Json root = {0};
    Error later;
    bool has_root = read_root(&reader, &root, error), is_valid = has_root;
    for (size_t i = 0; has_root && i < root.count; i++)
        is_valid &= read_setting(&root.items[i], settings, is_valid ? error : &later);
    json_free(&root);
    json_close(&reader);
    return is_valid;
}

// ---- Writing ----

static void write_bindings(FILE *out, const Bindings *bindings) {
    for (Action action = 0; action < ACTION_COUNT; action++) {
        fprintf(out, "%s\n    \"%s\": [", action == 0 ? "{" : ",", action_name(action));
        for (int slot = 0, written = 0; slot < KEYS_PER_ACTION; slot++) {
            const char *name = key_name(bindings->of[action][slot]);
            if (name) fprintf(out, "%s\"%s\"", written++ > 0 ? ", " : "", name);
        }
        fputs("]", out);
    }
    fputs("\n  }", out);
}

static void write_value(FILE *out, const Setting *setting, void *field) {
    if (setting->kind == KIND_TEXT) text_make_safe(field);
    switch (setting->kind) {
    case KIND_FLAG: fputs(*(bool *)field ? "true" : "false", out); break;
    case KIND_NUMBER:
        fprintf(out, "%g", (double)float_clamp(*(float *)field, setting->min, setting->max));
        break;
    case KIND_CHOICE: json_write_text(out, setting->choices.names[*(unsigned *)field]); break;
    case KIND_NAME: json_write_text(out, name_from(field).text); break;
    case KIND_TEXT: json_write_text(out, field); break;
    case KIND_KEYS: write_bindings(out, field); break;
    }
}

SettingsJson settings_to_json(Settings settings) {
    SettingsJson json = {""};
    FILE *out = fmemopen(json.text, sizeof json.text, "w");
    if (!out) abort();  // out of memory
    fprintf(out, "{\n  \"format\": %d", SETTINGS_FORMAT);
    for (const Setting *setting = SETTINGS; setting < SETTINGS + COUNT_OF(SETTINGS); setting++) {
        fprintf(out, ",\n  \"%s\": ", setting->key);
        write_value(out, setting, field_of(&settings, setting));
    }
    fputs("\n}", out);
    fclose(out);
    return json;
}
