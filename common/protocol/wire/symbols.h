// Symbols and numbers in the prefix codes of the entry model.
#pragma once

#include "common/protocol/entry_model.h"
#include "common/protocol/wire/bits.h"

enum {
    FIRST_RANGED_NUMBER = 8,  // less is a symbol itself; more has two symbols to an octave
    MAX_CODED_NUMBER = (1 << 24) - 1,
};

/// Which of the codes from `first` on follows this number.
static inline uint32_t code_after(uint32_t first, uint32_t number) {
    uint32_t width = bit_width(number);
    return first + (width < CONTEXT_WIDTHS ? width : CONTEXT_WIDTHS - 1);
}

static inline bool wire_symbol(Wire *wire, uint32_t *symbol, uint32_t code) {
    const PrefixCode *prefix = &entry_model[code];
    if (wire->is_reading) *symbol = prefix->symbols[wire_peek(wire) % sizeof prefix->symbols];
    if (wire->tally) wire->tally[code * SYMBOL_COUNT + *symbol]++;
    uint32_t bits = prefix->bits[*symbol];
    return wire_bits(wire, &bits, prefix->lengths[*symbol]);
}

/// A symbol for its range, and then its place in that. The last range has no end.
static inline bool wire_number(Wire *wire, uint32_t *value, uint32_t code) {
    enum { ESCAPE = SYMBOL_COUNT - 1 };
    // Tables, since no CPU could predict a branch on the symbol.
    static const uint16_t FIRSTS[SYMBOL_COUNT] = {0,   1,   2,   3,   4,   5,   6,    7,
                                                  8,   12,  16,  24,  32,  48,  64,   96,
                                                  128, 192, 256, 384, 512, 768, 1024, 1536};
    static const uint8_t WIDTHS[SYMBOL_COUNT] = {0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 3, 3,
                                                 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9};
    uint32_t symbol = 0, place = wire->is_reading ? 0 : *value;
    if (!wire->is_reading) {
        uint32_t width = bit_width(place >> 2);
        uint32_t is_ranged = place >= FIRST_RANGED_NUMBER;
        symbol = is_ranged * (2 * width + 2) + (place >> is_ranged * width);
        if (symbol > ESCAPE) symbol = ESCAPE;
    }
    if (!wire_symbol(wire, &symbol, code)) return false;

    uint32_t first = FIRSTS[symbol];
    place -= wire->is_reading ? 0 : first;
    if (!(symbol == ESCAPE ? wire_small(wire, &place, 7) : wire_bits(wire, &place, WIDTHS[symbol])))
        return false;
    *value = first + place;
    return *value <= MAX_CODED_NUMBER;
}
