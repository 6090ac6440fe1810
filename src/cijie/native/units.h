/* Units, and the gaps that rules decide: the twin of cijie/text/units.py. */

#define CUT INT16_MAX
#define JOIN INT16_MIN

typedef struct {
    const void *data;
    Py_ssize_t length;
    int bytes_per_point;
} Text;

INLINE Py_UCS4 point_at(Text text, Py_ssize_t i) {
    return PyUnicode_READ(text.bytes_per_point, text.data, i);
}

/* Past its end a text reads as whitespace. */
INLINE uint8_t kind_at(const uint8_t *kinds, Text text, Py_ssize_t i) {
    return i < text.length ? kinds[point_at(text, i)] : 's';
}

INLINE int is_mark(uint8_t kind) { return kind == 'm' || kind == 'z' || kind == 'k'; }

static Py_ssize_t unit_end(const uint8_t *kinds, Text text, Py_ssize_t i) {
#define KIND(at) kind_at(kinds, text, at)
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

static int separates_digits(Py_UCS4 sign, Py_UCS4 next_digit, Py_ssize_t n_before,
                            Py_ssize_t n_after) {
    if (sign == '.' || sign == 0xFF0E) return 1;
    int is_comma = sign == ',' || (sign == 0xFF0C && next_digit >= 0xFF10);
    return is_comma && n_before <= 3 && n_after == 3;
}

static int is_sign(Py_UCS4 point) {
    Py_UCS4 narrow = point >= 0xFF01 && point <= 0xFF5E ? point - 0xFEE0 : point;
    return narrow == ',' || narrow == '-' || narrow == '/' || narrow == ':' || narrow == '~' ||
           point == 0x2236 || point == 0x2014;
}

/* Give both gaps of each sign between numbers their mean score. */
static void even_out_signs(const uint32_t *signs, Py_ssize_t n_signs, int16_t *gaps) {
    for (const uint32_t *at = signs; at < signs + n_signs; at++)
        gaps[*at] = gaps[*at + 1] = (int16_t)((gaps[*at] + gaps[*at + 1]) >> 1);
}

/* Write each unit's id and offset, CUT, JOIN or 0 in each gap, and the offsets of the signs between
 * numbers. Returns the unit count. */
INLINE Py_ssize_t find_units(const uint8_t *kinds, const uint16_t *id_of, Text text,
                             uint16_t *ids, uint32_t *offsets, int16_t *gaps,
                             uint32_t *signs, Py_ssize_t *n_signs) {
    Py_ssize_t n_units = 0, digits_end = -2, n_digits = 0;
    memset(gaps, 0, (size_t)text.length * sizeof *gaps);
    for (Py_ssize_t start = 0, end; start < text.length; start = end) {
        Py_UCS4 symbol = point_at(text, start);
        uint8_t kind = kinds[symbol];
        end = start + 1;
        if (kind != 'o' || is_mark(kind_at(kinds, text, end))) {
            end = unit_end(kinds, text, start);
            Py_ssize_t length = end - start;
            for (Py_ssize_t i = start + 1; i < end; i++) gaps[i] = JOIN;
            if (kind == 's' || kind == 'p' || kind == 'r' || kind == 'c' ||
                kind_at(kinds, text, end - 1) == 'k') {
                gaps[start] = gaps[end] = CUT;
            } else if (kind == 'd') {
                if (digits_end == start - 1 &&
                    separates_digits(point_at(text, digits_end), symbol, n_digits, length))
                    gaps[digits_end] = gaps[start] = JOIN;
                else if (digits_end == start - 1 && is_sign(point_at(text, digits_end)))
                    signs[(*n_signs)++] = (uint32_t)digits_end;
                digits_end = end;
                n_digits = length;
            }
            if (kind == 's') symbol = ' ';
            if (kind == 'l') symbol = length == 1 ? 'b' : 'a';
            if (kind == 'd') symbol = length == 4 ? '4' : '0';
        }
        ids[n_units] = id_of[symbol] ^ UNKNOWN_ID;
        offsets[n_units++] = (uint32_t)start;
    }
    gaps[0] = gaps[text.length] = CUT;
    return n_units;
}
