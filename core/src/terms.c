/* The terms that a search index holds. Twin: tests/reference/terms.py.
 *
 * The atoms are folded end to end into one spelling, so that every term is a stretch of it. */

#include "terms.h"

/* A code point's class, and its `length` forms in FOLDED: plain ones, then simplified ones. */
typedef struct {
    uint8_t letter, length;
    uint16_t at;
} Fold;

#include "fold_tables.h"

enum {
    MAX_TERM_CHARACTERS = 64,
    /* Two neighbours make a term unless the model gives more than these log-odds for a cut. */
    SURE_CUT = 5 * SCORE_SCALE,
    BLOCK_TERMS = 4096,
};

/* Terms hold only letters and digits, so these stand for the signs that matter. */
#define PLUS_PLUS "pp"
#define SHARP "sharp"
#define BETWEEN_NUMBERS "x"

/* Rare in documents, these would rank high in a query. They give only their atoms. */
static const uint32_t QUESTIONS[][4] = {
    U"什么", U"为什么", U"怎么", U"怎样", U"如何", U"为何", U"何时", U"多少", U"谁",
    U"哪", U"哪里", U"哪儿", U"哪些", U"哪个", U"哪一", U"哪年", U"哪种"};
enum { N_QUESTIONS = sizeof QUESTIONS / sizeof *QUESTIONS };

typedef struct {
    Span source;
    Index from, to;
    uint8_t kind, is_coupled, is_asking, is_plan;
} Atom;

typedef struct {
    const uint32_t *points;
    Folding folding;
    Atom *atoms;
    Index n_atoms;
    uint32_t *spelling;
    Index n_spelled;
    Term *terms;
    Index n_terms;
} Work;

INLINE Fold fold_at(const Work *work, Index at) {
    const uint32_t point = work->points[at];
    const uint16_t *page_of = FOLD_PAGE_OF + (work->folding.version - 1) * (N_POINTS >> 8);
    return FOLDS[FOLD_PAGES[page_of[point >> 8]][point & 255]];
}

INLINE uint8_t class_at(const Work *work, Index at) { return fold_at(work, at).letter; }
INLINE int is_letter(uint8_t letter) { return (letter == 'l') | (letter == 'u'); }

INLINE void spell(Work *work, uint32_t point, Fold fold) {
    uint32_t *out = work->spelling + work->n_spelled;
    const uint32_t *forms = FOLDED + fold.at + work->folding.folds_script * fold.length;
    *out = fold.length ? *forms : point;
    for (int i = 1; i < fold.length; i++) out[i] = forms[i];
    work->n_spelled += GREATER(fold.length, 1);
}

static void spell_sign(Work *work, const char *name) {
    while (*name) work->spelling[work->n_spelled++] = (uint8_t)*name++;
}

/* Spell the characters of these two classes from `at` on, past any marks, and return their end. */
static Index spell_run(Work *work, Index at, uint8_t one, uint8_t other) {
    for (;; at++) {
        const Fold fold = fold_at(work, at);
        if (fold.letter == one || fold.letter == other) spell(work, work->points[at], fold);
        else if (fold.letter != 'm') return at;
    }
}

INLINE Index after_marks(const Work *work, Index at) {
    while (class_at(work, at) == 'm') at++;
    return at;
}

static Index spell_digits(Work *work, Index at) {
    at = spell_run(work, at, 'd', 'd');
    while (class_at(work, at) == ',') {
        Index end = at + 1;
        while (end < at + 5 && class_at(work, end) == 'd') end++;
        if (end != at + 4) break;
        while (++at < end) spell(work, work->points[at], fold_at(work, at));
        at = after_marks(work, end);
    }
    return at;
}

/* Whether the hyphen at `end` makes these letters one atom with the next, as in Wi-Fi. */
static int is_prefix(const Work *work, Index start, Index end) {
    if (end - start > 2 || !is_letter(class_at(work, end - 1)) || class_at(work, start - 1) == '=' ||
        !is_letter(class_at(work, ++end)))
        return 0;
    while (is_letter(class_at(work, end)) || class_at(work, end) == 'm') end++;
    return class_at(work, end) != '=' && class_at(work, end) != '+';
}

static Index spell_letters(Work *work, Index start) {
    const Index end = spell_run(work, start, 'l', 'u');
    const uint8_t next = class_at(work, end), then = class_at(work, end + 1);
    if (next == '=' && is_prefix(work, start, end)) return spell_run(work, end + 1, 'l', 'u');
    if (next == '+' && then == '+') return spell_sign(work, PLUS_PLUS), end + 2;
    if (next == '#' && end == start + 1 && !is_letter(then) && then != 'd')
        return spell_sign(work, SHARP), end + 1;
    return end;
}

/* The 畫 of 計畫, 規畫, 企畫, 策畫 or 籌畫, which is also 划. */
INLINE int is_plan(const Work *work, Index at) {
    if (work->points[at] != 0x756B || !work->folding.folds_script || work->folding.version < 2) return 0;
    const uint32_t before = work->points[at - 1];
    return before == 0x8A08 || before == 0x898F || before == 0x4F01 || before == 0x7B56 || before == 0x7C4C;
}

