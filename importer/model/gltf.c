// Leaves of a glTF only what makes bodies, so that nothing else in it can fail the import.
#include <ctype.h>
#include <jansson.h>
#include <limits.h>
#include <string.h>

#include "common/base/memory.h"
#include "importer/model/formats.h"

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

/// Takes the chunk at the start of `rest`, if that has a whole one.
static Bytes take_chunk(Bytes *rest) {
    if (rest->count < CHUNK_HEADER_BYTES) return (Bytes){0};
    Bytes chunk = {rest->items + CHUNK_HEADER_BYTES, read_uint32(rest->items)};
    if (chunk.count > rest->count - CHUNK_HEADER_BYTES) return (Bytes){0};
    *rest = (Bytes){chunk.items + chunk.count, rest->count - CHUNK_HEADER_BYTES - chunk.count};
    return chunk;
}

static bool fail_version(Error *error) {
    return error_fail(error, "is not glTF 2.0; export it as that");
}

/// Both results point into `file`. Only a GLB has `binary`.
static bool split_file(Bytes file, Bytes *text, Bytes *binary, Error *error) {
    size_t mark = strspn(file.items, "\xef\xbb\xbf");
    *text = (Bytes){file.items + mark, file.count - mark};
    *binary = (Bytes){0};
    if (strncmp(file.items, "glTF", 4) != 0) return true;
    if (file.count >= GLB_HEADER_BYTES && read_uint32(file.items + 4) != 2)
        return fail_version(error);
    if (file.count < GLB_HEADER_BYTES || file.count < read_uint32(file.items + 8))
        return error_fail(error, "is cut short after %zu bytes; export it again", file.count);
    Bytes rest = {file.items + GLB_HEADER_BYTES, file.count - GLB_HEADER_BYTES};
    *text = take_chunk(&rest);
    *binary = take_chunk(&rest);
    return text->items || error_fail(error, "is damaged; export it again");
}

/// Assimp would misread these without a word.
static bool check_extensions(const json_t *root, Error *error) {
    static const char *const unread[] = {"KHR_mesh_quantization", "EXT_meshopt_compression",
                                         "KHR_meshopt_compression", "EXT_mesh_gpu_instancing"};
    const json_t *used = json_object_get(root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        const char *name = json_string_value(json_array_get(used, i));
        for (size_t j = 0; name && j < COUNT_OF(unread); j++)
            if (strcmp(name, unread[j]) == 0)
                return error_fail(error, "uses %s, which cannot be read; export it without", name);
    }
    return true;
}

static void decode_uri(const char *uri, char path[PATH_MAX]) {
    size_t length = 0;
    for (; *uri && length + 1 < PATH_MAX; uri++) {
        bool is_escape =
            uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        path[length++] = (char)(is_escape ? strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri);
        if (is_escape) uri += 2;
    }
    path[length] = '\0';
}

static bool add_buffers(Source *source, const json_t *buffers, Bytes binary, Error *error) {
    for (size_t i = 0; i < json_array_size(buffers); i++) {
        json_t *buffer = json_array_get(buffers, i);
        const char *uri = json_string_value(json_object_get(buffer, "uri")), *name;
        char path[PATH_MAX] = "its binary chunk";
        if (uri && strncmp(uri, "data:", 5) == 0) continue;
        if (uri) {
            decode_uri(uri, path);
            name = source_add_named(source, path, "bin glbin glbuf", error);
            if (!name) return false;
        } else {
            Bytes copy = {memory_allocate(binary.count + 1, 1), i == 0 ? binary.count : 0};
            if (copy.count > 0) memcpy(copy.items, binary.items, copy.count);
            binary.count = 0;
            name = source_add(source, copy, "bin");
        }
        size_t size = source->files.items[source->files.count - 1].bytes.count;
        if ((double)size < json_number_value(json_object_get(buffer, "byteLength")))
            return error_fail(error, "%.200s is cut short after %zu bytes; export it again", path,
                              size);
        json_object_set_new(buffer, "uri", json_string(name));
    }
    return true;
}

