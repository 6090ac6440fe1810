/* Any bytes as a text, with entries and tags that are cut out of it. */

#include "checks.h"

/* The first byte chooses the options, and each three of the next twelve an entry. */
enum { N_CHOICES = 13 };

static cijie_bytes piece(cijie_bytes text, size_t start, size_t size) {
    for (start %= text.size + 1; !starts_character(text, start);) start++;
    size = size < text.size - start ? size : text.size - start;
    return size ? (cijie_bytes){text.data + start, size} : (cijie_bytes){0};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static cijie_model *segmenter, *tagger, *entities;
    if (!segmenter) segmenter = open_named("SEGMENTER"), tagger = open_named("TAGGER"), entities = open_named("ENTITIES");
    if (size < N_CHOICES) return 0;
    const cijie_bytes text = copied(data + N_CHOICES, size - N_CHOICES);
    cijie_words *words;
    CHECK(!cijie_words_new(&words));
    for (const uint8_t *at = data + 1; at < data + N_CHOICES; at += 3) {
        const size_t first = at[1] & 15;
        const cijie_bytes parts[] = {piece(text, at[0], first), piece(text, at[0] + first, at[1] >> 4)};
        const cijie_status status =
            at[2] % 4 == 3 ? cijie_words_remove(words, parts[0])
                           : cijie_words_add(words, parts, 2, piece(text, at[2], at[2] >> 6), at[2] % 4);
        CHECK(!status || status == CIJIE_BAD_UTF8 || status == CIJIE_BAD_ARGUMENT);
    }
    const cijie_options options = {
        segmenter, cijie_model_criterion(segmenter, data[0] & 1), words,
        tagger, cijie_model_criterion(tagger, data[0] >> 1 & 1),
        .keep_script = data[0] & 4, .terms_version = data[0] >> 3 & 1};
    check_outputs(options, text);
    check_entities(options, entities, text);
    cijie_words_free(words);
    free((void *)text.data);
    return 0;
}
