/* A text's tokens as one string, with no object made for any of them. */

#include "binding.h"

int join_tokens(Cut *cut, const uint32_t *separator, Index separator_length) {
    const Span *tokens = cut->tokens.items;
    const Index n_tokens = cut->tokens.n;
    size_t room = TEXT_MARGIN + (size_t)n_tokens * (size_t)separator_length;
    for (Index i = 0; i < n_tokens; i++) room += (size_t)(tokens[i].end - tokens[i].start);
    uint32_t *out = cut->result = malloc(room * sizeof *out);
    if (!out) return -1;
    for (Index i = 0; i < n_tokens; i++) {
        const uint32_t *points = cut->written + tokens[i].start;
        const Index length = tokens[i].end - tokens[i].start;
        /* One copy of a fixed size serves nearly every word. */
        memcpy(out, points, TEXT_MARGIN * sizeof *out);
        if (length > TEXT_MARGIN) memcpy(out, points, (size_t)length * sizeof *out);
        out += length;
        if (separator_length == 1) *out = *separator;
        else memcpy(out, separator, (size_t)separator_length * sizeof *out);
        out += separator_length;
    }
    cut->n_results = n_tokens ? out - (uint32_t *)cut->result - separator_length : 0;
    return 0;
}
