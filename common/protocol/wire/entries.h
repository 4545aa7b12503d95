// The list of entries that ends an update. Each is written with the help of those before it.
// This is a header, so that the reader and the writer are each inlined whole.
#pragma once

#include "common/protocol/messages.h"
#include "common/protocol/wire/shell.h"

enum { RECENT_LIMIT = 16 };

/// Shapes or colours that the message has spelt out, the last used first.
typedef struct {
    ShapeDesc items[RECENT_LIMIT];
    uint32_t count;
} RecentShapes;

typedef struct {
    uint32_t position, turn, velocity, spin;
} Widths;

typedef struct {
    uint32_t gap, kind, level;  // of the last entry
    uint32_t shell;             // of the last delta's position
    Widths widths;              // of the last entry that was no delta
    Steps anchor;               // the last position that was no delta, in steps of level 0
    RecentShapes shapes, colours;
} EntryContext;

static inline bool wire_size(Wire *wire, float *size) {
    return wire_float(wire, size, MIN_SHAPE_SIZE, MAX_SHAPE_SIZE);
}

static inline bool wire_shape_id(Wire *wire, uint32_t *id) {
    return wire_small(wire, id, 7) && *id < MAX_SHAPES;
}

static inline bool wire_extent(Wire *wire, float *extent) {
    uint32_t code = wire->is_reading ? 0 : extent_encode(*extent);
    if (!wire_below(wire, &code, EXTENT_CODE_COUNT)) return false;
    *extent = extent_decode(code);
    return true;
}

/// The first three kinds take the fewest bits. One past them announces a body that coasts, which is
/// never static, and its kind follows; one past them there announces any of the other kinds.
static inline bool wire_shape_kind(Wire *wire, ShapeDesc *desc) {
    enum { ESCAPE = SHAPE_CYLINDER, IS_STATIC = 1, COASTS = 2 };
    uint32_t kind = desc->shape, second = kind < ESCAPE ? kind : ESCAPE;
    uint32_t first = desc->coasts ? ESCAPE : second;
    if (!wire_below(wire, &first, ESCAPE + 1)) return false;
    if (first < ESCAPE) {
        desc->shape = (ShapeKind)first;
        return wire_bool(wire, &desc->is_static);
    }
    if (!wire_below(wire, &second, ESCAPE + 1)) return false;
    uint32_t other = kind - ESCAPE, way = desc->coasts ? COASTS : desc->is_static;
    if (second == ESCAPE
        && !(wire_below(wire, &other, SHAPE_KIND_COUNT - ESCAPE)
             && wire_below(wire, &way, COASTS + 1)))
        return false;
    desc->shape = (ShapeKind)(second < ESCAPE ? second : ESCAPE + other);
    desc->is_static = second == ESCAPE && way == IS_STATIC;
    desc->coasts = second < ESCAPE || way == COASTS;
    return true;
}

static inline bool wire_shape(Wire *wire, ShapeDesc *desc) {
    if (!wire_shape_kind(wire, desc)) return false;
    if (desc->shape == SHAPE_BOX)
        return wire_size(wire, &desc->size.x) && wire_size(wire, &desc->size.y)
               && wire_size(wire, &desc->size.z);
    if (shape_kind_has_data(desc->shape))
        return wire_shape_id(wire, &desc->data_id) && wire_extent(wire, &desc->size.x)
               && wire_extent(wire, &desc->size.y) && wire_extent(wire, &desc->size.z);
    float shortest = desc->shape == SHAPE_CYLINDER ? MIN_SHAPE_SIZE : 0;
    return wire_size(wire, &desc->radius)
           && (desc->shape == SHAPE_SPHERE
               || wire_float(wire, &desc->length, shortest, MAX_SHAPE_SIZE));
}

static inline bool wire_colour(Wire *wire, ShapeDesc *desc) {
    return wire_bool(wire, &desc->has_colour)
           && (!desc->has_colour || wire_bits(wire, &desc->colour, 24));
}

