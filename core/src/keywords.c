#include "keywords.h"

/* The most that a phrase may have. */
enum { PHRASE_WORDS = 4, PHRASE_CHARACTERS = 32 };
/* Places in src/cijie/models/keywords/classes.py. */
enum { LATIN_CLASS = 4, VERB_CLASS = 10, NUMBER_CLASS = 12, FUNCTION_CLASS = 14, MARK_CLASS = 15 };
enum { N_FOLDS = 0x10000 };

/* 一二两三四五六七八九十百千万几 */
static const uint16_t NUMERALS[] = {0x4E00, 0x4E8C, 0x4E24, 0x4E09, 0x56DB, 0x4E94, 0x516D, 0x4E03,
                                    0x516B, 0x4E5D, 0x5341, 0x767E, 0x5343, 0x4E07, 0x51E0, 0};
/* Without net, io and dev, which end names such as ASP.NET. */
const char LINK_DOMAINS[] = " com org edu gov cn tw hk mo sg jp uk ";
const char ENGLISH_FUNCTION_WORDS[] =
    " a about after again all also am an and any are aren as at be because been before being between both"
    " but by can cannot could couldn did didn do does doesn don each either every for from had has have he"
    " her here hers him his how i if in into is isn it its just me might must my neither no nor not of off"
    " on only onto or our ours shall she should so some such than that the their theirs them then there"
    " these they this those through to too until upon us very was wasn we were what when where whether"
    " which while who whom whose why will with without won would you your yours ";

#define PART(name, ...) TENSOR(stored, &fault, "keywords." name, __VA_ARGS__)

Fault prepare_ranker(Ranker *ranker, const Stored *stored) {
    if (!has_architecture(stored, "keywords")) return (Fault){CIJIE_WRONG_MODEL, "it is not one for keywords"};
    Fault fault = NO_FAULT;
    const Tensor pairs = PART("folds", "U16", ANY, 2), keys = PART("keys", "U32", ANY);
    const Tensor words = PART("words", "U8", keys.shape[0] + 1, 4), terms = PART("terms", "U8", SOME);
    const Tensor weights = PART("weights", "I16", PHRASE_FEATURES, PHRASE_BUCKETS);
    if (fault.status) return fault;
    if (terms.n_bytes >= 1 << 28) return DAMAGED("its filter of terms is too large");
    uint16_t *folds = malloc(N_FOLDS * sizeof *folds);
    if (!folds) return OUT_OF_MEMORY;
    for (uint32_t point = 0; point < N_FOLDS; point++) folds[point] = (uint16_t)point;
    for (const uint16_t *pair = pairs.data, *end = pair + 2 * pairs.shape[0]; pair < end; pair += 2)
        folds[pair[0]] = pair[1];
    for (uint32_t point = 0; point < N_FOLDS; point++) {
        uint32_t read = point;
        read_radicals(&read, 1);
        if (read < N_FOLDS) folds[point] = folds[read];
    }
    *ranker = (Ranker){folds, {keys.data, words.data, (Index)keys.shape[0]}, terms.data,
                       8 * (uint64_t)terms.n_bytes, weights.data};
    return NO_FAULT;
}

void free_ranker(Ranker *ranker) { free(ranker->folds); }

typedef struct {
    uint64_t key, left, right;
    int32_t first, count;
    uint8_t n_words, in_title, left_variety, right_variety;
} Phrase;

/* In the order of their first use, with a hash table of their numbers plus one. */
typedef struct {
    Phrase *items;
    Index n;
    int32_t *slots;
    uint64_t n_slots;
} Phrases;

INLINE uint32_t folded(const Ranker *ranker, uint32_t point) { return point < N_FOLDS ? ranker->folds[point] : point; }

INLINE uint64_t extend(const Ranker *ranker, uint64_t key, Text text, Index start, Index end) {
    for (Index i = start; i < end; i++) {
        key = (key + folded(ranker, text.points[i]) + 1) * 0x9E3779B97F4A7C15u;
        key ^= key >> 29;
    }
    return key;
}

