// `topple-server check`: validates a scene, and warns of what is probably a mistake.

#include <stdio.h>

#include "common/base/memory.h"
#include "common/base/output.h"
#include "common/base/progress.h"
#include "common/base/text.h"
#include "common/protocol/limits.h"
#include "server/app/check_bonds.h"
#include "server/app/check_layout.h"
#include "server/app/check_terrain.h"
#include "server/app/commands.h"
#include "server/replication/shapes/list.h"
#include "server/scene/convert.h"
#include "server/scene/scene_file.h"

#define HULL_TOLERANCE 5e-4f  // m: any hull leaves out a point that stands out by less

static const CliManual MANUAL = {
    .notes = "The format is in scenes.md of the manual, in /usr/share/doc/topple.",
    .examples =
        (const CliEntry[]){{"topple-server check my.json", "See what is wrong with a scene."},
                           {"topple-server check castle --strict", "Fail on a warning too."},
                           {0}},
    .title = "validate a scene",
    .description =
        "It loads the scene as every other command does, and prints a summary. Then it "
        "warns of movable bodies that overlap another body or the ground, or begin under terrain, "
        "of a valley that the ground covers, of bodies at "
        "rest with nothing to hold them up, of bonded structures that cannot bear their own "
        "weight, of mortar that bonds to nothing, of joints that begin apart, break at once or do "
        "nothing, of an "
        "angle that looks like degrees, of a velocity or a force that is ignored, of a hull that "
        "was simplified, and of a "
        "scene that is too large to host. It lists the first ten of each kind, and counts the "
        "rest.",
    .files = (const CliEntry[]){{"/usr/share/topple/scene.schema.json",
                                 "The JSON Schema of a scene, for editors."},
                                {0}},
    .failure = "There was a warning, with --strict, or the report could not be written.",
    .see_also = "topple-server topple-server-scenes topple-server-sim",
};

static const char *plural(size_t count, const char *one, const char *many) {
    return count == 1 ? one : many;
}

static void print_summary(const Scene *scene, const char *name) {
    size_t bodies = scene->bodies.count, fixed = 0;
    for (size_t i = 0; i < bodies; i++) fixed += scene->bodies.items[i].def.is_static;
    size_t built = scene->builder_starts.count > 0 ? bodies - scene->builder_starts.items[0] : 0;
    char safe_name[512];
    text_copy_trimmed(safe_name, sizeof safe_name, name);
    printf("%s: a valid scene of %zu %s (%zu static, %zu from builders) and %zu %s", safe_name,
           bodies, plural(bodies, "body", "bodies"), fixed, built, scene->shots.count,
           plural(scene->shots.count, "shot", "shots"));
    if (scene->joints.count > 0)
        printf(", with %zu %s", scene->joints.count,
               plural(scene->joints.count, "joint", "joints"));
    size_t tuned = 0;
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++)
        tuned += shot_is_tuned(&scene->tunings.of[type]);
    if (tuned > 0) printf(", with %zu %s of shot tuned", tuned, plural(tuned, "type", "types"));
    if (scene->lesson.count > 0)
        printf(", with a lesson in %u %s", scene->lesson.count,
               plural(scene->lesson.count, "part", "parts"));
    putchar('\n');
}

/// To the millimetre, and never as -0.
static double rounded(float metres) {
    return round((double)metres * 1000) / 1000 + 0;
}

static void print_place(tp_vec3 at) {
    printf(" at [%.7g, %.7g, %.7g]", rounded(at.x), rounded(at.y), rounded(at.z));
}

/// NULL for a body that is not from a group.
static const Origin *find_origin(const Scene *scene, uint32_t id) {
    for (size_t i = 0; i < scene->origins.count; i++) {
        const Origin *origin = &scene->origins.items[i];
        if (id >= origin->first && id < origin->first + origin->count) return origin;
    }
    return NULL;
}

static void print_name(const Scene *scene, uint32_t id) {
    size_t builders = scene->builder_starts.count;
    while (builders > 0 && scene->builder_starts.items[builders - 1] > id) builders--;
    const Origin *origin = find_origin(scene, id);
    if (builders == 0)
        printf("bodies[%u]", id);
    else if (origin && origin->builder == ORIGIN_LISTED)
        printf("groups.%s.bodies[%u] in builders[%zu]", origin->group, id - origin->first,
               builders - 1);
    else if (origin)
        printf("body %u of groups.%s.builders[%u] in builders[%zu]", id - origin->first,
               origin->group, origin->builder, builders - 1);
    else
        printf("body %u of builders[%zu]", id - scene->builder_starts.items[builders - 1],
               builders - 1);
}

