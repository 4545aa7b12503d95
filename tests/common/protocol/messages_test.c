#include <string.h>

#include "common/base/memory.h"
#include "common/math/random.h"
#include "common/protocol/messages.h"
#include "tests/support/test.h"

// Version 5, packed from the tables of docs/protocol.md without this code. If these have to change,
// so does PROTOCOL_VERSION.
static const uint8_t JOIN_BYTES[] = {0x01, 0x01, 0x02, 0x00, 0x00, 0x00, 0x00, 0x00,
                                     0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
                                     0xff, 0x84, 0xd6, 0xdb, 0xf0, 0x2a};
static const uint8_t NOTES_BYTES[] = {0x05, 0xff, 0xff, 0x07, 0x00, 0x81, 0x00, 0x5a, 0xda, 0x10,
                                      0x84, 0x15, 0x40, 0xc0, 0xdc, 0xf1, 0x0f, 0xc4, 0x26, 0x83,
                                      0x60, 0x6c, 0x40, 0x1d, 0x16, 0x70, 0x19, 0x20, 0x03, 0x29,
                                      0x6b, 0x0c, 0x40, 0xbe, 0x40, 0x25, 0x60, 0x80, 0x94, 0x0d,
                                      0x01, 0x00, 0xe0, 0x03, 0x00, 0x3c, 0x09, 0xc8, 0x03};
static const uint8_t WELCOME_BYTES[] = {
    0x02, 0x05, 0x81, 0x00, 0xfd, 0x7f, 0x00, 0xf9, 0x02, 0x95, 0x00, 0x88, 0x13, 0x01, 0x00,
    0x00, 0x00, 0x86, 0xeb, 0x39, 0x82, 0x01, 0x00, 0x00, 0x00, 0x00, 0x10, 0x00, 0x00, 0x20,
    0xe0, 0xff, 0x13, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x40, 0x00, 0x00, 0x10, 0x21, 0x01,
    0x00, 0x68, 0x85, 0x00, 0x00, 0x80, 0x00, 0x00, 0x80, 0x3e, 0x5a, 0x00, 0x40, 0x80, 0x18};
static const uint8_t INPUT_BYTES[] = {
    0x03, 0xff, 0xff, 0x02, 0x01, 0xd2, 0x04, 0xf5, 0xff, 0xff, 0xff, 0x0c, 0x05, 0x00, 0x80, 0x01,
    0x00, 0x00, 0x00, 0xd0, 0xff, 0xff, 0xa7, 0x00, 0x80, 0x01, 0x80, 0x4b, 0x2b, 0xfe, 0xff, 0x73,
    0x00, 0x00, 0x20, 0x00, 0x00, 0x09, 0x00, 0x80, 0x02, 0x80, 0x05, 0x80, 0x0b, 0x00, 0xff, 0xff,
    0xf9, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x20, 0x00, 0x00};
static const uint8_t UPDATE_BYTES[] = {
    0x04, 0x01, 0x02, 0x40, 0x9c, 0xc6, 0xb5, 0x09, 0xe0, 0x7f, 0x00, 0x20, 0x09, 0x00, 0x00, 0x40,
    0xec, 0xff, 0xfd, 0x9f, 0x00, 0x80, 0x01, 0x00, 0xe6, 0x0f, 0x83, 0x85, 0xcc, 0x63, 0x58, 0x72,
    0xd1, 0xfc, 0xc0, 0x9f, 0xff, 0x6a, 0x05, 0x00, 0x3c, 0x0e, 0x6c, 0x32, 0x82, 0x01, 0x80, 0x00,
    0xbc, 0x92, 0xdf, 0x2f, 0xd8, 0xa7, 0x7f, 0x03, 0x00, 0x00, 0xf0, 0x07, 0x00, 0x00, 0xe0, 0x07,
    0x00, 0x00, 0x00, 0x68, 0x20, 0x40, 0x60, 0xca, 0x81, 0x10, 0x60, 0xf8, 0xbf, 0x30, 0x00, 0x00,
    0x6a, 0x00, 0x80, 0x0c, 0x00, 0x00, 0xe8, 0x03, 0x00, 0x00, 0x04, 0x34, 0x34, 0x10, 0x1a, 0x48,
    0x1c, 0xfa, 0x67, 0xba, 0x70, 0x74, 0xe3, 0xe9, 0xd5, 0x29};
