// The `sim` command, over any engine that has an adapter.

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "common/base/cli/cli.h"
#include "common/base/memory.h"
#include "common/system/clock.h"
#include "server/host/launch.h"
#include "server/host/output/report.h"
#include "server/scene/convert.h"
#include "server/scene/scene_file.h"
#include "tests/bench/peers/peer.h"

typedef struct {
    const char *command, *scene, *trace;
    int64_t ticks, threads, every;
} Flags;

/// Shot i has the slot body_count + i. Those from `spent` to before `fired` are in flight.
typedef struct {
    Peer *peer;
    size_t body_count;
    SceneShots shots;
    ShotTunings tunings;
    size_t spent, fired;
    int64_t tick;
} Sim;

static void add_shot(Sim *sim, size_t index) {
    const SceneShot *shot = &sim->shots.items[index];
    ShotSpec spec = shot_tuned(&sim->tunings, shot->type);
    tp_body_def def = {
        .shape = tp_sphere(spec.radius),
        .position = vec3_to_physics(shot->camera.position),
        .orientation = quat_to_physics(quat_identity()),
        .velocity = vec3_to_physics(shot_muzzle_velocity(&spec, shot->camera.orientation)),
        .mass = spec.mass,
        .friction = SHOT_FRICTION,
        .restitution = SHOT_RESTITUTION,
        .linear_damping = spec.linear_damping,
        .angular_damping = SHOT_ANGULAR_DAMPING,
    };
    peer_add(sim->peer, sim->body_count + index, &def);
}

static void renew_shots(Sim *sim) {
    const SceneShot *shots = sim->shots.items;
    while (sim->spent < sim->fired && shots[sim->spent].tick + SHOT_LIFETIME_TICKS <= sim->tick)
        peer_remove(sim->peer, sim->body_count + sim->spent++);
    while (sim->fired < sim->shots.count && shots[sim->fired].tick <= sim->tick)
        add_shot(sim, sim->fired++);
}

static bool suits_adapters(const tp_joint_def *def) {
    return (def->kind == TP_JOINT_BALL || def->kind == TP_JOINT_HINGE) && def->turned.w == 1
           && def->turns == 0 && def->motor.limit == 0 && def->friction == 0 && def->stiffness == 0
           && def->damping == 0 && isinf(def->break_force) && isinf(def->break_torque)
           && !def->collide;
}

static bool check_joints(const Scene *scene, const char *name, Error *error) {
    for (size_t i = 0; i < scene->joints.count; i++)
        if (!suits_adapters(&scene->joints.items[i].def))
            return error_fail(
                error, "%s: joint %zu: the adapters have only plain balls and hinges, with limits",
                name, i);
    return true;
}

static bool check_shapes(const Scene *scene, const char *name, Error *error) {
    for (size_t i = 0; i < scene->bodies.count; i++) {
        tp_shape_kind kind = scene->bodies.items[i].def.shape.kind;
        if (kind == TP_CYLINDER || kind == TP_COMPOUND)
            return error_fail(error, "%s: body %zu: the adapters have no %s", name, i,
                              SHAPE_KINDS.names[kind]);
    }
    return true;
}

/// Like Topple's own `sim`, it frees the scene's bodies before the first step.
static bool sim_create(Sim *sim, const Flags *flags, Error *error) {
    Scene scene;
    if (!scene_file_load(&scene, flags->scene, error)) return false;
    if (!check_shapes(&scene, flags->scene, error) || !check_joints(&scene, flags->scene, error)) {
        scene_free(&scene);
        return false;
    }
    scene.world.threads = (int)flags->threads;
    *sim = (Sim){.peer = peer_create(&scene.world, scene.bodies.count + scene.shots.count),
                 .body_count = scene.bodies.count,
                 .shots = scene.shots};
    for (size_t i = 0; i < scene.bodies.count; i++)
        peer_add(sim->peer, i, &scene.bodies.items[i].def);
    for (size_t i = 0; i < scene.joints.count; i++) {
        const SceneJoint *joint = &scene.joints.items[i];
        peer_join(sim->peer, joint->a == SCENE_WORLD ? PEER_WORLD : joint->a, joint->b,
                  &joint->def);
    }
    sim->tunings = scene.tunings;
    peer_prepare(sim->peer);
    renew_shots(sim);
    scene.shots = (SceneShots){0};
    scene_free(&scene);
    return true;
}

static bool sim_step(Sim *sim, Error *error) {
    for (size_t i = sim->spent; i < sim->fired; i++) {
        ShotSpec spec = shot_tuned(&sim->tunings, sim->shots.items[i].type);
        peer_push(sim->peer, sim->body_count + i,
                  vec3_to_physics(vec3_scale(spec.acceleration, spec.mass)));
    }
    if (!peer_step(sim->peer))
        return error_fail(error, "tick %" PRId64 ": the engine ran out of room", sim->tick);
    sim->tick++;
    renew_shots(sim);
    return true;
}