/// With several parents to a node, a small file could hold any number of objects.
static bool check_parents(const json_t *nodes, Error *error) {
    size_t count = json_array_size(nodes), twice = count;
    bool *has_parent = memory_allocate(count, sizeof *has_parent);
    for (size_t i = 0; i < count; i++) {
        const json_t *children = json_object_get(json_array_get(nodes, i), "children");
        for (size_t j = 0; j < json_array_size(children); j++) {
            size_t child = (size_t)json_integer_value(json_array_get(children, j));
            if (child >= count) continue;
            if (has_parent[child]) twice = child;
            has_parent[child] = true;
        }
    }
    free(has_parent);
    return twice == count
           || error_fail(error, "nodes[%zu] has two parents; export it again", twice);
}

static void remove_members(json_t *object, const char *const *keys) {
    for (; *keys; keys++) json_object_del(object, *keys);
}

/// A node also takes the name and the custom properties of its mesh, where it lacks its own.
static void simplify_node(json_t *node, const json_t *meshes) {
    remove_members(node, (const char *[]){"skin", "camera", "extensions", NULL});
    const json_t *index = json_object_get(node, "mesh");
    const json_t *mesh = index ? json_array_get(meshes, (size_t)json_integer_value(index)) : NULL;
    json_t *name = json_object_get(node, "name"), *extras = json_object();
    if (json_string_length(name) == 0) name = json_object_get(mesh, "name");
    json_object_set_new(node, "name",
                        json_string(json_string_length(name) > 0 ? json_string_value(name) : " "));
    json_object_update(extras, json_object_get(mesh, "extras"));
    json_object_update(extras, json_object_get(node, "extras"));
    json_object_set_new(node, "extras", extras);
}

/// Only its colour stays. One whose colour is all in a texture gets no name, as Assimp's default.
static json_t *simplify_material(const json_t *material) {
    const json_t *metallic = json_object_get(material, "pbrMetallicRoughness");
    const json_t *glossy = json_object_get(json_object_get(material, "extensions"),
                                           "KHR_materials_pbrSpecularGlossiness");
    json_t *colour = glossy ? json_object_get(glossy, "diffuseFactor")
                            : json_object_get(metallic, "baseColorFactor");
    bool is_white = true;
    for (size_t i = 0; colour && i < 3; i++)
        is_white &= json_number_value(json_array_get(colour, i)) == 1;
    if (is_white
        && (json_object_get(glossy, "diffuseTexture")
            || json_object_get(metallic, "baseColorTexture")))
        return json_object();
    return json_pack("{s:s, s:{s:O*}}", "name", "colour", "pbrMetallicRoughness", "baseColorFactor",
                     colour);
}

static void simplify(json_t *root) {
    remove_members(root, (const char *[]){"animations", "skins", "cameras", "images", "textures",
                                          "samplers", "extensions", NULL});
    // With a fault in "asset", Assimp would try its readers of all other formats.
    json_object_set_new(root, "asset", json_pack("{s:s}", "version", "2.0"));
    json_t *nodes = json_object_get(root, "nodes"), *materials = json_object_get(root, "materials");
    for (size_t i = 0; i < json_array_size(nodes); i++)
        simplify_node(json_array_get(nodes, i), json_object_get(root, "meshes"));
    for (size_t i = 0; i < json_array_size(materials); i++)
        json_array_set_new(materials, i, simplify_material(json_array_get(materials, i)));
}

bool gltf_prepare(Source *source, Error *error) {
    Bytes text, binary;
    if (!split_file(source->files.items[0].bytes, &text, &binary, error)) return false;
    json_error_t fault;
    json_t *root = json_loadb(text.items, text.count, JSON_DISABLE_EOF_CHECK, &fault);
    if (!root)
        return error_fail(error, "%s: line %d: %s; export it again",
                          json_error_code(&fault) == json_error_premature_end_of_input
                              ? "is cut short"
                              : "is not valid glTF",
                          fault.line, fault.text);
    const char *version =
        json_string_value(json_object_get(json_object_get(root, "asset"), "version"));
    bool is_valid = ((version && version[0] == '2') || fail_version(error))
                    && check_extensions(root, error)
                    && check_parents(json_object_get(root, "nodes"), error)
                    && add_buffers(source, json_object_get(root, "buffers"), binary, error);
    if (is_valid) {
        simplify(root);
        size_t size = json_dumpb(root, NULL, 0, JSON_COMPACT);
        Bytes simple = {memory_allocate(size + 1, 1), size};
        json_dumpb(root, simple.items, size, JSON_COMPACT);
        source_replace(source, simple);
    }
    json_decref(root);
    return is_valid;
}