static void spell_atoms(Work *work, Index length) {
    Index code_end = -2;
    uint8_t kind = 0;
    for (Index at = 0; at < length;) {
        const Index start = at;
        const Fold fold = fold_at(work, at);
        const int is_number = (fold.letter == 'd') | (fold.letter == 'n');
        if (is_number && kind == CIJIE_NUMBER) spell_sign(work, BETWEEN_NUMBERS);
        const Index from = work->n_spelled;
        if (fold.letter == 'h' || fold.letter == 'n') {
            spell(work, work->points[at], fold);
            at = after_marks(work, at + 1);
        } else if (is_number) {
            at = spell_digits(work, at);
        } else if (is_letter(fold.letter)) {
            at = spell_letters(work, at);
        } else {
            at++;
            continue;
        }
        kind = fold.letter == 'h' ? CIJIE_IDEOGRAPH : is_number ? CIJIE_NUMBER : CIJIE_LETTERS;
        const int is_coupled = kind != CIJIE_IDEOGRAPH && (start == code_end ||
                               (start == code_end + 1 && strchr("-=", class_at(work, code_end))));
        work->atoms[work->n_atoms++] =
            (Atom){{(int32_t)start, (int32_t)at}, from, work->n_spelled, kind, (uint8_t)is_coupled, 0,
                   (uint8_t)is_plan(work, start)};
        code_end = kind == CIJIE_IDEOGRAPH ? -2 : at;
    }
    /* This one ends every search through the atoms. */
    work->atoms[work->n_atoms] = (Atom){.source = {INT32_MAX, INT32_MAX}};
}

INLINE Term stretch(const Work *work, Index from, Index to, Span source, Index position, int kind) {
    const int16_t length = (int16_t)LESSER(to - from, MAX_TERM_CHARACTERS);
    return (Term){work->spelling + from, length, (uint8_t)kind, (int32_t)position, source};
}

INLINE Term joined(const Work *work, Index first, Index last, int kind) {
    const Atom *a = work->atoms + first, *z = work->atoms + last - 1;
    return stretch(work, a->from, z->to, (Span){a->source.start, z->source.end}, first, kind);
}

/* Add the parts of a run of letters, and count them. One starts after a hyphen, at a capital after
 * a small letter, and at the last of several capitals before a small letter. */
static int add_parts(Work *work, Index position) {
    const Atom *atom = work->atoms + position;
    Index start = atom->source.start, from = atom->from, to = from;
    int n_parts = 0;
    for (Index at = start, before = 0;;) {
        const Fold fold = fold_at(work, at);
        const int is_over = at == atom->source.end || !is_letter(fold.letter);
        const Index next = is_over ? at : after_marks(work, at + 1);
        if (is_over || (fold.letter == 'u' && (before == 'l' || class_at(work, next) == 'l'))) {
            const Span source = {(int32_t)start, (int32_t)at};
            if (to - from > 1 && at - start < atom->source.end - atom->source.start)
                work->terms[work->n_terms++] = stretch(work, from, to, source, position, CIJIE_PART), n_parts++;
            if (is_over && fold.letter == '=' && at < atom->source.end) {
                start = ++at, from = to, before = 0;
                continue;
            }
            if (is_over) return n_parts;
            start = at, from = to;
        }
        to += GREATER(fold.length, 1), before = fold.letter, at = next;
    }
}

/* `starts` has a bit for the low six of each question word's first character. */
INLINE int is_question(Term word, uint64_t starts) {
    if (word.length > 3 || !(starts >> (word.points[0] & 63) & 1)) return 0;
    const uint32_t padded[4] = {word.points[0], word.length > 1 ? word.points[1] : 0,
                                word.length > 2 ? word.points[2] : 0};
    int found = 0;
    for (int i = 0; i < N_QUESTIONS; i++) found |= !memcmp(padded, QUESTIONS[i], sizeof padded);
    return found;
}

/* Write the range of atoms in each token, but only mark those of a question word. */
static void find_words(Work *work, const Spans *tokens, Span *words) {
    Atom *atoms = work->atoms;
    Index n = 0, first = 0;
    uint64_t starts = 0;
    for (int i = 0; i < N_QUESTIONS; i++) starts |= (uint64_t)1 << (QUESTIONS[i][0] & 63);
    for (Index number = 0; number < tokens->n; number++) {
        const Span *token = tokens->items + number;
        while (atoms[first].source.start < token->start) first++;
        Index last = first;
        while (atoms[last].source.start < token->end) last++;
        if (first == last) continue;
        if (!is_question(joined(work, first, last, CIJIE_WORD), starts))
            words[n++] = (Span){(int32_t)first, (int32_t)last};
        else
            for (Index i = first; i < last; i++) atoms[i].is_asking = 1;
    }
    words[n].start = -1;
}