static const uint8_t JOINT_BYTES[] = {
    0x07, 0x02, 0x02, 0x40, 0x9c, 0x06, 0xb9, 0x09, 0x60, 0x60, 0x00, 0x00, 0x02, 0x00, 0xfc, 0xff,
    0xaf, 0x08, 0x00, 0x50, 0xff, 0xdf, 0x06, 0x3f, 0x96, 0x01, 0x20, 0x00, 0x14, 0x00, 0xe0, 0x00,
    0x00, 0x00, 0x10, 0x00, 0x70, 0x00, 0x00, 0x00, 0x30, 0x50, 0x37, 0x68, 0xb5, 0xfc, 0x3f, 0x78,
    0x7d, 0x15, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x08, 0x04, 0x00, 0x06, 0x00, 0x1a, 0x18, 0x02};
static const uint8_t PIECE_BYTES[] = {0x08, 0x01, 0x00, 0x02, 0x00, 0x41, 0x06, 0x00, 0x00,
                                      0x00, 0x00, 0x80, 0xf8, 0x7f, 0x19, 0xb9, 0x70, 0x84,
                                      0x25, 0x40, 0x09, 0x47, 0x1b, 0xa3, 0xeb, 0xaf, 0x05,
                                      0x03, 0xf6, 0x0b, 0x0b, 0x91, 0xf8, 0x0b};
static const uint8_t SHAPES_BYTES[] = {
    0x04, 0x01, 0x00, 0x02, 0x00, 0x41, 0x06, 0x00, 0x00, 0x00, 0x00, 0x80, 0x05, 0x03, 0xf6,
    0xff, 0x8f, 0x00, 0x00, 0x00, 0x3f, 0x00, 0x00, 0x00, 0x40, 0x1d, 0xf4, 0x07, 0xc0, 0x3f,
    0x00, 0xd0, 0x00, 0x55, 0x7f, 0x01, 0x70, 0x11, 0x01, 0x00, 0x03, 0x00, 0x61, 0x62, 0x63};

static Message join(void) {
    return (Message){.kind = MESSAGE_JOIN, .join = {{"Zoë"}, {1, 2, [15] = 255}}};
}

static Message notes(void) {
    return (Message){.kind = MESSAGE_NOTES,
                     .notes = {65535,
                               7,
                               8,
                               {{NOTE_SAY, .line = {"hi"}},
                                {NOTE_RENAME, .name = {"a"}},
                                {NOTE_SERVER, .name = {""}, .line = {"s"}},
                                {NOTE_PLAYER, 127, true, .name = {"b"}},
                                {NOTE_CHAT, 3, .name = {"c"}, .line = {"가"}},
                                {NOTE_NOTICE, .line = {"d e"}},
                                {NOTE_ROUND, .round = {MODE_VERSUS, PHASE_COUNTDOWN, 5000000000, 1,
                                                       900, 17, 0, MAX_ROUND_COUNT}},
                                {NOTE_SCORE, 9, .score = 300}}}};
}

static Message welcome(void) {
    WorldInfo world = {
        10000, true, {0, -9.81f, 0}, {{1, 8, -20}, {0, 0, 0, 1}}, .fireballs_burst = true};
    world.tunings.of[SHOT_PISTOL] = (ShotTuning){.mass = 40, .speed = 90};
    world.tunings.of[SHOT_FIREBALL] = (ShotTuning){.radius = 0.25f, .cooldown_ticks = 45};
    return (Message){.kind = MESSAGE_WELCOME,
                     .welcome = {5, 258, 65530, 5000000000, world, 256, 2}};
}

