#include "tests/network/lab_rig.h"

#include "tests/support/angles.h"
#include "tests/truth/truth.h"

LabRig lab_rig_from(Scene scene, SessionsConfig config, uint64_t seed) {
    return (LabRig){.rig = rig_from(scene, config, seed)};
}

void lab_rig_destroy(LabRig *lab) {
    if (lab->saved.world) game_destroy(&lab->saved);
    rig_destroy(lab->rig);
}

static void run_tick(LabRig *lab) {
    Rig *rig = lab->rig;
    rig_receive(rig);
    sessions_take_commands(rig->sessions, &rig->game, &rig->commands);
    bool steps = time_control_tick(&lab->control) || lab->steps_once;
    if (steps) game_step(&rig->game, &rig->commands);
    for (size_t i = 0; !steps && lab->control.is_paused && i < rig->commands.count; i++)
        lab_rig_apply(lab, rig->commands.items[i]);
    if (steps || lab->control.is_paused) array_clear(&rig->commands);

    TickResult tick_result = tick_result_of(&rig->game);
    if (!steps) tick_result.change = TICK_STILL;
    if (lab->has_jumped) tick_result.change = TICK_JUMPED;
    lab->has_jumped = lab->steps_once = false;
    time_control_fill_result(&lab->control, &tick_result);
    time_control_fill_status(&lab->control, &lab->status);
    sessions_set_lab(rig->sessions, &lab->status);
    sessions_begin_replication(rig->sessions, &tick_result, rig->now, &rig->outbox);
    sessions_build_updates(rig->sessions, 0, &rig->outbox);
    rig_end_tick(rig);
}

void lab_rig_run(LabRig *lab, int ticks) {
    for (int i = 0; i < ticks; i++) run_tick(lab);
}

void lab_rig_request(LabRig *lab, LabRequestKind kind) {
    time_control_request(&lab->control, &(LabRequest){.kind = kind}, (LabTime){0}, 0);
}

void lab_rig_slow(LabRig *lab, uint32_t slowness) {
    time_control_request(&lab->control, &(LabRequest){LAB_SLOW, .slowness = slowness}, (LabTime){0},
                         0);
}

void lab_rig_apply(LabRig *lab, GameCommand command) {
    assert_true(game_command_is_valid(&command));
    if (lab->control.is_paused) {
        game_apply(&lab->rig->game, &command);
        lab->has_jumped = true;
    } else {
        array_push(&lab->rig->commands, command);
    }
}

void lab_rig_save(LabRig *lab) {
    game_copy(&lab->saved, &lab->rig->game);
}

void lab_rig_rewind(LabRig *lab) {
    game_copy(&lab->rig->game, &lab->saved);
    lab->has_jumped = true;
}

static const ViewBody *nearest_prop(const View *view, uint32_t first_id, Vec3 position) {
    const ViewBody *nearest = NULL;
    for (size_t i = 0; i < view->body_count; i++) {
        const ViewBody *body = &view->bodies[i];
        if (body->id >= first_id
            && (!nearest
                || vec3_distance(body->pose.position, position)
                       < vec3_distance(nearest->pose.position, position)))
            nearest = body;
    }
    return nearest;
}

static void assert_is_drawn_as(const View *view, const ViewBody *body, const Game *game,
                               EntityId id) {
    if (!body) {
        fail_msg("entity %u is not drawn", id);
        return;
    }
    Pose truth = true_pose(game, id);
    assert_vec3_near(body->pose.position, truth.position, 0.003);
    assert_at_most(0.5f * angle_between(body->pose.orientation, truth.orientation), 0.003);
    const char *fault = shape_fault(view->shapes, &body->desc, game->entities.items[id].shape);
    if (fault) fail_msg("the client draws entity %u %s", id, fault);
}

void assert_sees_the_lab(const LabRig *lab, const RigClient *client) {
    const Game *game = &lab->rig->game;
    const View *view = rig_view(lab->rig, client);
    size_t bodies = 0, props = 0, shots = 0;
    for (EntityId id = 0; id < game->entities.count; id++) {
        if (!game->entities.items[id].is_alive) continue;
        Vec3 position = game_entity_state(game, id).pose.position;
        if (id < game->body_count) {
            assert_true(bodies < view->body_count);
            assert_int_equal(view->bodies[bodies].id, id);
            assert_is_drawn_as(view, &view->bodies[bodies++], game, id);
        } else if (!game_shot(game, id)) {
            assert_is_drawn_as(view, nearest_prop(view, game->body_count, position), game, id);
            props++;
        } else {
            float gap = INFINITY;
            for (size_t i = 0; i < view->shot_count; i++)
                gap = float_min(gap, vec3_distance(view->shots[i].position, position));
            assert_at_most(gap, 0.003);
            shots++;
        }
    }
    assert_int_equal(view->body_count, bodies + props);
    assert_int_equal(view->shot_count, shots);
}
