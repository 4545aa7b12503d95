#include "importer/model/model.h"

#include <assimp/material.h>
#include <fnmatch.h>
#include <string.h>

#include "common/base/memory.h"
#include "importer/model/assimp_read.h"
#include "importer/model/formats.h"
#include "server/scene/body.h"

/// A node that waits its turn, with what it takes from its parents.
typedef struct {
    const struct aiNode *node;
    Affine transform;
    Properties properties;
} Pending;

typedef struct {
    char *text;
    bool has_matched;
} Pattern;

typedef struct {
    Model *model;
    const Source *source;
    const struct aiScene *scene;
    ARRAY(Pattern) patterns;
    Warnings *warnings;
} Reader;

// ---- Meshes ----

static uint32_t encode_channel(float value, bool is_linear) {
    value = value > 0 ? float_min(value, 1) : 0;
    if (is_linear)
        value = value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
    return (uint32_t)lroundf(255 * value);
}

/// Assimp makes up a material where there is none, and where an OBJ's file of them is missing.
static bool read_material(const Reader *reader, const struct aiMesh *mesh, Vec3 *colour) {
    if (mesh->mMaterialIndex >= reader->scene->mNumMaterials
        || (reader->source->format == MODEL_OBJ && reader->source->files.count == 1))
        return false;
    const struct aiMaterial *material = reader->scene->mMaterials[mesh->mMaterialIndex];
    struct aiString name;
    struct aiColor4D diffuse;
    if (aiGetMaterialString(material, AI_MATKEY_NAME, &name) != aiReturn_SUCCESS
        || strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0
        || aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &diffuse) != aiReturn_SUCCESS)
        return false;
    *colour = vec3(diffuse.r, diffuse.g, diffuse.b);
    return true;
}

/// The material's, times the mean of any that the vertices have.
static uint32_t colour_of(const Reader *reader, const struct aiMesh *mesh) {
    Vec3 colour = vec3(1, 1, 1), mean = colour;
    const struct aiColor4D *painted = mesh->mColors[0];
    if (!read_material(reader, mesh, &colour) && !painted) return NO_COLOUR;
    for (unsigned i = 0; painted && i < mesh->mNumVertices; i++)
        mean = vec3_lerp(mean, vec3(painted[i].r, painted[i].g, painted[i].b), 1 / (float)(i + 1));
    colour = vec3_mul(colour, mean);
    // Other programs write an OBJ's colours as they show them.
    bool is_linear = reader->source->format == MODEL_GLTF || reader->source->is_from_blender;
    return encode_channel(colour.x, is_linear) << 16 | encode_channel(colour.y, is_linear) << 8
           | encode_channel(colour.z, is_linear);
}

static bool add_triangles(const struct aiMesh *mesh, Triangles *out, float *area, Error *error) {
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices != 3) continue;
        Triangle triangle;
        for (size_t j = 0; j < 3; j++) {
            if (face->mIndices[j] >= mesh->mNumVertices)
                return error_fail(error, "has a face with a missing vertex; export it again");
            struct aiVector3D vertex = mesh->mVertices[face->mIndices[j]];
            triangle.corners[j] = vec3(vertex.x, vertex.y, vertex.z);
            if (!vec3_is_finite(triangle.corners[j]))
                return error_fail(error, "has a vertex that is not finite; export it again");
        }
        *area += triangle_area(triangle);
        array_push(out, triangle);
    }
    return true;
}

/// Assimp has a mesh for each material of an object.
static bool join_meshes(const Reader *reader, const struct aiNode *node, ModelMesh *joined,
                        Error *error) {
    float most_area = -1;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = reader->scene->mMeshes[node->mMeshes[i]];
        float area = 0;
        if (!add_triangles(mesh, &joined->triangles, &area, error)) return false;
        if (area > most_area) joined->colour = colour_of(reader, mesh);
        most_area = float_max(most_area, area);
    }
    return true;
}

// ---- Nodes ----

/// Without those that Assimp or an exporter makes up.
static const char *name_of(const Reader *reader, const struct aiNode *node) {
    const char *name = node->mName.data;
    bool is_made_up =
        !node->mParent && (reader->source->format != MODEL_GLTF || strcmp(name, "ROOT") == 0);
    if (reader->source->format == MODEL_OBJ)
        is_made_up |= strcmp(name, "defaultobject") == 0 || strcmp(name, "default") == 0;
    return is_made_up ? "" : name;
}