static Message input(void) {
    return (Message){.kind = MESSAGE_INPUT,
                     .input = {.sequence = 65535,
                               .world_number = 258,
                               .newest_update = 1234,
                               .earlier_updates = 0xfffffff5,
                               .held_ms = 12,
                               .has_camera = true,
                               .camera = {{1, -2, 2048000}, {-32768, 5, 6}},
                               .lens = {46, 90},
                               .fire_count = 2,
                               .first_fire = 65535,
                               .fires = {{SHOT_ARTILLERY, {{7, 8, 9}, {10, 11, -12}}},
                                         {SHOT_LASER, {{-2048000, 0, 0}, {0, 32768, 0}}}}}};
}

static Message update(void) {
    ShapeDesc box = {SHAPE_BOX, {1, 0.5f, 2}, .colour = 0xc08040, .has_colour = true};
    ShapeDesc capsule = {SHAPE_CAPSULE,      .radius = 0.25f,    .length = 3,
                         .colour = 0xc08040, .has_colour = true, .is_static = true};
    ShapeDesc plain_box = {SHAPE_BOX, .size = {1, 0.5f, 2}};
    const Entry entries[] = {
        {3, ENTRY_ABSOLUTE,
         .code = {MOTION_SLIDING, 2, {100, -200, 300}, {1, 2, 3}, {-4, 0, 0}, {0, 0, 0}}},
        {130,
         ENTRY_INTRODUCTION,
         {MOTION_FLYING, 3, {-7, 8, 9}, .velocity = {0, -1, -600}},
         .shot = {SHOT_FIREBALL, 3, true, 2}},
        {131, ENTRY_ABSOLUTE, .code = {.mode = MOTION_GONE}},
        {8320,
         ENTRY_INTRODUCTION,
         {MOTION_RESTING, 0, {1000, 256, -3000}, .turn = {0, 848, 0}},
         .desc = box},
        {8321,
         ENTRY_INTRODUCTION,
         {MOTION_RESTING, 0, .position = {1000, 256, -2999}},
         .desc = capsule},
        {8322,
         ENTRY_INTRODUCTION,
         {MOTION_RESTING, 1, .position = {500, 128, -1501}},
         .desc = plain_box},
        {9000, ENTRY_DELTA,
         .code = {MOTION_FLYING, 10, {1, 0, -1}, {0, 0, 0}, {2, -3, 4}, {-1, 0, 0}}},
    };
    Message message = {
        .kind = MESSAGE_UPDATE,
        .update = {.sequence = 513,
                   .tick = 40000,
                   .baseline_age = 9,
                   .pace = 87,
                   .newest_input = 77,
                   .held_ms = 255,
                   .next_verdict = 3,
                   .verdicts = 0x24,
                   .impact_count = 1,
                   .impacts = {{IMPACT_BLAST, 1, 63, {-65520, 2, 3}, MATERIAL_STEEL}},
                   .entry_count = COUNT_OF(entries)}};
    memcpy(message.update.entries, entries, sizeof entries);
    return message;
}

static Message update_with_shapes(void) {
    ShapeDesc wheel = {SHAPE_CYLINDER, .radius = 0.5f, .length = 2, .coasts = true};
    ShapeDesc mesh = {
        SHAPE_MESH, {65536, 1.0f / 1024, 1.625f}, .data_id = MAX_SHAPES - 1, .is_static = true};
    return (Message){
        MESSAGE_UPDATE,
        .update = {1, 2, 0, FULL_PACE, .entry_count = 2,
                   .entries = {{8320, ENTRY_INTRODUCTION, {.mode = MOTION_RESTING}, .desc = wheel},
                               {8321, ENTRY_INTRODUCTION, {.mode = MOTION_RESTING}, .desc = mesh}},
                   .shapes = {70000, 3, "abc"}}};
}

