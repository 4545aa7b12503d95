#include "client/settings/settings_json.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/json/format.h"
#include "common/json/meaning.h"
#include "common/json/stream.h"
#include "common/math/scalar.h"

static const char *const QUALITIES[QUALITY_CHOICE_COUNT] = {"auto", "low", "high"};
static const char *const MOUSE_MODES[MOUSE_MODE_COUNT] = {"hold", "raw", "drag"};

/// One key of the file. Exactly one pointer is set.
typedef struct {
    const char *key;
    bool *flag;
    float *number;  // from `min` to `max`
    Name *name;
    char *text;  // of `size` bytes
    QualityChoice *quality;
    MouseMode *mouse;
    Bindings *bindings;
    float min, max;
    size_t size;
} Entry;

enum { ENTRY_COUNT = 11 };

typedef struct {
    Entry rows[ENTRY_COUNT];
} Entries;

static Entries entries_of(Settings *settings) {
    return (Entries){{
        {"name", .name = &settings->name},
        {"sensitivity", .number = &settings->sensitivity, .min = MIN_SENSITIVITY,
         .max = MAX_SENSITIVITY},
        {"invert_look", .flag = &settings->invert_look},
        {"mouse", .mouse = &settings->mouse},
        {"raw_aim", .flag = &settings->raw_aim},
        {"field_of_view", .number = &settings->field_of_view, .min = MIN_FIELD_OF_VIEW,
         .max = MAX_FIELD_OF_VIEW},
        {"volume", .number = &settings->volume, .max = 1},
        {"quality", .quality = &settings->quality},
        {"full_screen", .flag = &settings->full_screen},
        {"last_address", .text = settings->last_address, .size = sizeof settings->last_address},
        {"keys", .bindings = &settings->keys},
    }};
}

Settings settings_default(void) {
    return (Settings){
        .sensitivity = 1, .field_of_view = 60, .volume = 0.8f, .keys = bindings_default()};
}

const char *quality_choice_name(QualityChoice choice) {
    assert(choice < QUALITY_CHOICE_COUNT);
    return QUALITIES[choice];
}

// ---- Reading ----

