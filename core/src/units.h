/* Units, and the gaps that they decide. Twin: tests/reference/units.py. */
#pragma once

#include "base.h"

/* Spaces on each side of a text's ids, which spare the net's loops their checks. */
enum { SLACK = MAX_LAYERS + MAX_WORD_UNITS + 8 };

typedef struct {
    Index n, n_signs;
    uint16_t *ids;
    /* Where each unit starts, and then the text's length. */
    uint32_t *offsets;
    /* The offsets of signs such as the colon of 3:2 and the dot of a name, whose two gaps go together. */
    uint32_t *signs;
} Units;

/* What a model sees of a unit that starts with this character. */
INLINE uint32_t symbol_of(uint32_t first, Index length) {
    const uint8_t kind = kind_of(first);
    if (kind == 'l') return length == 1 ? ONE_LETTER : LETTERS;
    if (kind == 'd') return length == 4 ? FOUR_DIGITS : DIGITS;
    return kind == 's' ? SPACE : first;
}

size_t units_bytes(Index text_length);

/* Writes CUT, JOIN or 0 in each gap. `id_of` holds each symbol's id ^ UNKNOWN_ID. */
Units find_units(Text text, const uint16_t *id_of, void *memory, int16_t *gaps);

/* Give both gaps of each sign their mean score. */
void even_out_signs(const uint32_t *signs, Index n_signs, int16_t *gaps);