static Message joint_update(void) {
    JointForm hinge = {JOINT_HINGE,     -2,           {1, 0},
                       {{1024, 0, -3}}, {0, 4096, 0}, .turn = {0, 0, -6786}};
    JointForm rope = {JOINT_ROPE, 0, {1, 0}, {{-100000000, 5, 0}, {0, 1, 0}}, .length = 12288};
    return (Message){.kind = MESSAGE_JOINT_UPDATE,
                     .update = {514, 40000, 9, FULL_PACE, 77, 3, 3, .joint_count = 5,
                                .joints = {{65535, JOINT_NEWS_BROKEN, .age = 5},
                                           {2, .news = JOINT_NEWS_REMOVED},
                                           {3, JOINT_NEWS_WHOLE, .body = 7, .form = hinge},
                                           {4, JOINT_NEWS_WHOLE, .body = 0, .form = rope},
                                           {5, JOINT_NEWS_WHOLE, .body = 8, .form = hinge}}}};
}

static Message piece_update(void) {
    MotionCode home = {MOTION_RESTING, 0, .position = {10, -12, 14}};
    return (Message){MESSAGE_PIECE_UPDATE,
                     .update = {1, 2, 0, FULL_PACE, .entry_count = 3, .piece_count = 1,
                                .entries = {{FIRST_PIECE_SLOT + 2,
                                             ENTRY_INTRODUCTION,
                                             {MOTION_RESTING, 1, .position = {5, -6, 7}},
                                             .piece = {5, {9, 2, 3, {1, -2, 0}}, 0, 3}},
                                            {8320, ENTRY_ABSOLUTE, home, .home = HOME_HERE},
                                            {8321, ENTRY_ABSOLUTE, home, .home = HOME_AWAY}},
                                .run_count = 3, .runs = {{300, 301}, {303, 303}, {400, 402}}}};
}

typedef struct {
    Message (*make)(void);
    const uint8_t *bytes;
    size_t size;
} Sample;

static const Sample SAMPLES[] = {
    {join, JOIN_BYTES, sizeof JOIN_BYTES},           {welcome, WELCOME_BYTES, sizeof WELCOME_BYTES},
    {input, INPUT_BYTES, sizeof INPUT_BYTES},        {update, UPDATE_BYTES, sizeof UPDATE_BYTES},
    {joint_update, JOINT_BYTES, sizeof JOINT_BYTES}, {notes, NOTES_BYTES, sizeof NOTES_BYTES},
    {piece_update, PIECE_BYTES, sizeof PIECE_BYTES}};

#define assert_same(a, b, field) assert_memory_equal(&(a)->field, &(b)->field, sizeof(a)->field)

static void assert_same_welcome(const Welcome *a, const Welcome *b) {
    assert_same(a, b, player);
    assert_same(a, b, world_number);
    assert_same(a, b, first_counter);
    assert_same(a, b, tick);
    assert_same(a, b, world.body_count);
    assert_same(a, b, world.has_ground);
    assert_same(a, b, world.gravity);
    assert_same(a, b, world.start_view);
    assert_same(a, b, world.tunings);
    assert_same(a, b, world.fireballs_burst);
    assert_same(a, b, kbit_s);
    assert_same(a, b, kept_shapes);
}

static void assert_same_input(const ClientInput *a, const ClientInput *b) {
    assert_same(a, b, sequence);
    assert_same(a, b, world_number);
    assert_same(a, b, newest_update);
    assert_same(a, b, earlier_updates);
    assert_same(a, b, held_ms);
    assert_same(a, b, has_camera);
    assert_same(a, b, camera);
    assert_same(a, b, lens);
    assert_same(a, b, fire_count);
    assert_same(a, b, first_fire);
    assert_same(a, b, fires);
    assert_same(a, b, interest.shows);
    assert_same(a, b, interest.inspects);
    assert_same(a, b, interest.slot);
}

