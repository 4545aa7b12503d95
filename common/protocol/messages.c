#include "common/protocol/messages.h"

#include "common/protocol/lanes.h"
#include "common/protocol/wire/entries.h"
#include "common/protocol/wire/joints.h"
#include "common/protocol/wire/notes.h"

#define MAX_WORLD_VALUE 1e6f  // of gravity and of the start view's position

static bool wire_camera(Wire *wire, CameraCode *camera) {
    return wire_steps(wire, &camera->position, CAMERA_POSITION_BITS)
           && wire_steps(wire, &camera->turn, CAMERA_TURN_BITS);
}

static bool wire_join(Wire *wire, Identity *identity) {
    return wire_bytes(wire, identity->token, TOKEN_BYTES) && wire_name(wire, &identity->name);
}

/// One bit stands for the default, which is 0.
static bool wire_tuned(Wire *wire, float *value, float low, float high) {
    if (wire->is_reading) *value = 0;
    bool is_tuned = *value != 0;
    return wire_bool(wire, &is_tuned) && (!is_tuned || wire_float(wire, value, low, high));
}

static bool wire_tunings(Wire *wire, ShotTunings *tunings) {
    for (ShotTuning *shot = tunings->of; shot < tunings->of + SHOT_TYPE_COUNT; shot++)
        if (!wire_tuned(wire, &shot->mass, MIN_SHOT_MASS, MAX_SHOT_MASS)
            || !wire_tuned(wire, &shot->radius, MIN_SHOT_RADIUS, MAX_SHOT_RADIUS)
            || !wire_tuned(wire, &shot->speed, MIN_SHOT_SPEED, MAX_SHOT_SPEED)
            || !wire_below(wire, &shot->cooldown_ticks, MAX_SHOT_COOLDOWN + 1)
            || (shot->cooldown_ticks > 0 && shot->cooldown_ticks < MIN_SHOT_COOLDOWN))
            return false;
    return true;
}

static bool wire_world(Wire *wire, WorldInfo *world) {
    CameraCode view = wire->is_reading ? (CameraCode){0} : camera_encode(world->start_view);
    if (!wire_below(wire, &world->body_count, MAX_BODIES + 1)
        || !wire_bool(wire, &world->has_ground)
        || !wire_vec3(wire, &world->gravity, MAX_WORLD_VALUE) || !wire_camera(wire, &view)
        || !wire_tunings(wire, &world->tunings) || !wire_bool(wire, &world->fireballs_burst))
        return false;
    if (wire->is_reading) world->start_view = camera_decode(&view);
    return true;
}

static bool wire_welcome(Wire *wire, Welcome *welcome) {
    return wire_below(wire, &welcome->player, MAX_PLAYERS) && wire_u16(wire, &welcome->world_number)
           && wire_u16(wire, &welcome->first_counter) && wire_wide_bits(wire, &welcome->tick, 40)
           && wire_world(wire, &welcome->world)
           && wire_below(wire, &welcome->kbit_s, MAX_BANDWIDTH_KBIT_S + 1)
           && wire_small(wire, &welcome->kept_shapes, 0);
}

static bool wire_fires(Wire *wire, ClientInput *input) {
    if (!wire_below(wire, &input->fire_count, MAX_PENDING_FIRES + 1)) return false;
    if (input->fire_count > 0 && !wire_u16(wire, &input->first_fire)) return false;
    for (Fire *fire = input->fires; fire < input->fires + input->fire_count; fire++)
        if (!wire_below(wire, &fire->type, SHOT_TYPE_COUNT) || !wire_camera(wire, &fire->camera))
            return false;
    return true;
}

static bool wire_input(Wire *wire, ClientInput *input) {
    if (wire->is_reading) *input = (ClientInput){0};
    return wire_u16(wire, &input->sequence) && wire_u16(wire, &input->world_number)
           && wire_u16(wire, &input->newest_update) && wire_bits(wire, &input->earlier_updates, 32)
           && wire_below(wire, &input->held_ms, MAX_HELD_MS + 1)
           && wire_bool(wire, &input->has_camera)
           && (!input->has_camera || wire_camera(wire, &input->camera))
           && wire_below(wire, &input->lens.half_width, 91)
           && wire_below(wire, &input->lens.half_height, 91) && wire_fires(wire, input)
           && wire_interest(wire, &input->interest);
}

static bool wire_verdicts(Wire *wire, uint32_t *verdicts) {
    if (wire->is_reading) *verdicts = 0;
    bool any_refused = *verdicts != 0;
    return wire_bool(wire, &any_refused) && (!any_refused || wire_bits(wire, verdicts, 32));
}

static bool wire_impacts(Wire *wire, Update *update) {
    if (!wire_below(wire, &update->impact_count, MAX_IMPACTS + 1)) return false;
    for (ImpactCode *code = update->impacts; code < update->impacts + update->impact_count; code++)
        if (!wire_below(wire, &code->kind, IMPACT_KIND_COUNT) || !wire_bits(wire, &code->age, 1)
            || !wire_bits(wire, &code->strength, IMPACT_STRENGTH_BITS)
            || !wire_steps(wire, &code->position, IMPACT_POSITION_BITS)
            || !wire_below(wire, &code->material, MATERIAL_KIND_COUNT))
            return false;
    return true;
}

