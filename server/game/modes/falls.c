#include "server/game/modes/falls.h"

#include <assert.h>

#include "common/base/memory.h"
#include "server/game/modes/piece.h"
#include "server/scene/convert.h"

#define STIRRING_SPEED 0.05f   // m/s, or rad/s
#define SPENT_SHOT_SPEED 1.0f  // m/s; a slower shot is only in the way
#define COS_TOPPLED 0.766f     // of 40 degrees
#define COS_HALF_TOPPLED 0.94f

enum {
    FRESH_TICKS = 30,  // for which a claim outlasts its body's motion
    BLOW_PASSES = 4,   // a blow can cross several bodies in one step, in any order
};

static_assert(MAX_BODIES - 1 <= UINT16_MAX, "a neighbour's id has 16 bits");

// ---- What a fall is ----

/// From end to end, along a unit `direction` in the shape's own axes.
static float extent_along(const tp_shape *shape, Vec3 direction) {
    if (shape->kind == TP_BOX) return vec3_dot(vec3_abs(direction), vec3_from_physics(shape->size));
    return 2 * shape->radius + (shape->kind == TP_CAPSULE ? shape->length * fabsf(direction.y) : 0);
}

static Vec3 extents_of(const tp_shape *shape) {
    return vec3(extent_along(shape, vec3(1, 0, 0)), extent_along(shape, vec3(0, 1, 0)),
                extent_along(shape, vec3(0, 0, 1)));
}

static bool has_fallen(const Piece *piece, const tp_shape *shape, Pose pose, Vec3 up) {
    Vec3 way = vec3_sub(pose.position, piece->home.position);
    if (vec3_dot(way, way) < piece->slack * piece->slack
        && fabsf(quat_dot(pose.orientation, piece->home.orientation)) > COS_HALF_TOPPLED)
        return false;

    Vec3 own_up = quat_unrotate(piece->home.orientation, up), size = extents_of(shape);
    if (-vec3_dot(way, up) > 0.5f * extent_along(shape, own_up)) return true;
    if (vec3_length(way) > float_max(size.x, float_max(size.y, size.z))) return true;
    if (shape->kind == TP_SPHERE) return false;
    Vec3 axis = shape->kind == TP_CAPSULE ? vec3(0, 1, 0) : own_up;  // rolling is not toppling
    return vec3_dot(quat_rotate(pose.orientation, axis), quat_rotate(piece->home.orientation, axis))
           < COS_TOPPLED;
}

static void count_fate(Falls *falls, const Fate *fate) {
    if (!fate->is_fall) {
        falls->total--;
        return;
    }
    falls->count++;
    array_push(&falls->latest, fate->culprit);
}

/// It is a fall if somebody has a claim.
static void record_fate(Falls *falls, Piece *piece) {
    Fate *fate = &falls->fates[piece - falls->pieces];
    *fate = (Fate){falls->tick, piece->culprit, piece->hit > 0};
    piece->state = fate->is_fall ? PIECE_FALLEN : PIECE_IGNORED;
    count_fate(falls, fate);
}

// ---- Claims ----

static bool is_fresh(const Falls *falls, const Piece *piece) {
    return piece->fresh_until >= falls->now;
}

/// A fresh claim beats a stale one, and otherwise the later hit wins.
static bool outranks(const Falls *falls, const Piece *giver, const Piece *taker) {
    if (giver->hit == 0 || taker->hit == 0) return giver->hit > 0;
    bool is_giver_fresh = is_fresh(falls, giver);
    return is_giver_fresh != is_fresh(falls, taker) ? is_giver_fresh : giver->hit > taker->hit;
}

static void hand_over(Falls *falls, const Piece *giver, EntityId id) {
    Piece *taker = &falls->pieces[id];
    if (taker->state == PIECE_FALLEN && taker->culprit != giver->culprit)
        taker->state = PIECE_RUBBLE;
    taker->hit = giver->hit;
    taker->culprit = giver->culprit;
    if (is_fresh(falls, giver) && !is_fresh(falls, taker)) taker->fresh_until = falls->now;
    if (taker->state == PIECE_STANDING) array_push(&falls->spreading, id);
}

/// Returns whether the claim passed.
static bool strike(Falls *falls, EntityId from, EntityId to) {
    Piece *giver = &falls->pieces[from], *taker = &falls->pieces[to];
    if (!is_fresh(falls, giver) || taker->state > PIECE_RUBBLE) return false;
    if (giver->state == PIECE_SHOT && giver->hit == 0) giver->hit = ++falls->hits;
    if (!outranks(falls, giver, taker)) return false;
    hand_over(falls, giver, to);
    return true;
}