static void print_body(const Scene *scene, uint32_t id) {
    print_name(scene, id);
    print_place(scene->bodies.items[id].def.position);
}

static void print_overlaps(const Scene *scene, const LayoutFaults *faults, bool has_valley) {
    for (size_t i = 0; i < faults->overlap_count && i < LAYOUT_MAX_LISTED; i++) {
        Overlap overlap = faults->overlaps[i];
        printf("warning: ");
        print_body(scene, overlap.body);
        printf(" overlaps ");
        if (overlap.other == LAYOUT_GROUND && has_valley
            && scene->bodies.items[overlap.body].def.position.y < 0)
            printf("the ground, which fills all below y = 0; \"ground\": false removes it");
        else if (overlap.other == LAYOUT_GROUND)
            printf("the ground; a position is that of the %s",
                   scene->bodies.items[overlap.body].def.shape.geometry ? "shape's own origin"
                                                                        : "centre");
        else
            print_body(scene, overlap.other);
        putchar('\n');
    }
    if (faults->overlap_count > LAYOUT_MAX_LISTED)
        printf("warning: and %s%zu more %s\n", faults->is_cut_short ? "at least " : "",
               faults->overlap_count - LAYOUT_MAX_LISTED,
               plural(faults->overlap_count - LAYOUT_MAX_LISTED, "overlap", "overlaps"));
}

static void print_hanging(const Scene *scene, const LayoutFaults *faults) {
    for (size_t i = 0; i < faults->hanging_count && i < LAYOUT_MAX_LISTED; i++) {
        printf("warning: ");
        print_body(scene, faults->hanging[i].body);
        puts(faults->hanging[i].is_on_another ? " rests only on bodies that hang in the air"
                                              : " hangs in the air, and will fall");
    }
    if (faults->hanging_count > LAYOUT_MAX_LISTED)
        printf("warning: and %zu more in the air\n", faults->hanging_count - LAYOUT_MAX_LISTED);
}

static void print_joint(const Scene *scene, uint32_t id) {
    printf("warning: joint %u, a %s on ", id, tp_joint_kind_name(scene->joints.items[id].def.kind));
    print_body(scene, scene->joints.items[id].b);
}

static void print_rest(size_t count, const char *what) {
    if (count > LAYOUT_MAX_LISTED)
        printf("warning: and %zu more %s\n", count - LAYOUT_MAX_LISTED, what);
}

static void print_terrain(const Scene *scene, const TerrainFaults *faults) {
    for (size_t i = 0; i < faults->valley_count && i < LAYOUT_MAX_LISTED; i++) {
        printf("warning: ");
        print_body(scene, faults->valleys[i].terrain);
        printf(" dips %.3g m below the ground, which covers that part; raise it, or add "
               "\"ground\": false\n",
               (double)faults->valleys[i].depth);
    }
    print_rest(faults->valley_count, "that dip below the ground");
    for (size_t i = 0; i < faults->buried_count && i < LAYOUT_MAX_LISTED; i++) {
        printf("warning: ");
        print_body(scene, faults->buried[i].body);
        printf(" is under the terrain, ");
        print_body(scene, faults->buried[i].other);
        puts("; raise it above the surface");
    }
    print_rest(faults->buried_count, "under the terrain");
}

static void print_strains(const Scene *scene, const LayoutFaults *faults) {
    for (size_t i = 0; i < faults->strain_count && i < LAYOUT_MAX_LISTED; i++) {
        Strain strain = faults->strains[i];
        bool is_bent = strain.angle_error > strain.error;
        print_joint(scene, strain.joint);
        printf(", begins %.3g %s from where its %s allow, and will jerk\n",
               (double)(is_bent ? strain.angle_error : strain.error), is_bent ? "rad" : "m",
               is_bent ? "axis and limits" : "anchors, length and limits");
    }
    print_rest(faults->strain_count, "that will jerk");
}

static void print_breaks(const Scene *scene, const LayoutFaults *faults) {
    for (size_t i = 0; i < faults->break_count && i < LAYOUT_MAX_LISTED; i++) {
        print_joint(scene, faults->breaks[i]);
        puts(", breaks at once under its load; raise its \"break_force\" or \"break_torque\"");
    }
    print_rest(faults->break_count, "that break at once");
}

