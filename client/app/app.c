#include "client/app/app.h"

#include <stdio.h>

#include "client/app/backdrop.h"
#include "client/app/events.h"
#include "client/app/menu_lists.h"
#include "client/app/notify.h"
#include "client/app/requests.h"
#include "client/render/renderer.h"
#include "client/ui/widgets/canvas_renderer.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/stop.h"

typedef struct {
    Preferences preferences;
    Window *window;
    const Quality *quality;
    Renderer *renderer;
    CanvasRenderer *canvas_renderer;
    Fonts *fonts;
    Ui *ui;
    InputState input;
    Presentation out;
    Capture *capture;
    Backdrop backdrop;
    SceneList scene_list;
    LanList lan;

    ConnectionManager manager;
    LocalGame local_game;
    ClientGame game;
    bool is_as_launched;  // the game being started is the one that the command line asked for
    bool has_failed_to_save;
    bool is_quitting;
    ExitStatus status;  // were the program to end now
} App;

static void fail(App *app, const Error *error) {
    app->status = error_report(error, EXIT_STATUS_FAILED);
    app->is_quitting = true;
}

// ---- Settings ----

/// Does nothing unless the quality changes.
static bool prepare_renderers(App *app, Error *error) {
    QualityChoice choice = app->preferences.current.quality;
    if (choice == QUALITY_AUTO) choice = window_lacks_gpu() ? QUALITY_LOW : QUALITY_HIGH;
    const Quality *quality = quality_find(quality_choice_name(choice));
    if (quality == app->quality) return true;
    app->quality = quality;
    renderer_destroy(app->renderer);
    app->renderer = renderer_create(quality, error);
    if (app->renderer && !app->canvas_renderer)
        app->canvas_renderer = canvas_renderer_create(error);
    return app->renderer && app->canvas_renderer;
}

static void apply_settings(App *app) {
    const Settings *settings = &app->preferences.current;
    window_set_full_screen(app->window, settings->full_screen);
    window_set_mouse_mode(app->window, settings->mouse);
    sound_set_volume(app->out.sound, settings->volume);
    app->out.picture.field_of_view = settings->field_of_view * PI / 180;
    Error error;
    if (!prepare_renderers(app, &error)) fail(app, &error);
}

static void save_settings(App *app, Nanoseconds now) {
    Error error;
    if (preferences_save(&app->preferences, now, &error) || app->has_failed_to_save) return;
    app->has_failed_to_save = true;
    notify_problem(app->ui, "Your settings were not saved", &error);
}

// ---- A frame ----

static void handle_input(App *app) {
    events_dispatch(app->window, &(EventTargets){app->ui, &app->input, &app->game.lab, app->capture,
                                                 &app->preferences});
    RequestTargets targets = {app->ui, &app->manager, &app->local_game, &app->game,
                              &app->preferences};
    for (UiRequest request; ui_take_request(app->ui, &request);) {
        if (request.kind == UI_HOST || request.kind == UI_CONTINUE) app->is_as_launched = false;
        if (request.kind == UI_QUIT) app->is_quitting = true;
        if (request.kind == UI_LEAVE && app->manager.state != CONNECTION_OFFLINE)
            app->status = EXIT_STATUS_OK;
        request_serve(&targets, &request);
    }
}

static void offer_last_game(Ui *ui, UiLastGame last) {
    if (!last.scene.text[0]) return;
    char notice[MAX_LINE_BYTES];
    snprintf(notice, sizeof notice, "Your last game (%s, %s) is under Continue in the menu.",
             last.scene.text, last.age);
    ui_add_notice(ui, notice);
}

