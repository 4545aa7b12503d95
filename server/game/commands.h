// The commands by which a game's world is changed.
#pragma once

#include "server/game/entities.h"
#include "server/game/grip.h"

/// The last two do nothing to a shot, or to what is not in the world.
typedef enum {
    GAME_COMMAND_FIRE,
    GAME_COMMAND_SET_WORLD_SETTINGS,  // shots keep their own flight and material
    GAME_COMMAND_SPAWN,
    GAME_COMMAND_DELETE,
    GAME_COMMAND_GRIP,
} GameCommandKind;

/// A change to the world. It is plain data, checked by whoever took it from outside.
typedef struct {
    GameCommandKind kind;
    union {
        Firing fire;
        WorldSettings world_settings;
        Prop prop;
        EntityId deleted;
        Grip grip;
    };
} GameCommand;

typedef ARRAY(GameCommand) GameCommands;

/// Whether game_apply and game_step may be given this command.
bool game_command_is_valid(const GameCommand *command);

/// What the settings make of a body's or the ground's own material.
Material material_under(const WorldSettings *settings, Material own);