static bool read_key(const json_t *value, Key *key, Error *error) {
    const char *name = json_string_value(value);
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
static bool read_action(const json_t *value, Action action, Bindings *given, Error *error) {
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    if (count > KEYS_PER_ACTION)
        return error_fail(error, "an action can have at most %d keys", KEYS_PER_ACTION);
    for (size_t slot = 0; slot < count; slot++) {
        Key key;
        if (!read_key(json_is_array(value) ? json_array_get(value, slot) : value, &key, error))
            return false;
        Action holder = bindings_action(given, key);
        if (holder != ACTION_COUNT)
            return error_fail(error, "\"%s\" is already the key for \"%s\"; keep one of the two",
                              key_name(key), action_name(holder));
        given->of[action][slot] = key;
    }
    return true;
}

/// An action that is left out keeps those of its default keys that no other has taken.
static bool read_bindings(json_t *object, Bindings *bindings, Error *error) {
    if (!json_is_object(object))
        return error_fail(error, ": must be an object, such as {\"forward\": [\"W\", \"Up\"]}");
    const char *names[ACTION_COUNT], *name;
    for (Action action = 0; action < ACTION_COUNT; action++) names[action] = action_name(action);
    Bindings given = {0}, result = *bindings;
    json_t *value;
    json_object_foreach(object, name, value) {
        size_t action;
        if (!choices_find((Choices){"an action", names, ACTION_COUNT}, name, &action, error)) {
            error_prefix(error, ": ");
            return false;
        }
        if (!read_action(value, (Action)action, &given, error)) {
            error_prefix(error, ".%s: ", name);
            return false;
        }
        for (int slot = 0; slot < KEYS_PER_ACTION; slot++)
            bindings_set(&result, (Action)action, slot, given.of[action][slot]);
    }
    *bindings = result;
    return true;
}

static bool read_text(const json_t *value, const Entry *entry, Error *error) {
    const char *text = json_string_value(value);
    if (!text) return error_fail(error, "must be text in double quotes");
    size_t index;
    if (entry->mouse) {
        if (!choices_find((Choices){"a mouse mode", MOUSE_MODES, COUNT_OF(MOUSE_MODES)}, text,
                          &index, error))
            return false;
        *entry->mouse = (MouseMode)index;
        return true;
    }
    if (entry->quality) {
        if (!choices_find((Choices){"a quality", QUALITIES, COUNT_OF(QUALITIES)}, text, &index,
                          error))
            return false;
        *entry->quality = (QualityChoice)index;
        return true;
    }
    size_t longest = entry->name ? MAX_NAME_BYTES : entry->size - 1;
    if (strlen(text) > longest) return error_fail(error, "must be at most %zu bytes long", longest);
    if (entry->name) {
        *entry->name = name_from(text);
    } else {
        text_copy_trimmed(entry->text, entry->size, text);
    }
    return true;
}

static bool read_scalar(const json_t *value, const Entry *entry, Error *error) {
    if (entry->flag)
        return json_to_flag(value, entry->flag) || error_fail(error, "must be true or false");
    if (!entry->number) return read_text(value, entry, error);
    double number;
    // The margin is for limits that a float cannot hold exactly.
    if (!json_to_number(value, &number) || number < (double)entry->min * (1 - 1e-7)
        || number > (double)entry->max) {
        error_set(error, "must be a number from %g to %g", (double)entry->min, (double)entry->max);
        return json_hint_decimal_comma(value, error);
    }
    *entry->number = float_max((float)number, entry->min);
    return true;
}

static bool read_entry(const char *key, json_t *value, Settings *settings, Error *error) {
    Entries entries = entries_of(settings);
    const char *keys[ENTRY_COUNT + 1] = {[ENTRY_COUNT] = "format"};
    for (size_t i = 0; i < ENTRY_COUNT; i++) keys[i] = entries.rows[i].key;
    size_t index;
    if (!choices_find((Choices){"a setting", keys, COUNT_OF(keys)}, key, &index, error))
        return false;
    if (index == ENTRY_COUNT) return true;

    const Entry *entry = &entries.rows[index];
    if (entry->bindings ? read_bindings(value, entry->bindings, error)
                        : read_scalar(value, entry, error))
        return true;
    error_prefix(error, "%s%s", key, entry->bindings ? "" : ": ");
    return false;
}

static bool check_root(json_t *root, Error *error) {
    if (!json_is_object(root))
        return error_fail(error, "must hold an object, such as {\"format\": 1, \"volume\": 0.5}");
    const json_t *format = json_member(root, "format");
    double number;
    return !format || (json_to_number(format, &number) && number == SETTINGS_FORMAT)
           || error_fail(error, "format: must be %d", SETTINGS_FORMAT);
}

/// A blank text is an empty object. Returns NULL on failure.
static json_t *parse_source(const JsonSource *source, Error *error) {
    double format = json_find_format(source);
    if (format > SETTINGS_FORMAT) {
        error_set(error,
                  "format: %g is of a newer Topple, and this one reads up to %d; update Topple",
                  format, SETTINGS_FORMAT);
        return NULL;
    }
    JsonStream stream = json_stream_open(source, source->size);
    if (json_stream_is_at_end(&stream)) return json_object();
    json_t *root = json_stream_parse(&stream, error);
    if (root && check_root(root, error) && json_stream_finish(&stream, error)) return root;
    json_decref(root);
    return NULL;
}

bool settings_parse(const char *text, size_t size, Settings *settings, Error *error) {
    *settings = settings_default();
    JsonSource source;
    if (!json_source_open(&source, text, size, error)) return false;
    json_t *root = parse_source(&source, error), *value;
    json_source_free(&source);
    bool is_sound = root != NULL;
    if (is_sound) {
        const char *key;
        Error later;
        json_object_foreach(root, key, value) {
            is_sound &= read_entry(key, value, settings, is_sound ? error : &later);
        }
    }
    json_decref(root);
    return is_sound;
}

// ---- Writing ----

static json_t *bindings_to_json(const Bindings *bindings) {
    json_t *object = json_object();
    for (Action action = 0; action < ACTION_COUNT; action++) {
        json_t *list = json_array();
        for (int slot = 0; slot < KEYS_PER_ACTION; slot++) {
            const char *name = key_name(bindings->of[action][slot]);
            if (name) json_array_append_new(list, json_string(name));
        }
        json_object_set_new(object, action_name(action), list);
    }
    return object;
}

static json_t *entry_to_json(const Entry *entry) {
    if (entry->flag) return json_boolean(*entry->flag);
    if (entry->number)
        return json_real((double)float_clamp(*entry->number, entry->min, entry->max));
    if (entry->name) return json_string(name_from(entry->name->text).text);
    if (entry->quality) return json_string(quality_choice_name(*entry->quality));
    if (entry->mouse) return json_string(MOUSE_MODES[*entry->mouse]);
    if (entry->bindings) return bindings_to_json(entry->bindings);
    text_make_safe(entry->text);
    return json_string(entry->text);
}

json_t *settings_to_json(const Settings *settings) {
    Settings copy = *settings;
    Entries entries = entries_of(&copy);
    json_t *root = json_pack("{si}", "format", SETTINGS_FORMAT);
    for (size_t i = 0; i < ENTRY_COUNT; i++)
        json_object_set_new(root, entries.rows[i].key, entry_to_json(&entries.rows[i]));
    return root;
}
