// topple-import: makes a scene from a model.
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "common/base/cli/cli.h"
#include "common/base/memory.h"
#include "common/base/output.h"
#include "common/base/progress.h"
#include "common/protocol/limits.h"
#include "common/system/atomic_file.h"
#include "common/system/disk.h"
#include "importer/bodies.h"
#include "importer/output.h"
#include "importer/overlaps.h"
#include "importer/placement.h"

// ---- The command line ----

#define DEFAULT_DENSITY 10  // kg/m^3: light enough for a pistol to move a crate
#define DEFAULT_PARTS 32

typedef struct {
    const char *model, *output, *up, *static_names;
    double scale;  // 0 if it is not given
    double density;
    int64_t max_parts;
    bool is_loose, lacks_ground, may_replace;
} Flags;

static const CliManual MANUAL = {
    .title = "make a Topple scene from a model",
    .notes =
        "An object's custom properties \"static\" (1 or 0) and \"density\" hold for it and for "
        "its children. Blender exports them to glTF with Include > Custom Properties.",
    .description =
        "Each object becomes a body, with its name, its transform and its material's colour. One "
        "that is flat or marked static becomes a mesh. One that moves becomes a box, a sphere or a "
        "cylinder if it is one, a hull if it is convex, and otherwise a compound of hulls.\n"
        "A model that reaches below the ground is raised. An STL that is over 10 units across, or "
        "200 if it is from Blender, is taken to be in millimetres.\n"
        "Besides MODEL it reads only the .bin or .mtl files that this names, in or below its "
        "folder.",
    .examples =
        (const CliEntry[]){
            {"topple-import castle.glb -o castle.json", "Import what Blender has exported."},
            {"topple-import town.obj -o town.json --static Road,Hill* --force",
             "Keep some objects still, and replace the last import."},
            {"topple-import rook.stl -o rook.json --scale 0.05", "Make 40 mm into 2 m."},
            {0},
        },
    .failure = "The scene or the list could not be written.",
    .see_also = "topple topple-server topple-server-check",
};

static bool check_flags(const Flags *flags, Error *error) {
    static const char *const axes[] = {"x", "y", "z"};
    size_t axis;
    if (flags->up && !choices_find((Choices){"an axis", axes, 3}, flags->up, &axis, error)) {
        error_prefix(error, "--up: ");
        return false;
    }
    struct stat status;
    if (disk_is_same_file(flags->output, flags->model))
        return error_fail(error, "%s: is the model itself; name another file", flags->output);
    if (stat(flags->output, &status) == 0 && !S_ISREG(status.st_mode))
        return error_fail(error, "%s: is not an ordinary file; name another", flags->output);
    if (!flags->may_replace && lstat(flags->output, &status) == 0)
        return error_fail(error, "%s: exists; name another file, or replace it with --force",
                          flags->output);
    return true;
}

/// As cli_read: returns false after printing the help or an error.
static bool read_flags(Flags *flags, int argc, char **argv, ExitStatus *status) {
    *flags = (Flags){.density = DEFAULT_DENSITY, .max_parts = DEFAULT_PARTS};
    const CliOption options[] = {
        {"MODEL", .help = "a .glb, .gltf, .obj or .stl file", .text = &flags->model,
         .required = true},
        {"-o", "FILE", "the scene to write", .text = &flags->output, .required = true},
        {"--force", .help = "replace that file if it exists", .toggle = &flags->may_replace},
        {"--scale", "METRES", "the model's unit (default 1, or 0.001 for a large STL)",
         .number = &flags->scale, .min = 1e-6, .max = 1e6},
        {"--up", "AXIS", "the model's axis that points up (default y, or z for STL)",
         .text = &flags->up, .words = "x y z"},
        {"--density", "KG_PER_M3",
         "of what moves (default " SPELL(DEFAULT_DENSITY) "; wood has 600)",
         .number = &flags->density, .min = MIN_DENSITY, .max = MAX_DENSITY},
        {"--static", "NAME,...", "objects that never move, with their children; * matches any text",
         .text = &flags->static_names},
        {"--parts", "N",
         "cut a concave object into at most N hulls (default " SPELL(DEFAULT_PARTS) ")",
         .integer = &flags->max_parts, .min = 1, .max = 1024},
        {"--loose", .help = "do not weld objects that are deep in each other",
         .toggle = &flags->is_loose},
        {"--no-ground", .help = "leave out the ground, and do not raise the model",
         .toggle = &flags->lacks_ground},
    };
    CliCommand command = {"topple-import", "Makes a scene from a glTF, OBJ or STL model.", options,
                          COUNT_OF(options), &MANUAL};
    if (!cli_read(&command, argc, argv, status)) return false;
    Error error;
    if (check_flags(flags, &error)) return true;
    *status = error_report(&error, EXIT_STATUS_BAD_INPUT);
    return false;
}

// ---- Importing ----

/// What was decided for the user.
typedef struct {
    bool is_in_millimetres, is_z_up;
    Vec3 origin;  // m: from where the bodies are given, until they are placed
    Vec3 shift;
} Decisions;

