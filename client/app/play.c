#include "client/app/play.h"

#include <stdio.h>
#include <string.h>

#include "client/ui/lab/frame.h"
#include "common/base/log.h"

#define REFUSAL_LOG_PAUSE (4 * SECOND)

void play_begin(ClientGame *game, bool has_rejoined) {
    PlayerController controller = game->controller;
    controller_expect_rejoin(&controller);
    memset(game, 0, sizeof *game);
    if (has_rejoined) game->controller = controller;
}

static void place_tags(ClientGame *game, const Picture *picture, const View *view, UiModel *model) {
    model->tags = game->tags;
    for (size_t i = 0; i < view->player_count; i++) {
        TagPlace tag;
        if (!name_tag_place(picture, &view->players[i], &tag)) continue;
        game->tags[model->tag_count++] = (UiTag){view->players[i].id, tag.x, tag.y, tag.distance};
    }
}

static void play_impacts(Presentation *out, ClientSession *session, double tick, const View *view,
                         Pose camera) {
    sound_update(out->sound, camera, view);
    for (Impact impact; client_session_take_impact(session, tick, &impact);) {
        effects_add_impact(out->effects, &impact);
        sound_play_impact(out->sound, &impact);
    }
}

static void compose_picture(ClientGame *game, ClientSession *session, const View *view, Aim aim,
                            Presentation *out) {
    Picture *picture = &out->picture;
    ClientLab *lab = &game->lab;
    picture->camera = game->controller.camera.pose;
    picture->has_ground = game->controller.camera.has_ground;
    const LabStatus *status = client_session_lab(session);
    picture->gravity = status->has_world_settings ? status->world_settings.gravity
                                                  : game->controller.world.gravity;
    float aspect = (float)picture->width / (float)picture->height;
    client_session_set_lens(session, picture->field_of_view, aspect);
    effects_set_exact(out->effects, client_lab_is_in_use(lab));
    effects_compose(out->effects, lab_frame_tint(lab, &out->tinting, session, view), aim, picture);
    lab_frame_show(lab, session, view, picture);
}

/// Flies, aims and fires. Returns the view to present.
static const View *advance(ClientGame *game, ClientSession *session, FrameInput input,
                           Effects *effects, UiModel *model, Aim *aim) {
    Nanoseconds now = clock_now();
    if (controller_follow_world(&game->controller, session)) effects_reset(effects);
    model->tick = client_session_view_tick(session, now);
    const View *view = client_session_view(session, model->tick);
    controller_fly(&game->controller, session, view, input, now);
    *aim = controller_aim(&game->controller, session, view, input.chosen, model->settings);
    if (controller_fire(&game->controller, session, input, aim, now))
        view = client_session_view(session, model->tick);  // with the shot in it
    if (!lab_frame_exchange(&game->lab, session, now))
        client_lab_notify(&game->lab, "The server is not answering");

    game->roster = *client_session_roster(session);
    model->roster = &game->roster;
    model->lab = &game->lab;
    model->tunings = game->controller.world.tunings;
    model->fireballs_burst = game->controller.world.fireballs_burst;
    model->stats = client_session_stats(session);
    model->player = client_session_player(session);
    model->aim = client_session_lab(session)->is_recording ? AIM_SKY : aim->status;
    model->cooldown = client_session_cooldown(session, now);
    game->player_count = view->player_count + 1;
    game->body_count = view->body_count;
    return view;
}

static void note_refusal(ClientGame *game, Sound *sound, ClientStats stats, Nanoseconds now) {
    ClientStats last = game->stats;
    game->stats = stats;
    if (stats.shots_refused == last.shots_refused || !stats.last_refusal) return;
    sound_play_cue(sound, CUE_REFUSED);
    if (stats.last_refusal != last.last_refusal || now - game->refused_at > REFUSAL_LOG_PAUSE)
        log_warning("shot refused: %s", stats.last_refusal);
    game->refused_at = now;
}

// The session is not locked while printing, which can block.
static void pass_chat_on(Connection *connection, Ui *ui, Sound *sound) {
    for (;;) {
        ChatLine chat;
        bool has_line = client_session_take_chat(connection_lock(connection), &chat);
        connection_unlock(connection);
        if (!has_line) return;
        ui_add_chat(ui, &chat);
        if (chat.is_notice) {
            printf("* %s\n", chat.line.text);
        } else {
            printf("<%s> %s\n", chat.name.text, chat.line.text);
            sound_play_cue(sound, CUE_CHAT);
        }
        fflush(stdout);
    }
}

void play_frame(ClientGame *game, Connection *connection, FrameInput input, Presentation *out,
                Ui *ui, UiModel *model) {
    ClientSession *session = connection_lock(connection);
    Aim aim;
    const View *view = advance(game, session, input, out->effects, model, &aim);
    play_impacts(out, session, model->tick, view, game->controller.camera.pose);
    bool shows_arc = model->connection == UI_PLAYING && !ui_wants_mouse(ui)
                     && !game->lab.facts.status.is_recording;
    if (out->is_visible) {
        compose_picture(game, session, view, shows_arc ? aim : (Aim){0}, out);
        place_tags(game, &out->picture, view, model);
    }
    connection_unlock(connection);

    note_refusal(game, out->sound, model->stats, model->now);
    pass_chat_on(connection, ui, out->sound);
    Cue cue = cues_update(&game->cues, &game->roster.round, model->tick);
    if (cue != CUE_COUNT) sound_play_cue(out->sound, cue);
}
