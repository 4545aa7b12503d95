// Text, and the list of notes. Text is cleaned as it is read, so nothing past here sees any other,
// but for the pieces of a caption.
#pragma once

#include "common/protocol/messages.h"
#include "common/protocol/wire/lab.h"

/// `text` has room for `limit` bytes and a terminator.
static inline bool wire_text(Wire *wire, char *text, uint32_t limit) {
    uint32_t length = wire->is_reading ? 0 : (uint32_t)strlen(text);
    if (!wire_below(wire, &length, limit + 1) || !wire_bytes(wire, (uint8_t *)text, length))
        return false;
    text[length] = '\0';
    return true;
}

static inline bool wire_name(Wire *wire, Name *name) {
    if (!wire_text(wire, name->text, MAX_NAME_BYTES)) return false;
    if (wire->is_reading) *name = name_from(name->text);
    return true;
}

static inline bool wire_line(Wire *wire, Line *line) {
    if (!wire_text(wire, line->text, MAX_LINE_BYTES)) return false;
    if (wire->is_reading) *line = line_from(line->text);
    return true;
}

static inline bool wire_count(Wire *wire, uint32_t *count) {
    return wire_small(wire, count, 4) && *count <= MAX_ROUND_COUNT;
}

static inline bool wire_round(Wire *wire, Round *round) {
    uint32_t mode = round->mode, phase = round->phase;
    if (!wire_below(wire, &mode, MODE_COUNT) || !wire_below(wire, &phase, PHASE_COUNT))
        return false;
    round->mode = (Mode)mode;
    round->phase = (RoundPhase)phase;
    return wire_wide_bits(wire, &round->phase_ends_at, 40) && wire_count(wire, &round->fallen)
           && wire_count(wire, &round->goal) && wire_count(wire, &round->shots)
           && wire_count(wire, &round->par) && wire_count(wire, &round->best);
}

static inline bool wire_note(Wire *wire, Note *note) {
    if (wire->is_reading) memset(note, 0, sizeof *note);
    uint32_t kind = note->kind;
    if (!wire_bits(wire, &kind, 5)) return false;
    note->kind = (NoteKind)kind;
    switch (kind) {
    case NOTE_SAY:
    case NOTE_NOTICE: return wire_line(wire, &note->line);
    case NOTE_RENAME: return wire_name(wire, &note->name);
    case NOTE_SERVER: return wire_name(wire, &note->name) && wire_line(wire, &note->line);
    case NOTE_ROUND: return wire_round(wire, &note->round);
    case NOTE_SCORE:
        return wire_below(wire, &note->player, MAX_PLAYERS) && wire_count(wire, &note->score);
    case NOTE_CHAT:
        return wire_below(wire, &note->player, MAX_PLAYERS) && wire_name(wire, &note->name)
               && wire_line(wire, &note->line);
    case NOTE_PLAYER:
        return wire_below(wire, &note->player, MAX_PLAYERS) && wire_name(wire, &note->name)
               && wire_bool(wire, &note->is_admin);
    case NOTE_REQUEST: return wire_request(wire, &note->request);
    case NOTE_LAB: return wire_lab_status(wire, &note->lab);
    case NOTE_CAPTION: return wire_text(wire, note->piece, CAPTION_PIECE_BYTES);
    case NOTE_LESSON: return wire_lesson(wire, &note->lesson);
    default: return false;
    }
}

/// A one bit comes before each note, and a zero bit after the last. Notes that do not fit are
/// dropped from the end, but the first must fit.
static inline bool wire_notes(Wire *wire, Notes *notes) {
    if (!wire_u16(wire, &notes->expected) || !wire_u16(wire, &notes->first)) return false;
    for (uint32_t i = 0;; i++) {
        Wire before = *wire;
        bool has_more = !wire->is_reading && i < notes->count;
        if (!wire_bool(wire, &has_more)) return false;
        if (has_more && i < NOTE_WINDOW && wire_note(wire, &notes->items[i])
            && wire->position < wire->limit)
            continue;
        notes->count = i;
        if (!has_more) return true;
        if (wire->is_reading || i == 0) return false;
        *wire = before;
        has_more = false;
        return wire_bool(wire, &has_more);
    }
}