static void on_manager_event(App *app, ManagerEvent event) {
    LastGame *last = &app->local_game.last;
    last_game_follow(last, &app->manager, event);
    notify_event(app->ui, &app->manager, event);
    notify_server_errors(app->ui, app->manager.server);
    switch (event) {
    case MANAGER_LISTENING:  // whoever started from the menu has seen the offer there
        if (app->is_as_launched && !app->manager.hosting.recording)
            offer_last_game(app->ui, last_game_describe(last));
        if (app->local_game.flags->record_to && !app->manager.hosting.record_to)
            notify_notice(app->ui, "The recording ended when you left. This game is not recorded.");
        app->is_as_launched = false;
        break;
    case MANAGER_CANNOT_HOST:  // a command line that fails ends the program, as a script expects
        app->status = app->is_as_launched ? local_server_failure(app->manager.server, &(Error){0})
                                          : EXIT_STATUS_FAILED;
        app->is_quitting |= app->is_as_launched;
        break;
    case MANAGER_JOINED:
    case MANAGER_REJOINED:
        play_begin(&app->game, event == MANAGER_REJOINED);
        app->status = EXIT_STATUS_OK;
        break;
    case MANAGER_LOST:
    case MANAGER_ENDED: app->status = EXIT_STATUS_FAILED; break;
    default: break;
    }
}

static void look_for_servers(App *app, Nanoseconds now) {
    Error error;
    if (!lan_list_update(&app->lan, ui_wants_servers(app->ui), now, &error))
        notify_problem(app->ui, "Cannot search the LAN", &error);
}

static UiModel build_ui_model(const App *app, Nanoseconds now) {
    static const UiConnection states[] = {
        [CONNECTION_OFFLINE] = UI_OFFLINE,     [CONNECTION_STARTING] = UI_JOINING,
        [CONNECTION_JOINING] = UI_JOINING,     [CONNECTION_PLAYING] = UI_PLAYING,
        [CONNECTION_REJOINING] = UI_REJOINING,
    };
    const ConnectionManager *manager = &app->manager;
    UiModel model = {
        .width = app->out.picture.width,
        .height = app->out.picture.height,
        .now = now,
        .settings = &app->preferences.current,
        .key_label = events_key_label,
        .scenes = app->scene_list.scenes,
        .scene_count = app->scene_list.count,
        .servers = app->lan.servers,
        .server_count = app->lan.count,
        .connection = states[manager->state],
        .address = manager->is_hosting ? NULL : manager->address_text,
        .trouble =
            manager->state == CONNECTION_REJOINING ? manager->disconnection.reason.message : NULL,
        .hosts_game = local_game_is_running(manager),
        .last_game = last_game_describe(&app->local_game.last),
        .chosen = app->input.chosen,
        .is_aiming = window_holds_mouse(app->window),
    };
    if (manager_is_on_own_server(manager) && ui_wants_mouse(app->ui))
        model.access = local_game_access(&manager->listening);
    return model;
}

static void present_world(App *app, UiModel *model) {
    Presentation *out = &app->out;
    FrameInput input = input_take(&app->input, &app->preferences.current);
    if (app->manager.connection) {
        play_frame(&app->game, app->manager.connection, input, out, app->ui, model);
        return;
    }
    if (out->is_visible)
        backdrop_compose(&app->backdrop, time_to_seconds(model->now), out->effects, &out->picture);
    sound_update(out->sound, out->picture.camera, NULL);
}

static void run_frame(App *app) {
    Nanoseconds now = clock_now();
    handle_input(app);
    on_manager_event(app, manager_update(&app->manager, now));
    apply_settings(app);
    save_settings(app, now);
    look_for_servers(app, now);
    window_want_mouse(app->window, app->manager.connection && !ui_wants_mouse(app->ui));
    if (app->is_quitting) return;

    Picture *picture = &app->out.picture;
    app->out.is_visible = window_drawable_size(app->window, &picture->width, &picture->height);
    UiModel model = build_ui_model(app, now);
    present_world(app, &model);
    if (app->out.is_visible) {
        const Canvas *canvas = ui_draw(app->ui, &model);
        renderer_draw(app->renderer, picture);
        canvas_renderer_draw(app->canvas_renderer, canvas);
        capture_frame(app->capture, picture, app->quality, now);
        window_end_frame(app->window);
    }
    for (Error line; capture_take_line(app->capture, &line);) notify_notice(app->ui, line.message);
    notify_title(app->window, &app->manager, &app->game, app->input.chosen,
                 ui_screen_name(app->ui));
}

