#include "server/host/console/lab_command.h"

#include <stdlib.h>
#include <string.h>

/// Whether the text is just so many numbers, from `low` to `high`.
static bool has_numbers(const char *text, double *numbers, int count, double low, double high) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || (*end && *end != ' ') || !(numbers[i] >= low && numbers[i] <= high))
            return false;
        text = end;
    }
    return !*text;
}

static bool read_whole(const ConsoleCommand *command, int low, int high, int32_t *whole,
                       Error *error) {
    double number;
    if (!has_numbers(command->text, &number, 1, low, high) || number != floor(number))
        return error_fail(error, "%s takes a whole number from %d to %d, and not \"%.40s\"",
                          command_specs[command->kind].name, low, high, command->text);
    *whole = (int32_t)number;
    return true;
}

static bool read_count(const ConsoleCommand *command, int most, uint32_t *count, Error *error) {
    int32_t whole;
    if (!read_whole(command, 1, most, &whole, error)) return false;
    *count = (uint32_t)whole;
    return true;
}

static bool read_rewind(ConsoleCommand *command, Error *error) {
    const int most = REWIND_TICKS / TICKS_PER_SECOND;
    double seconds;
    if (!has_numbers(command->text, &seconds, 1, 0, most))
        return error_fail(error, "rewind takes from 0 to %d seconds, and not \"%.40s\"", most,
                          command->text);
    command->request.ticks = -(int32_t)lround(seconds * TICKS_PER_SECOND);
    return true;
}

static bool read_gravity(ConsoleCommand *command, Error *error) {
    const double most = (double)MAX_LAB_GRAVITY;
    double g[3];
    if (has_numbers(command->text, g, 1, -most, most))
        command->request.world_settings.gravity = vec3(0, 0 - (float)g[0], 0);
    else if (has_numbers(command->text, g, 3, -most, most))
        command->request.world_settings.gravity = vec3((float)g[0], (float)g[1], (float)g[2]);
    else
        return error_fail(error, "gravity takes up to %g m/s^2 downwards, or X Y Z; not \"%.40s\"",
                          most, command->text);
    return true;
}

static bool read_material(const ConsoleCommand *command, float most, float *setting, Error *error) {
    double number = -1;
    if (strcasecmp(command->text, "scene") != 0
        && !has_numbers(command->text, &number, 1, 0, (double)most))
        return error_fail(error, "%s takes from 0 to %g, or \"scene\"; not \"%.40s\"",
                          command_specs[command->kind].name, (double)most, command->text);
    *setting = (float)number;
    return true;
}

bool lab_command_read(ConsoleCommand *command, Error *error) {
    LabRequest *request = &command->request;
    WorldSettings *world_settings = &request->world_settings;
    switch (command->kind) {
    case COMMAND_STEP:
        request->ticks = 1;
        return !command->text[0]
               || read_whole(command, -REWIND_TICKS, REWIND_TICKS, &request->ticks, error);
    case COMMAND_REWIND: return read_rewind(command, error);
    case COMMAND_SLOW: return read_count(command, MAX_SLOWNESS, &request->slowness, error);
    case COMMAND_GRAVITY: return read_gravity(command, error);
    case COMMAND_FRICTION:
        return read_material(command, MAX_LAB_FRICTION, &world_settings->friction, error);
    case COMMAND_RESTITUTION: return read_material(command, 1, &world_settings->restitution, error);
    case COMMAND_ITERATIONS:
        return read_count(command, MAX_LAB_ITERATIONS, &world_settings->iterations, error);
    default: return true;
    }
}

LabRequest lab_command_request(const ConsoleCommand *command, WorldSettings present) {
    LabRequest request = command->request;
    const WorldSettings *typed = &command->request.world_settings;
    request.kind = LAB_SET_WORLD_SETTINGS;
    request.world_settings = present;
    switch (command->kind) {
    case COMMAND_PAUSE: request.kind = LAB_PAUSE; break;
    case COMMAND_PLAY: request.kind = LAB_PLAY; break;
    case COMMAND_STEP:
    case COMMAND_REWIND: request.kind = LAB_STEP; break;
    case COMMAND_SLOW: request.kind = LAB_SLOW; break;
    case COMMAND_SAVE: request.kind = LAB_SAVE; break;
    case COMMAND_RESET: request.kind = LAB_RESTART; break;
    case COMMAND_GRAVITY: request.world_settings.gravity = typed->gravity; break;
    case COMMAND_FRICTION: request.world_settings.friction = typed->friction; break;
    case COMMAND_RESTITUTION: request.world_settings.restitution = typed->restitution; break;
    case COMMAND_ITERATIONS: request.world_settings.iterations = typed->iterations; break;
    default: break;
    }
    return request;
}
