#include "json.h"

#include "utf8.h"

enum { MAX_DEPTH = 32, MAX_NUMBER_BYTES = 100 };

/* Each of these returns where its part ends, or NULL if it is not valid. */

static const char *skip_word(const char *at, const char *end, const char *word) {
    const size_t n = strlen(word);
    return at && (size_t)(end - at) >= n && !memcmp(at, word, n) ? at + n : NULL;
}

static const char *skip_spaces(const char *at, const char *end) {
    while (at && at < end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) at++;
    return at;
}

static const char *skip_digits(const char *start, const char *end) {
    const char *at = start;
    while (at < end && *at >= '0' && *at <= '9') at++;
    return at > start ? at : NULL;
}

static const char *skip_number(const char *start, const char *end) {
    const char *at = start + (*start == '-');
    at = at < end && *at == '0' ? at + 1 : skip_digits(at, end);
    if (skip_word(at, end, ".")) at = skip_digits(at + 1, end);
    if (at && end - at > 1 && (*at | 32) == 'e')
        at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'), end);
    return at && at - start <= MAX_NUMBER_BYTES ? at : NULL;
}

static const char *read_hex_escape(const char *at, const char *end, uint32_t *value) {
    if (!(at = skip_word(at, end, "\\u")) || end - at < 4) return NULL;
    *value = 0;
    for (int i = 0; i < 4; i++, at++) {
        const int is_decimal = *at >= '0' && *at <= '9', letter = (*at | 32) - 'a';
        if (!is_decimal && (letter < 0 || letter > 5)) return NULL;
        *value = *value << 4 | (uint32_t)(is_decimal ? *at - '0' : letter + 10);
    }
    return at;
}

/* One character of a string. A C string could hold neither a NUL nor half a surrogate pair. */
static const char *read_character(const char *at, const char *end, uint32_t *point) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (*at != '\\') return (uint8_t)*at < ' ' ? NULL : decode_point(at, end, point);
    const char *letter = end - at > 1 && at[1] ? strchr(letters, at[1]) : NULL;
    if (letter) return *point = (uint8_t)meanings[letter - letters], at + 2;
    if (!(at = read_hex_escape(at, end, point)) || !*point || *point - 0xDC00 < 0x400) return NULL;
    if (*point - 0xD800 >= 0x400) return at;
    uint32_t low;
    if (!(at = read_hex_escape(at, end, &low)) || low - 0xDC00 >= 0x400) return NULL;
    *point = 0x10000 + ((*point - 0xD800) << 10 | (low - 0xDC00));
    return at;
}

static const char *skip_string(const char *at, const char *end) {
    uint32_t point;
    at = skip_word(at, end, "\"");
    while (at && at < end && *at != '"') at = read_character(at, end, &point);
    return skip_word(at, end, "\"");
}

static const char *skip_sign(const char *at, const char *end, const char *sign) {
    return skip_spaces(skip_word(skip_spaces(at, end), end, sign), end);
}

static const char *skip_value(const char *at, const char *end, int depth) {
    if (!at || at == end || depth > MAX_DEPTH) return NULL;
    if (*at == '"') return skip_string(at, end);
    if (*at == 't') return skip_word(at, end, "true");
    if (*at == 'f') return skip_word(at, end, "false");
    if (*at == 'n') return skip_word(at, end, "null");
    if (*at != '{' && *at != '[') return skip_number(at, end);
    const int has_keys = *at == '{';
    const char *closing = has_keys ? "}" : "]";
    at = skip_spaces(at + 1, end);
    for (int is_first = 1; at && !skip_word(at, end, closing); is_first = 0) {
        if (!is_first) at = skip_sign(at, end, ",");
        if (has_keys) at = skip_sign(skip_string(at, end), end, ":");
        at = skip_spaces(skip_value(at, end, depth + 1), end);
    }
    return skip_word(at, end, closing);
}

Json parse_json(cijie_bytes text) {
    if (!text.size) return (Json){0};
    const char *end = text.data + text.size, *start = skip_spaces(text.data, end);
    const Json value = {start, skip_value(start, end, 0)};
    return skip_spaces(value.end, end) == end ? value : (Json){0};
}

int next_item(Json container, Json *key, Json *item) {
    if (key ? !is_object(container) : !is_array(container)) return 0;
    const char *end = container.end - 1;
    const char *at = item->end ? skip_sign(item->end, end, ",") : skip_spaces(container.start + 1, end);
    if (!at || at == end) return 0;
    if (key) {
        *key = (Json){at, skip_string(at, end)};
        at = skip_sign(key->end, end, ":");
    }
    *item = (Json){at, skip_value(at, end, 0)};
    return 1;
}

Json member_of(Json object, const char *name) {
    Json found = {0};
    for (Json key, item = {0}; next_item(object, &key, &item);)
        if (is_spelled(key, name)) found = item;
    return found;
}

int is_spelled(Json string, const char *utf8) {
    if (!is_string(string)) return 0;
    const char *utf8_end = utf8 + strlen(utf8);
    for (const char *at = string.start + 1; at < string.end - 1;) {
        uint32_t point = 0, wanted;
        at = read_character(at, string.end, &point);
        if (!*utf8 || !(utf8 = decode_point(utf8, utf8_end, &wanted)) || point != wanted) return 0;
    }
    return !*utf8;
}

char *copy_string(Json string) {
    char *copy = malloc((size_t)(string.end - string.start)), *out = copy;
    for (const char *at = string.start + 1; copy && at < string.end - 1;) {
        uint32_t point = 0;
        at = read_character(at, string.end, &point);
        out = encode_point(point, out);
    }
    if (copy) *out = 0;
    return copy;
}

int64_t whole_number(Json value) {
    if (!value.start || skip_digits(value.start, value.end) != value.end || value.end - value.start > 18)
        return -1;
    int64_t number = 0;
    for (const char *at = value.start; at < value.end; at++) number = 10 * number + (*at - '0');
    return number;
}

/* By its digits, since strtod follows the locale. */
int is_number_below(Json value, int power) {
    if (!value.start || skip_number(value.start, value.end) != value.end) return 0;
    const char *first = value.start + (*value.start == '-'), *mark = first;
    while (mark < value.end && (*mark | 32) != 'e') mark++;
    const char *digits = mark < value.end ? mark + 1 + (mark[1] == '+' || mark[1] == '-') : NULL;
    const int64_t exponent = digits ? whole_number((Json){digits, value.end}) : 0;
    const Index n_whole_digits = skip_digits(first, mark) - first;
    return exponent >= 0 && n_whole_digits + (digits && mark[1] == '-' ? -exponent : exponent) <= power;
}
