// Plays scenes to a real client session in one process, and times its frames on a virtual screen.
// docs/performance.md gives the method.
#include <glad/gl.h>
#include <stdio.h>
#include <time.h>

#include "client/render/effects/effects.h"
#include "client/render/renderer.h"
#include "client/ui/ui.h"
#include "client/ui/widgets/canvas_renderer.h"
#include "common/base/cli/cli.h"
#include "common/base/durations.h"
#include "common/base/memory.h"
#include "server/scene/scene_file.h"
#include "tests/desktop/gl_window.h"
#include "tests/network/rig.h"

enum { WIDTH = 1280, HEIGHT = 720 };
enum { JOIN_TICKS = 360, BOTS = 3 };

typedef struct {
    const char *label, *scene, *quality;
    int ticks;
    int draw_interval;  // ticks; each frame is prepared, but a slow one is seldom drawn
} Trial;

typedef struct {
    Rig *rig;
    ClientSession *session;
    Effects *effects;
    Renderer *renderer;
    Picture picture;
    Ui *ui;
    CanvasRenderer *canvas_renderer;
    Durations preparing, viewing, frames, frame_cpu;
    size_t bodies;
    int most_calls;
} Run;

static Nanoseconds time_by(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

// The watcher stays at the scene's starting view, and fires as the others do.
static bool start_game(Run *run, const char *name, Error *error) {
    Scene scene;
    if (!scene_file_load(&scene, name, error)) return false;
    for (size_t i = 0; i < scene.shots.count; i++) scene.shots.items[i].tick += JOIN_TICKS;
    run->rig = rig_create(&scene, (SessionsConfig){0}, 1);
    scene_free(&scene);

    run->session = rig_join(run->rig, (LinkFaults){0})->session;
    for (int i = 0; i < BOTS; i++)
        rig_join_bot(run->rig, (LinkFaults){0}, (BotConfig){.fire_for = 1000});
    rig_run(run->rig, JOIN_TICKS);
    for (int i = 1; i <= BOTS; i++) run->rig->clients[i].bot.config.fire_rate = 2;

    const WorldInfo *world = client_session_world(run->session);
    run->picture = (Picture){WIDTH, HEIGHT, world->start_view, .has_ground = world->has_ground};
    client_session_set_camera(run->session, world->start_view);
    return true;
}

static void prepare(Run *run) {
    Nanoseconds start = time_by(CLOCK_THREAD_CPUTIME_ID);
    double tick = client_session_view_tick(run->session, run->rig->now);
    const View *view = client_session_view(run->session, tick);
    durations_add(&run->viewing, time_by(CLOCK_THREAD_CPUTIME_ID) - start);
    for (Impact impact; client_session_take_impact(run->session, tick, &impact);)
        effects_add_impact(run->effects, &impact);
    Obstacles obstacles = obstacles_of(view, run->picture.has_ground);
    Aim aim = aim_at_crosshair(&obstacles, shot_default(SHOT_ARTILLERY), run->picture.camera);
    effects_compose(run->effects, view, aim, &run->picture);
    renderer_upload(run->renderer, &run->picture);
    durations_add(&run->preparing, time_by(CLOCK_THREAD_CPUTIME_ID) - start);
    run->bodies = view->body_count;
}

static void draw_hud(Run *run) {
    Settings settings = settings_default();
    Nanoseconds now = run->rig->now;
    UiModel model = {WIDTH,
                     HEIGHT,
                     now,
                     &settings,
                     .connection = UI_PLAYING,
                     .roster = client_session_roster(run->session),
                     .stats = client_session_stats(run->session),
                     .player = client_session_player(run->session),
                     .tick = client_session_view_tick(run->session, now),
                     .chosen = SHOT_ARTILLERY,
                     .cooldown = client_session_cooldown(run->session, now),
                     .is_aiming = true};
    canvas_renderer_draw(run->canvas_renderer, ui_draw(run->ui, &model));
}

static void draw(Run *run) {
    gl_window_start_counting();
    renderer_draw(run->renderer, &run->picture);
    draw_hud(run);
    int calls = gl_window_stop_counting();
    if (calls > run->most_calls) run->most_calls = calls;
    gl_window_swap();
    glFinish();
}

static void play(Run *run, const Trial *trial) {
    for (int tick = 0; tick < trial->ticks; tick++) {
        ShotType type = (ShotType)(tick / TICKS_PER_SECOND % SHOT_TYPE_COUNT);
        client_session_fire(run->session, type, run->rig->now);
        rig_run(run->rig, 1);
        Nanoseconds start = time_by(CLOCK_MONOTONIC), cpu = time_by(CLOCK_PROCESS_CPUTIME_ID);
        prepare(run);
        if (tick % trial->draw_interval != 0) continue;
        draw(run);
        if (tick == 0) continue;  // the driver compiles its shaders
        durations_add(&run->frames, time_by(CLOCK_MONOTONIC) - start);
        durations_add(&run->frame_cpu, time_by(CLOCK_PROCESS_CPUTIME_ID) - cpu);
    }
}

static void print_row(const Run *run, const Trial *trial) {
    DurationSummary preparing = durations_summarise(&run->preparing);
    DurationSummary frames = durations_summarise(&run->frames);
    printf("%-7s %-7s %6zu %6d %11.2f %7.2f %8.2f %13.1f %9.1f %7.1f %9.1f\n", trial->label,
           trial->quality, run->bodies, run->most_calls, preparing.mean, preparing.p99,
           durations_summarise(&run->viewing).mean, durations_summarise(&run->frame_cpu).mean,
           frames.mean, frames.p99, 1000 / frames.mean);
    fflush(stdout);
}

static bool measure(const Trial *trial, Error *error) {
    Run *run = memory_allocate(1, sizeof *run);
    run->effects = effects_create();
    run->renderer = renderer_create(quality_find(trial->quality), error);
    run->canvas_renderer = canvas_renderer_create(error);
    Fonts *fonts = fonts_create();
    run->ui = ui_create(fonts);
    bool can_run = run->renderer && run->canvas_renderer && start_game(run, trial->scene, error);
    if (can_run) {
        play(run, trial);
        print_row(run, trial);
        rig_destroy(run->rig);
    }
    picture_free(&run->picture);
    ui_destroy(run->ui);
    fonts_destroy(fonts);
    canvas_renderer_destroy(run->canvas_renderer);
    renderer_destroy(run->renderer);
    effects_destroy(run->effects);
    free(run);
    return can_run;
}

int main(int argc, char **argv) {
    const char *siege = NULL;
    const CliOption options[] = {
        {"SIEGE", .help = "a large scene with shots of its own", .text = &siege, .required = true},
    };
    CliCommand command = {"topple-bench-frame", "Times the client's frames without a GPU.", options,
                          COUNT_OF(options), NULL};
    ExitStatus status;
    if (!cli_read(&command, argc, argv, &status)) return (int)status;

    static Desktop desktop;
    desktop_start(&desktop);
    gl_window_open(&desktop, WIDTH, HEIGHT);
    printf("%d by %d, on %s\n", WIDTH, HEIGHT, (const char *)glGetString(GL_RENDERER));
    puts("scene   quality bodies  calls  prepare ms  p99 ms  view ms  frame CPU ms  frame ms"
         "  p99 ms  frames/s");
    const Trial trials[] = {{"siege", siege, "low", 600, 60},
                            {"castle", "castle", "low", 600, 5},
                            {"castle", "castle", "high", 300, 60},
                            {"village", "rockslide", "low", 600, 20}};
    Error error;
    bool is_done = true;
    for (size_t i = 0; i < COUNT_OF(trials) && is_done; i++) is_done = measure(&trials[i], &error);
    gl_window_close();
    desktop_dispose(&desktop);
    return (int)(is_done ? EXIT_STATUS_OK : error_report(&error, EXIT_STATUS_FAILED));
}
