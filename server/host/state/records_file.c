#include "server/host/state/records_file.h"

#include <errno.h>
#include <inttypes.h>

#include <jansson.h>

#include "common/protocol/round.h"
#include "common/system/state_folder.h"

bool records_file_write(FILE *file, const Records *records) {
    json_t *list = json_array();
    for (const Record *each = records->items; each < records->items + records->count; each++)
        json_array_append_new(list, json_pack("{s:s, s:o, s:i}", "scene", each->scene.text,
                                              "layout", json_sprintf("%016" PRIx64, each->layout),
                                              "shots", (int)each->shots));
    json_t *root = json_pack("{s:i, s:o}", "format", STATE_FORMAT, "records", list);
    bool is_written = json_dumpf(root, file, JSON_INDENT(2)) == 0 && putc('\n', file) != EOF;
    json_decref(root);
    return is_written;
}

static bool unpack(json_t *root, Records *records, json_error_t *fault) {
    json_t *list;
    if (json_unpack_ex(root, fault, 0, "{s:o}", "records", &list)) return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *scene, *layout;
        int shots;
        if (json_unpack_ex(json_array_get(list, i), fault, 0, "{s:s, s:s, s:i}", "scene", &scene,
                           "layout", &layout, "shots", &shots))
            return false;
        if (shots > 0 && shots <= MAX_ROUND_COUNT)
            records_set(records,
                        &(Record){name_from(scene), strtoull(layout, NULL, 16), (uint32_t)shots});
    }
    return true;
}

bool records_file_read(const char *path, Records *records, Error *error) {
    json_error_t fault;
    errno = 0;
    json_t *root = json_load_file(path, 0, &fault);
    if (!root && errno == ENOENT) return true;
    bool is_later = json_integer_value(json_object_get(root, "format")) > STATE_FORMAT;
    bool is_read = root && !is_later && unpack(root, records, &fault);
    json_decref(root);
    if (is_later)
        return error_fail(error, "%s: a later release of Topple wrote it; use that release", path);
    return is_read
           || error_fail(error, "%s: cannot read the records: %s; mend the file, or move it away",
                         path, fault.text);
}
