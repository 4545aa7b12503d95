// A tiny game with no picture: the hero pushes through a swing door, steps on a lift, rides it up,
// and takes the coin on the landing. It prints what happens.

#include <stdio.h>

#include <topple/physics.h>

enum { GROUND, HERO, DOOR, LIFT, TRIGGER, LANDING, COIN };  // each body's user_data
enum { PLAYER_CATEGORY = 2 };

static const float WALK_SPEED = 1.5f, LIFT_SPEED = 1;  // m/s
static const float LIFT_X = 5, LANDING_HEIGHT = 3;     // m
static const tp_vec3 STILL = {0, 0, 0};

typedef struct {
    tp_world *world;
    tp_body hero, lift;
    tp_joint hinge;
    enum { TO_LIFT, RIDING, TO_COIN, WON } stage;
    bool door_is_open;
    int steps;
} Game;

static tp_body_def piece(int name, tp_shape shape, tp_vec3 position) {
    tp_body_def def = tp_body_def_default();
    def.user_data = (uint64_t)name;
    def.shape = shape;
    def.position = position;
    return def;
}

/// A sensor that notices the player alone.
static void add_trigger(tp_world *world, int name, tp_vec3 position) {
    tp_body_def def = piece(name, tp_sphere(0.1f), position);
    def.is_static = def.is_sensor = true;
    def.filter.mask = PLAYER_CATEGORY;
    tp_world_add_body(world, &def);
}

static tp_joint add_door(tp_world *world) {
    tp_body_def door = piece(DOOR, tp_box(0.05f, 2, 1), (tp_vec3){2, 1.05f, -0.3f});
    door.mass = 15;
    tp_joint_def hinge = tp_hinge((tp_body){0}, tp_world_add_body(world, &door),
                                  (tp_vec3){2, 1.05f, -0.8f}, (tp_vec3){0, 1, 0});
    hinge.low = 0;
    hinge.high = 1.8f;     // rad
    hinge.stiffness = 20;  // N m for each rad: it shuts by itself
    hinge.damping = 15;
    return tp_world_add_joint(world, &hinge);
}

static Game make_game(void) {
    tp_world_def earth = tp_world_def_default();
    earth.contact_events = earth.contact_end_events = true;
    Game game = {.world = tp_world_create(&earth)};

    tp_body_def hero = piece(HERO, tp_capsule(0.3f, 1.2f), (tp_vec3){0, 0.9f, 0});
    hero.mass = 70;
    hero.friction = 0;
    hero.locked_axes = TP_LOCK_TURN_X | TP_LOCK_TURN_Y | TP_LOCK_TURN_Z;
    hero.filter.category = PLAYER_CATEGORY;
    game.hero = tp_world_add_body(game.world, &hero);

    // It starts sunk in the ground, which a kinematic body does not meet.
    tp_body_def lift = piece(LIFT, tp_box(2, 0.2f, 2), (tp_vec3){LIFT_X, -0.1f, 0});
    lift.is_kinematic = true;
    game.lift = tp_world_add_body(game.world, &lift);

    tp_body_def landing =
        piece(LANDING, tp_box(4, 0.2f, 2), (tp_vec3){LIFT_X + 3, LANDING_HEIGHT - 0.1f, 0});
    landing.is_static = true;
    tp_world_add_body(game.world, &landing);

    game.hinge = add_door(game.world);
    add_trigger(game.world, TRIGGER, (tp_vec3){LIFT_X + 0.4f, 1, 0});
    add_trigger(game.world, COIN, (tp_vec3){LIFT_X + 3, LANDING_HEIGHT + 1, 0});
    return game;
}

static void say(const Game *game, const char *news) {
    printf("%5.2f s  %s\n", (double)game->steps / TP_STEPS_PER_SECOND, news);
}

/// The hero can walk only with something underfoot, and gravity keeps its say.
static void walk(const Game *game) {
    tp_body_state hero;
    tp_hit floor;
    tp_body_get_state(game->world, game->hero, &hero);
    if (!tp_world_cast_ray_with(game->world, hero.position, (tp_vec3){0, -1, 0}, 1,
                                (tp_query_filter){.ignore = game->hero}, &floor))
        return;
    tp_vec3 velocity = {game->stage == RIDING ? 0 : WALK_SPEED, hero.velocity.y, -hero.position.z};
    tp_body_set_velocity(game->world, game->hero, velocity, STILL);
}

static void run_lift(Game *game) {
    tp_body_state lift;
    tp_body_get_state(game->world, game->lift, &lift);
    if (game->stage == RIDING) {
        lift.position.y += LIFT_SPEED / TP_STEPS_PER_SECOND;
        if (lift.position.y >= LANDING_HEIGHT - 0.1f) {
            lift.position.y = LANDING_HEIGHT - 0.1f;
            game->stage = TO_COIN;
            say(game, "the lift arrives");
        }
    }
    tp_body_move_to(game->world, game->lift, lift.position, lift.orientation);
}

static void watch_door(Game *game) {
    size_t count;
    const tp_contact_event *hits = tp_world_contact_events(game->world, &count);
    for (size_t i = 0; i < count; i++)
        if (hits[i].begins && (hits[i].user_data_a == DOOR || hits[i].user_data_b == DOOR))
            say(game, "the hero pushes the door");
    const tp_contact_end_event *ends = tp_world_contact_end_events(game->world, &count);
    for (size_t i = 0; i < count; i++)
        if (ends[i].user_data_a == DOOR || ends[i].user_data_b == DOOR)
            say(game, "the hero lets go of it");

    tp_joint_state hinge;
    tp_joint_get_state(game->world, game->hinge, &hinge);
    if (game->door_is_open ? hinge.position < 0.01f : hinge.position > 0.5f) {
        game->door_is_open = !game->door_is_open;
        say(game, game->door_is_open ? "the door swings open" : "the door has shut");
    }
}

static void watch_triggers(Game *game) {
    size_t count;
    const tp_sensor_event *events = tp_world_sensor_events(game->world, &count);
    for (size_t i = 0; i < count; i++) {
        if (!events[i].begins) continue;
        bool is_coin = events[i].user_data_sensor == COIN;
        say(game, is_coin ? "the hero takes the coin" : "the hero sets off the lift");
        game->stage = is_coin ? WON : RIDING;
        tp_world_remove_body(game->world, events[i].sensor);
    }
}

int main(void) {
    Game game = make_game();
    while (game.stage != WON && game.steps < 20 * TP_STEPS_PER_SECOND) {
        walk(&game);
        run_lift(&game);
        tp_world_step(game.world);
        game.steps++;
        watch_door(&game);
        watch_triggers(&game);
    }
    tp_world_destroy(game.world);
    return game.stage == WON ? 0 : 1;
}