static void assert_same_entry(const Entry *a, const Entry *b) {
    assert_same(a, b, slot);
    assert_same(a, b, kind);
    assert_same(a, b, code);
    assert_same(a, b, home);
    if (a->kind != ENTRY_INTRODUCTION) return;
    if (a->slot >= FIRST_PIECE_SLOT) {
        assert_same(a, b, piece);
        return;
    }
    if (slot_is_shot(a->slot)) {
        assert_same(a, b, shot.type);
        assert_same(a, b, shot.age);
        assert_same(a, b, shot.is_own);
        assert_same(a, b, shot.fire);
        return;
    }
    assert_same(a, b, desc.shape);
    assert_same(a, b, desc.size);
    assert_same(a, b, desc.radius);
    assert_same(a, b, desc.length);
    assert_same(a, b, desc.data_id);
    assert_same(a, b, desc.colour);
    assert_same(a, b, desc.has_colour);
    assert_same(a, b, desc.look);
    assert_same(a, b, desc.is_seamless);
    assert_same(a, b, desc.shard_count);
    assert_same(a, b, desc.is_static);
    assert_same(a, b, desc.coasts);
}

static void assert_same_update(const Update *a, const Update *b) {
    assert_same(a, b, sequence);
    assert_same(a, b, tick);
    assert_same(a, b, baseline_age);
    assert_same(a, b, pace);
    assert_same(a, b, newest_input);
    assert_same(a, b, held_ms);
    assert_same(a, b, next_verdict);
    assert_same(a, b, verdicts);
    assert_same(a, b, impact_count);
    for (uint32_t i = 0; i < a->impact_count; i++) assert_same(a, b, impacts[i]);
    assert_same(a, b, entry_count);
    for (uint32_t i = 0; i < a->entry_count; i++) assert_same_entry(&a->entries[i], &b->entries[i]);
    assert_same(a, b, piece_count);
    for (uint32_t i = 0; i < a->run_count; i++) assert_same(a, b, runs[i]);
    assert_same(a, b, joint_count);
    for (uint32_t i = 0; i < a->joint_count; i++) assert_same(a, b, joints[i]);
    assert_same(a, b, shapes.size);
    if (a->shapes.size == 0) return;
    assert_same(a, b, shapes.offset);
    assert_memory_equal(a->shapes.bytes, b->shapes.bytes, a->shapes.size);
}

static void assert_same_notes(const Notes *a, const Notes *b) {
    assert_same(a, b, expected);
    assert_same(a, b, first);
    assert_same(a, b, count);
    for (uint32_t i = 0; i < a->count; i++) {
        assert_same(a, b, items[i].kind);
        assert_same(a, b, items[i].player);
        assert_same(a, b, items[i].is_admin);
        assert_same(a, b, items[i].name);
        assert_same(a, b, items[i].line);
        assert_same(a, b, items[i].score);
        assert_same(a, b, items[i].round.mode);
        assert_same(a, b, items[i].round.phase);
        assert_same(a, b, items[i].round.phase_ends_at);
        assert_same(a, b, items[i].round.fallen);
        assert_same(a, b, items[i].round.goal);
        assert_same(a, b, items[i].round.shots);
        assert_same(a, b, items[i].round.par);
        assert_same(a, b, items[i].round.best);
    }
}

static void assert_reads_as(const uint8_t *bytes, size_t size, const Message *expected) {
    Message message;
    memset(&message, 0xab, sizeof message);  // the reader may rely on nothing that was here
    assert_true(message_read(&message, bytes, size));
    assert_int_equal(message.kind, expected->kind);
    switch (expected->kind) {
    case MESSAGE_JOIN: assert_same(&message, expected, join); break;
    case MESSAGE_NOTES: assert_same_notes(&message.notes, &expected->notes); break;
    case MESSAGE_WELCOME: assert_same_welcome(&message.welcome, &expected->welcome); break;
    case MESSAGE_INPUT: assert_same_input(&message.input, &expected->input); break;
    case MESSAGE_JOINT_UPDATE:
    case MESSAGE_PIECE_UPDATE:
    case MESSAGE_UPDATE: assert_same_update(&message.update, &expected->update); break;
    case MESSAGE_READINGS: fail();  // lab_messages_test.c has those
    }
}

