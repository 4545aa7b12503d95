#include "client/app/play.h"

#include <stdio.h>

#include "client/app/notices.h"
#include "client/render/hud.h"
#include "client/render/looks.h"
#include "common/base/log.h"
#include "common/base/stop.h"

#define JOIN_POLL_PERIOD 5000000  // ns
#define EARLY_CLICK 0.2f          // s before a cooldown ends, in which a click waits for it

typedef struct {
    Window *window;
    Input *input;
    uint32_t world_number;  // that the camera is in
    Camera camera;
    Nanoseconds last_frame;
    bool owes_shot;  // for a click that came a little early
    Picture picture;
    Notices notices;
    size_t player_count, body_count;
} Play;

static bool wait_to_be_let_in(Link *link, Error *error) {
    while (!stop_is_requested() && link_check(link, error)) {
        bool is_in = client_session_world(link_acquire(link)) != NULL;
        link_release(link);
        if (is_in) return true;
        clock_sleep_until(clock_now() + JOIN_POLL_PERIOD);
    }
    return false;
}

static void follow_world(Play *play, const ClientSession *session) {
    if (play->world_number == client_session_world_number(session)) return;
    play->world_number = client_session_world_number(session);
    const WorldInfo *world = client_session_world(session);
    play->camera = (Camera){.pose = world->start_view, .has_ground = world->has_ground};
    play->picture.has_ground = world->has_ground;
}

static void obey_player(Play *play, ClientSession *session, Nanoseconds now) {
    Controls controls = input_take(play->input);
    camera_turn(&play->camera, controls.turn_right, controls.turn_up);
    camera_fly(&play->camera, controls.flight, (float)(now - play->last_frame) * 1e-9f);
    play->last_frame = now;
    client_session_set_camera(session, play->camera.pose);

    if (controls.was_clicked) play->owes_shot = client_session_cooldown(session, now) < EARLY_CLICK;
    bool wants_shot = play->owes_shot || controls.is_trigger_held;
    if (wants_shot && client_session_fire(session, play->input->chosen, now))
        play->owes_shot = false;
}

// A window that has no size, before its first frame or while minimised, leaves the lens as it was.
static void report_lens(const Picture *picture, ClientSession *session) {
    if (picture->width <= 0 || picture->height <= 0) return;
    client_session_set_lens(session, PICTURE_FIELD_OF_VIEW,
                            (float)picture->width / (float)picture->height);
}

static void compose_world(Play *play, const View *view) {
    Picture *picture = &play->picture;
    picture_clear(picture);
    picture->camera = play->camera.pose;
    for (size_t i = 0; i < view->body_count; i++)
        picture_add_body(picture, view->bodies[i].id, view->bodies[i].pose, &view->bodies[i].look);
    for (size_t i = 0; i < view->shot_count; i++)
        picture_add_shot(picture, view->shots[i].type, view->shots[i].position);
    for (size_t i = 0; i < view->player_count; i++)
        picture_add_player(picture, view->players[i].id, view->players[i].camera);
    play->player_count = view->player_count + 1;
    play->body_count = view->body_count;
}

static void advance(Play *play, Link *link) {
    ClientSession *session = link_acquire(link);
    Nanoseconds now = clock_now();
    follow_world(play, session);
    obey_player(play, session, now);
    report_lens(&play->picture, session);
    double tick = client_session_view_tick(session, now);
    compose_world(play, client_session_view(session, tick));
    ClientStats stats = client_session_stats(session);
    link_release(link);
    if (notices_update(&play->notices, stats, tick, now))
        log_warning("shot refused: %s", stats.last_refusal);
}

// The link is not held while printing, which can block.
static void print_chat(Link *link) {
    for (;;) {
        ChatLine chat;
        bool has_line = client_session_take_chat(link_acquire(link), &chat);
        link_release(link);
        if (!has_line) return;
        if (chat.is_notice)
            printf("* %s\n", chat.line.text);
        else
            printf("<%s> %s\n", chat.name.text, chat.line.text);
        fflush(stdout);
    }
}

static void draw(Play *play, Renderer *renderer) {
    Picture *picture = &play->picture;
    if (!window_drawable_size(play->window, &picture->width, &picture->height)) return;
    picture_add_hud(picture, (Hud){play->input->chosen, window_holds_mouse(play->window)});
    renderer_draw(renderer, picture);
    window_end_frame(play->window);
}

static void show_title(const Play *play) {
    char hint[96] = "click to play", title[WINDOW_TITLE_SIZE];
    if (window_holds_mouse(play->window))
        snprintf(hint, sizeof hint, "%s%s%s%s flies, click fires, Esc frees the mouse",
                 window_key_label(GLFW_KEY_W).text, window_key_label(GLFW_KEY_A).text,
                 window_key_label(GLFW_KEY_S).text, window_key_label(GLFW_KEY_D).text);
    snprintf(title, sizeof title, "Topple | %s%s | %zu %s | %zu %s | %s", play->notices.text,
             shot_spec(play->input->chosen)->name, play->player_count,
             play->player_count == 1 ? "player" : "players", play->body_count,
             play->body_count == 1 ? "body" : "bodies", hint);
    window_set_title(play->window, title);
}

bool play(Window *window, Renderer *renderer, Link *link, Error *error) {
    if (!wait_to_be_let_in(link, error)) return stop_is_requested();
    if (link_is_unproven(link)) log_warning(UNPROVEN_WARNING);

    Play play = {.window = window, .input = window_input(window), .last_frame = clock_now()};
    window_show(window);
    bool is_connected = true;
    while (is_connected && window_begin_frame(window) && !stop_is_requested()) {
        advance(&play, link);
        print_chat(link);
        draw(&play, renderer);
        show_title(&play);
        is_connected = link_check(link, error);
    }
    picture_free(&play.picture);
    return is_connected;
}
