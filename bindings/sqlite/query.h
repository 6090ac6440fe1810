/* A query on its way from text to FTS5's syntax: terms.c chooses its terms, and query.c writes them. */

#include "extension.h"

/* Only a dictionary whose words overlap many deep could give more. */
enum { MAX_TERMS = 8 * MAX_QUERY_CHARACTERS };

typedef struct {
    /* Its parts and its code follow it, up to the next atom's. */
    const cijie_token *token;
    /* The first atom of the query that any table takes for the same. */
    int twin;
    /* Whether it touches the atom before it, or makes a code with it. */
    int is_joined;
    int is_unfinished;
    uint64_t spellings[MAX_SPELLINGS];
    int n_spellings;
} Atom;

typedef struct {
    /* Its atoms are those from `first` up to `end`. */
    int first, end;
    /* A part or a code that the index holds as one token, and that stands for them. */
    const cijie_token *token;
    /* How many of the terms before it are the same. */
    int n_before;
    /* It is one atom inside a longer phrase. */
    int is_piece;
    /* Under ALL, a row needs either this or the term before it. */
    int is_alternative;
    int is_kept;
} Term;

typedef struct {
    const char *text;
    QueryOptions options;
    /* One more atom marks the end of the tokens. */
    Atom atoms[MAX_QUERY_CHARACTERS + 1];
    Term terms[MAX_TERMS];
    int n_atoms, n_terms;
    char *out;
    size_t size, room;
} Query;

/* The arguments are those of cijie_write_query. */
void choose_terms(Query *query, const uint32_t *spans, size_t n_spans);

static inline int is_ideograph(const Atom *atom) { return atom->token->kind == CIJIE_IDEOGRAPH; }