/// STL has no units. Most are in millimetres, for printing, but Blender's own unit is the metre.
static bool is_in_millimetres(const Model *model) {
    if (model->format != MODEL_STL) return false;
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < model->objects.count; i++)
        bounds =
            bounds_join(bounds, surface_bounds(&model->objects.items[i].mesh->triangles, NULL));
    return bounds_longest_side(bounds) > (model->is_from_blender ? TP_MAX_SIZE : 10);
}

static Affine choose_axes(const Flags *flags, const Model *model, Decisions *decisions) {
    decisions->is_in_millimetres = flags->scale == 0 && is_in_millimetres(model);
    decisions->is_z_up = !flags->up && model->format == MODEL_STL;
    float scale = flags->scale > 0 ? (float)flags->scale : 1;
    if (decisions->is_in_millimetres) scale = 0.001f;
    if (decisions->is_z_up || (flags->up && json_same_word(flags->up, "z")))
        return (Affine){.axes = {{scale, 0, 0}, {0, 0, -scale}, {0, scale, 0}}};
    if (flags->up && json_same_word(flags->up, "x"))
        return (Affine){.axes = {{0, scale, 0}, {-scale, 0, 0}, {0, 0, scale}}};
    return affine_scaling(scale);
}

static bool add_model(Import *import, const Flags *flags, Decisions *decisions, Error *error) {
    Model model;
    bool is_added = model_read(&model, flags->model, flags->static_names, &import->warnings, error);
    if (is_added && model.objects.count > MAX_BODIES)
        is_added = error_fail(error, "has %zu objects, and a game holds %d; export fewer",
                              model.objects.count, MAX_BODIES);
    if (is_added) {
        char stem[NAME_MAX + 1];
        const char *file = basename(flags->model);
        snprintf(stem, sizeof stem, "%.*s", (int)(strrchr(file, '.') - file), file);
        BodyOptions options = {choose_axes(flags, &model, decisions), (float)flags->density,
                               (size_t)flags->max_parts, stem};
        decisions->origin = affine_point(&options.to_world, model.origin);
        is_added = bodies_from_model(import, &model, &options, error);
    }
    model_free(&model);
    return is_added;
}

static bool make_scene(Import *import, const Flags *flags, Decisions *decisions, Error *error) {
    Scene *scene = &import->scene;
    *scene = (Scene){.world = tp_world_def_default(), .challenge.goal = SCENE_DEFAULT_GOAL};
    scene->world.has_ground = !flags->lacks_ground;
    if (!add_model(import, flags, decisions, error)
        || !placement_settle(scene, decisions->origin, &decisions->shift, error))
        return false;
    overlaps_resolve(import, !flags->is_loose);
    scene->start_view = placement_camera(scene);
    return true;
}

static bool put_text(FILE *stream, const void *context) {
    const SceneText *text = context;
    fwrite(text->text, 1, text->size, stream);
    return true;
}

static bool save(const SceneText *text, const Flags *flags, Error *error) {
    AtomicFileMode mode = flags->may_replace ? ATOMIC_FILE_REPLACE : ATOMIC_FILE_NEW;
    return atomic_file_write(flags->output, mode, put_text, text)
           || error_fail(error, "%s: cannot write the scene: %s", flags->output, strerror(errno));
}

static bool report(const Import *import, const Decisions *decisions, Error *error) {
    output_list(import);
    Vec3 shift = decisions->shift;
    size_t welds = import->scene.joints.count;
    if (decisions->is_in_millimetres) puts("read as millimetres; --scale 1 reads metres");
    if (decisions->is_z_up) puts("read with Z up; --up y keeps the axes as they are");
    if (shift.x != 0 || shift.z != 0 || shift.y < 0)
        printf("moved by (%g, %g, %g) m, to the middle of the world\n", (double)shift.x,
               (double)shift.y, (double)shift.z);
    else if (shift.y > 0)
        printf("raised by %.3g m, onto the ground\n", (double)shift.y);
    if (welds > 0)
        printf("welded %zu overlapping pair%s; --loose lets them part\n", welds,
               welds > 1 ? "s" : "");
    bool is_printed = output_flush("the list", error);
    warnings_print(&import->warnings);
    return is_printed;
}

int main(int argc, char **argv) {
    Flags flags;
    ExitStatus status = EXIT_STATUS_OK;
    if (!read_flags(&flags, argc, argv, &status)) return (int)status;

    Import import = {0};
    Decisions decisions;
    SceneText text = {0};
    Error error;
    Waiting waiting;
    waiting_begin(&waiting, "importing");
    bool is_made =
        make_scene(&import, &flags, &decisions, &error) && output_compose(&import, &text, &error);
    waiting_end(&waiting);
    if (!is_made) {
        error_prefix(&error, "%s: ", flags.model);
        status = error_report(&error, EXIT_STATUS_BAD_INPUT);
    } else if (!save(&text, &flags, &error) || !report(&import, &decisions, &error)) {
        status = error_report(&error, EXIT_STATUS_FAILED);
    }
    scene_text_free(&text);
    scene_free(&import.scene);
    array_free(&import.names);
    array_free(&import.growths);
    return (int)status;
}