/// Between neighbours, with no blow. Of what is on the move already, a hit takes only what is
/// above.
static void lean(Falls *falls, EntityId from, EntityId to) {
    const Piece *giver = &falls->pieces[from], *taker = &falls->pieces[to];
    if (taker->state != PIECE_STANDING || taker->stirred_at != falls->now
        || giver->state == PIECE_RUBBLE || !outranks(falls, giver, taker))
        return;
    float rise = vec3_dot(vec3_sub(taker->home.position, giver->home.position), falls->up);
    if (!is_fresh(falls, taker) || rise > 0.5f * taker->slack) hand_over(falls, giver, to);
}

static void add_neighbour(Piece *piece, EntityId id) {
    for (int i = 0; i < MAX_NEIGHBOURS; i++)
        if (piece->neighbours[i] == id) return;
    piece->neighbours[piece->next_neighbour++ % MAX_NEIGHBOURS] = (uint16_t)id;
}

// ---- One step ----

static void arm(Falls *falls, const Game *game, const EntityIds *ids,
                const Culprit culprits[MAX_PLAYERS]) {
    for (size_t i = 0; i < ids->count; i++) {
        if (ids->items[i] < game->body_count) continue;
        const Shot *shot = game_shot(game, ids->items[i]);
        Piece *piece = &falls->pieces[ids->items[i]];
        *piece = (Piece){.state = PIECE_IGNORED};
        if (!shot || shot->firing.owner >= MAX_PLAYERS) continue;
        *piece = (Piece){.state = PIECE_SHOT,
                         .culprit = culprits[shot->firing.owner],
                         .fresh_until = falls->now};
    }
}

static void follow_blows(Falls *falls, const Game *game) {
    size_t count;
    const tp_contact_event *events = tp_world_contact_events(game->world, &count);
    bool has_passed = true;
    for (int pass = 0; pass < BLOW_PASSES && has_passed; pass++) {
        has_passed = false;
        for (size_t i = 0; i < count; i++) {
            const tp_contact_event *event = &events[pass % 2 ? count - 1 - i : i];
            if (event->a.generation == 0) continue;  // the ground
            EntityId a = (EntityId)event->user_data_a, b = (EntityId)event->user_data_b;
            has_passed |= strike(falls, a, b) || strike(falls, b, a);
            if (pass > 0 || falls->pieces[a].state != PIECE_STANDING
                || falls->pieces[b].state != PIECE_STANDING)
                continue;
            add_neighbour(&falls->pieces[a], b);
            add_neighbour(&falls->pieces[b], a);
        }
    }
}

static void follow_blasts(Falls *falls, const Game *game) {
    for (size_t i = 0; i < game->blasts.count; i++)
        falls->pieces[game->blasts.items[i].shot].hit = ++falls->hits;
    for (size_t i = 0; i < game->pushes.count; i++) {
        EntityId id = game->pushes.items[i].before.id;
        const Piece *shot = &falls->pieces[game->pushes.items[i].shot];
        if (shot->state != PIECE_SHOT || falls->pieces[id].state > PIECE_RUBBLE) continue;
        hand_over(falls, shot, id);
        falls->pieces[id].fresh_until = falls->now + 1;  // it moves in the next step
    }
}

static bool exceeds(tp_vec3 v, float speed) {
    return v.x * v.x + v.y * v.y + v.z * v.z > speed * speed;
}

/// What starts to move looks among its neighbours for the cause.
static void find_stirring(Falls *falls) {
    for (size_t i = 0; i < falls->moved.count; i++) {
        const tp_body_state *body = &falls->moved.items[i];
        EntityId id = (EntityId)body->user_data;
        Piece *piece = &falls->pieces[id];
        if (piece->state == PIECE_SHOT && exceeds(body->velocity, SPENT_SHOT_SPEED))
            piece->fresh_until = falls->now + 1;
        if (piece->state > PIECE_RUBBLE
            || !(exceeds(body->velocity, STIRRING_SPEED)
                 || exceeds(body->angular_velocity, STIRRING_SPEED)))
            continue;
        bool has_cause = piece->hit > 0 && piece->stirred_at + 1 == falls->now;
        piece->stirred_at = falls->now;
        if (has_cause || piece->state != PIECE_STANDING || falls->hits == 0) continue;
        for (int n = 0; n < MAX_NEIGHBOURS; n++) lean(falls, piece->neighbours[n], id);
        if (piece->hit > 0) array_push(&falls->spreading, id);
    }
}

/// It ends, because a claim only ever gives way to a higher one.
static void spread_claims(Falls *falls) {
    while (falls->spreading.count > 0) {
        EntityId id = array_pop(&falls->spreading);
        if (falls->pieces[id].stirred_at != falls->now) continue;
        for (int n = 0; n < MAX_NEIGHBOURS; n++) lean(falls, id, falls->pieces[id].neighbours[n]);
    }
}