static inline bool wire_finish(Wire *wire, ShapeDesc *desc) {
    uint32_t look = desc->look, shard_count = desc->shard_count;
    if (!wire_below(wire, &look, MATERIAL_KIND_COUNT) || !wire_bool(wire, &desc->is_seamless)
        || (desc->is_seamless && !wire_small(wire, &shard_count, 0)))
        return false;
    desc->look = (uint8_t)look;
    desc->shard_count = (uint16_t)shard_count;
    return shard_count <= MAX_SHARDS;
}

/// The shape or the colour of `desc`, by its place among the recent ones, or spelt out. It ends up
/// first of them. One place further on announces a colour that a finish follows.
static inline bool wire_recent(Wire *wire, RecentShapes *recent, const ShapeDesc *desc,
                               bool (*same)(const ShapeDesc *, const ShapeDesc *),
                               bool (*spell)(Wire *, ShapeDesc *), bool is_colour) {
    uint32_t place = 0;
    while (!wire->is_reading && place < recent->count && !same(&recent->items[place], desc))
        place++;
    place +=
        is_colour && place == recent->count && (desc->look != MATERIAL_NONE || desc->is_seamless);
    if (!wire_small(wire, &place, 0) || place > recent->count + is_colour) return false;

    ShapeDesc part = place < recent->count ? recent->items[place] : *desc;
    if (place >= recent->count) {
        if (!spell(wire, &part) || (place > recent->count && !wire_finish(wire, &part)))
            return false;
        if (recent->count < RECENT_LIMIT) recent->count++;
        place = recent->count - 1;
    }
    for (; place > 0; place--) recent->items[place] = recent->items[place - 1];
    recent->items[0] = part;
    return true;
}

static inline bool wire_shape_desc(Wire *wire, ShapeDesc *desc, EntryContext *context) {
    if (wire->is_reading) *desc = (ShapeDesc){0};
    if (!wire_recent(wire, &context->shapes, desc, shape_desc_has_same_shape, wire_shape, false)
        || !wire_recent(wire, &context->colours, desc, shape_desc_has_same_colour, wire_colour,
                        true))
        return false;
    *desc = context->shapes.items[0];
    const ShapeDesc *colour = &context->colours.items[0];
    desc->has_colour = colour->has_colour;
    desc->colour = colour->colour;
    desc->look = colour->look;
    desc->is_seamless = colour->is_seamless;
    desc->shard_count = colour->shard_count;
    return true;
}

static inline bool wire_shot_origin(Wire *wire, ShotOrigin *shot) {
    if (wire->is_reading) *shot = (ShotOrigin){0};
    return wire_below(wire, &shot->type, SHOT_TYPE_COUNT) && wire_small(wire, &shot->age, 1)
           && shot->age <= MAX_AGE_TICKS && wire_bool(wire, &shot->is_own)
           && (!shot->is_own || wire_u16(wire, &shot->fire));
}

/// Three signed numbers of `width` bits each.
static inline bool wire_steps(Wire *wire, Steps *steps, uint32_t width) {
    uint64_t xy = wire->is_reading ? 0 : zigzag(steps->x) | (uint64_t)zigzag(steps->y) << width;
    uint32_t z = wire->is_reading ? 0 : zigzag(steps->z);
    if (!wire_wide_bits(wire, &xy, 2 * width) || !wire_bits(wire, &z, width)) return false;
    if (wire->is_reading)
        *steps = (Steps){unzigzag((uint32_t)xy & ((1U << width) - 1)),
                         unzigzag((uint32_t)(xy >> width)), unzigzag(z)};
    return true;
}

/// The same, after a width that holds them.
static inline bool wire_triple(Wire *wire, Steps *steps) {
    uint32_t width = bit_width(zigzag(steps->x) | zigzag(steps->y) | zigzag(steps->z));
    return wire_below(wire, &width, JOINT_CODE_BITS + 1) && wire_steps(wire, steps, width);
}