static void assert_survives_round_trip(Message *message, size_t capacity) {
    Datagram datagram;
    assert_true(message_write(message, &datagram, capacity));
    assert_at_most(datagram.size, capacity);
    assert_reads_as(datagram.bytes, datagram.size, message);
}

static void every_message_is_written_as_its_stored_bytes(void **state) {
    (void)state;
    for (const Sample *sample = SAMPLES; sample < SAMPLES + COUNT_OF(SAMPLES); sample++) {
        Message message = sample->make();
        Datagram datagram;
        assert_true(message_write(&message, &datagram, MAX_MESSAGE_BYTES));
        assert_int_equal(datagram.size, sample->size);
        assert_memory_equal(datagram.bytes, sample->bytes, sample->size);
    }
}

static void every_message_is_read_from_its_stored_bytes(void **state) {
    (void)state;
    for (const Sample *sample = SAMPLES; sample < SAMPLES + COUNT_OF(SAMPLES); sample++) {
        Message expected = sample->make();
        assert_reads_as(sample->bytes, sample->size, &expected);
    }
}

static void every_truncation_and_any_extra_byte_is_refused(void **state) {
    (void)state;
    for (const Sample *sample = SAMPLES; sample < SAMPLES + COUNT_OF(SAMPLES); sample++) {
        Message message;
        uint8_t longer[2 * MAX_MESSAGE_BYTES] = {0};
        memcpy(longer, sample->bytes, sample->size);
        for (size_t size = 0; size <= sizeof longer; size++)
            assert_int_equal(message_read(&message, longer, size), size == sample->size);
    }
}

static void an_update_ends_with_a_whole_segment_of_shapes_or_with_none(void **state) {
    (void)state;
    Message message = update_with_shapes(), read;
    Datagram datagram;
    assert_true(message_write(&message, &datagram, MAX_MESSAGE_BYTES));
    assert_int_equal(datagram.size, sizeof SHAPES_BYTES);
    assert_memory_equal(datagram.bytes, SHAPES_BYTES, sizeof SHAPES_BYTES);
    assert_reads_as(SHAPES_BYTES, sizeof SHAPES_BYTES, &message);

    size_t bare = sizeof SHAPES_BYTES - 9;
    for (size_t size = 0; size < sizeof SHAPES_BYTES + 20; size++) {
        datagram.bytes[size + sizeof SHAPES_BYTES] = 0;
        assert_int_equal(message_read(&read, datagram.bytes, size),
                         size == bare || size == sizeof SHAPES_BYTES);
    }
    for (size_t capacity = bare; capacity <= MAX_MESSAGE_BYTES; capacity++) {
        message.update.shapes.size = MAX_MESSAGE_BYTES;
        assert_survives_round_trip(&message, capacity);
        assert_int_equal(message.update.shapes.size,
                         capacity < bare + 38 ? 0 : capacity - bare - 6);
    }
}

static void text_is_cleaned_as_it_is_read(void **state) {
    (void)state;
    Message sent = notes(), expected = notes();
    sent.notes.items[0].line = (Line){" \x1b[2J\nx\xff "};
    expected.notes.items[0].line = (Line){"?[2J?x?"};
    sent.notes.items[1].name = (Name){"\xe2\x80\x8b a\a"};
    expected.notes.items[1].name = (Name){"a?"};
    Datagram datagram;
    assert_true(message_write(&sent, &datagram, MAX_MESSAGE_BYTES));
    assert_reads_as(datagram.bytes, datagram.size, &expected);
}