/// No bit says that there is none: the message ends instead.
static bool wire_segment(Wire *wire, ShapeSegment *segment) {
    enum { HEAD_BYTES = 6, LEAST_CUT_BYTES = 32 };  // less is not worth its head
    if (!wire_pad(wire)) return false;
    uint32_t left = (wire->limit - wire->position) / 8;
    if (!wire->is_reading && segment->size + HEAD_BYTES > left)
        segment->size = left < HEAD_BYTES + LEAST_CUT_BYTES ? 0 : left - HEAD_BYTES;
    if (wire->is_reading ? left == 0 : segment->size == 0) return true;
    return wire_bits(wire, &segment->offset, 32) && wire_bits(wire, &segment->size, 16)
           && segment->size > 0 && segment->size <= left
           && wire_bytes(wire, segment->bytes, segment->size);
}

static bool wire_update(Wire *wire, Update *update, MessageKind kind) {
    if (wire->is_reading) {
        update->entry_count = update->joint_count = update->shapes.size = 0;
        update->piece_count = update->run_count = 0;
    }
    return wire_u16(wire, &update->sequence) && wire_u16(wire, &update->tick)
           && wire_small(wire, &update->baseline_age, 3)
           && wire_below(wire, &update->pace, FULL_PACE + 1) && update->pace > 0
           && wire_u16(wire, &update->newest_input)
           && wire_below(wire, &update->held_ms, MAX_HELD_MS + 1)
           && wire_u16(wire, &update->next_verdict) && wire_verdicts(wire, &update->verdicts)
           && wire_impacts(wire, update)
           && (kind == MESSAGE_JOINT_UPDATE
                   ? wire_joints(wire, update)
                   : wire_entries(wire, update, kind == MESSAGE_PIECE_UPDATE)
                         && wire_segment(wire, &update->shapes));
}

/// The page is the rest of the message.
static bool wire_readings(Wire *wire, ReadingsMessage *readings) {
    Page *page = &readings->page;
    if (!wire_u16(wire, &readings->world_number)) return false;
    if (wire->is_reading) page->size = (wire->limit - wire->position) / 8;
    return page->size > 0 && page->size <= sizeof page->bytes
           && wire_bytes(wire, page->bytes, page->size);
}

static bool wire_message(Wire *wire, Message *message) {
    uint32_t kind = wire->is_reading ? 0 : message->kind;
    if (!wire_bits(wire, &kind, 8)) return false;
    message->kind = (MessageKind)kind;
    switch (kind) {
    case MESSAGE_JOIN: return wire_join(wire, &message->join) && wire_end(wire);
    case MESSAGE_WELCOME: return wire_welcome(wire, &message->welcome) && wire_end(wire);
    case MESSAGE_INPUT: return wire_input(wire, &message->input) && wire_end(wire);
    case MESSAGE_UPDATE:
    case MESSAGE_JOINT_UPDATE:
    case MESSAGE_PIECE_UPDATE:
        return wire_update(wire, &message->update, message->kind) && wire_end(wire);
    case MESSAGE_NOTES: return wire_notes(wire, &message->notes) && wire_end(wire);
    case MESSAGE_READINGS: return wire_readings(wire, &message->readings);
    default: return false;
    }
}

// Flattening makes one copy of the description for reading and one for writing, with no test of
// the direction left in either.

FLATTEN static bool read_plain(Message *message, const uint8_t *bytes, size_t size) {
    if (size == 0 || size > MAX_MESSAGE_BYTES) return false;
    WireBuffer buffer;
    Wire wire = wire_reader(&buffer, bytes, (uint32_t)size);
    return wire_message(&wire, message);
}

FLATTEN static bool write_plain(Message *message, Datagram *datagram, size_t capacity) {
    WireBuffer buffer;
    Wire wire =
        wire_writer(&buffer, capacity < MAX_MESSAGE_BYTES ? (uint32_t)capacity : MAX_MESSAGE_BYTES);
    if (!wire_message(&wire, message)) return false;
    datagram->size = wire.position / 8;
    memcpy(datagram->bytes, buffer.bytes, datagram->size);
    return true;
}

WIDE_VECTORS static bool read_wide(Message *message, const uint8_t *bytes, size_t size) {
    return read_plain(message, bytes, size);
}

WIDE_VECTORS static bool write_wide(Message *message, Datagram *datagram, size_t capacity) {
    return write_plain(message, datagram, capacity);
}

bool message_read(Message *message, const uint8_t *bytes, size_t size) {
    return (has_wide_vectors() ? read_wide : read_plain)(message, bytes, size);
}

bool message_write(Message *message, Datagram *datagram, size_t capacity) {
    return (has_wide_vectors() ? write_wide : write_plain)(message, datagram, capacity);
}

bool message_send(Message *message, Bucket *budget, uint32_t peer, Outbox *outbox) {
    if (budget->tokens <= MESSAGE_OVERHEAD_BYTES) return false;
    Datagram *datagram = outbox_add(outbox, peer);
    if (!message_write(message, datagram, (size_t)budget->tokens - MESSAGE_OVERHEAD_BYTES)) {
        outbox->count--;
        return false;
    }
    budget->tokens -= datagram->size + MESSAGE_OVERHEAD_BYTES;
    return true;
}
