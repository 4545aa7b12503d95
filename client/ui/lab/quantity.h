// Numbers as a person reads them.
#pragma once

typedef struct {
    char text[40];
} Quantity;

/// To three figures, with a prefix from micro to tera: "12.3 kJ".
Quantity quantity_with_prefix(float value, const char *unit);

/// For a unit that takes no prefix: "0.042 kg m/s", "12300 kg". Three figures, but at most four
/// decimals, and an exponent from a million on. The unit may be empty.
Quantity quantity_plain(float value, const char *unit);

/// An angle in rad, as degrees to three figures: "12.3°".
Quantity quantity_in_degrees(float angle);

/// One of several numbers that line up, of which `largest` is the largest in size: each gets the
/// decimals that give that one four figures, and at most three.
Quantity quantity_among(float value, float largest);

/// The least of 1, 2 and 5 times a power of ten that is no less than a positive `value`.
float quantity_round_up(float value);
