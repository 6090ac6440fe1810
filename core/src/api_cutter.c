/* cijie.h: from UTF-8 to tokens with byte offsets. */

#include "api.h"
#include "terms.h"
#include "utf8.h"

struct cijie_cutter {
    /* All but what depends on the output, or on the words as they then stand. */
    Plan plan;
    int finer[MAX_CRITERIA];
    const cijie_words *words;
    const cijie_model *tagger;
    int tagset;
    Folding folding;
    /* The last result, and after it the texts that are not the caller's own. */
    cijie_token *tokens;
    size_t n_tokens;
};

/* A text as the caller gave it, and where each of its characters starts. */
typedef struct {
    const char *bytes;
    const uint32_t *offsets;
} Given;

static int lower(char letter) { return letter >= 'A' && letter <= 'Z' ? letter | 32 : letter; }

static int find_name(const Stored *stored, const char *wanted) {
    for (int i = 0; i < stored->n_criteria; i++)
        for (const char *a = stored->criteria[i], *b = wanted; lower(*a) == lower(*b); a++, b++)
            if (!*a) return i;
    return -1;
}

static cijie_status configure(cijie_cutter *cutter, cijie_options options) {
    const cijie_model *model = options.model, *tagger = options.tagger;
    if ((unsigned)options.terms_version > TERMS_VERSION) return CIJIE_BAD_ARGUMENT;
    if (model ? !model->net.path : options.criterion != NULL) return CIJIE_WRONG_MODEL;
    if (tagger ? !tagger->tagger.path : options.tagset != NULL) return CIJIE_WRONG_MODEL;
    cutter->words = options.words;
    cutter->tagger = tagger;
    cutter->folding = (Folding){!options.keep_script, options.terms_version ? options.terms_version : TERMS_VERSION};
    if (options.tagset && (cutter->tagset = find_name(&tagger->stored, options.tagset)) < 0)
        return CIJIE_UNKNOWN_NAME;
    if (!model) return CIJIE_OK;
    const Stored *stored = &model->stored;
    const int criterion = options.criterion ? find_name(stored, options.criterion) : stored->default_criterion;
    cutter->plan = (Plan){.model = &model->net, .criterion = criterion, .finer = cutter->finer,
                          .n_finer = choose_finer(stored, criterion, cutter->finer)};
    return criterion < 0 ? CIJIE_UNKNOWN_NAME : CIJIE_OK;
}

cijie_status cijie_cutter_new(const cijie_options *options, cijie_cutter **cutter) {
    if (!cutter) return CIJIE_BAD_ARGUMENT;
    if (!(*cutter = calloc(1, sizeof **cutter))) return CIJIE_NO_MEMORY;
    const cijie_status status = configure(*cutter, options ? *options : (cijie_options){0});
    if (status) cijie_cutter_free(*cutter), *cutter = NULL;
    return status;
}

void cijie_cutter_free(cijie_cutter *cutter) {
    if (cutter) free(cutter->tokens);
    free(cutter);
}

/* Returns where so many characters of the tokens' own can go, or NULL. */
static char *make_room(cijie_cutter *cutter, Index n_tokens, uint64_t n_characters) {
    cutter->tokens = allocate((uint64_t)n_tokens * sizeof(cijie_token) + 4 * n_characters);
    cutter->n_tokens = (size_t)n_tokens;
    return cutter->tokens ? (char *)(cutter->tokens + n_tokens) : NULL;
}

static cijie_bytes encode(Text text, char **next) {
    const char *start = *next;
    for (Index i = 0; i < text.length; i++) *next = encode_point(text.points[i], *next);
    return (cijie_bytes){start, (size_t)(*next - start)};
}

static void write_words(cijie_token *tokens, const Spans *spans, Given given) {
    for (Index i = 0; i < spans->n; i++) {
        const uint32_t start = given.offsets[spans->items[i].start], end = given.offsets[spans->items[i].end];
        tokens[i] = (cijie_token){{given.bytes + start, end - start}, {"", 0}, start, end, (uint32_t)i, CIJIE_WORD};
    }
}

static int read_terms(cijie_cutter *cutter, const Cut *cut, Given given) {
    const Term *terms = cut->result;
    uint64_t n_characters = 0;
    for (Index i = 0; i < cut->n_results; i++) n_characters += terms[i].length;
    char *next = make_room(cutter, cut->n_results, n_characters);
    if (!next) return -1;
    for (Index i = 0; i < cut->n_results; i++)
        cutter->tokens[i] = (cijie_token){
            encode((Text){terms[i].points, terms[i].length}, &next), {"", 0}, given.offsets[terms[i].source.start],
            given.offsets[terms[i].source.end], (uint32_t)terms[i].position, (cijie_kind)terms[i].kind};
    return 0;
}

static int read_tags(cijie_cutter *cutter, Cut *cut, Given given) {
    const Tagger *tagger = &cutter->tagger->tagger;
    const Plan *plan = cut->plan;
    const Span *words = cut->words.items;
    uint64_t n_characters = 0;
    for (Index i = 0; i < cut->words.n; i++) {
        const Cell *own = find_tag(cut->text, plan->layers, plan->n_layers, words[i]);
        if (own) n_characters += (uint64_t)length_of(own);
    }
    char *next = make_room(cutter, cut->words.n, n_characters);
    uint8_t *numbers = cut->result = allocate((uint64_t)cut->words.n);
    if (!next || !numbers || tag_words(tagger, cutter->tagset, cut->text, words, cut->words.n, numbers)) return -1;
    write_words(cutter->tokens, &cut->words, given);
    for (Index i = 0; i < cut->words.n; i++) {
        OwnTag own;
        const char *name = choose_tag(tagger, cutter->tagset, cut, words[i], numbers[i], &own);
        cutter->tokens[i].tag =
            name == ITS_OWN_TAG ? encode((Text){own.points, own.length}, &next) : (cijie_bytes){name, strlen(name)};
    }
    return 0;
}

