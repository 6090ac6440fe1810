/* cijie_highlight and cijie_snippet. */

#include "extension.h"

enum { SNIPPET_ATOMS = 40 };
/* An atom is in a match; in one of several atoms; and not the first in that. */
enum { MARKED = 1, IN_WORD = 2, CONTINUES = 4 };

typedef struct {
    int start, end, flags;
    /* The size of its own token. A longer one at its position is a code. */
    int own_size, has_code;
} Atom;

typedef struct {
    int first, end, phrase;
} Match;

/* A column of the row at hand. */
typedef struct {
    const RowApi *api;
    Fts5Context *row;
    int number, size;
    const char *text;
    Atom *atoms;
    Match *matches;
    int n_atoms, n_matches;
} Column;

typedef struct {
    int first, end, score;
} Window;

/* Makes room for one more, whenever `n` reaches a power of two. */
static void *grown(void *items, int n, size_t size) {
    if (n & (n - 1)) return items;
    void *more = realloc(items, (n ? 2 * (size_t)n : 1) * size);
    if (!more) free(items);
    return more;
}

static int take_token(void *pointer, int flags, const char *token, int size, int start, int end) {
    Column *column = pointer;
    size -= *token == AFTER_BREAK;
    if (flags & FTS_TOKEN_COLOCATED && column->n_atoms) {
        Atom *atom = column->atoms + column->n_atoms - 1;
        atom->has_code |= size > atom->own_size && token[*token == AFTER_BREAK] != READINGS;
        return 0;
    }
    if (!(column->atoms = grown(column->atoms, column->n_atoms, sizeof(Atom)))) return SQL_NOMEM;
    column->atoms[column->n_atoms++] = (Atom){start, end, 0, size, 0};
    return 0;
}

/* The size of the last token that a phrase asks for, or 0 if this SQLite cannot tell. */
static int measure_last_token(const Column *column, int phrase, int n_tokens) {
    const char *token;
    int size = 0;
    if (sqlite->libversion_number() >= 3045000 && column->api->iVersion >= 3)
        column->api->xQueryToken(column->row, phrase, n_tokens - 1, &token, &size);
    return size && *token != READINGS ? size : 0;
}

static int add_matches(Column *column, int phrase, int n_tokens) {
    Instances instances;
    int number, first;
    const int status = column->api->xPhraseFirst(column->row, phrase, &instances, &number, &first);
    for (; !status && number >= 0; column->api->xPhraseNext(column->row, &instances, &number, &first)) {
        /* Content that is kept elsewhere may have changed. */
        if (number != column->number || first < 0 || first > column->n_atoms - n_tokens) continue;
        const Atom *last = column->atoms + first + n_tokens - 1;
        /* The `wellknown` of well-known stands at the position of `well`, and covers the next atom too. */
        const int is_code = last->has_code && last + 1 < column->atoms + column->n_atoms &&
                            measure_last_token(column, phrase, n_tokens) > last->own_size;
        if (!(column->matches = grown(column->matches, column->n_matches, sizeof(Match)))) return SQL_NOMEM;
        column->matches[column->n_matches++] = (Match){first, first + n_tokens + is_code, phrase};
    }
    return status;
}

/* A piece of a word is left unmarked where the word itself was found. Pieces come after the words. */
static int find_matches(Column *column) {
    int status = column->api->xColumnText(column->row, column->number, &column->text, &column->size);
    if (status || !column->text) return status;
    status = column->api->xTokenize(column->row, column->text, column->size, column, take_token);
    for (int phrase = 0, is_piece = 0; !status && phrase < column->api->xPhraseCount(column->row); phrase++) {
        const int n_tokens = column->api->xPhraseSize(column->row, phrase), n_before = column->n_matches;
        if (!n_tokens) is_piece = !is_piece;
        else if ((status = add_matches(column, phrase, n_tokens))) break;
        for (int i = n_before; is_piece && n_tokens == 1 && i < column->n_matches; i++)
            if (column->atoms[column->matches[i].first].flags & IN_WORD) column->n_matches = n_before;
        for (int i = n_before; i < column->n_matches; i++) {
            const Match match = column->matches[i];
            for (int at = match.first; at < match.end; at++)
                column->atoms[at].flags |= MARKED | IN_WORD * (match.end - match.first > 1) | CONTINUES * (at > match.first);
        }
    }
    return status;
}

static int compare_matches(const void *one, const void *other) {
    const Match *a = one, *b = other;
    return a->first != b->first ? a->first - b->first : a->end - b->end;
}

/* The `length` atoms around the most of the query, by the sizes of its distinct phrases. */
static int find_window(Column *column, int length, Window *best) {
    int *counts = calloc((size_t)column->api->xPhraseCount(column->row) + 1, sizeof *counts);
    if (!counts) return SQL_NOMEM;
    const Match *matches = column->matches;
    if (matches) qsort(column->matches, (size_t)column->n_matches, sizeof *matches, compare_matches);
    *best = (Window){0};
    for (int i = 0, next = 0, score = 0, end = 0; i < column->n_matches; i++) {
        for (; next < column->n_matches && (next == i || matches[next].end - matches[i].first <= length); next++) {
            if (!counts[matches[next].phrase]++) score += column->api->xPhraseSize(column->row, matches[next].phrase);
            if (matches[next].end > end) end = matches[next].end;
        }
        if (score > best->score) *best = (Window){matches[i].first, end, score};
        if (!--counts[matches[i].phrase]) score -= column->api->xPhraseSize(column->row, matches[i].phrase);
    }
    free(counts);
    if (length > column->n_atoms) length = column->n_atoms;
    const int spare = length - (best->end - best->first);
    if (spare > 0) best->first -= spare / 2;
    if (best->first > column->n_atoms - length) best->first = column->n_atoms - length;
    if (best->first < 0) best->first = 0;
    best->end = best->first + length;
    return 0;
}

