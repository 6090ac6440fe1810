/* The tokenizers `cijie` and `cijie2`. Stored tables depend on every token that they make of a row.
 *
 * Each atom takes a position, and its parts, its code and its readings share that. In `cijie2` all
 * the tokens of an atom that follows a break begin with AFTER_BREAK. A query looks for both forms,
 * except inside a word. So 海洋 misses 上海。洋房, and the index has no more postings for it. */

#include "extension.h"

/* A row is cut in stretches of about this size, so that a long one needs little memory. */
enum { STRETCH_BYTES = 2048, MAX_TERM_BYTES = 64 * 4 };

typedef struct {
    cijie_cutter *cutter;
    int marks_breaks;
    Readings *readings;
} Tokenizer;

typedef struct {
    const Tokenizer *tokenizer;
    const char *text;
    void *context;
    TakeToken *take;
    int status;
    int is_query, ignores_breaks, spells_readings;
    /* The latest atom. */
    int start, end, n_taken, is_ideograph, is_coupled;
    /* The forms that its tokens take. */
    int is_plain, is_marked;
} Pass;

static void delete_tokenizer(void *pointer) {
    Tokenizer *tokenizer = pointer;
    cijie_cutter_free(tokenizer->cutter);
    free(tokenizer->readings);
    free(tokenizer);
}

static int create_tokenizer(void *version, const char **arguments, int n_arguments, void **made) {
    cijie_options options = {.terms_version = *(int *)version};
    int has_pinyin = 0;
    for (int i = 0; i < n_arguments; i++) {
        if (!strcmp(arguments[i], "keep_script")) options.keep_script = 1;
        else if (!strcmp(arguments[i], "pinyin") && options.terms_version > 1) has_pinyin = 1;
        else return SQL_ERROR;
    }
    Tokenizer *tokenizer = calloc(1, sizeof *tokenizer);
    if (!tokenizer) return SQL_NOMEM;
    tokenizer->marks_breaks = options.terms_version > 1;
    if (cijie_cutter_new(&options, &tokenizer->cutter) || (has_pinyin && !(tokenizer->readings = load_readings())))
        return delete_tokenizer(tokenizer), SQL_NOMEM;
    *made = tokenizer;
    return 0;
}

static void take(Pass *pass, const char *token, size_t size) {
    if (!pass->status)
        pass->status = pass->take(pass->context, pass->n_taken++ ? FTS_TOKEN_COLOCATED : 0, token, (int)size,
                                  pass->start, pass->end);
}

static void give(Pass *pass, cijie_bytes term, int is_reading) {
    if (!is_reading && !pass->is_marked) {
        take(pass, term.data, term.size);
        return;
    }
    char token[2 + MAX_TERM_BYTES] = {AFTER_BREAK, READINGS};
    memcpy(token + 1 + is_reading, term.data, term.size);
    if (pass->is_plain) take(pass, token + 1, is_reading + term.size);
    if (pass->is_marked) take(pass, token, 1 + is_reading + term.size);
}

/* Anything between two ideographs parts them. Other atoms stay joined in 3 月 and in N-95. */
static int is_break(const Pass *pass, int start, int is_ideograph) {
    if (start == pass->end || !pass->end || pass->is_coupled) return 0;
    int at = pass->end;
    while (at < start && pass->text[at] == ' ') at++;
    return at < start || (is_ideograph && pass->is_ideograph);
}

static void give_atom(Pass *pass, const cijie_token *atom, int offset) {
    const Tokenizer *tokenizer = pass->tokenizer;
    const int start = offset + (int)atom->start, is_ideograph = atom->kind == CIJIE_IDEOGRAPH;
    const int has_gap = !pass->end || (start > pass->end && !pass->spells_readings);
    pass->is_marked = tokenizer->marks_breaks &&
                      (pass->is_query ? has_gap || pass->ignores_breaks : is_break(pass, start, is_ideograph));
    pass->is_plain = pass->is_query || !pass->is_marked;
    pass->start = start, pass->end = offset + (int)atom->end, pass->is_ideograph = is_ideograph;
    pass->n_taken = pass->is_coupled = 0;
    give(pass, atom->text, pass->spells_readings);
    if (!tokenizer->readings || !is_ideograph || pass->is_query) return;
    /* As written if it can be, since 乾 and 著 lose a reading when they fold. */
    cijie_bytes found[MAX_READINGS];
    int n = find_readings(tokenizer->readings, pass->text + start, found);
    if (!n) n = find_readings(tokenizer->readings, atom->text.data, found);
    for (int i = 0; i < n; i++) give(pass, found[i], 1);
}

/* No atom, part or code reaches across a line's end, a space or 。 */
static int end_of_stretch(const char *text, int at, int size) {
    if (size - at <= STRETCH_BYTES) return size;
    for (at += STRETCH_BYTES; at < size; at++)
        if (text[at - 1] == '\n' || text[at - 1] == ' ' || !memcmp(text + at - 3, "。", 3)) break;
    return at;
}

static int tokenize(void *tokenizer, void *context, int flags, const char *text, int size, TakeToken *take_token) {
    Pass pass = {tokenizer, text, context, take_token, .is_query = flags & FTS_TOKENIZE_QUERY};
    if (pass.is_query) {
        const int at = pass.ignores_breaks = size > 0 && text[0] == ACROSS_BREAKS;
        pass.spells_readings = pass.tokenizer->readings && at < size && text[at] == READINGS;
    }
    for (int at = 0, end; at < size && !pass.status; at = end) {
        const cijie_token *tokens;
        size_t n;
        end = end_of_stretch(text, at, size);
        const cijie_bytes stretch = {text + at, (size_t)(end - at)};
        const cijie_status status = cijie_cut(pass.tokenizer->cutter, stretch, CIJIE_ATOMS, &tokens, &n);
        if (status) return status == CIJIE_BAD_UTF8 ? SQL_MISMATCH : status == CIJIE_TOO_LONG ? SQL_TOOBIG : SQL_NOMEM;
        for (const cijie_token *token = tokens; token < tokens + n; token++) {
            if (token->kind != CIJIE_PART && token->kind != CIJIE_CODE) give_atom(&pass, token, at);
            /* 計畫 must find 计划, but getUser must not find every `user`. */
            else if (!pass.is_query || pass.is_ideograph) give(&pass, token->text, 0);
            pass.is_coupled |= token->kind == CIJIE_CODE;
        }
    }
    return pass.status;
}

const TokenizerMethods TOKENIZER = {create_tokenizer, delete_tokenizer, tokenize};
