#include "importer/output.h"

#include <string.h>

#include "common/protocol/limits.h"
#include "server/scene/scene_write.h"

enum { MAX_LISTED = 40 };

/// A Scene has no names. But scene_write begins a line with each body, where its name can go.
static void copy_with_names(const Import *import, const char *text, FILE *out) {
    const char *at = strstr(text, "\"bodies\": [");
    for (size_t i = 0; i < import->names.count; i++) {
        at = strstr(at, "\n    {") + strlen("\n    {");
        fwrite(text, 1, (size_t)(at - text), out);
        fputs("\"name\": ", out);
        json_write_text(out, import->names.items[i].text);
        fputs(", ", out);
        text = at;
    }
    fputs(text, out);
}

bool output_compose(const Import *import, SceneText *text, Error *error) {
    *text = (SceneText){0};
    SceneText nameless = {0};
    FILE *out = open_memstream(&nameless.text, &nameless.size);
    if (out) scene_write(&import->scene, out);
    out = out && fclose(out) == 0 ? open_memstream(&text->text, &text->size) : NULL;
    if (out) copy_with_names(import, nameless.text, out);
    scene_text_free(&nameless);
    if (!out || fclose(out) != 0) return error_fail(error, "is too large for the memory");

    Scene read;
    if (!scene_parse_within(&read, "its scene", text->text, text->size, MAX_BODIES, error))
        return false;
    scene_free(&read);
    return true;
}

static void describe(tp_shape shape, char *out, size_t size) {
    size_t count;
    if (shape.kind == TP_COMPOUND) {
        tp_shape_parts(shape, &count);
        snprintf(out, size, "compound of %zu hulls", count);
    } else if (shape.kind == TP_MESH) {
        tp_shape_triangles(shape, &count);
        snprintf(out, size, "mesh of %zu triangle%s", count, count == 1 ? "" : "s");
    } else {
        snprintf(out, size, "%s", SHAPE_KINDS.names[shape.kind]);
    }
}

void output_list(const Import *import) {
    const Scene *scene = &import->scene;
    for (size_t i = 0; i < scene->bodies.count && i < MAX_LISTED; i++) {
        const tp_body_def *def = &scene->bodies.items[i].def;
        char shape[48], size[48], mass[24] = "static";
        describe(def->shape, shape, sizeof shape);
        Vec3 extent = shape_extent(def->shape);
        snprintf(size, sizeof size, "%.3g x %.3g x %.3g m", (double)extent.x, (double)extent.y,
                 (double)extent.z);
        if (!def->is_static)
            snprintf(mass, sizeof mass, def->mass < 100 ? "%.3g kg" : "%.0f kg", (double)def->mass);
        printf("%-25s %-24s %9s  %s\n", shape, size, mass, import->names.items[i].text);
    }
    if (scene->bodies.count > MAX_LISTED)
        printf("and %zu more\n", scene->bodies.count - MAX_LISTED);
    size_t counts[TP_MESH + 1] = {0};
    for (size_t i = 0; i < scene->bodies.count; i++)
        counts[scene->bodies.items[i].def.shape.kind]++;
    printf("%zu %s", scene->bodies.count, scene->bodies.count == 1 ? "body" : "bodies");
    const char *before = ": ";
    for (size_t kind = 0; kind <= TP_MESH; kind++) {
        if (counts[kind] == 0) continue;
        const char *plural = kind == TP_BOX || kind == TP_MESH ? "es" : "s";
        printf("%s%zu %s%s", before, counts[kind], SHAPE_KINDS.names[kind],
               counts[kind] > 1 ? plural : "");
        before = ", ";
    }
    putchar('\n');
}