typedef struct {
    cijie_bytes before, after, ellipsis;
    int is_html;
    sqlite3_str *out;
} Style;

static void append(const Style *style, cijie_bytes bytes) {
    if (bytes.size) sqlite->str_append(style->out, bytes.data, (int)bytes.size);
}

static void append_text(const Style *style, const char *text, const char *end) {
    static const char SIGNS[] = "&<>\"'", *const ENTITIES[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (const char *at = text, *sign; style->is_html && at < end; at++) {
        if (!(sign = memchr(SIGNS, *at, sizeof SIGNS - 1))) continue;
        append(style, (cijie_bytes){text, (size_t)(at - text)});
        append(style, (cijie_bytes){ENTITIES[sign - SIGNS], strlen(ENTITIES[sign - SIGNS])});
        text = at + 1;
    }
    if (text < end) append(style, (cijie_bytes){text, (size_t)(end - text)});
}

/* Two marked atoms share their marks if they touch, or if one match spans what is between them. */
static void append_window(const Style *style, const Column *column, Window window) {
    const Atom *atoms = column->atoms;
    int written = window.first ? atoms[window.first].start : 0;
    if (window.first) append(style, style->ellipsis);
    for (int at = window.first; at < window.end; at++) {
        if (!(atoms[at].flags & MARKED)) continue;
        /* Another tokenizer's tokens may overlap, as trigram's do. */
        const int start = atoms[at].start > written ? atoms[at].start : written;
        while (at + 1 < window.end && atoms[at + 1].flags & MARKED &&
               (atoms[at + 1].flags & CONTINUES || atoms[at + 1].start <= atoms[at].end))
            at++;
        append_text(style, column->text + written, column->text + start);
        append(style, style->before);
        append_text(style, column->text + start, column->text + (written = atoms[at].end));
        append(style, style->after);
    }
    const int is_cut = window.end < column->n_atoms;
    append_text(style, column->text + written, column->text + (is_cut ? atoms[window.end - 1].end : column->size));
    if (is_cut) append(style, style->ellipsis);
}

static void free_column(Column *column) {
    free(column->atoms);
    free(column->matches);
}

/* Shows column `number`, or for -1 the one with the best window. A `length` of 0 is the whole. */
static void show(const RowApi *api, Fts5Context *row, sqlite3_context *context, int number, int length, Style style) {
    Column chosen = {0};
    Window best = {0};
    int status = 0;
    for (int i = 0; i < api->xColumnCount(row) && !status; i++) {
        if (number >= 0 && i != number) continue;
        Column column = {api, row, i};
        status = find_matches(&column);
        Window window = {0, column.n_atoms};
        if (!status && length) status = find_window(&column, length, &window);
        const int is_better = !chosen.text || window.score > best.score;
        free_column(is_better ? &chosen : &column);
        if (is_better) chosen = column, best = window;
    }
    if (!status && chosen.text) {
        style.out = sqlite->str_new(NULL);
        append_window(&style, &chosen, best);
        const int size = sqlite->str_length(style.out);
        status = sqlite->str_errcode(style.out);
        char *text = sqlite->str_finish(style.out);
        sqlite->result_text(context, text ? text : "", size, text ? sqlite->free : NULL);
    }
    if (status) sqlite->result_error_code(context, status);
    free_column(&chosen);
}

static cijie_bytes text_of(sqlite3_value *value) {
    const char *text = (const char *)sqlite->value_text(value);
    return (cijie_bytes){text, (size_t)sqlite->value_bytes(value)};
}

/* A whole number from -1 up, and at most INT32_MAX; or else -2. JavaScript's drivers bind 20 as 20.0. */
static int number_of(sqlite3_value *value) {
    const int type = sqlite->value_numeric_type(value);
    const double number = type == SQL_INTEGER || type == SQL_FLOAT ? sqlite->value_double(value) : -2;
    return number > INT32_MAX ? INT32_MAX : number >= -1 && number == (int)number ? (int)number : -2;
}

void highlight(const RowApi *api, Fts5Context *row, sqlite3_context *context, int n, sqlite3_value **arguments) {
    const int column = n == 3 ? number_of(arguments[0]) : -2;
    if (column < 0 || column >= api->xColumnCount(row))
        sqlite->result_error(context, "cijie_highlight takes a table, one of its columns by number from 0, "
                                      "and the marks before and after a match", -1);
    else show(api, row, context, column, 0, (Style){text_of(arguments[1]), text_of(arguments[2])});
}

void snippet(const RowApi *api, Fts5Context *row, sqlite3_context *context, int n, sqlite3_value **arguments) {
    const Style style = {CIJIE_TEXT("<mark>"), CIJIE_TEXT("</mark>"), CIJIE_TEXT("…"), .is_html = 1};
    const int column = n ? number_of(arguments[0]) : -2, length = n > 1 ? number_of(arguments[1]) : SNIPPET_ATOMS;
    if (n > 2 || column < -1 || column >= api->xColumnCount(row) || length < 1)
        sqlite->result_error(context, "cijie_snippet takes a table, one of its columns by number from 0 or else -1, "
                                      "and perhaps a length of 1 or more", -1);
    else show(api, row, context, column, length, style);
}
