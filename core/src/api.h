/* What lies behind the opaque types of cijie.h. */
#pragma once

#include "keywords.h"
#include "recognizer.h"
#include "tagger.h"

/* One of the four is prepared, and the others are all zeros. */
struct cijie_model {
    Stored stored;
    Model net;
    Tagger tagger;
    Ranker ranker;
    Recognizer recognizer;
};

enum { N_STRENGTHS = CIJIE_SOFT + 1 };

struct cijie_words {
    Dictionary by_strength[N_STRENGTHS];
};

INLINE int are_bytes(cijie_bytes bytes) { return bytes.data || !bytes.size; }
