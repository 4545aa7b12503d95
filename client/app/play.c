#include "client/app/play.h"

#include <stdio.h>

#include "client/render/effects/name_tag.h"
#include "common/base/log.h"

#define REFUSAL_LOG_PAUSE (4 * SECOND)

static void show_backdrop(App *app, Nanoseconds now, bool is_visible) {
    app->picture.camera = backdrop_camera(time_to_seconds(now));
    app->picture.has_ground = true;
    sound_update(app->sound, app->picture.camera, NULL);
    if (!is_visible) return;
    View view = {.bodies = app->backdrop.items, .body_count = app->backdrop.count};
    effects_reset(app->effects);
    effects_compose(app->effects, &view, (Aim){0}, &app->picture);
}

static void place_tags(App *app, const View *view, UiModel *model) {
    model->tags = app->game.tags;
    for (size_t i = 0; i < view->player_count; i++) {
        TagPlace tag;
        if (!name_tag_place(&app->picture, &view->players[i], &tag)) continue;
        app->game.tags[model->tag_count++] =
            (UiTag){view->players[i].id, tag.x, tag.y, tag.distance};
    }
}

static void show_world(App *app, ClientSession *session, const View *view, Aim aim, UiModel *model,
                       bool is_visible) {
    Picture *picture = &app->picture;
    picture->camera = app->game.pilot.camera.pose;
    picture->has_ground = app->game.pilot.camera.has_ground;
    app->game.player_count = view->player_count + 1;
    app->game.body_count = view->body_count;
    sound_update(app->sound, picture->camera, view);
    for (Impact impact; client_session_take_impact(session, model->tick, &impact);) {
        effects_add_impact(app->effects, &impact);
        sound_play_impact(app->sound, &impact);
    }
    if (!is_visible) return;

    float aspect = (float)picture->width / (float)picture->height;
    client_session_set_lens(session, picture->field_of_view, aspect);
    ClientLab *lab = &app->game.lab;
    bool shows_arc = app->visit.state == VISIT_PLAYING && !ui_wants_mouse(app->ui)
                     && !lab->facts.status.is_recording;
    effects_set_exact(app->effects, client_lab_is_in_use(lab));
    effects_compose(app->effects, lab_frame_tint(lab, &app->tinting, session, view),
                    shows_arc ? aim : (Aim){0}, picture);
    lab_frame_show(lab, session, view, picture);
    place_tags(app, view, model);
}

static void advance(App *app, Controls controls, UiModel *model, bool is_visible) {
    Game *game = &app->game;
    ClientSession *session = link_acquire(app->visit.link);
    Nanoseconds now = clock_now();
    if (pilot_follow_world(&game->pilot, session)) effects_reset(app->effects);
    pilot_fly(&game->pilot, session, controls, now);
    model->tick = client_session_view_tick(session, now);
    const View *view = client_session_view(session, model->tick);
    Aim aim = pilot_aim(&game->pilot, session, view, controls.chosen, model->settings);
    if (pilot_fire(&game->pilot, session, controls, &aim, now))
        view = client_session_view(session, model->tick);  // with the shot in it
    if (!lab_frame_exchange(&game->lab, session, now))
        client_lab_remark(&game->lab, "The server is not answering");

    game->roster = *client_session_roster(session);
    model->roster = &game->roster;
    model->lab = &game->lab;
    model->stats = client_session_stats(session);
    model->player = client_session_player(session);
    model->aim = client_session_lab(session)->is_recording ? AIM_SKY : aim.status;
    model->cooldown = client_session_cooldown(session, now);
    show_world(app, session, view, aim, model, is_visible);
    link_release(app->visit.link);
}

static void note_refusal(App *app, ClientStats stats, Nanoseconds now) {
    Game *game = &app->game;
    ClientStats last = game->stats;
    game->stats = stats;
    if (stats.shots_refused == last.shots_refused || !stats.last_refusal) return;
    sound_play_cue(app->sound, CUE_REFUSED);
    if (stats.last_refusal != last.last_refusal || now - game->refused_at > REFUSAL_LOG_PAUSE)
        log_warning("shot refused: %s", stats.last_refusal);
    game->refused_at = now;
}

// The link is not held while printing, which can block.
static void pass_chat_on(App *app) {
    for (;;) {
        ChatLine chat;
        bool has_line = client_session_take_chat(link_acquire(app->visit.link), &chat);
        link_release(app->visit.link);
        if (!has_line) return;
        ui_add_chat(app->ui, &chat);
        if (chat.is_notice) {
            printf("* %s\n", chat.line.text);
        } else {
            printf("<%s> %s\n", chat.name.text, chat.line.text);
            sound_play_cue(app->sound, CUE_CHAT);
        }
        fflush(stdout);
    }
}

void play_frame(App *app, UiModel *model, bool is_visible) {
    Controls controls = input_take(&app->input, &app->preferences.current);
    if (!app->visit.link) {
        show_backdrop(app, model->now, is_visible);
        return;
    }
    advance(app, controls, model, is_visible);
    note_refusal(app, model->stats, model->now);
    pass_chat_on(app);
    Cue cue = cues_update(&app->game.cues, &app->game.roster.round, model->tick);
    if (cue != CUE_COUNT) sound_play_cue(app->sound, cue);
}