static void print_bonds(const Scene *scene, const BondFaults *faults) {
    for (size_t i = 0; i < faults->collapse_count && i < LAYOUT_MAX_LISTED; i++) {
        Collapse collapse = faults->collapses[i];
        printf("warning: a structure cannot bear its own weight: the bond");
        print_place(collapse.point);
        printf(", of ");
        print_name(scene, collapse.body);
        printf(" to %s", collapse.other == BOND_GROUND ? "the ground" : "");
        if (collapse.other != BOND_GROUND) print_name(scene, collapse.other);
        printf(", breaks at %.0f%% of its %.7g Pa; ", 100 * (double)collapse.share,
               (double)collapse.strength);
        if (collapse.enough > 0)
            printf(
                "put a prop with mortar under it, or give it all a \"mortar\" of at least %.0f\n",
                (double)collapse.enough);
        else
            puts("put a prop with mortar under it, or make it lighter");
    }
    print_rest(faults->collapse_count, "that cannot bear their own weight");
    for (size_t i = 0; i < faults->idle_count && i < LAYOUT_MAX_LISTED; i++) {
        printf("warning: ");
        print_body(scene, faults->idle[i]);
        puts(scene->lists_bonds
                 ? " has mortar but no bond; the scene's \"bonds\" must list each one"
                 : " has mortar that bonds to nothing; lay a flat face of it within 3 cm of the "
                   "ground, or of a body that has mortar too");
    }
    print_rest(faults->idle_count, "with mortar that bonds to nothing");
}

/// A winch may well turn by 31.4 radians, but seldom by a round 30.
static bool looks_like_degrees(float angle) {
    return fabsf(angle) >= 10 && fabsf(angle) <= 360 && fmodf(angle, 5) == 0;
}

/// These four return how many they found.
static size_t print_idle_joints(const Scene *scene) {
    size_t count = 0;
    for (uint32_t id = 0; id < scene->joints.count; id++) {
        const SceneJoint *joint = &scene->joints.items[id];
        if (body_is_dynamic(&scene->bodies.items[joint->b].def)
            || (joint->a != SCENE_WORLD && body_is_dynamic(&scene->bodies.items[joint->a].def))
            || count++ >= LAYOUT_MAX_LISTED)
            continue;
        print_joint(scene, id);
        puts(", does nothing, since neither of its sides can be pushed");
    }
    print_rest(count, "joints that do nothing");
    return count;
}

static size_t print_degrees(const Scene *scene) {
    size_t count = 0;
    for (uint32_t id = 0; id < scene->joints.count; id++) {
        const tp_joint_def *def = &scene->joints.items[id].def;
        if (def->kind != TP_JOINT_HINGE && def->kind != TP_JOINT_BALL) continue;
        const struct {
            const char *key;
            float value;
        } angles[] = {{"limits", def->high},
                      {"limits", def->low},
                      {"cone", def->cone},
                      {"target", def->target}};
        size_t i = 0;
        while (i < COUNT_OF(angles) && !looks_like_degrees(angles[i].value)) i++;
        if (i == COUNT_OF(angles) || count++ >= LAYOUT_MAX_LISTED) continue;
        double value = (double)angles[i].value;
        print_joint(scene, id);
        printf(", has %g as its \"%s\", in radians; for %g degrees, write %.4g\n", value,
               angles[i].key, value, value * M_PI / 180);
    }
    print_rest(count, "with an angle that may be in degrees");
    return count;
}

static size_t print_ignored(const Scene *scene) {
    size_t count = 0;
    for (uint32_t id = 0; id < scene->bodies.count; id++) {
        const tp_body_def *def = &scene->bodies.items[id].def;
        bool moves =
            !physics_vec3_is_zero(def->velocity) || !physics_vec3_is_zero(def->angular_velocity);
        bool is_forced = !physics_vec3_is_zero(def->force) || !physics_vec3_is_zero(def->torque);
        bool is_stuck = def->is_static && moves;
        if (!(is_stuck || (is_forced && !body_is_dynamic(def))) || count++ >= LAYOUT_MAX_LISTED)
            continue;
        printf("warning: ");
        print_body(scene, id);
        if (is_stuck)
            puts(" is static, so its velocity is ignored; \"kinematic\": true would keep it");
        else
            printf(" is %s, so its force and torque are ignored\n",
                   def->is_static ? "static" : "kinematic");
    }
    print_rest(count, "with a velocity or a force that is ignored");
    return count;
}

/// m by which a hull misses one of its points, if it had too many; else 0.
static float hull_error(tp_shape shape) {
    if (shape.kind != TP_HULL) return 0;
    size_t count;
    tp_shape_vertices(shape, &count);
    float error = tp_shape_get_details(shape).error;
    return count == TP_MAX_HULL_VERTICES || error > HULL_TOLERANCE ? error : 0;
}

