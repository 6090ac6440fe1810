/* Which terms a query looks for: a segmenter's, or pairs of atoms, and no more than FTS5 ranks quickly. */

#include "query.h"

/* To rank a row, FTS5 takes the number of phrases times the number of their matches. Single atoms
 * make nearly all the matches. A word of a query is two terms, and a Latin word three. */
enum { MAX_PHRASES = 128, MAX_SINGLES = 56, MAX_REPEATS = 4 };
/* A term is slow if it is long and yet most rows hold all of its atoms, as with 的的的…. So it ends
 * where it has this many atoms, and some more for each that is distinct. */
enum { WORD_ATOMS = 32, PHRASE_ATOMS = 256, ATOMS_PER_DISTINCT = 8 };

/* Rare in documents, these would rank high. The core leaves them out of a segmenter's terms too. */
static const char *const QUESTIONS[] = {"为什么", "什么", "怎么", "怎样", "如何", "为何", "何时", "多少", "谁",
                                        "哪里", "哪儿", "哪些", "哪个", "哪一", "哪年", "哪种", "哪"};

static Term *add(Query *query, int first, int end, const cijie_token *token) {
    const int most = query->options.match == PHRASE ? PHRASE_ATOMS : WORD_ATOMS;
    char is_seen[MAX_QUERY_CHARACTERS] = {0};
    for (int at = first, n_distinct = 0; at < end; at++) {
        n_distinct += !is_seen[query->atoms[at].twin];
        is_seen[query->atoms[at].twin] = 1;
        if (at - first >= most + ATOMS_PER_DISTINCT * n_distinct) end = at;
    }
    if (query->n_terms == MAX_TERMS) query->n_terms--;
    query->terms[query->n_terms] = (Term){first, end, token};
    return query->terms + query->n_terms++;
}

/* The part or code of letters that covers just these bytes, such as `user` or `wellknown`. */
static const cijie_token *find_token(const Atom *atom, uint32_t start, uint32_t end) {
    for (const cijie_token *token = atom->token + 1; token < atom[1].token; token++)
        if (token->start == start && token->end == end && atom->token->kind == CIJIE_LETTERS &&
            (token->kind == CIJIE_PART || atom[1].token->kind == CIJIE_LETTERS))
            return token;
    return NULL;
}

static void add_span(Query *query, uint32_t start, uint32_t end) {
    const Atom *atoms = query->atoms;
    int first = 0;
    while (first < query->n_atoms && atoms[first].token->end <= start) first++;
    if (first == query->n_atoms) return;
    const cijie_token *token = query->options.match == ANY ? find_token(atoms + first, start, end) : NULL;
    first += !token && atoms[first].token->start < start;
    int last = first;
    while (last < query->n_atoms && atoms[last].token->start < end) last++;
    if (first < last) add(query, first, last, token);
}

/* The number of atoms in the question word that starts here, or 0. */
static int measure_question(const Query *query, int first) {
    for (size_t i = 0; i < sizeof QUESTIONS / sizeof *QUESTIONS; i++) {
        const char *rest = QUESTIONS[i];
        int at = first;
        while (*rest && at < query->n_atoms && are_same(query->atoms[at].token->text, (cijie_bytes){rest, 3}))
            at++, rest += 3;
        if (!*rest) return at - first;
    }
    return 0;
}

static void add_pairs(Query *query) {
    for (int at = 0, asking_until = 0; at < query->n_atoms; at++) {
        const Atom *atom = query->atoms + at;
        int n_parts = 0;
        add(query, at, at + 1, NULL);
        for (const cijie_token *token = atom->token + 1; token < atom[1].token; token++)
            if (token->kind == CIJIE_PART && !is_ideograph(atom)) add(query, at, at + 1, token), n_parts++;
        for (int i = !!n_parts; i < 2 && !is_ideograph(atom); i++) add(query, at, at + 1, NULL);
        if (at >= asking_until) asking_until = at + measure_question(query, at);
        if (atom[1].is_joined && at >= asking_until && !measure_question(query, at + 1))
            add_span(query, atom->token->start, atom[1].token->end);
    }
}

static int are_paired(const Atom *atom) { return atom[1].is_joined && is_ideograph(atom) == is_ideograph(atom + 1); }

