#include "client/app/app.h"

#include <stdio.h>

#include "client/app/events.h"
#include "client/app/news.h"
#include "client/app/own_game.h"
#include "client/app/play.h"
#include "client/app/requests.h"
#include "client/app/title.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/stop.h"

static void fail(App *app, const Error *error) {
    app->status = error_report(error, EXIT_STATUS_FAILED);
    app->is_quitting = true;
}

static void apply_settings(App *app) {
    const Settings *settings = &app->preferences.current;
    window_set_full_screen(app->window, settings->full_screen);
    window_set_mouse_mode(app->window, settings->mouse);
    sound_set_volume(app->sound, settings->volume);
    app->picture.field_of_view = settings->field_of_view * PI / 180;
    Error error;
    if (!painter_prepare(&app->painter, settings->quality, &error)) fail(app, &error);
}

static void save_settings(App *app, Nanoseconds now) {
    Error error;
    if (preferences_save(&app->preferences, now, &error) || app->has_failed_to_save) return;
    app->has_failed_to_save = true;
    news_tell_problem(app, "Your settings were not saved", &error);
}

static void look_for_servers(App *app, Nanoseconds now) {
    Error error;
    if (!lan_list_update(&app->lan, ui_wants_servers(app->ui), now, &error))
        news_tell_problem(app, "Cannot search the LAN", &error);
}

static UiModel describe(const App *app, Nanoseconds now) {
    static const UiLink links[] = {
        [VISIT_NONE] = UI_OFFLINE,        [VISIT_STARTING] = UI_JOINING,
        [VISIT_JOINING] = UI_JOINING,     [VISIT_PLAYING] = UI_PLAYING,
        [VISIT_REJOINING] = UI_REJOINING,
    };
    const Visit *visit = &app->visit;
    UiModel model = {
        .width = app->picture.width,
        .height = app->picture.height,
        .now = now,
        .settings = &app->preferences.current,
        .key_label = events_key_label,
        .servers = app->lan.servers,
        .server_count = app->lan.count,
        .link = links[visit->state],
        .address = visit->is_hosting ? NULL : visit->place,
        .trouble = visit->state == VISIT_REJOINING ? visit->ending.reason.message : NULL,
        .hosts_game = own_game_is_running(app),
        .last_game = last_game_describe(&app->last_game),
        .chosen = app->input.chosen,
        .is_aiming = window_holds_mouse(app->window),
    };
    if (visit_is_on_own_server(visit) && ui_wants_mouse(app->ui))
        model.access = own_game_access(app);
    model.scenes = scene_list_items(app->scene_list, &model.scene_count);
    return model;
}

static void tell_of_pictures(App *app) {
    for (Error line; capture_take_line(app->capture, &line);) {
        ui_add_notice(app->ui, line.message);
        printf("* %s\n", line.message);
        fflush(stdout);
    }
}

static void run_frame(App *app) {
    Nanoseconds now = clock_now();
    events_dispatch(app);
    requests_serve(app);
    VisitNews news = visit_update(&app->visit, now);
    last_game_follow(&app->last_game, &app->visit, news);
    news_follow(app, news);
    apply_settings(app);
    save_settings(app, now);
    look_for_servers(app, now);
    window_want_mouse(app->window, app->visit.link && !ui_wants_mouse(app->ui));
    if (app->is_quitting) return;

    bool is_visible = window_drawable_size(app->window, &app->picture.width, &app->picture.height);
    UiModel model = describe(app, now);
    play_frame(app, &model, is_visible);
    if (is_visible) {
        painter_draw(&app->painter, &app->picture, ui_draw(app->ui, &model));
        capture_frame(app->capture, &app->picture, app->painter.quality, now);
        window_end_frame(app->window);
    }
    tell_of_pictures(app);
    title_show(app);
}

static bool open_window(App *app, Error *error) {
    QualityChoice quality = app->preferences.current.quality;
    app->window = window_open(error);
    if (!app->window || !painter_prepare(&app->painter, quality, error)) return false;
    if (quality == QUALITY_AUTO && window_lacks_gpu()) {
        puts("There is no GPU, so the picture is plain. --quality high is finer, but slow.");
        fflush(stdout);
    }
    window_show(app->window);
    return true;
}

// A bad scene or flag is a fault in what was typed, so it is told before a lack of this machine's.
static void fail_without_window(App *app, const Error *error) {
    const LocalServer *server = app->visit.server;
    while (server && local_server_state(server) == SERVER_STARTING && !stop_is_requested())
        clock_sleep_until(clock_now() + 5 * MILLISECOND);
    if (server && local_server_state(server) == SERVER_ENDED)
        news_follow(app, NEWS_CANNOT_HOST);
    else
        fail(app, error);
}

static UiHostFlags host_flags(const HostingOptions *hosting) {
    return (UiHostFlags){.is_public = hosting->is_public,
                         .is_bound_to_loopback = host_is_loopback(hosting->bind.text),
                         .has_password = hosting->password.text[0] != '\0',
                         .bots = hosting->bots == NOT_GIVEN ? 0 : (int)hosting->bots};
}

static void assemble(App *app, const Options *options) {
    app->options = options;
    app->sound = sound_open();
    app->fonts = fonts_create();
    app->ui = ui_create(app->fonts);
    ui_set_host_flags(app->ui, host_flags(&options->hosting));
    app->effects = effects_create();
    app->capture = capture_create();
    app->backdrop = backdrop_build();
    app->scene_list = scene_list_open();
    last_game_find(&app->last_game);

    Error error;
    if (!fonts_check(app->fonts, &error)) log_warning("%s", error.message);
    if (!preferences_load(&app->preferences, options->overrides, &error))
        news_tell_problem(app, "Your settings could not be read", &error);
}

static void take_apart(App *app) {
    Error ignored;
    save_settings(app, INT64_MAX);
    visit_leave(&app->visit);
    capture_destroy(app->capture);
    painter_dispose(&app->painter);
    window_close(app->window);
    visit_dispose(&app->visit);
    lan_list_update(&app->lan, false, 0, &ignored);
    scene_list_close(app->scene_list);
    array_free(&app->backdrop);
    tinting_free(&app->tinting);
    picture_free(&app->picture);
    effects_destroy(app->effects);
    ui_destroy(app->ui);
    fonts_destroy(app->fonts);
    sound_close(app->sound);
}

ExitStatus app_run(const Options *options) {
    App *app = memory_allocate(1, sizeof *app);
    assemble(app, options);
    requests_begin(app);
    Error error;
    if (!open_window(app, &error)) fail_without_window(app, &error);
    while (!app->is_quitting && !stop_is_requested()
           && window_begin_frame(app->window, (int)options->max_fps))
        run_frame(app);

    take_apart(app);
    ExitStatus status = app->status;
    free(app);
    return status;
}