/// `next` is the lowest id that may follow the run before, or 0 for the first run.
static inline bool wire_member_run(Wire *wire, MemberRun *run, uint32_t next) {
    uint32_t gap = wire->is_reading ? 0 : run->first - next;
    uint32_t more = wire->is_reading ? 0 : (uint32_t)(run->last - run->first);
    if (!(next == 0 ? wire_below(wire, &gap, MAX_BODIES) : wire_small(wire, &gap, RUN_GAP_ORDER))
        || !wire_small(wire, &more, 0) || next + gap + more >= MAX_BODIES)
        return false;
    *run = (MemberRun){(uint16_t)(next + gap), (uint16_t)(next + gap + more)};
    return true;
}

/// A number from `least` to `most` that is usually near the first.
static inline bool wire_at_least(Wire *wire, uint32_t *value, uint32_t least, uint32_t most,
                                 uint32_t order) {
    uint32_t more = wire->is_reading ? 0 : *value - least;
    if (!wire_small(wire, &more, order)) return false;
    *value = least + more;
    return *value <= most;
}

static inline bool wire_piece_origin(Wire *wire, PieceOrigin *piece, Update *update) {
    PieceForm *form = &piece->form;
    if (wire->is_reading) *piece = (PieceOrigin){.first_run = update->run_count};
    if (!wire_at_least(wire, &piece->age, 0, PIECE_AGE_PERIOD - 1, 3)
        || !wire_at_least(wire, &form->member_count, 2, MAX_BODIES, 1)
        || !wire_at_least(wire, &form->scale, 0, MAX_PIECE_SCALE, 1)
        || !wire_at_least(wire, &form->floor, 0, MAX_PIECE_FLOOR, 2)
        || !wire_triple(wire, &form->pivot)
        || !wire_at_least(wire, &piece->run_count, 1, MAX_MEMBER_RUNS - piece->first_run, 1))
        return false;
    if (wire->is_reading) update->run_count += piece->run_count;
    MemberRun *runs = update->runs + piece->first_run;
    for (uint32_t i = 0; i < piece->run_count; i++)
        if (!wire_member_run(wire, &runs[i], i == 0 ? 0 : runs[i - 1].last + 2U)) return false;
    return true;
}

/// With a width that is near the last. To go one narrower and back costs more than it saves.
static inline bool wire_sized_steps(Wire *wire, Steps *steps, uint32_t *last_width) {
    uint32_t width =
        wire->is_reading ? 0 : bit_width(zigzag(steps->x) | zigzag(steps->y) | zigzag(steps->z));
    width += width + 1 == *last_width;
    return wire_near(wire, &width, last_width, CODE_BITS) && wire_steps(wire, steps, width);
}

static inline bool is_in_world(int32_t steps, uint32_t level) {
    int32_t limit = 1 << (CODE_BITS - 3 - level);
    return steps >= -limit && steps <= limit;
}

/// A whole position, as its offset from the last: neighbouring slots tend to lie close together.
static inline bool wire_whole_position(Wire *wire, MotionCode *code, EntryContext *context) {
    int32_t step = 1 << code->level;
    Steps *p = &code->position, *anchor = &context->anchor;
    Steps from = {anchor->x >> code->level, anchor->y >> code->level, anchor->z >> code->level};
    Steps offset = {p->x - from.x, p->y - from.y, p->z - from.z};
    if (!wire_sized_steps(wire, &offset, &context->widths.position)) return false;
    *p = (Steps){from.x + offset.x, from.y + offset.y, from.z + offset.z};
    if (!is_in_world(p->x, code->level) || !is_in_world(p->y, code->level)
        || !is_in_world(p->z, code->level))
        return false;
    *anchor = (Steps){p->x * step, p->y * step, p->z * step};
    return true;
}

static inline bool wire_whole_motion(Wire *wire, MotionCode *code, bool turns,
                                     EntryContext *context) {
    Widths *widths = &context->widths;
    if (!wire_whole_position(wire, code, context)) return false;
    if (turns && !wire_sized_steps(wire, &code->turn, &widths->turn)) return false;
    return code->mode == MOTION_RESTING
           || (wire_sized_steps(wire, &code->velocity, &widths->velocity)
               && (!turns || wire_sized_steps(wire, &code->spin, &widths->spin)));
}

