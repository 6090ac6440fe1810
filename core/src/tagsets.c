/* What a dictionary's tag stands for in a tag set, and among types of entity.
 * Twins: tests/reference/tagger.py and recognizer.py. */

#include "tagger.h"
#include "utf8.h"

const char ITS_OWN_TAG[] = "";

/* Each of UPOS's tags, what it is among PKU's, and those of PKU's whose likeliest counterpart it is. */
static const struct {
    const char *upos, *pku, *likeliest_for;
} COUNTERPARTS[] = {
    {"NOUN", "n", "n ng t tg s f q vn an"},
    {"PROPN", "nz", "nr nrt nrfg ns nt nz j"},
    {"VERB", "v", "v vg vi vq vd i l"},
    {"AUX", "v", ""},
    {"ADJ", "a", "a ag ad b bg z"},
    {"ADV", "d", "d dg df"},
    {"NUM", "m", "m mg mq"},
    {"PRON", "r", "r rg rr rz"},
    {"DET", "r", ""},
    {"ADP", "p", "p"},
    {"CCONJ", "c", "c"},
    {"SCONJ", "c", ""},
    {"PART", "u", "u uj ul uz ug uv ud y h k"},
    {"INTJ", "e", "e o"},
    {"X", "eng", "eng nx"},
    {"PUNCT", "x", "x w"},
    {"SYM", "x", ""},
};

INLINE uint32_t in_small_letters(uint32_t point) { return point - 'A' < 26 ? point | 32 : point; }

/* Whether the tag is one of these names, which stand between spaces. */
static int is_named(Text tag, const char *names, int ignores_case) {
    for (; *names; names += strspn(names, " ")) {
        const Index length = (Index)strcspn(names, " ");
        int is_same = length == tag.length;
        for (Index i = 0; is_same && i < length; i++)
            is_same = ignores_case ? in_small_letters(tag.points[i]) == in_small_letters((uint8_t)names[i])
                                   : tag.points[i] == (uint8_t)names[i];
        if (is_same) return 1;
        names += length;
    }
    return 0;
}

const char *convert_tag(const char *tagset, Text tag) {
    const int is_upos = !strcmp(tagset, "upos"), is_pku = !strcmp(tagset, "pku");
    for (size_t i = 0; i < sizeof COUNTERPARTS / sizeof *COUNTERPARTS; i++) {
        const char *upos = COUNTERPARTS[i].upos;
        if (is_pku && is_named(tag, upos, 0)) return COUNTERPARTS[i].pku;
        /* A small x is PKU's punctuation, and not UPOS's X. */
        if (is_upos && (is_named(tag, upos, upos[1] != 0) || is_named(tag, COUNTERPARTS[i].likeliest_for, 1)))
            return upos;
    }
    return is_upos ? NULL : ITS_OWN_TAG;
}

/* The tags of PKU, jieba, HanLP, LAC and OntoNotes for each of the usual types of entity. */
static const char *const KINDRED_TAGS[] = {
    "per person nr nr1 nr2 nrf nrfg nrj nrt",
    "loc location gpe ns nsf",
    "org organization nt ntc ntcb ntcf ntch nth nto nts ntu",
};

static int is_type(Text tag, const char *type) {
    const char *end = type + strlen(type);
    for (Index i = 0; i < tag.length; i++) {
        uint32_t point;
        if (type == end || !(type = decode_point(type, end, &point))) return 0;
        if (in_small_letters(point) != in_small_letters(tag.points[i])) return 0;
    }
    return type == end;
}

int find_type(char *const *types, int n_types, Text tag) {
    for (int type = 0; type < n_types; type++)
        if (is_type(tag, types[type])) return type;
    for (size_t i = 0; i < sizeof KINDRED_TAGS / sizeof *KINDRED_TAGS; i++) {
        const uint32_t usual[] = {KINDRED_TAGS[i][0], KINDRED_TAGS[i][1], KINDRED_TAGS[i][2]};
        for (int type = 0; type < n_types; type++)
            if (is_type((Text){usual, 3}, types[type]) && is_named(tag, KINDRED_TAGS[i], 1)) return type;
    }
    return -1;
}

const char *choose_tag(const Tagger *tagger, int tagset, const Cut *cut, Span word, uint8_t number, OwnTag *own) {
    const Cell *entry = find_tag(cut->text, cut->plan->layers, cut->plan->n_layers, word);
    if (entry) own->length = length_of(entry), read_entry(entry, own->points);
    const char *name = entry ? convert_tag(tagger->tagsets[tagset], (Text){own->points, own->length}) : NULL;
    return name ? name : tagger->names[tagset * tagger->width + number];
}