static void trace_vector(FILE *file, const char *key, tp_vec3 v) {
    fprintf(file, ",\"%s\":[%.9g,%.9g,%.9g]", key, (double)v.x, (double)v.y, (double)v.z);
}

/// Leaves the entry open, and returns whether the body is awake.
static bool trace_slot(FILE *file, const Sim *sim, size_t slot, size_t id) {
    tp_body_state state;
    peer_get_state(sim->peer, slot, &state);
    tp_quat q = state.orientation;
    fprintf(file, "{\"id\":%zu,\"orientation\":[%.9g,%.9g,%.9g,%.9g]", id, (double)q.x, (double)q.y,
            (double)q.z, (double)q.w);
    trace_vector(file, "position", state.position);
    trace_vector(file, "velocity", state.velocity);
    trace_vector(file, "angular_velocity", state.angular_velocity);
    return state.awake;
}

static void trace_line(FILE *file, const Sim *sim) {
    fprintf(file, "{\"tick\":%" PRId64 ",\"bodies\":[", sim->tick);
    for (size_t i = 0; i < sim->body_count; i++) {
        if (i > 0) fputc(',', file);
        bool awake = trace_slot(file, sim, i, i);
        fprintf(file, ",\"awake\":%s}", awake ? "true" : "false");
    }
    fputs("],\"shots\":[", file);
    for (size_t i = sim->spent; i < sim->fired; i++) {
        if (i > sim->spent) fputc(',', file);
        trace_slot(file, sim, sim->body_count + i, sim->shots.items[i].index);
        fprintf(file, ",\"type\":\"%s\"}", SHOT_NAMES[sim->shots.items[i].type]);
    }
    fputs("]}\n", file);
}

static bool cannot_trace(const Flags *flags, Error *error) {
    return error_fail(error, "%s: cannot write the trace: %s", flags->trace, strerror(errno));
}

static bool run(Sim *sim, const Flags *flags, FILE *trace, Error *error) {
    Durations steps = {0};
    if (trace) trace_line(trace, sim);
    while (sim->tick < flags->ticks) {
        Nanoseconds start = clock_now();
        if (!sim_step(sim, error)) return false;
        durations_add(&steps, clock_now() - start);
        if (trace && (sim->tick % flags->every == 0 || sim->tick == flags->ticks))
            trace_line(trace, sim);
    }
    if (trace && (fflush(trace) != 0 || ferror(trace))) return cannot_trace(flags, error);

    json_t *report = json_object();
    report_add_count(report, "ticks", (uint64_t)sim->tick);
    report_add_count(report, "bodies", sim->body_count);
    report_add_count(report, "threads", (uint64_t)flags->threads);
    report_add_durations(report, "step_ms", &steps);
    return report_print(report, error);
}

static bool read_flags(Flags *flags, int argc, char **argv, ExitStatus *status) {
    *flags = (Flags){.threads = 1, .every = 1};
    const CliOption options[] = {
        {"sim", .help = "the only command", .text = &flags->command, .required = true},
        {"SCENE", .help = "as for topple-server", .text = &flags->scene, .required = true},
        {"--ticks", "N", "how many steps to take", .integer = &flags->ticks, .max = SCENE_MAX_TICK,
         .required = true},
        {"--threads", "N", "for the engine (default 1)", .integer = &flags->threads, .min = 1,
         .max = TP_MAX_THREADS},
        {"--trace", "FILE", "as for topple-server", .text = &flags->trace},
        {"--every", "K", "ticks between its lines (default 1)", .integer = &flags->every, .min = 1,
         .max = SCENE_MAX_TICK},
    };
    CliCommand command = {program_invocation_short_name,
                          "Steps one of Topple's scenes in another engine.", options,
                          COUNT_OF(options), NULL};
    if (!cli_read(&command, argc, argv, status)) return false;
    Error error;
    if (strcmp(flags->command, "sim") != 0)
        error_set(&error, "\"%.80s\" is not a command; use sim", flags->command);
    else if (launch_check_output(&(LaunchFlags){.scene = flags->scene}, flags->trace, &error))
        return true;
    *status = error_report(&error, EXIT_STATUS_BAD_INPUT);
    return false;
}

int main(int argc, char **argv) {
    Flags flags;
    ExitStatus status;
    if (!read_flags(&flags, argc, argv, &status)) return (int)status;

    Sim sim;
    Error error;
    if (!sim_create(&sim, &flags, &error)) return (int)error_report(&error, EXIT_STATUS_BAD_INPUT);
    FILE *trace = flags.trace ? fopen(flags.trace, "we") : NULL;
    if (flags.trace && !trace) {
        cannot_trace(&flags, &error);
        status = error_report(&error, EXIT_STATUS_BAD_INPUT);
    } else if (!run(&sim, &flags, trace, &error)) {
        status = error_report(&error, EXIT_STATUS_FAILED);
    }
    if (trace) fclose(trace);
    peer_destroy(sim.peer);
    array_free(&sim.shots);
    return (int)status;
}