/* In place of words: each code, and each ideograph beside one of its two neighbours. */
static void add_neighbours(Query *query) {
    for (int first = 0, end; first < query->n_atoms; first = end) {
        for (end = first + 1; are_paired(query->atoms + end - 1);) end++;
        if (end - first < 3 || !is_ideograph(query->atoms + first)) {
            add(query, first, end, NULL);
            continue;
        }
        /* The two pairs at the ends are needed outright, and serve four ideographs. */
        add(query, first, first + 2, NULL);
        for (int at = first + 2; at < end - 2; at++) {
            add(query, at - 1, at + 1, NULL);
            add(query, at, at + 2, NULL)->is_alternative = 1;
        }
        add(query, end - 2, end, NULL);
    }
}

static int are_twins(const Query *query, const Term *one, const Term *other) {
    const Atom *a = query->atoms + one->first, *b = query->atoms + other->first;
    const int n = one->end - one->first;
    if (n != other->end - other->first || a->is_unfinished != b->is_unfinished) return 0;
    if (one->token || other->token) return one->token && other->token && are_same(one->token->text, other->token->text);
    for (int i = 0; i < n; i++)
        if (a[i].twin != b[i].twin || (i && a[i].is_joined != b[i].is_joined)) return 0;
    return 1;
}

/* Drops repeats. FTS5 cannot skip ahead through alternatives, so those have a limit too. */
static void keep_needed(Query *query) {
    Term *terms = query->terms;
    for (int i = 0, n, n_alternatives = 0; i < query->n_terms; i += n) {
        n = 1 + (i + 1 < query->n_terms && terms[i + 1].is_alternative);
        int is_new = n == 1 || (n_alternatives += n) <= MAX_PHRASES;
        for (int j = 0; j < i && is_new; j++)
            is_new = terms[j].is_alternative || terms[j + 1].is_alternative != n - 1 ||
                     !are_twins(query, terms + i, terms + j) || !are_twins(query, terms + i + n - 1, terms + j + n - 1);
        terms[i].is_kept = terms[i + n - 1].is_kept = is_new;
    }
}

static int is_single(const Term *term) { return term->end - term->first == 1; }

/* The order in which terms are kept: words, then atoms that stand alone, then pieces, then repeats. */
static int round_of(const Term *term) { return 3 * term->n_before + is_single(term) + term->is_piece; }

static void keep_best(Query *query) {
    Term *const terms = query->terms, *const end = terms + query->n_terms;
    char is_inside[MAX_QUERY_CHARACTERS] = {0};
    /* Pieces bring empty phrases, on which SQLite 3.40 crashes in a table without detail=full. So they
     * come only with a phrase of several tokens, which such a table refuses first. */
    for (Term *term = terms; term < end; term++)
        if (!is_single(term) && !term->token) memset(is_inside + term->first, 1, (size_t)(term->end - term->first));
    for (Term *term = terms; term < end; term++) {
        term->is_piece = is_single(term) && is_inside[term->first];
        for (const Term *before = terms; before < term && term->n_before < MAX_REPEATS; before++)
            term->n_before += are_twins(query, before, term);
    }
    for (int round = 0, n_phrases = MAX_PHRASES, n_singles = MAX_SINGLES; round < 3 * MAX_REPEATS; round++) {
        const int room = round % 3 && n_singles < n_phrases ? n_singles : n_phrases;
        int n = 0, i = 0;
        for (Term *term = terms; term < end; term++) n += round_of(term) == round;
        /* Those that fit are taken from all along the text. */
        for (Term *term = terms; term < end; term++) {
            if (round_of(term) != round) continue;
            term->is_kept = (i + 1) * room / n > i * room / n, i++;
            n_phrases -= term->is_kept, n_singles -= term->is_kept && is_single(term);
        }
    }
}

void choose_terms(Query *query, const uint32_t *spans, size_t n_spans) {
    const int match = query->options.match;
    if (!query->n_atoms) return;
    if (match == PHRASE) add(query, 0, query->n_atoms, NULL);
    else if (!spans) (match == ANY ? add_pairs : add_neighbours)(query);
    else for (size_t i = 0; i < n_spans; i++) add_span(query, spans[2 * i], spans[2 * i + 1]);
    (match == ANY ? keep_best : keep_needed)(query);
}