/* Spell, after all else, the atom before this 畫 and then 划, and add the last `length` of the two. */
static void add_plan(Work *work, Index plan, int length) {
    const Atom *atom = work->atoms + plan;
    work->spelling[work->n_spelled++] = work->spelling[atom[-1].from];
    work->spelling[work->n_spelled++] = 0x5212;
    const Span source = {atom[1 - length].source.start, atom->source.end};
    work->terms[work->n_terms++] =
        stretch(work, work->n_spelled - length, work->n_spelled, source, plan + 1 - length,
                length == 1 ? CIJIE_PART : CIJIE_WORD);
}

/* Add the atom and its parts, and count the parts. */
INLINE int add_atom(Work *work, Index position) {
    const Atom *atom = work->atoms + position;
    work->terms[work->n_terms++] = joined(work, position, position + 1, atom->kind);
    if (atom->is_plan) return add_plan(work, position, 1), 1;
    return atom->kind == CIJIE_LETTERS ? add_parts(work, position) : 0;
}

static void add_atoms(Work *work) {
    for (Index i = 0; i < work->n_atoms; i++) {
        add_atom(work, i);
        if (work->atoms[i + 1].is_coupled) work->terms[work->n_terms++] = joined(work, i, i + 2, CIJIE_CODE);
    }
}

/* From atom `i` until there are `enough` terms. Returns the next atom, and leaves `next` at its words. */
static Index add_terms(Work *work, Index i, const Span **next, const int16_t *gaps, Index enough) {
    Term *terms = work->terms;
    const Span *word = *next;
    for (; i < work->n_atoms && work->n_terms < enough; i++) {
        const Atom *atom = work->atoms + i, *after = atom + 1;
        /* A Chinese word is worth about four terms, so a Latin word or a number needs more than two. */
        if (!add_atom(work, i) && atom->kind != CIJIE_IDEOGRAPH)
            terms[work->n_terms++] = joined(work, i, i + 1, atom->kind);
        const int is_near = (after->source.start == atom->source.end) & (gaps[atom->source.end] <= SURE_CUT);
        const int is_pair = (after->is_coupled | is_near) & !(atom->is_asking | after->is_asking);
        if (after->is_plan && is_pair) add_plan(work, i + 1, 2);
        /* Written either way, since no processor can foresee whether it counts. */
        terms[work->n_terms] = joined(work, i, LESSER(i + 2, work->n_atoms), after->is_coupled ? CIJIE_CODE : CIJIE_WORD);
        work->n_terms += is_pair;
        for (; word->start == i; word++) terms[work->n_terms++] = joined(work, i, word->end, CIJIE_WORD);
    }
    return *next = word, i;
}

static int find(Cut *cut, Folding folding, int wants_words, int (*take)(const Cut *, void *), void *context) {
    Work work = {.points = cut->written, .folding = folding};
    const size_t n = (size_t)cut->text.length, n_tokens = (size_t)cut->tokens.n;
    /* An ideograph gives at most two terms that are no words, and another character three. */
    uint64_t n_points = 2, n_terms = n_tokens + 1;
    for (size_t i = 0; i < n; i++) {
        const Fold fold = fold_at(&work, (Index)i);
        n_points += fold.length + (fold.letter == 'h' ? 1 : sizeof SHARP);
        n_terms += fold.letter == 'h' ? 2 : 3;
        if (is_plan(&work, (Index)i)) n_points += 4, n_terms += 2;
    }
    work.terms = cut->result = allocate(n_terms * sizeof(Term) + n_points * sizeof(uint32_t));
    work.atoms = allocate(((uint64_t)n + 1) * sizeof(Atom) + ((uint64_t)n_tokens + 1) * sizeof(Span));
    int status = work.terms && work.atoms ? 0 : -1;
    if (!status) {
        Span *words = (Span *)(work.atoms + n + 1);
        work.spelling = (uint32_t *)(work.terms + n_terms);
        spell_atoms(&work, cut->text.length);
        if (wants_words) find_words(&work, &cut->tokens, words);
        else add_atoms(&work);
        cut->n_results = work.n_terms;
        const Span *word = words;
        for (Index i = 0; wants_words && !status && i < work.n_atoms; work.n_terms = 0) {
            i = add_terms(&work, i, &word, cut->gaps, take ? BLOCK_TERMS : PTRDIFF_MAX);
            cut->n_results = work.n_terms;
            if (take) status = take(cut, context);
        }
    }
    free(work.atoms);
    return status;
}

int find_terms(Cut *cut, void *folding) { return find(cut, *(Folding *)folding, 1, NULL, NULL); }
int find_atoms(Cut *cut, void *folding) { return find(cut, *(Folding *)folding, 0, NULL, NULL); }

int find_terms_in_blocks(Cut *cut, Folding folding, int (*take)(const Cut *, void *), void *context) {
    free(cut->result);
    return find(cut, folding, 1, take, context);
}
