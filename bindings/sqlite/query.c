/* From what a person typed to FTS5's syntax.
 *
 * A term is a quoted stretch of the text itself, so the table's own tokenizer folds it, and one
 * query serves every table. */

#include "query.h"

static void put(Query *query, char byte) {
    if (query->size < query->room) query->out[query->size] = byte;
    query->size++;
}

static void put_syntax(Query *query, const char *syntax) {
    while (*syntax) put(query, *syntax++);
}

static void put_text(Query *query, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) put(query, text[i] == '"' || !text[i] ? ' ' : text[i]);
}

/* The 划 that the 畫 of 計畫 also is. The tokenizer cannot tell where a term starts after the 計. */
static const cijie_token *other_reading(const Atom *atom) {
    return is_ideograph(atom) && atom->token + 1 < atom[1].token ? atom->token + 1 : NULL;
}

/* Version 0 of a term is as typed. The later ones read its letters as pinyin. */
static int count_versions(const Query *query, const Term *term) {
    int n = other_reading(query->atoms + term->first) != NULL;
    for (int at = term->first; at < term->end && !term->n_before; at++)
        if (query->atoms[at].n_spellings > n) n = query->atoms[at].n_spellings;
    return 1 + (term->token ? 0 : n);
}

static void put_version(Query *query, const Term *term, int version) {
    const Atom *const first = query->atoms + term->first, *const end = query->atoms + term->end;
    for (const Atom *atom = first, *last; atom < end; atom = last + 1) {
        const cijie_token *token = version && atom == first ? other_reading(atom) : term->token;
        put_syntax(query, atom == first ? "\"" : " + \"");
        if (query->options.match == PHRASE) put(query, ACROSS_BREAKS);
        last = term->token ? end - 1 : atom;
        if (token) {
            put_text(query, token->text.data, token->text.size);
        } else if (version && atom->n_spellings) {
            const uint64_t ends = atom->spellings[version <= atom->n_spellings ? version - 1 : 0];
            put(query, READINGS);
            for (size_t i = 0; i < atom->token->text.size; i++) {
                if (i && ends >> (i - 1) & 1) put(query, ' ');
                put(query, atom->token->text.data[i]);
            }
        } else {
            while (last + 1 < end && !last->is_unfinished && !(version && last[1].n_spellings)) last++;
            put_text(query, query->text + atom->token->start, last->token->end - atom->token->start);
        }
        put_syntax(query, last->is_unfinished && (!token || token->end == last->token->end) ? "\"*" : "\"");
    }
}

static void put_term(Query *query, const Term *term) {
    for (int version = 0, n = count_versions(query, term); version < n; version++) {
        if (version) put_syntax(query, " OR ");
        put_version(query, term, version);
    }
}

/* The pieces stand between two empty phrases, which match nothing. By those highlight.c knows them. */
static void put_any(Query *query) {
    for (int are_pieces = 0, n = 0; are_pieces < 2; are_pieces++, n = 0) {
        for (const Term *term = query->terms; term < query->terms + query->n_terms; term++) {
            if (!term->is_kept || term->is_piece != are_pieces) continue;
            if (query->size) put_syntax(query, !n && are_pieces ? " OR \"\" OR " : " OR ");
            put_term(query, term), n++;
        }
        if (n && are_pieces) put_syntax(query, " OR \"\"");
    }
}

/* An AND that is only implied passes over a phrase in which the table's tokenizer finds nothing. */
static void put_all(Query *query) {
    const Term *const end = query->terms + query->n_terms;
    int was_group = 0;
    for (const Term *term = query->terms; term < end; term++) {
        if (!term->is_kept) continue;
        const int has_alternative = term + 1 < end && term[1].is_alternative;
        const int is_group = has_alternative || count_versions(query, term) > 1;
        if (query->size) put_syntax(query, is_group || was_group ? " AND " : " ");
        was_group = is_group;
        if (is_group) put(query, '(');
        put_term(query, term);
        if (has_alternative) put_syntax(query, " OR "), put_term(query, ++term);
        if (is_group) put(query, ')');
    }
}

/* A table may keep the scripts apart, so 軟 is not 软 here. */
static int are_alike(const Query *query, const cijie_token *a, const cijie_token *b) {
    return are_same(a->text, b->text) &&
           (a->kind != CIJIE_IDEOGRAPH || a->end - a->start < 3 || b->end - b->start < 3 ||
            !memcmp(query->text + a->start, query->text + b->start, 3));
}

static void read_atoms(Query *query, const cijie_token *tokens, size_t n_tokens) {
    Atom *atom = query->atoms;
    for (const cijie_token *token = tokens; token < tokens + n_tokens; token++) {
        if (token->kind == CIJIE_PART || token->kind == CIJIE_CODE) continue;
        atom->token = token;
        atom->is_joined = token > tokens && (token[-1].kind == CIJIE_CODE || atom[-1].token->end == token->start);
        while (!are_alike(query, query->atoms[atom->twin].token, token)) atom->twin++;
        atom++;
    }
    atom->token = tokens + n_tokens;
    query->n_atoms = (int)(atom - query->atoms);
}

/* The 1 of 1月 is finished, or it would find 12月. */
static void find_unfinished(Query *query) {
    for (int at = query->n_atoms - 1; at >= 0; at--) {
        Atom *atom = query->atoms + at;
        if (is_ideograph(atom)) continue;
        atom->is_unfinished = atom->token->kind == CIJIE_LETTERS || !atom[1].is_joined;
        return;
    }
}

static void read_pinyin(Query *query) {
    size_t n_letters = 0;
    for (Atom *atom = query->atoms, *end = atom + query->n_atoms; atom < end; atom++) {
        const cijie_bytes letters = atom->token->text;
        if (atom->token->kind != CIJIE_LETTERS || (n_letters += letters.size) > MAX_PINYIN_LETTERS) continue;
        /* A lone initial matches nearly every row. It serves only as the latest that was typed. */
        if (letters.size > 1 || atom + 1 == end || strchr("aeo", *letters.data))
            atom->n_spellings = find_spellings(letters, atom->is_unfinished, atom->spellings);
    }
}

cijie_status cijie_write_query(const char *text, size_t text_size, const QueryOptions *options,
                               const uint32_t *spans, size_t n_spans, char *out, size_t *size) {
    size_t n_characters = 0, n_tokens = 0;
    for (size_t i = 0; i < text_size; i++) n_characters += (text[i] & 0xC0) != 0x80;
    if (n_characters > MAX_QUERY_CHARACTERS) return CIJIE_TOO_LONG;
    const cijie_token *tokens;
    cijie_cutter *cutter = NULL;
    Query *query = calloc(1, sizeof *query);
    cijie_status status = query ? cijie_cutter_new(NULL, &cutter) : CIJIE_NO_MEMORY;
    if (!status) status = cijie_cut(cutter, (cijie_bytes){text, text_size}, CIJIE_ATOMS, &tokens, &n_tokens);
    if (!status) {
        query->text = text, query->options = *options, query->out = out, query->room = *size;
        read_atoms(query, tokens, n_tokens);
        if (options->prefix) find_unfinished(query);
        if (options->pinyin) read_pinyin(query);
        choose_terms(query, spans, n_spans);
        (options->match == ANY ? put_any : put_all)(query);
        if (!query->size) put_syntax(query, "\"\"");
        *size = query->size;
    }
    cijie_cutter_free(cutter);
    free(query);
    return status;
}