/* The word's row, or else the one after the last. */
INLINE Index find_row(WordTable table, uint64_t key) {
    Index low = 0;
    for (Index n = table.n; n > 1; n -= n / 2) low += table.keys[low + n / 2] <= key >> 32 ? n / 2 : 0;
    return table.n && table.keys[low] == key >> 32 ? low : table.n;
}

uint8_t rarity_of(const Ranker *ranker, Text word) {
    return ranker->words.values[4 * find_row(ranker->words, extend(ranker, 0, word, 0, word.length))];
}

static int joins(Text text, const RankedWord *left, const RankedWord *right) {
    const Index between = right->span.start - left->span.end;
    const int are_latin = left->word_class == LATIN_CLASS && right->word_class == LATIN_CLASS;
    return GREATER(left->word_class, right->word_class) < FUNCTION_CLASS &&
           (!between || (between == 1 && text.points[left->span.end] == ' ' && are_latin));
}

/* Whether `words`, which have a space on each side, hold the n characters at `word`. */
static int is_one_of(const char *word, size_t n, const char *words) {
    char spaced[PHRASE_CHARACTERS + 3] = " ";
    memcpy(spaced + 1, word, n);
    spaced[n + 1] = ' ';
    return strstr(words, spaced) != NULL;
}

/* A tagger gives links and English function words the tag of any other Latin word. */
static uint8_t class_of_latin(const Ranker *ranker, Text text, Span span) {
    const Index length = span.end - span.start;
    if (length > PHRASE_CHARACTERS) return MARK_CLASS;
    char word[PHRASE_CHARACTERS + 1] = "";
    for (Index i = 0; i < length; i++) {
        const uint32_t point = folded(ranker, text.points[span.start + i]);
        word[i] = (char)(point == 0x2019 ? '\'' : point > ' ' && point < 128 ? point : '?');
    }
    const char *dot = strchr(word, '.'), *top = dot ? strrchr(word, '.') + 1 : NULL;
    if (strchr(word, '@') || strstr(word, "://") || !strncmp(word, "www.", 4) ||
        (dot && (strchr(dot, '/') || is_one_of(top, strlen(top), LINK_DOMAINS))))
        return MARK_CLASS;
    /* IT, WHO and the I of a type are names. */
    const uint32_t second = span.start + 1 < text.length ? text.points[span.start + 1] : 0;
    const int is_name = length > 1 ? second - 'A' < 26 : second != ' ';
    return !is_name && is_one_of(word, strcspn(word, "'"), ENGLISH_FUNCTION_WORDS) ? FUNCTION_CLASS : LATIN_CLASS;
}

/* Returns how many uses of phrases there are. */
static Index read_words(const Ranker *ranker, Text text, RankedWord *words, Index n_words, WordTable own) {
    Index n_uses = 0, run = 0;
    for (RankedWord *word = words; word < words + n_words; word++) {
        word->joins = 0;
        if (word->word_class == LATIN_CLASS) word->word_class = class_of_latin(ranker, text, word->span);
        if (word->word_class >= FUNCTION_CLASS) continue;
        word->key = extend(ranker, 0, text, word->span.start, word->span.end);
        word->row = (int32_t)find_row(ranker->words, word->key);
        const Index own_row = find_row(own, word->key);
        const uint8_t *values = ranker->words.values + 4 * (Index)word->row;
        word->rarity = (own_row < own.n ? own.values[own_row] : values[0]) / RARITY_SCALE;
        if (own_row < own.n ? own.values[own_row] == STOP_RARITY : values[1]) {
            word->word_class = FUNCTION_CLASS;
            continue;
        }
        word->joins = word > words && joins(text, word - 1, word);
        run = word->joins ? run + 1 : 1;
        n_uses += LESSER(run, PHRASE_WORDS);
    }
    return n_uses;
}