/// The most, of the shape or its parts.
static float simplification_error(tp_shape shape) {
    size_t count;
    const tp_part *parts = tp_shape_parts(shape, &count);
    float error = hull_error(shape);
    for (size_t i = 0; i < count; i++) error = float_max(error, hull_error(parts[i].shape));
    return error;
}

static size_t print_simplified(const Scene *scene) {
    size_t count = 0;
    const tp_geometry *last = NULL;
    for (uint32_t id = 0; id < scene->bodies.count; id++) {
        tp_shape shape = scene->bodies.items[id].def.shape;
        if (!shape.geometry || shape.geometry == last) continue;  // once for a builder
        last = shape.geometry;
        float error = simplification_error(shape);
        if (error == 0 || count++ >= LAYOUT_MAX_LISTED) continue;
        printf("warning: ");
        print_body(scene, id);
        printf(" has a hull that was simplified to at most %d vertices, which leaves points up to "
               "%.2g m outside it\n",
               TP_MAX_HULL_VERTICES, (double)error);
    }
    print_rest(count, "with a simplified hull");
    return count;
}

static bool print_excess(size_t count, size_t limit, const char *what) {
    if (count > limit)
        printf("warning: too large to host or play, where the limit is %zu %s; sim runs it\n",
               limit, what);
    return count > limit;
}

static bool print_excess_of_shapes(const Scene *scene) {
    Game game;
    Error error;
    if (scene->geometries.count == 0 || !game_create(&game, scene, (GameOptions){0}, &error))
        return false;
    bool fits = shape_list_check(&game, &error);
    game_destroy(&game);
    if (!fits) printf("warning: sim runs it, but it %s\n", error.message);
    return !fits;
}

/// Returns whether there was anything to warn of.
static bool print_warnings(const Scene *scene, LayoutFaults faults, TerrainFaults terrain,
                           BondFaults bonds) {
    bool is_too_large = print_excess(scene->bodies.count, MAX_BODIES, "bodies");
    is_too_large |= print_excess(scene->joints.count, MAX_JOINTS, "joints");
    is_too_large |= print_excess_of_shapes(scene);
    print_terrain(scene, &terrain);
    print_overlaps(scene, &faults, terrain.valley_count > 0);
    print_hanging(scene, &faults);
    print_strains(scene, &faults);
    print_breaks(scene, &faults);
    print_bonds(scene, &bonds);
    size_t useless = print_idle_joints(scene);
    useless += print_degrees(scene);
    useless += print_ignored(scene);
    useless += print_simplified(scene);
    if (faults.is_cut_short) puts("warning: the bodies are too crowded to check them all");
    bool has_warned = is_too_large || faults.overlap_count > 0 || faults.hanging_count > 0
                      || faults.strain_count > 0 || faults.break_count > 0 || useless > 0
                      || terrain.valley_count > 0 || terrain.buried_count > 0
                      || bonds.collapse_count > 0 || bonds.idle_count > 0 || faults.is_cut_short;
    if (!has_warned) puts("no warnings");
    return has_warned;
}

ExitStatus check_main(int argc, char **argv) {
    const char *name = NULL;
    bool is_strict = false;
    const CliOption options[] = {
        {"SCENE", .help = "a JSON file, or a built-in scene's name", .text = &name,
         .required = true},
        {"--strict", .help = "exit with status 1 if there is a warning", .toggle = &is_strict},
    };
    CliCommand command = {"topple-server check",
                          "Validates a scene, and warns of bodies that overlap or hang in the air.",
                          options, COUNT_OF(options), &MANUAL};
    ExitStatus status;
    if (!cli_read(&command, argc, argv, &status)) return status;

    Scene scene;
    Error error;
    Waiting waiting;
    waiting_begin(&waiting, "checking");
    bool is_loaded = scene_file_load(&scene, name, &error);
    LayoutFaults faults = is_loaded ? layout_check(&scene) : (LayoutFaults){0};
    TerrainFaults terrain = is_loaded ? terrain_check(&scene) : (TerrainFaults){0};
    BondFaults bonds = is_loaded && !faults.is_cut_short ? bonds_check(&scene) : (BondFaults){0};
    waiting_end(&waiting);
    if (!is_loaded) return error_report(&error, EXIT_STATUS_BAD_INPUT);
    print_summary(&scene, name);
    bool has_warned = print_warnings(&scene, faults, terrain, bonds);
    scene_free(&scene);
    if (!output_flush("the report", &error)) return error_report(&error, EXIT_STATUS_FAILED);
    return has_warned && is_strict ? EXIT_STATUS_FAILED : EXIT_STATUS_OK;
}
