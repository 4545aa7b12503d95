// Replicates a scene to 16, 32 and 64 clients in one process, and prints what that takes and how
// good it looks. docs/performance.md gives the method.
#include <stdio.h>
#include <time.h>

#include "common/base/cli/cli.h"
#include "common/base/durations.h"
#include "common/base/memory.h"
#include "server/scene/scene_file.h"
#include "tests/network/view_error.h"

enum {
    JOIN_TICKS = 360,  // before the scene's shots begin
    PLAY_TICKS = 600,
    FIRST_SAMPLE = JOIN_TICKS + 240,
    SAMPLE_INTERVAL = 30,
    LONGEST_JOIN_SECONDS = 1024,
    SPECTATORS = 4,  // at the centre, facing four ways; the others fly about
    SHOOTERS = 4,    // few, so that the scene's own shots decide how much there is to send
};

static const LinkFaults POOR_LINK = {.lag = 100, .jitter = 10, .loss = 5, .duplicates = 1};

typedef struct {
    Durations replication;
    uint64_t moving;  // summed over the ticks
    ViewError errors[SPECTATORS];
} Figures;

/// Of this thread, so that other programs on the machine count for little.
static Nanoseconds cpu_time(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

static void add_clients(Rig *rig, Figures *figures, int count) {
    for (int i = 0; i < count; i++) {
        BotConfig config = {.holds_camera = i < SPECTATORS, .fire_for = 1000};
        if (config.holds_camera) {
            config.camera.position = vec3(0, 8, 0);
            config.camera.orientation =
                quat_mul(quat_from_axis_angle(vec3(0, 1, 0), 0.4f + (float)i * PI / 2),
                         quat_from_axis_angle(vec3(1, 0, 0), -0.2f));
            figures->errors[i].camera = config.camera;
        }
        rig_join_bot(rig, POOR_LINK, config);
    }
}

static void play(Rig *rig, Figures *figures) {
    for (int i = SPECTATORS; i < SPECTATORS + SHOOTERS; i++)
        rig->clients[i].bot.config.fire_rate = 2;
    for (int tick = 0; tick < PLAY_TICKS; tick++) {
        rig_begin_tick(rig);
        Nanoseconds start = cpu_time();
        rig_replicate(rig);
        durations_add(&figures->replication, cpu_time() - start);
        rig_end_tick(rig);

        figures->moving += tp_world_moved_bodies(rig->game.world, NULL, 0);
        for (int i = 0; i < SPECTATORS; i++) {
            if (rig->game.tick >= FIRST_SAMPLE && rig->game.tick % SAMPLE_INTERVAL == 0)
                view_error_sample(&figures->errors[i], rig);
            view_error_update(&figures->errors[i], rig, &rig->clients[i]);
        }
    }
}

static void print_row(const Rig *rig, Figures *figures, int count) {
    double down = 0, up = 0;
    for (int i = 0; i < count; i++) {
        down = fmax(down, rig->clients[i].down_meter.fullest_second * 0.008);
        up = fmax(up, rig->clients[i].up_meter.fullest_second * 0.008);
    }
    ViewError *all = &figures->errors[0];
    for (const ViewError *each = all + 1; each < all + SPECTATORS; each++) {
        for (size_t i = 0; i < each->pixels.count; i++)
            array_push(&all->pixels, each->pixels.items[i]);
        if (each->longest_delay > all->longest_delay) all->longest_delay = each->longest_delay;
    }
    DurationSummary time = durations_summarise(&figures->replication);
    printf("%7d %7.0f %8.2f %7.2f %12.0f %10.1f %7.1f %7.1f %9.0f\n", count,
           (double)figures->moving / PLAY_TICKS, time.mean, time.p99, down, up,
           (double)view_error_percentile(all, 0.5), (double)view_error_percentile(all, 0.95),
           1000 * time_to_seconds(all->longest_delay));
    fflush(stdout);
}

static void measure(const Scene *scene, int count, uint32_t kbit_s) {
    Rig *rig = rig_create(scene, (SessionsConfig){.max_players = MAX_PLAYERS, .kbit_s = kbit_s}, 1);
    Figures figures = {0};
    add_clients(rig, &figures, count);
    rig_run(rig, JOIN_TICKS);
    play(rig, &figures);
    print_row(rig, &figures, count);
    for (int i = 0; i < SPECTATORS; i++) view_error_free(&figures.errors[i]);
    rig_destroy(rig);
}

/// One player joins as the scene starts.
static void measure_joining(const Scene *scene, uint32_t kbit_s) {
    Rig *rig = rig_create(scene, (SessionsConfig){.kbit_s = kbit_s}, 1);
    RigClient *client = rig_join(rig, POOR_LINK);
    puts("seconds  bodies  triangles   parts      kB  down kbit/s");
    for (bool is_done = false; !is_done;) {
        rig_run(rig, TICKS_PER_SECOND / 10);
        is_done = rig_has_all_arrived(rig, client);
        uint64_t seconds = rig->ticks / TICKS_PER_SECOND;
        bool is_due = rig->ticks % TICKS_PER_SECOND == 0 && (seconds & (seconds - 1)) == 0;
        const View *view = rig_view(rig, client);
        if (view->shapes && (is_due || is_done))
            printf("%7.1f %7zu %10zu %7zu %7.0f %12.1f\n", (double)rig->ticks / TICKS_PER_SECOND,
                   view->body_count, view->shapes->triangle_count, view->shapes->part_count,
                   (double)client->down_meter.total / 1000,
                   client->down_meter.fullest_second * 0.008);
        is_done |= seconds == LONGEST_JOIN_SECONDS;
    }
    rig_destroy(rig);
}

static void measure_play(Scene *scene, int clients, uint32_t kbit_s) {
    for (size_t i = 0; i < scene->shots.count; i++) scene->shots.items[i].tick += JOIN_TICKS;
    puts("clients  moving  mean ms  p99 ms  down kbit/s  up kbit/s  p50 px  p95 px  delay ms");
    if (clients > 0) measure(scene, clients, kbit_s);
    for (int count = 16; clients == 0 && count <= 64; count *= 2) measure(scene, count, kbit_s);
}

int main(int argc, char **argv) {
    const char *name = NULL;
    int64_t clients = 0, kbit_s = DEFAULT_BANDWIDTH_KBIT_S;
    bool joins = false;
    const CliOption options[] = {
        {"SCENE", .help = "a JSON file with shots of its own", .text = &name, .required = true},
        {"--clients", "N", "measure this many alone", .integer = &clients,
         .min = SPECTATORS + SHOOTERS, .max = MAX_PLAYERS},
        {"--bandwidth", "KBIT_S", "the cap on what each is sent", .integer = &kbit_s,
         .min = MIN_BANDWIDTH_KBIT_S, .max = MAX_BANDWIDTH_KBIT_S},
        {"--join", .help = "measure how long one player takes to be sent everything",
         .toggle = &joins},
    };
    CliCommand command = {"topple-bench-replication",
                          "Measures replication to 16, 32 and 64 clients.", options,
                          COUNT_OF(options), NULL};
    ExitStatus status;
    if (!cli_read(&command, argc, argv, &status)) return (int)status;

    Scene scene;
    Error error;
    if (!scene_file_load(&scene, name, &error))
        return (int)error_report(&error, EXIT_STATUS_BAD_INPUT);
    if (scene.bodies.count > MAX_BODIES) {
        error_set(&error, "%s: a hosted scene has at most %d bodies", name, MAX_BODIES);
        scene_free(&scene);
        return (int)error_report(&error, EXIT_STATUS_BAD_INPUT);
    }
    if (joins)
        measure_joining(&scene, (uint32_t)kbit_s);
    else
        measure_play(&scene, (int)clients, (uint32_t)kbit_s);
    scene_free(&scene);
    return EXIT_STATUS_OK;
}