static void count_phrases(const Ranker *ranker, Text text, RankedWord *words, Index n_words,
                          Span title, Phrases *phrases) {
    for (Index first = 0; first < n_words; first++) {
        if (words[first].word_class >= FUNCTION_CLASS) continue;
        const uint64_t left = words[first].joins ? words[first - 1].key : 0;
        uint64_t key = words[first].key;
        for (Index last = first;; last++) {
            const int goes_on = last + 1 < n_words && words[last + 1].joins;
            const uint64_t right = goes_on ? words[last + 1].key : 0;
            uint64_t at = (key >> 32) * phrases->n_slots >> 32;
            while (phrases->slots[at] && phrases->items[phrases->slots[at] - 1].key != key)
                at = at + 1 < phrases->n_slots ? at + 1 : 0;
            if (!phrases->slots[at]) {
                phrases->items[phrases->n++] =
                    (Phrase){key, left, right, (int32_t)first, .n_words = (uint8_t)(last - first + 1)};
                phrases->slots[at] = (int32_t)phrases->n;
            }
            Phrase *phrase = phrases->items + phrases->slots[at] - 1;
            if (last == first) words[first].phrase = phrases->slots[at] - 1;
            const int repeated = 4 * (++phrase->count > 1);
            phrase->in_title |= title.start <= words[first].span.start && words[first].span.start < title.end;
            phrase->left_variety |= (left == 0) | 2 * (left != phrase->left) | repeated;
            phrase->right_variety |= (right == 0) | 2 * (right != phrase->right) | repeated;
            if (!goes_on || last + 1 - first == PHRASE_WORDS) break;
            key = extend(ranker, key, text, words[last].span.end, words[last + 1].span.end);
        }
    }
}

INLINE int bit_length(uint64_t value) {
    int n = 0;
    for (; value; value >>= 1) n++;
    return n;
}

static int is_listed(const Ranker *ranker, uint64_t key) {
    for (uint32_t i = 0; i < TERM_PROBES; i++) {
        const uint64_t bit = ((uint32_t)key + i * (uint32_t)(key >> 32)) * ranker->n_term_bits >> 32;
        if (!(ranker->terms[bit / 8] >> bit % 8 & 1)) return 0;
    }
    return 1;
}

INLINE int is_single(const RankedWord *word) { return word->span.end - word->span.start == 1; }

/* The last character of the number that this word is the measure of, or 0. */
static uint32_t numeral_before(const Ranker *ranker, Text text, const RankedWord *word) {
    if (!word->joins || !is_single(word) || word[-1].word_class != NUMBER_CLASS) return 0;
    const uint32_t point = folded(ranker, text.points[word[-1].span.end - 1]);
    for (const uint16_t *numeral = NUMERALS; *numeral; numeral++)
        if (point == *numeral) return point;
    return point - '0' < 10 ? point : 0;
}

/* Whether several words are a count, or a piece of a sentence, rather than a term. */
static int is_fragment(const Ranker *ranker, Text text, const Phrase *phrase, const RankedWord *first) {
    if (phrase->n_words == 1) return 0;
    const RankedWord *last = first + phrase->n_words - 1;
    const int is_passing = phrase->count == 1 && !phrase->in_title;
    /* The filter of terms lets some strangers through, so it cannot excuse these. */
    if (numeral_before(ranker, text, first) || numeral_before(ranker, text, first + 1) - '0' < 10 ||
        (is_passing && is_single(first) && last->word_class == VERB_CLASS))
        return 1;
    int is_clause = 0;
    for (const RankedWord *word = first; word <= last; word++)
        is_clause |= word->word_class == VERB_CLASS || word->word_class >= NUMBER_CLASS;
    return (first->word_class == NUMBER_CLASS || (is_passing && is_clause)) && !is_listed(ranker, phrase->key);
}

