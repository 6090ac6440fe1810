/* cijie: Chinese words, search terms, parts of speech and names. This header is the whole interface.
 *
 * Open a model from the bytes of its two files, make a cutter, and give it texts:
 *
 *     cijie_model_open(config, weights, &model, NULL);
 *     cijie_cutter_new(&(cijie_options){.model = model}, &cutter);
 *     cijie_cut(cutter, CIJIE_TEXT("他们在学习中文"), CIJIE_WORDS, &tokens, &n_tokens);
 *
 * Text is UTF-8, and offsets count its bytes. The library reads no file and keeps no global state.
 *
 * A function that can fail returns a cijie_status. On failure its results are NULL or 0, and all
 * objects stay usable. Each _free function takes NULL too.
 *
 * Threads may share a model. They may share words too, while nobody changes them. A cutter serves
 * one thread at a time, and costs next to nothing. */

#ifndef CIJIE_H
#define CIJIE_H

#include <stddef.h>
#include <stdint.h>

/* Only a build of the library itself defines CIJIE_EXPORT. */
#if !defined(CIJIE_EXPORT)
#define CIJIE_API
#elif defined(_WIN32)
#define CIJIE_API __declspec(dllexport)
#else
#define CIJIE_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Bytes that need no NUL at their end. `data` may be NULL if `size` is 0. */
typedef struct {
    const char *data;
    size_t size;
} cijie_bytes;

/* The bytes of a string literal. */
#ifdef __cplusplus
#define CIJIE_TEXT(literal) (cijie_bytes{"" literal, sizeof(literal) - 1})
#else
#define CIJIE_TEXT(literal) ((cijie_bytes){"" literal, sizeof(literal) - 1})
#endif

/* ---- Errors ---- */

typedef enum {
    CIJIE_OK = 0,
    CIJIE_NO_MEMORY = 1,
    CIJIE_BAD_ARGUMENT = 2,
    CIJIE_BAD_UTF8 = 3,
    CIJIE_TOO_LONG = 4,      /* A text, an entry or a model is over its limit. */
    CIJIE_UNKNOWN_NAME = 5,  /* The model has no such criterion or tag set. */
    CIJIE_WRONG_MODEL = 6,   /* This needs a model of another kind, or there is none. */
    CIJIE_DAMAGED_MODEL = 7,
    CIJIE_NEWER_MODEL = 8    /* A later release of cijie wrote it. */
} cijie_status;

/* A few words of English for a status. The string is never freed. */
CIJIE_API const char *cijie_explain(cijie_status status);

/* ---- Models ---- */

/* A segmenter, such as the folders `open` and `fast`; a tagger, such as `open/tagger`; or an entity
 * model, such as `entities`. A keyword model opens too, but only Python ranks with it. A BERT model,
 * such as `accurate`, is refused. */
typedef struct cijie_model cijie_model;

/* Takes the contents of a folder's config.json and model.safetensors, which it checks in full and
 * copies. `cause` may be NULL. Otherwise it gets a sentence on what was wrong, never to be freed,
 * or NULL if nothing was. */
CIJIE_API cijie_status cijie_model_open(cijie_bytes config, cijie_bytes weights,
                                        cijie_model **model, const char **cause);

/* The name of a segmenter's criterion, a tagger's tag set or an entity model's type, or NULL past the last. */
CIJIE_API const char *cijie_model_criterion(const cijie_model *model, size_t index);

CIJIE_API void cijie_model_free(cijie_model *model);

/* ---- Your own words ---- */

typedef struct cijie_words cijie_words;

/* Stronger entries apply first, and among equals the leftmost and then the longest. */
typedef enum {
    CIJIE_HARD = 0, /* It is always one token. */
    CIJIE_FIRM = 1, /* It wins unless an end falls inside a word that the model is sure of. */
    CIJIE_SOFT = 2  /* The model may overrule it. */
} cijie_strength;

/* The limit for an entry, and for its tag. */
#define CIJIE_MAX_ENTRY_CHARACTERS 1000

CIJIE_API cijie_status cijie_words_new(cijie_words **words);

/* Adds an entry, in place of any that has the same text. One part is a word, whose `tag`, unless it
 * is empty, outranks the tagger's. Several parts force that split of their text, and take no tag.
 * Whitespace around a part or a tag is dropped, and so is a part or an entry that is then empty. */