/// A large correction of one part foretells large ones of the rest.
static inline bool wire_delta_motion(Wire *wire, MotionCode *code, bool turns,
                                     EntryContext *context) {
    uint32_t *position = &context->shell, turn = 0, velocity = 0, spin = 0;
    uint32_t mode = (code->mode - MOTION_RESTING) * CONTEXT_WIDTHS;
    if (!wire_shell(wire, &code->position, code_after(POSITION_CODES + mode, *position), position)
        || (turns
            && !wire_shell(wire, &code->turn, code_after(TURN_CODES + mode, *position), &turn)))
        return false;
    if (code->mode == MOTION_RESTING) return true;
    mode -= CONTEXT_WIDTHS;
    return wire_shell(wire, &code->velocity,
                      code_after(VELOCITY_CODES + mode, (*position + turn) / 2), &velocity)
           && (!turns
               || wire_shell(wire, &code->spin, code_after(SPIN_CODES + mode, velocity + turn / 2),
                             &spin));
}

// An entry's head is a symbol: 4 times its form, plus its mode. The first forms are deltas whose
// level is the running one, one below and one above. Every other form has its level spelt out.
enum { FORM_FAR_DELTA = 3, FORM_ABSOLUTE, FORM_INTRODUCTION };

static inline uint32_t form_of(const Entry *entry, const EntryContext *context) {
    if (entry->kind != ENTRY_DELTA)
        return entry->kind == ENTRY_ABSOLUTE ? FORM_ABSOLUTE : FORM_INTRODUCTION;
    uint32_t change = zigzag((int32_t)entry->code.level - (int32_t)context->level);
    return change < FORM_FAR_DELTA ? change : FORM_FAR_DELTA;
}

static inline bool wire_entry_head(Wire *wire, Entry *entry, uint32_t *form,
                                   EntryContext *context) {
    uint32_t head = wire->is_reading ? 0 : MOTION_MODE_COUNT * form_of(entry, context);
    head += entry->code.mode;
    if (!wire_symbol(wire, &head, HEAD_CODES + context->kind)) return false;
    *form = head / MOTION_MODE_COUNT;
    entry->code.mode = head % MOTION_MODE_COUNT;
    context->kind = *form < FORM_ABSOLUTE ? ENTRY_DELTA : ENTRY_ABSOLUTE + *form - FORM_ABSOLUTE;
    entry->kind = (EntryKind)context->kind;
    if (entry->code.mode == MOTION_GONE) return *form == FORM_ABSOLUTE;
    return *form != FORM_INTRODUCTION || !slot_is_player(entry->slot);
}

/// A home is always of level 0, so the levels past the last say which kind it is.
static inline bool wire_level(Wire *wire, Entry *entry, uint32_t form, EntryContext *context) {
    if (form < FORM_FAR_DELTA) {
        entry->code.level = context->level += (uint32_t)unzigzag(form);
        return entry->code.level <= MAX_LEVEL && entry->home == HOME_NONE;
    }
    uint32_t level = entry->home == HOME_NONE ? entry->code.level : MAX_LEVEL + entry->home;
    if (!wire_near(wire, &level, &context->level, MAX_LEVEL + HOME_AWAY)) return false;
    if (level <= MAX_LEVEL) {
        entry->code.level = level;
        return true;
    }
    entry->home = (HomeKind)(level - MAX_LEVEL);
    return entry->kind != ENTRY_DELTA && entry->code.mode == MOTION_RESTING
           && slot_is_body(entry->slot) && entry->slot < FIRST_PIECE_SLOT;
}

static inline bool wire_introduction(Wire *wire, Entry *entry, Update *update,
                                     EntryContext *context) {
    if (slot_is_shot(entry->slot)) return wire_shot_origin(wire, &entry->shot);
    return entry->slot < FIRST_PIECE_SLOT ? wire_shape_desc(wire, &entry->desc, context)
                                          : wire_piece_origin(wire, &entry->piece, update);
}

