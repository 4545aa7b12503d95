#include "importer/bodies.h"

#include <float.h>

#include "importer/body_names.h"
#include "importer/shape/shape_cache.h"
#include "server/scene/convert.h"

/// The object's surface in its body's axes, whose pose is written. The origin stays the object's,
/// unless that is away from it, as it is where a format has no transforms.
static Triangles place_surface(const ModelObject *object, const Affine *to_world, bool has_origin,
                               Pose *pose) {
    Affine whole = affine_join(to_world, &object->transform), deformation;
    *pose = affine_split(&whole, &deformation);
    Bounds bounds = surface_bounds(&object->mesh->triangles, &deformation);
    float margin = bounds_longest_side(bounds) / 100;
    Vec3 corner = vec3(margin, margin, margin);
    if (!has_origin || !bounds_meet(bounds, (Bounds){vec3_negate(corner), corner})) {
        Vec3 centre = bounds_centre(bounds);
        deformation.origin = vec3_negate(centre);
        pose->position = vec3_add(pose->position, quat_rotate(pose->orientation, centre));
    }
    return surface_transform(&object->mesh->triangles, &deformation);
}

static float choose_mass(float wanted, const char *name, Warnings *warnings) {
    float mass = float_clamp(wanted, TP_MIN_MASS, TP_MAX_MASS);
    if (mass != wanted)
        warnings_add(warnings, "\"%s\" would weigh %.3g kg, and gets the %s, %.7g kg", name,
                     (double)wanted, mass < wanted ? "most" : "least", (double)mass);
    return mass;
}

static void add_body(Import *import, const ModelObject *object, const Solid *solid, Pose pose,
                     BodyName name) {
    tp_body_def def = tp_body_def_default();
    def.shape = solid->shape;
    def.position = vec3_to_physics(
        vec3_add(pose.position, quat_rotate(pose.orientation, solid->pose.position)));
    def.orientation = quat_to_physics(quat_mul(pose.orientation, solid->pose.orientation));
    def.is_static = def.shape.kind == TP_MESH;
    if (!def.is_static)
        def.mass =
            choose_mass(object->properties.density * solid->volume, name.text, &import->warnings);
    geometries_keep(&import->scene.geometries, def.shape);
    array_push(&import->scene.bodies, (SceneBody){.def = def, .colour = object->mesh->colour});
    array_push(&import->names, name);
    array_push(&import->growths, solid->growth);
}

/// A point or a line has none, even if rounding gives it some area.
static bool has_size(const Triangles *surface) {
    float length = bounds_longest_side(surface_bounds(surface, NULL));
    return surface_area(surface) >= float_max(1e-8f, 2e-6f * length * length);
}

static bool check_size(const Triangles *surface, Pose pose, Error *error) {
    float size = bounds_longest_side(surface_bounds(surface, NULL));
    if (size <= TP_MAX_STATIC_SIZE && isfinite(surface_area(surface))
        && vec3_is_finite(pose.position) && isfinite(pose.orientation.w))
        return true;
    return error_fail(error, "is over %g m across; give a smaller --scale",
                      (double)TP_MAX_STATIC_SIZE);
}

static void warn_of_rounding(const Triangles *surface, Pose pose, const char *name,
                             Warnings *warnings) {
    float distance = vec3_length(pose.position), rounding = distance * FLT_EPSILON / 2;
    float size = bounds_longest_side(surface_bounds(surface, NULL));
    if (rounding > float_max(size / 100, 0.001f))
        warnings_add(warnings,
                     "\"%s\" is %.0f m from the origin, where rounding moves it by up to %.2g m; "
                     "export it from nearer",
                     name, (double)distance, (double)rounding);
}

bool bodies_from_model(Import *import, const Model *model, const BodyOptions *options,
                       Error *error) {
    BodyName *names = body_names_choose(model, options->name);
    ShapeCache cache = {options->max_parts, &import->warnings, NULL};
    bool is_valid = true;
    for (size_t i = 0; is_valid && i < model->objects.count; i++) {
        ModelObject object = model->objects.items[i];
        if (object.properties.density == 0) object.properties.density = options->density;
        Pose pose;
        Triangles surface =
            place_surface(&object, &options->to_world, model->format == MODEL_GLTF, &pose);
        is_valid = check_size(&surface, pose, error);
        warn_of_rounding(&surface, pose, names[i].text, &import->warnings);
        if (is_valid && has_size(&surface)) {
            ShapeRequest request = {names[i].text, object.properties.mobility,
                                    quat_unrotate(pose.orientation, vec3(0, 1, 0))};
            const Solid *solid = shape_cache_get(&cache, surface, request, error);
            is_valid = solid != NULL;
            if (solid) add_body(import, &object, solid, pose, names[i]);
        } else {
            warnings_add(&import->warnings, "\"%s\" has no size, and is left out", names[i].text);
            array_free(&surface);
        }
        if (!is_valid) error_prefix(error, "\"%s\" ", names[i].text);
    }
    shape_cache_free(&cache);
    free(names);
    if (is_valid && import->names.count == 0)
        return error_fail(error, "has no object with any size; give a larger --scale");
    return is_valid;
}