static void notes_that_do_not_fit_are_left_out_but_never_all(void **state) {
    (void)state;
    for (size_t capacity = 9; capacity <= sizeof NOTES_BYTES; capacity++) {
        Message message = notes();
        assert_survives_round_trip(&message, capacity);
        assert_between(message.notes.count, 1, capacity < sizeof NOTES_BYTES ? 7 : 8);
    }
    Message message = notes();
    Datagram datagram;
    assert_false(message_write(&message, &datagram, 8));
}

static void a_welcome_whose_gravity_is_not_a_number_is_refused(void **state) {
    (void)state;
    uint8_t bytes[sizeof WELCOME_BYTES];
    memcpy(bytes, WELCOME_BYTES, sizeof bytes);
    memset(bytes + 14, 0xff, 3);  // gravity's x is bits 105 to 136
    Message message;
    assert_false(message_read(&message, bytes, sizeof bytes));
}

static void an_update_whose_pace_is_zero_is_refused(void **state) {
    (void)state;
    Message message = {MESSAGE_UPDATE, .update.pace = 1};
    Datagram datagram;
    assert_true(message_write(&message, &datagram, MAX_MESSAGE_BYTES));
    assert_true(message_read(&message, datagram.bytes, datagram.size));
    datagram.bytes[5] ^= 1 << 4;  // after the kind, two counters and four bits of baseline age
    assert_false(message_read(&message, datagram.bytes, datagram.size));
}

static void the_fullest_and_the_emptiest_input_survive_a_round_trip(void **state) {
    (void)state;
    Message message = input();
    message.input.fire_count = MAX_PENDING_FIRES;
    assert_survives_round_trip(&message, MAX_MESSAGE_BYTES);
    message.input = (ClientInput){.sequence = 9};
    assert_survives_round_trip(&message, MAX_MESSAGE_BYTES);
}

static void a_message_without_room_is_not_written(void **state) {
    (void)state;
    Message message = input();
    Datagram datagram;
    assert_false(message_write(&message, &datagram, sizeof INPUT_BYTES - 1));
}

static Steps random_steps(Random *random) {
    uint32_t limit = 1U << random_below(random, CODE_BITS - 2 - MAX_LEVEL);
    int32_t parts[3];
    for (size_t i = 0; i < 3; i++)
        parts[i] = (int32_t)random_below(random, 2 * limit + 1) - (int32_t)limit;
    return (Steps){parts[0], parts[1], parts[2]};
}

static Entry random_body_entry(Random *random, uint32_t slot) {
    Entry entry = {slot, (EntryKind)random_below(random, 3), .code.mode = MOTION_FLYING};
    entry.code.level = random_below(random, MAX_LEVEL + 1);
    entry.code.position = random_steps(random);
    entry.code.turn = random_steps(random);
    entry.code.velocity = random_steps(random);
    entry.code.spin = random_steps(random);
    // More shapes than the lists of recent ones can hold.
    entry.desc = (ShapeDesc){SHAPE_SPHERE, .radius = 1 + (float)random_below(random, 40),
                             .has_colour = true};
    entry.desc.colour = random_below(random, 40);
    entry.desc.coasts = slot % 3 == 0;
    if (random_below(random, 2))
        entry.code.position = entry.code.turn = entry.code.spin = (Steps){0};
    return entry;
}

static void an_update_keeps_the_entries_that_fit_and_those_survive_a_round_trip(void **state) {
    (void)state;
    Random random = {1};
    for (size_t capacity = 20; capacity <= MAX_MESSAGE_BYTES; capacity++) {
        Message message = update();
        message.update.impact_count = 0;
        uint32_t slot = FIRST_BODY_SLOT;
        for (size_t i = 0; i < MAX_ENTRIES; i++) {
            slot += 1 + random_below(&random, 100);
            message.update.entries[i] = random_body_entry(&random, slot);
        }
        message.update.entry_count = MAX_ENTRIES;
        assert_survives_round_trip(&message, capacity);
        assert_at_least(64 * (message.update.entry_count + 1), capacity - 20);
    }
}