static ScoredPhrase score(const Ranker *ranker, const Phrase *phrase, const Phrase *phrases,
                          const RankedWord *words, Index n_words) {
    const RankedWord *first = words + phrase->first, *last = first + phrase->n_words - 1;
    int least = INT32_MAX, length = 0, weakest = 0, rarest = 0, commonest = UINT8_MAX;
    for (const RankedWord *word = first; word <= last; word++) {
        least = LESSER(least, phrases[word->phrase].count);
        length += word->word_class == LATIN_CLASS ? 2 : word->span.end - word->span.start;
        weakest = GREATER(weakest, word->word_class);
        rarest = GREATER(rarest, word->rarity);
        commonest = LESSER(commonest, word->rarity);
    }
    /* src/cijie/training/keywords/prior.py names and explains these. */
    const int features[PHRASE_FEATURES] = {
        bit_length((uint64_t)phrase->count * (uint64_t)phrase->count),
        bit_length((uint64_t)least * (uint64_t)least),
        phrase->in_title,
        bit_length((uint64_t)phrase->first),
        phrase->n_words,
        length,
        is_listed(ranker, phrase->key) + 2 * (last > first),
        first->word_class,
        last->word_class,
        weakest,
        first > words ? first[-1].word_class : MARK_CLASS,
        last + 1 < words + n_words ? last[1].word_class : MARK_CLASS,
        rarest,
        commonest,
        phrase->left_variety,
        phrase->right_variety,
    };
    const int8_t *own = (const int8_t *)ranker->words.values;
    int32_t sum = WORD_WEIGHT_SCALE * (own[4 * (Index)first->row + 2] + own[4 * (Index)last->row + 3]);
    ScoredPhrase scored = {{first->span.start, last->span.end}, sum, first->row, last->row, {0}};
    for (int i = 0; i < PHRASE_FEATURES; i++) {
        scored.buckets[i] = (uint8_t)LESSER(features[i], PHRASE_BUCKETS - 1);
        scored.score += ranker->weights[i * PHRASE_BUCKETS + scored.buckets[i]];
    }
    return scored;
}

static int by_score(const void *a, const void *b) {
    const ScoredPhrase *x = a, *y = b;
    if (x->score != y->score) return y->score - x->score;
    return x->span.start != y->span.start ? x->span.start - y->span.start : x->span.end - y->span.end;
}

void sort_phrases(ScoredPhrase *phrases, Index n) { qsort(phrases, (size_t)n, sizeof *phrases, by_score); }

ScoredPhrase *score_phrases(const Ranker *ranker, Text text, RankedWord *words, Index n_words,
                            Span title, WordTable own, Index *n_found) {
    const size_t room = (size_t)read_words(ranker, text, words, n_words, own) + 1;
    Phrases phrases = {malloc(room * sizeof(Phrase)), 0, calloc(2 * room, sizeof(int32_t)), 2 * room};
    ScoredPhrase *found = phrases.items && phrases.slots ? malloc(room * sizeof *found) : NULL;
    if (found) count_phrases(ranker, text, words, n_words, title, &phrases);
    Index n = 0;
    for (Index i = 0; i < phrases.n; i++) {
        const Phrase *phrase = phrases.items + i;
        const RankedWord *last = words + phrase->first + phrase->n_words - 1;
        const Span span = {words[phrase->first].span.start, last->span.end};
        const Index length = span.end - span.start, own_row = find_row(own, phrase->key);
        const int is_stopped = own_row < own.n && own.values[own_row] == STOP_RARITY;
        if (length >= 2 && length <= PHRASE_CHARACTERS && last->word_class < NUMBER_CLASS && !is_stopped &&
            !is_fragment(ranker, text, phrase, words + phrase->first))
            found[n++] = score(ranker, phrase, phrases.items, words, n_words);
    }
    free(phrases.items);
    free(phrases.slots);
    *n_found = n;
    return found;
}
