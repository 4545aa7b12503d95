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

static bool read_whole(const Order *order, int low, int high, int32_t *whole, Error *error) {
    double number;
    if (!has_numbers(order->text, &number, 1, low, high) || number != floor(number))
        return error_fail(error, "%s takes a whole number from %d to %d, and not \"%.40s\"",
                          order_specs[order->kind].name, low, high, order->text);
    *whole = (int32_t)number;
    return true;
}

static bool read_count(const Order *order, int most, uint32_t *count, Error *error) {
    int32_t whole;
    if (!read_whole(order, 1, most, &whole, error)) return false;
    *count = (uint32_t)whole;
    return true;
}

static bool read_rewind(Order *order, Error *error) {
    const int most = REWIND_TICKS / TICKS_PER_SECOND;
    double seconds;
    if (!has_numbers(order->text, &seconds, 1, 0, most))
        return error_fail(error, "rewind takes from 0 to %d seconds, and not \"%.40s\"", most,
                          order->text);
    order->request.ticks = -(int32_t)lround(seconds * TICKS_PER_SECOND);
    return true;
}

static bool read_gravity(Order *order, Error *error) {
    const double most = (double)MAX_LAB_GRAVITY;
    double g[3];
    if (has_numbers(order->text, g, 1, -most, most))
        order->request.laws.gravity = vec3(0, 0 - (float)g[0], 0);
    else if (has_numbers(order->text, g, 3, -most, most))
        order->request.laws.gravity = vec3((float)g[0], (float)g[1], (float)g[2]);
    else
        return error_fail(error, "gravity takes up to %g m/s^2 downwards, or X Y Z; not \"%.40s\"",
                          most, order->text);
    return true;
}

static bool read_material(const Order *order, float most, float *law, Error *error) {
    double number = -1;
    if (strcasecmp(order->text, "scene") != 0
        && !has_numbers(order->text, &number, 1, 0, (double)most))
        return error_fail(error, "%s takes from 0 to %g, or \"scene\"; not \"%.40s\"",
                          order_specs[order->kind].name, (double)most, order->text);
    *law = (float)number;
    return true;
}

bool lab_order_read(Order *order, Error *error) {
    LabRequest *request = &order->request;
    Laws *laws = &request->laws;
    switch (order->kind) {
    case ORDER_STEP:
        request->ticks = 1;
        return !order->text[0]
               || read_whole(order, -REWIND_TICKS, REWIND_TICKS, &request->ticks, error);
    case ORDER_REWIND: return read_rewind(order, error);
    case ORDER_SLOW: return read_count(order, MAX_SLOWNESS, &request->slowness, error);
    case ORDER_GRAVITY: return read_gravity(order, error);
    case ORDER_FRICTION: return read_material(order, MAX_LAB_FRICTION, &laws->friction, error);
    case ORDER_RESTITUTION: return read_material(order, 1, &laws->restitution, error);
    case ORDER_ITERATIONS: return read_count(order, MAX_LAB_ITERATIONS, &laws->iterations, error);
    default: return true;
    }
}

LabRequest lab_order_request(const Order *order, Laws present) {
    LabRequest request = order->request;
    const Laws *typed = &order->request.laws;
    request.kind = LAB_SET_LAWS;
    request.laws = present;
    switch (order->kind) {
    case ORDER_PAUSE: request.kind = LAB_PAUSE; break;
    case ORDER_PLAY: request.kind = LAB_PLAY; break;
    case ORDER_STEP:
    case ORDER_REWIND: request.kind = LAB_STEP; break;
    case ORDER_SLOW: request.kind = LAB_SLOW; break;
    case ORDER_SAVE: request.kind = LAB_SAVE; break;
    case ORDER_RESET: request.kind = LAB_RESTART; break;
    case ORDER_GRAVITY: request.laws.gravity = typed->gravity; break;
    case ORDER_FRICTION: request.laws.friction = typed->friction; break;
    case ORDER_RESTITUTION: request.laws.restitution = typed->restitution; break;
    case ORDER_ITERATIONS: request.laws.iterations = typed->iterations; break;
    default: break;
    }
    return request;
}