static void a_joint_update_keeps_the_joints_that_fit_and_those_survive_a_round_trip(void **state) {
    (void)state;
    Random random = {1};
    for (size_t capacity = 20; capacity <= MAX_MESSAGE_BYTES; capacity++) {
        Message message = joint_update();
        JointEntry rope = message.update.joints[3];
        for (size_t i = 0; i < MAX_JOINT_ENTRIES; i++) {
            rope.id = random_below(&random, MAX_JOINTS);
            rope.form.length = random_below(&random, 40);  // more than the list of forms holds
            message.update.joints[i] = rope;
        }
        message.update.joint_count = MAX_JOINT_ENTRIES;
        assert_survives_round_trip(&message, capacity);
        assert_at_least(28 * (message.update.joint_count + 1), capacity - 20);
    }
}

static void a_piece_update_keeps_the_entries_that_fit_and_those_survive_a_round_trip(void **state) {
    (void)state;
    for (size_t capacity = 15; capacity <= sizeof PIECE_BYTES; capacity++) {
        Message message = piece_update();
        assert_survives_round_trip(&message, capacity);
        assert_int_equal(message.update.piece_count, message.update.entry_count > 0);
        assert_int_equal(message.update.entry_count == 3, capacity == sizeof PIECE_BYTES);
    }
}

static void the_farthest_corners_of_the_world_survive_a_round_trip(void **state) {
    (void)state;
    Message message = update();
    const int32_t edge = 4096 * 1024;
    message.update.entries[3].code.position = (Steps){edge, -edge, edge};
    message.update.entries[4].code.position = (Steps){-edge, edge, -edge};
    message.update.entries[6].slot = MAX_SLOTS - 1;
    assert_survives_round_trip(&message, MAX_MESSAGE_BYTES);
}

static void whatever_is_read_from_flipped_bits_can_be_written_again(void **state) {
    (void)state;
    size_t accepted = 0;
    for (const Sample *sample = &SAMPLES[2]; sample < SAMPLES + COUNT_OF(SAMPLES); sample++) {
        for (size_t bit = 8; bit < 8 * sample->size; bit++) {
            uint8_t bytes[MAX_MESSAGE_BYTES];
            memcpy(bytes, sample->bytes, sample->size);
            bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
            Message message;
            if (!message_read(&message, bytes, sample->size)) continue;
            assert_survives_round_trip(&message, MAX_MESSAGE_BYTES);
            accepted++;
        }
    }
    assert_at_least(accepted, 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_message_is_written_as_its_stored_bytes),
        cmocka_unit_test(every_message_is_read_from_its_stored_bytes),
        cmocka_unit_test(every_truncation_and_any_extra_byte_is_refused),
        cmocka_unit_test(an_update_ends_with_a_whole_segment_of_shapes_or_with_none),
        cmocka_unit_test(text_is_cleaned_as_it_is_read),
        cmocka_unit_test(notes_that_do_not_fit_are_left_out_but_never_all),
        cmocka_unit_test(a_welcome_whose_gravity_is_not_a_number_is_refused),
        cmocka_unit_test(an_update_whose_pace_is_zero_is_refused),
        cmocka_unit_test(the_fullest_and_the_emptiest_input_survive_a_round_trip),
        cmocka_unit_test(a_message_without_room_is_not_written),
        cmocka_unit_test(an_update_keeps_the_entries_that_fit_and_those_survive_a_round_trip),
        cmocka_unit_test(a_joint_update_keeps_the_joints_that_fit_and_those_survive_a_round_trip),
        cmocka_unit_test(a_piece_update_keeps_the_entries_that_fit_and_those_survive_a_round_trip),
        cmocka_unit_test(the_farthest_corners_of_the_world_survive_a_round_trip),
        cmocka_unit_test(whatever_is_read_from_flipped_bits_can_be_written_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