// ---- Starting and ending ----

static bool open_window(App *app, Error *error) {
    app->window = window_open(error);
    if (!app->window || !prepare_renderers(app, error)) return false;
    if (app->preferences.current.quality == QUALITY_AUTO && window_lacks_gpu()) {
        puts("There is no GPU, so the picture is plain. --quality high is finer, but slow.");
        fflush(stdout);
    }
    window_show(app->window);
    return true;
}

// If the scene or a flag is wrong too, that is reported in place of the missing display.
static void fail_without_window(App *app, const Error *error) {
    const LocalServer *server = app->manager.server;
    while (server && local_server_state(server) == SERVER_STARTING && !stop_is_requested())
        clock_sleep_until(clock_now() + 5 * MILLISECOND);
    if (server && local_server_state(server) == SERVER_ENDED)
        on_manager_event(app, MANAGER_CANNOT_HOST);
    else
        fail(app, error);
}

static UiHostFlags host_flags(const HostingOptions *hosting) {
    return (UiHostFlags){.is_public = hosting->is_public,
                         .is_bound_to_loopback = host_is_loopback(hosting->bind.text),
                         .has_password = hosting->password.text[0] != '\0',
                         .bots = hosting->bots == NOT_GIVEN ? 0 : (int)hosting->bots};
}

static void create_parts(App *app, const Options *options) {
    app->local_game = (LocalGame){&app->manager, .flags = &options->hosting};
    app->out.sound = sound_open();
    app->fonts = fonts_create();
    app->ui = ui_create(app->fonts);
    ui_set_host_flags(app->ui, host_flags(&options->hosting));
    app->out.effects = effects_create();
    app->capture = capture_create();
    app->backdrop = backdrop_build();
    scene_list_open(&app->scene_list);
    last_game_find(&app->local_game.last);

    Error error;
    if (!fonts_check(app->fonts, &error)) log_warning("%s", error.message);
    if (!preferences_load(&app->preferences, options->overrides, &error))
        notify_problem(app->ui, "Your settings could not be read", &error);
}

static void connect_as_launched(App *app, const Options *options) {
    app->manager.joining.name = app->preferences.current.name;
    app->manager.joining.faults = options->faults;
    app->is_as_launched = !options->starts_in_menu;
    if (options->starts_in_menu) return;
    if (options->is_hosting)
        local_game_start(&app->local_game, options->hosting);
    else
        manager_join(&app->manager, &options->server, &options->hosting.password);
}

static void destroy_parts(App *app) {
    save_settings(app, INT64_MAX);
    manager_leave(&app->manager);
    capture_destroy(app->capture);
    canvas_renderer_destroy(app->canvas_renderer);
    renderer_destroy(app->renderer);
    window_close(app->window);
    manager_dispose(&app->manager);
    lan_list_update(&app->lan, false, 0, &(Error){0});
    scene_list_close(&app->scene_list);
    array_free(&app->backdrop);
    array_free(&app->out.tinting.bodies);
    picture_free(&app->out.picture);
    effects_destroy(app->out.effects);
    ui_destroy(app->ui);
    fonts_destroy(app->fonts);
    sound_close(app->out.sound);
}

ExitStatus app_run(const Options *options) {
    stop_catch_signals();
    App *app = memory_allocate(1, sizeof *app);
    create_parts(app, options);
    connect_as_launched(app, options);
    Error error;
    if (!open_window(app, &error)) fail_without_window(app, &error);
    while (!app->is_quitting && !stop_is_requested()
           && window_begin_frame(app->window, (int)options->max_fps))
        run_frame(app);

    destroy_parts(app);
    ExitStatus status = app->status;
    free(app);
    return status;
}