/// All of an entry but its slot. Nothing is said of a piece's end.
static inline bool wire_entry(Wire *wire, Entry *entry, Update *update, EntryContext *context) {
    MotionCode *code = &entry->code;
    bool is_shot = slot_is_shot(entry->slot);
    if (wire->is_reading) {
        entry->home = HOME_NONE;
        code->mode = code->level = 0;
        code->position = code->turn = code->velocity = code->spin = (Steps){0};
    }
    uint32_t form = 0;
    if (!wire_entry_head(wire, entry, &form, context)) return false;
    if (code->mode == MOTION_GONE) return entry->slot < FIRST_PIECE_SLOT;
    if ((entry->kind == ENTRY_INTRODUCTION && !wire_introduction(wire, entry, update, context))
        || !wire_level(wire, entry, form, context))
        return false;
    return entry->kind == ENTRY_DELTA ? wire_delta_motion(wire, code, !is_shot, context)
                                      : wire_whole_motion(wire, code, !is_shot, context);
}

static inline bool wire_gap(Wire *wire, uint32_t *gap, EntryContext *context) {
    if (!wire_number(wire, gap, code_after(GAP_CODES, context->gap))) return false;
    context->gap = *gap;
    return true;
}

/// The length of the gap of 0 that would follow `gap`.
static inline uint32_t end_bits(uint32_t gap) {
    return entry_model[code_after(GAP_CODES, gap)].lengths[0];
}

/// Each entry follows the gap from the last slot to its own, and a gap of 0 ends the list. The
/// pieces' list comes first, so that a long introduction is not always what fails to fit.
static inline bool read_entries(Wire *wire, Update *update, bool in_pieces, EntryContext *context) {
    uint32_t next_slot = in_pieces ? FIRST_PIECE_SLOT : 0, gap = 0;
    while (wire_gap(wire, &gap, context)) {
        if (gap == 0) {
            if (!in_pieces) return true;
            update->piece_count = update->entry_count;
            in_pieces = false;
            next_slot = 0;
            continue;
        }
        next_slot += gap;
        if (update->entry_count == MAX_ENTRIES
            || next_slot > (in_pieces ? END_OF_PIECE_SLOTS : MAX_SLOTS))
            return false;
        Entry *entry = &update->entries[update->entry_count++];
        entry->slot = next_slot - 1;
        if (!wire_entry(wire, entry, update, context)) return false;
    }
    return false;
}

static inline bool write_entries(Wire *wire, Update *update, bool in_pieces,
                                 EntryContext *context) {
    uint32_t next_slot = in_pieces ? FIRST_PIECE_SLOT : 0, end_mark = 0;
    for (uint32_t i = 0;; i++) {
        if (in_pieces && (i == update->piece_count || i >= update->entry_count)) {
            if (!wire_gap(wire, &end_mark, context)) return false;
            if (update->piece_count > update->entry_count)
                update->piece_count = update->entry_count;
            in_pieces = false;
            next_slot = 0;
        }
        if (i >= update->entry_count) return wire_gap(wire, &end_mark, context);
        Entry *entry = &update->entries[i];
        assert(entry->slot >= next_slot);
        uint32_t gap = entry->slot + 1 - next_slot;
        next_slot += gap;
        Wire before = *wire;
        uint32_t last_gap = context->gap;
        if (wire_gap(wire, &gap, context) && wire_entry(wire, entry, update, context)
            && wire->position + end_bits(gap) + (in_pieces ? end_bits(0) : 0) <= wire->limit)
            continue;
        *wire = before;
        context->gap = last_gap;
        update->entry_count = i;
    }
}

static inline bool wire_entries(Wire *wire, Update *update, bool has_pieces) {
    EntryContext context = {0};
    return wire->is_reading ? read_entries(wire, update, has_pieces, &context)
                            : write_entries(wire, update, has_pieces, &context);
}