static void judge_moved(Falls *falls, const Game *game) {
    for (size_t i = 0; i < falls->moved.count; i++) {
        const tp_body_state *body = &falls->moved.items[i];
        Piece *piece = &falls->pieces[body->user_data];
        if (piece->hit > 0 && piece->stirred_at == falls->now)
            piece->fresh_until = falls->now + FRESH_TICKS;
        if (piece->state != PIECE_STANDING) continue;
        Pose pose = {vec3_from_physics(body->position), quat_from_physics(body->orientation)};
        if (piece->hit == 0)
            piece->home = pose;
        else if (has_fallen(piece, &game->entities.items[body->user_data].shape, pose, falls->up))
            record_fate(falls, piece);
    }
}

/// The step that has just run took another way than the one that was judged. The claims are kept,
/// so that the same fall is credited in the same way.
static void forget_future(Falls *falls, const Game *game, const Culprit culprits[MAX_PLAYERS]) {
    falls->now += FRESH_TICKS + 1;  // no claim stays fresh
    arm(falls, game, &game->live_props, culprits);
    arm(falls, game, &game->live_shots, culprits);
    arm(falls, game, &game->removed, culprits);
    for (EntityId id = 0; id < game->body_count; id++) {
        Piece *piece = &falls->pieces[id];
        if (falls->fates[id].tick >= game->tick) {
            falls->fates[id] = (Fate){0};
            piece->state = PIECE_STANDING;
        }
        if (piece->hit == 0 && game->entities.items[id].is_alive)
            piece->home = game_entity_state(game, id).pose;
    }
}

void falls_observe(Falls *falls, const Game *game, const Culprit culprits[MAX_PLAYERS]) {
    falls->now++;
    if (game->tick <= falls->furthest) forget_future(falls, game, culprits);
    falls->tick = falls->furthest = game->tick;
    array_clear(&falls->latest);
    array_clear(&falls->undone);
    array_reserve(&falls->moved, game->entities.count);
    falls->moved.count =
        tp_world_moved_bodies(game->world, falls->moved.items, game->entities.count);

    arm(falls, game, &game->spawned, culprits);
    follow_blows(falls, game);
    follow_blasts(falls, game);
    find_stirring(falls);
    spread_claims(falls);
    judge_moved(falls, game);
    for (size_t i = 0; i < game->removed.count; i++) {
        Piece *piece = &falls->pieces[game->removed.items[i]];
        if (piece->state == PIECE_STANDING) record_fate(falls, piece);
    }
}

// ---- After a jump ----

static void undo_fate(Falls *falls, const Fate *fate) {
    if (!fate->is_fall) {
        falls->total++;
        return;
    }
    falls->count--;
    array_push(&falls->undone, fate->culprit);
}

void falls_review(Falls *falls, const Game *game) {
    array_clear(&falls->latest);
    array_clear(&falls->undone);
    for (const Fate *fate = falls->fates; fate < falls->fates + game->body_count; fate++) {
        if (fate->tick > falls->tick && fate->tick <= game->tick) count_fate(falls, fate);
        if (fate->tick > game->tick && fate->tick <= falls->tick) undo_fate(falls, fate);
    }
    falls->tick = game->tick;
}

void falls_create(Falls *falls, const Game *game) {
    assert(game->body_count <= MAX_BODIES);
    *falls =
        (Falls){.pieces = memory_allocate(game->body_count + MAX_REUSED_IDS, sizeof(Piece)),
                .fates = memory_allocate(game->body_count, sizeof(Fate)),
                .first_prop = game->body_count,
                .tick = game->tick,
                .up = vec3_normalise_or(vec3_negate(game->world_settings.gravity), vec3(0, 1, 0)),
                .now = 1};
    for (EntityId id = 0; id < game->entities.count; id++) {
        const Entity *entity = &game->entities.items[id];
        Piece *piece = &falls->pieces[id];
        if (entity->is_static || game_shot(game, id)) {
            piece->state = PIECE_IGNORED;
            continue;
        }
        Vec3 size = extents_of(&entity->shape);
        piece->home = game_entity_state(game, id).pose;
        piece->slack = 0.5f * float_min(size.x, float_min(size.y, size.z));
        for (int n = 0; n < MAX_NEIGHBOURS; n++) piece->neighbours[n] = (uint16_t)id;
        falls->total++;
    }
}

void falls_destroy(Falls *falls) {
    free(falls->pieces);
    free(falls->fates);
    array_free(&falls->latest);
    array_free(&falls->undone);
    array_free(&falls->moved);
    array_free(&falls->spreading);
    *falls = (Falls){0};
}
