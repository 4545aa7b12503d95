#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "importer/model/formats.h"

#define ORIGIN_STEP 1024.0  // a power of two, so that a float holds its multiples

static const char BLANKS[] = " \t";

typedef struct {
    Source *source;
    Warnings *warnings;
    FILE *out;
    bool is_in_object;  // after an "o", whose groups are then only its parts
} Rewrite;

/// What follows the keyword, or NULL if the line has another.
static char *after(char *line, const char *keyword) {
    size_t length = strlen(keyword);
    if (strcspn(line, BLANKS) != length || strncmp(line, keyword, length) != 0) return NULL;
    return line + length + strspn(line + length, BLANKS);
}

static size_t count_words(const char *text) {
    size_t count = 0;
    for (; *(text += strspn(text, BLANKS)); text += strcspn(text, BLANKS)) count++;
    return count;
}

static void add_materials(const Rewrite *rewrite, char *name) {
    for (char *slash; (slash = strchr(name, '\\'));) *slash = '/';
    Error error;
    const char *added = source_add_named(rewrite->source, name, "mtl", &error);
    if (added)
        fprintf(rewrite->out, "mtllib %s\n", added);
    else
        warnings_add(rewrite->warnings, "the model lacks colours, since %s", error.message);
}

/// Assimp would pass over a bad vertex, and give its number to the next.
static bool check_geometry(char *line, bool is_ended, Error *error) {
    line[strcspn(line, "#")] = '\0';
    size_t count = count_words(line) - 1;
    if (!is_ended && (line[0] == 'v' || count < 3))
        return error_fail(error, "the file is cut short");
    if (!after(line, "v") || strchr(line, '\\') || count == 3 || count == 4 || count == 6)
        return true;
    return error_fail(error, "a vertex has %zu numbers", count);
}

/// Reads what follows a "v". Returns the rest of the line, or NULL unless it has three plain
/// coordinates and no weight.
static const char *read_vertex(const char *text, double vertex[3]) {
    for (size_t i = 0; i < 3; i++) {
        char *end;
        text += strspn(text, BLANKS);
        vertex[i] = strtod(text, &end);
        if (end == text || strchr("\r\n", *text) || !strchr(" \t\r\n#", *end)
            || !(fabs(vertex[i]) < 1e10))
            return NULL;
        text = end;
    }
    const char *fourth = text + strspn(text, BLANKS), *fifth = fourth + strcspn(fourth, " \t\r\n#");
    fifth += strspn(fifth, BLANKS);
    return fifth == fourth || !strchr("\r\n#", *fifth) ? text : NULL;
}

/// Assimp reads floats, which are 25 cm apart in the coordinates of a map. This is a round point
/// towards the model, from which no vertex is further than it is from zero.
static Vec3 find_origin(const char *text) {
    double low[3] = {HUGE_VAL, HUGE_VAL, HUGE_VAL}, high[3] = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    Vec3 origin = {0};
    for (; *(text += strspn(text, " \t\r\n")); text += strcspn(text, "\r\n")) {
        if (text[0] != 'v' || strspn(text + 1, BLANKS) == 0) continue;
        double vertex[3];
        if (!read_vertex(text + 1, vertex)) return vec3(0, 0, 0);
        float nearest[3];
        for (size_t i = 0; i < 3; i++) {
            low[i] = fmin(low[i], vertex[i]);
            high[i] = fmax(high[i], vertex[i]);
            nearest[i] = (float)(trunc(fmin(fmax(low[i], 0), high[i]) / ORIGIN_STEP) * ORIGIN_STEP);
        }
        origin = vec3(nearest[0], nearest[1], nearest[2]);
        if (vec3_length(origin) == 0) break;
    }
    return origin;
}

static void write_line(const Rewrite *rewrite, char *line) {
    Vec3 origin = rewrite->source->origin;
    double v[3];
    const char *rest =
        vec3_length(origin) > 0 && after(line, "v") ? read_vertex(line + 1, v) : NULL;
    if (rest)
        fprintf(rewrite->out, "v %.9f %.9f %.9f%s\n", v[0] - (double)origin.x,
                v[1] - (double)origin.y, v[2] - (double)origin.z, rest);
    else
        fprintf(rewrite->out, "%s\n", line);
}

static bool rewrite_line(Rewrite *rewrite, char *line, bool is_ended, Error *error) {
    line += strspn(line, BLANKS);
    for (size_t end = strlen(line); end > 0 && strchr(BLANKS, line[end - 1]);) line[--end] = '\0';
    char *object = after(line, "o"), *materials = after(line, "mtllib");
    if (object) {
        // Assimp cuts an object's name at a space, and mixes up namesakes; but not so for a group,
        // if another comes between.
        fprintf(rewrite->out, "g \x01\ng %s\n", *object ? object : "defaultobject");
        rewrite->is_in_object = true;
    } else if (materials) {
        add_materials(rewrite, materials);
    } else if (!rewrite->is_in_object || !after(line, "g")) {
        if ((line[0] == 'v' || line[0] == 'f') && !check_geometry(line, is_ended, error))
            return false;
        write_line(rewrite, line);
    }
    return true;
}

bool obj_prepare(Source *source, Warnings *warnings, Error *error) {
    Bytes text = source->files.items[0].bytes, rewritten;
    if (strlen(text.items) + 1 < text.count)  // some programs end a file with a zero
        return error_fail(error, "is not an OBJ file, which is text in UTF-8; export it again");
    char *line = text.items + strspn(text.items, "\xef\xbb\xbf");  // a byte-order mark
    source->is_from_blender = strncmp(line, "# Blender", 9) == 0;
    source->origin = find_origin(line);
    Rewrite rewrite = {source, warnings, open_memstream(&rewritten.items, &rewritten.count), false};
    if (!rewrite.out) return error_fail(error, "is too large for the memory");
    bool is_valid = true;
    for (size_t number = 1; is_valid && *line; number++) {
        char *end = line + strcspn(line, "\r\n");
        size_t break_length = strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0';
        *end = '\0';
        is_valid = rewrite_line(&rewrite, line, break_length > 0, error);
        if (!is_valid) error_set(error, "line %zu: %s; export it again", number, error->message);
        line = end + break_length;
    }
    fputs("# Assimp refuses a short file.\n", rewrite.out);
    bool is_whole = fclose(rewrite.out) == 0;
    source_replace(source, rewritten);
    return is_valid && (is_whole || error_fail(error, "is too large for the memory"));
}