static bool is_named_static(Reader *reader, const char *name) {
    bool is_named = false;
    for (size_t i = 0; i < reader->patterns.count; i++) {
        Pattern *pattern = &reader->patterns.items[i];
        if (strcmp(pattern->text, name) == 0 || fnmatch(pattern->text, name, FNM_CASEFOLD) == 0)
            is_named = pattern->has_matched = true;
    }
    return is_named;
}

static bool visit(Reader *reader, Pending *at, Error *error) {
    const struct aiNode *node = at->node;
    const struct aiMatrix4x4 *m = &node->mTransformation;
    Affine own = {{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
                  {m->a4, m->b4, m->c4}};
    at->transform = affine_join(&at->transform, &own);
    const char *name = name_of(reader, node);
    if (!properties_read(node->mMetaData, &at->properties, error)) return false;
    if (is_named_static(reader, name)) at->properties.mobility = MOBILITY_STATIC;
    if (node->mNumMeshes == 0) return true;

    ModelMesh *mesh = &reader->model->meshes.items[node->mMeshes[0]];  // instances share all
    if (mesh->triangles.count == 0 && !join_meshes(reader, node, mesh, error)) return false;
    if (mesh->triangles.count == 0) {
        warnings_add(reader->warnings, "\"%s\" has no faces, and is left out", name);
        return true;
    }
    ModelObject object = {memory_allocate(strlen(name) + 1, 1), mesh, at->transform,
                          at->properties};
    memcpy(object.name, name, strlen(name));
    array_push(&reader->model->objects, object);
    return true;
}

static bool visit_all(Reader *reader, Error *error) {
    ARRAY(Pending) stack = {0};
    if (reader->scene->mRootNode)
        array_push(&stack, (Pending){reader->scene->mRootNode, affine_scaling(1), {0}});
    array_resize(&reader->model->meshes, reader->scene->mNumMeshes);
    bool is_valid = true;
    while (is_valid && stack.count > 0) {
        Pending at = array_pop(&stack);
        is_valid = visit(reader, &at, error);
        if (!is_valid) error_prefix(error, "\"%.200s\" ", name_of(reader, at.node));
        for (unsigned i = at.node->mNumChildren; i-- > 0;)
            array_push(&stack, (Pending){at.node->mChildren[i], at.transform, at.properties});
    }
    array_free(&stack);
    if (is_valid && reader->model->objects.count == 0)
        return error_fail(error, "has no object with faces; export the meshes too");
    return is_valid;
}

static bool check_matches(const Reader *reader, Error *error) {
    const Model *model = reader->model;
    for (size_t i = 0; i < reader->patterns.count; i++) {
        const Pattern *pattern = &reader->patterns.items[i];
        if (pattern->has_matched) continue;
        const char **names = (const char **)memory_allocate(model->objects.count, sizeof *names);
        for (size_t j = 0; j < model->objects.count; j++) names[j] = model->objects.items[j].name;
        error_set(error, "--static: no object is named \"%s\"; %s", pattern->text,
                  text_advise(pattern->text, names, model->objects.count).text);
        free((void *)names);
        return false;
    }
    return true;
}

static bool read_objects(Reader *reader, const char *static_names, Error *error) {
    char *names = static_names ? strdup(static_names) : NULL;
    for (char *rest = names; rest;) array_push(&reader->patterns, (Pattern){strsep(&rest, ","), 0});
    bool is_read = visit_all(reader, error) && check_matches(reader, error);
    array_free(&reader->patterns);
    free(names);
    return is_read;
}

static bool prepare(Source *source, Warnings *warnings, Error *error) {
    if (source->format == MODEL_GLTF) return gltf_prepare(source, error);
    if (source->format == MODEL_OBJ) return obj_prepare(source, warnings, error);
    return stl_prepare(source, error);
}

bool model_read(Model *model, const char *path, const char *static_names, Warnings *warnings,
                Error *error) {
    Source source;
    Reader reader = {.model = model, .source = &source, .warnings = warnings};
    if (source_read(&source, path, error) && prepare(&source, warnings, error))
        reader.scene = assimp_read(&source, error);
    *model = (Model){.format = source.format,
                     .is_from_blender = source.is_from_blender,
                     .origin = source.origin};
    bool is_read = reader.scene && read_objects(&reader, static_names, error);
    aiReleaseImport(reader.scene);
    source_free(&source);
    return is_read;
}

void model_free(Model *model) {
    for (size_t i = 0; i < model->objects.count; i++) free(model->objects.items[i].name);
    for (size_t i = 0; i < model->meshes.count; i++) array_free(&model->meshes.items[i].triangles);
    array_free(&model->objects);
    array_free(&model->meshes);
}