static int read_entities(cijie_cutter *cutter, const Recognizer *recognizer, Cut *cut, Given given) {
    if (find_entities(recognizer, cut) || !make_room(cutter, cut->tokens.n, 0)) return -1;
    write_words(cutter->tokens, &cut->tokens, given);
    for (Index i = 0; i < cut->tokens.n; i++) {
        const char *type = recognizer->types[((const Entity *)cut->result)[i].type];
        cutter->tokens[i].tag = (cijie_bytes){type, strlen(type)};
    }
    return 0;
}

/* With a recognizer, the output is CIJIE_WORDS, and its entities take their place. */
static int cut_and_read(cijie_cutter *cutter, Cut *cut, cijie_output output, const Recognizer *recognizer, Given given) {
    if (output == CIJIE_ATOMS) return find_atoms(cut, &cutter->folding) || read_terms(cutter, cut, given);
    Layer layers[N_STRENGTHS];
    Plan plan = cutter->plan;
    plan.layers = layers;
    for (int i = 0; cutter->words && i < N_STRENGTHS; i++)
        if (cutter->words->by_strength[i].n_entries)
            layers[plan.n_layers++] = (Layer){i, cutter->words->by_strength + i};
    plan.is_search = output == CIJIE_SEARCH_TOKENS || output == CIJIE_TERMS;
    /* Beside the terms' pairs, other criteria's words would rank no better. */
    if (output == CIJIE_TERMS) plan.n_finer = 0;
    /* Of all that a segmenter decides, only whether a firm or soft entry holds bears on entities. */
    const int needs_scores = plan.n_layers && layers[plan.n_layers - 1].strength != HARD;
    if (recognizer && !(plan.model && needs_scores)) plan.model = &recognizer->blank;
    if (finish_cut(&plan, cut)) return -1;
    if (recognizer) return read_entities(cutter, recognizer, cut, given);
    if (output == CIJIE_TERMS) return find_terms(cut, &cutter->folding) || read_terms(cutter, cut, given);
    if (output == CIJIE_TAGS) return read_tags(cutter, cut, given);
    if (!make_room(cutter, cut->tokens.n, 0)) return -1;
    write_words(cutter->tokens, &cut->tokens, given);
    return 0;
}

/* Counts the characters, or returns -1. */
static Index decode(cijie_bytes text, uint32_t *points, uint32_t *offsets) {
    Index n = 0;
    for (size_t at = 0; (offsets[n] = (uint32_t)at) < text.size; n++) {
        const char *next = decode_point(text.data + at, text.data + text.size, points + n);
        if (!next) return -1;
        at = (size_t)(next - text.data);
    }
    return n;
}

static cijie_status run(cijie_cutter *cutter, cijie_bytes text, cijie_output output, const Recognizer *recognizer) {
    if (!are_bytes(text) || (unsigned)output > CIJIE_ATOMS) return CIJIE_BAD_ARGUMENT;
    const int has_model = recognizer ? recognizer->types != NULL : output == CIJIE_ATOMS || cutter->plan.model;
    if (!has_model || (output == CIJIE_TAGS && !cutter->tagger)) return CIJIE_WRONG_MODEL;
    if (text.size > CIJIE_MAX_TEXT_BYTES) return CIJIE_TOO_LONG;
    uint32_t *points = allocate((2 * (uint64_t)text.size + 1) * sizeof *points);
    if (!points) return CIJIE_NO_MEMORY;
    const Index length = decode(text, points, points + text.size);
    Cut cut = {0};
    const int failed = length < 0 || start_cut(&cut, points, sizeof *points, length) ||
                       cut_and_read(cutter, &cut, output, recognizer, (Given){text.data, points + text.size});
    free_cut(&cut);
    free(points);
    return length < 0 ? CIJIE_BAD_UTF8 : failed ? CIJIE_NO_MEMORY : CIJIE_OK;
}

static cijie_status answer(cijie_cutter *cutter, cijie_bytes text, cijie_output output, const Recognizer *recognizer,
                           const cijie_token **tokens, size_t *n_tokens) {
    if (tokens) *tokens = NULL;
    if (n_tokens) *n_tokens = 0;
    if (!cutter || !tokens || !n_tokens) return CIJIE_BAD_ARGUMENT;
    free(cutter->tokens);
    cutter->tokens = NULL;
    const cijie_status status = run(cutter, text, output, recognizer);
    if (!status) *tokens = cutter->tokens, *n_tokens = cutter->n_tokens;
    return status;
}

cijie_status cijie_cut(cijie_cutter *cutter, cijie_bytes text, cijie_output output,
                       const cijie_token **tokens, size_t *n_tokens) {
    return answer(cutter, text, output, NULL, tokens, n_tokens);
}

cijie_status cijie_find_entities(cijie_cutter *cutter, const cijie_model *model, cijie_bytes text,
                                 const cijie_token **entities, size_t *n_entities) {
    static const Recognizer none;
    return answer(cutter, text, CIJIE_WORDS, model ? &model->recognizer : &none, entities, n_entities);
}
