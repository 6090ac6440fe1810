#include "units.h"

static Index unit_end(Text text, Index i) {
#define KIND(at) kind_of(text.points[at])
    if (KIND(i) == 's') {
        while (i < text.length && KIND(i) == 's') i++;
        return i;
    }
    while (KIND(i) == 'q' && KIND(i + 1) != 's') i++;
    uint8_t kind = KIND(i++);
    if (kind == 'l') {
        while ((kind = KIND(i)) == 'l' || kind == 'm' || kind == 'z' ||
               ((kind == 'a' || kind == 'q') && KIND(i + 1) == 'l'))
            i++;
    } else if (kind == 'd') {
        while (KIND(i) == 'd') i++;
    } else if (kind == 'r' && KIND(i) == 'r') {
        i++;
    }
    while (is_mark(KIND(i)) || (KIND(i) == 'p' && KIND(i - 1) == 'z')) i++;
    return i;
#undef KIND
}

static int separates_digits(uint32_t sign, uint32_t next_digit, Index n_before, Index n_after) {
    if (sign == '.' || sign == 0xFF0E) return 1;
    int is_comma = sign == ',' || (sign == 0xFF0C && next_digit >= 0xFF10);
    return is_comma && n_before <= 3 && n_after == 3;
}

static int is_sign(uint32_t point) {
    uint32_t narrow = point >= 0xFF01 && point <= 0xFF5E ? point - 0xFEE0 : point;
    return narrow == ',' || narrow == '-' || narrow == '/' || narrow == ':' || narrow == '~' ||
           point == 0x2236 || point == 0x2014;
}

/* A full stop parts a name only between ideographs. */
static int is_in_name(const uint32_t *dot) {
    const char *parts = *dot == '.' || *dot == 0xFF0E || *dot == 0xFE52 ? "H" : "HAK";
    return strchr(parts, family_of(dot[-1])) && strchr(parts, family_of(dot[1]));
}

static int compare_offsets(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Returns how many signs there then are. No two are neighbours, so half the text's length holds them. */
static Index add_name_dots(Text text, const int16_t *gaps, uint32_t *signs, Index n_signs) {
    Index n = n_signs;
    for (Index at = 1; at < text.length; at++)
        if (family_of(text.points[at]) == 'N' && !gaps[at] && !gaps[at + 1] && is_in_name(text.points + at))
            signs[n++] = (uint32_t)at;
    if (n_signs && n > n_signs) qsort(signs, (size_t)n, sizeof *signs, compare_offsets);
    return n;
}

void even_out_signs(const uint32_t *signs, Index n_signs, int16_t *gaps) {
    for (const uint32_t *at = signs; at < signs + n_signs; at++)
        gaps[*at] = gaps[*at + 1] = (int16_t)((gaps[*at] + gaps[*at + 1]) >> 1);
}

size_t units_bytes(Index text_length) { return 8 * (size_t)text_length + 4 + 4 * SLACK; }

Units find_units(Text text, const uint16_t *id_of, void *memory, int16_t *gaps) {
    const uint32_t *points = text.points;
    uint32_t *offsets = memory, *signs = offsets + text.length + 1;
    uint16_t *ids = (uint16_t *)(signs + text.length / 2) + SLACK;
    Index n = 0, n_signs = 0, digits_end = -2, n_digits = 0;
    memset(gaps, 0, (size_t)text.length * sizeof *gaps);
    for (Index start = 0, end; start < text.length; start = end) {
        /* Most units are one plain character, as the next one is. */
        uint8_t kind = kind_of(points[start]);
        for (uint8_t next; kind == 'o' && (next = kind_of(points[start + 1])) == 'o'; kind = next) {
            ids[n] = id_of[points[start]] ^ UNKNOWN_ID;
            offsets[n++] = (uint32_t)start++;
        }
        uint32_t symbol = points[start];
        end = start + 1;
        if (kind != 'o' || is_mark(kind_of(points[end]))) {
            end = unit_end(text, start);
            Index length = end - start;
            for (Index i = start + 1; i < end; i++) gaps[i] = JOIN;
            if (kind == 's' || kind == 'p' || kind == 'r' || kind == 'c' ||
                kind_of(points[end - 1]) == 'k') {
                gaps[start] = gaps[end] = CUT;
            } else if (kind == 'd') {
                if (digits_end == start - 1 &&
                    separates_digits(points[digits_end], symbol, n_digits, length))
                    gaps[digits_end] = gaps[start] = JOIN;
                else if (digits_end == start - 1 && is_sign(points[digits_end]))
                    signs[n_signs++] = (uint32_t)digits_end;
                digits_end = end;
                n_digits = length;
            }
            symbol = symbol_of(symbol, length);
        }
        ids[n] = id_of[symbol] ^ UNKNOWN_ID;
        offsets[n++] = (uint32_t)start;
    }
    offsets[n] = (uint32_t)text.length;
    gaps[0] = gaps[text.length] = CUT;
    memset(ids - SLACK, SPACE_ID, SLACK * sizeof *ids);
    memset(ids + n, SPACE_ID, SLACK * sizeof *ids);
    return (Units){n, add_name_dots(text, gaps, signs, n_signs), ids, offsets, signs};
}