CIJIE_API cijie_status cijie_words_add(cijie_words *words, const cijie_bytes *parts, size_t n_parts,
                                       cijie_bytes tag, cijie_strength strength);

/* Removes the entry with this text, if there is one. The model may still find that word. */
CIJIE_API cijie_status cijie_words_remove(cijie_words *words, cijie_bytes text);

CIJIE_API void cijie_words_free(cijie_words *words);

/* ---- Cutting ---- */

typedef struct cijie_cutter cijie_cutter;

/* Goes up when a release folds or parts terms in another way. Earlier versions stay. */
#define CIJIE_TERMS_VERSION 2

/* Zero is the default of every field. The models and the words must outlive the cutter, which sees
 * later changes to the words. Names may be in any letter case, and are read at once. */
typedef struct {
    const cijie_model *model;  /* A segmenter. Every output but CIJIE_ATOMS needs it. */
    const char *criterion;     /* By default the model's own. */
    const cijie_words *words;
    const cijie_model *tagger; /* CIJIE_TAGS needs it. */
    const char *tagset;        /* By default its first. The bundled ones have "pku" and "upos". */
    int keep_script;           /* If not 0, terms and atoms keep their Traditional characters. */
    int terms_version;         /* By default the latest. A stored index needs the one that made it. */
} cijie_options;

typedef enum {
    /* The words, in order and without whitespace. */
    CIJIE_WORDS = 0,
    /* Each word, followed by the words inside it. */
    CIJIE_SEARCH_TOKENS = 1,
    /* The words, each with its part of speech. */
    CIJIE_TAGS = 2,
    /* What to index a document by, and to search for a query by. Keep the repeats. */
    CIJIE_TERMS = 3,
    /* The terms that no model or dictionary has a say in, for an index that must never change: each
     * atom, then its parts, and then the code that it makes with the next atom, if any. */
    CIJIE_ATOMS = 4
} cijie_output;

typedef enum {
    CIJIE_WORD = 0,      /* A word. Among terms, also two atoms that may be one. */
    CIJIE_IDEOGRAPH = 1, /* An atom: one ideograph, kana or Hangul syllable. */
    CIJIE_LETTERS = 2,   /* An atom: a run of letters. */
    CIJIE_NUMBER = 3,    /* An atom: a number. */
    CIJIE_PART = 4,      /* `user` of getUserName; or another reading, as 划 is for the 畫 of 計畫. */
    CIJIE_CODE = 5       /* Two atoms that are one code, as N95 and 3.14 are. */
} cijie_kind;

typedef struct {
    /* A word points into the text that you gave. A term is folded in width, case and script, holds
     * no punctuation, and has at most 64 characters. */
    cijie_bytes text;
    /* Empty, except in CIJIE_TAGS, and for an entity, whose type it is. */
    cijie_bytes tag;
    /* The bytes of your text that it stands for. */
    uint32_t start, end;
    /* How many atoms come before a term, or how many tokens before a word. It never goes down. */
    uint32_t position;
    cijie_kind kind;
} cijie_token;

/* 1 GB, or 16 MB in a 32-bit program. Memory grows in proportion to the text. */
#define CIJIE_MAX_TEXT_BYTES ((size_t)1 << (sizeof(size_t) > 4 ? 30 : 24))

CIJIE_API cijie_status cijie_cutter_new(const cijie_options *options, cijie_cutter **cutter);

/* The tokens belong to the cutter, and last until its next cut begins or until it is freed. So copy a
 * term's text before you give it to the same cutter. */
CIJIE_API cijie_status cijie_cut(cijie_cutter *cutter, cijie_bytes text, cijie_output output,
                                 const cijie_token **tokens, size_t *n_tokens);

/* The names in a text, by an entity model: in order, and with no overlap. They last as tokens do, and
 * their tags as long as the model. A word of the cutter's that is tagged with a type, or with nr, ns
 * or nt, is one too. The cutter needs no segmenter; without one, firm and soft entries always hold. */
CIJIE_API cijie_status cijie_find_entities(cijie_cutter *cutter, const cijie_model *model, cijie_bytes text,
                                           const cijie_token **entities, size_t *n_entities);

CIJIE_API void cijie_cutter_free(cijie_cutter *cutter);

#ifdef __cplusplus
}
#endif

#endif
