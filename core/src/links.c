/* The pattern of tests/reference/links.py, part by part. Each function returns its part's end, or NULL. */

#include "rules.h"

#define PATH_SIGNS "_-.~:/?#@!$&+,;=%'"
#define MAILBOX_SIGNS "_.%+-"
#define CLOSING_SIGNS ".,;:!?*~"
/* A name without a scheme or www is a link only if it has one of these. */
#define TOP_DOMAINS "com org net edu gov io cn tw hk mo sg jp uk dev"

enum { MAX_LABELS = 8, MAX_LABEL = 63, MAX_TOP_DOMAIN = 24, MAX_SCHEME_PART = 30, MAX_PORT = 5 };

static int is_in_scheme(uint32_t point) { return is_alphanumeric(point) || point == '+'; }
static int is_in_label(uint32_t point) { return is_alphanumeric(point) || point == '-'; }
static int is_in_mailbox(uint32_t point) {
    return is_alphanumeric(point) || is_among(point, MAILBOX_SIGNS);
}

INLINE Place skip(Place at, int (*belongs)(uint32_t), Index most) {
    while (most-- && belongs(narrowed(at))) at++;
    return at;
}

Place skip_word(Place at, const char *word) {
    for (; *word > ' '; word++, at++) {
        uint32_t point = narrowed(at);
        if ((is_letter(point) ? point | 32 : point) != (uint32_t)*word) return NULL;
    }
    return at;
}

int is_listed(Place start, Place end, const char *words) {
    for (; *words; words += strspn(words, " ")) {
        if (skip_word(start, words) == end) return 1;
        words += strcspn(words, " ");
    }
    return 0;
}

static int starts_link(Place at) {
    return skip_word(at, "www.") ||
           (is_letter(narrowed(at)) && skip_word(skip(at + 1, is_in_scheme, MAX_SCHEME_PART), "://"));
}

static Place skip_plain(Place at) {
    for (;; at++) {
        uint32_t point = narrowed(at);
        if ((point == ',' || point == ';') && starts_link(at + 1)) return at;
        if (point == '*' ? at[1] == '*' : !is_alphanumeric(point) && !is_among(point, PATH_SIGNS))
            return at;
    }
}

static Place skip_path(Place at) {
    for (;;) {
        at = skip_plain(at);
        uint32_t closing = *at == '(' ? ')' : *at == '[' ? ']' : *at == '{' ? '}' : 0;
        Place inner_end = closing ? skip_plain(at + 1) : NULL;
        if (!inner_end || *inner_end != closing) return at;
        at = inner_end + 1;
    }
}

/* As many labels and dots as leave a last part that `skip_top` accepts. */
static Place skip_host(Place at, Place (*skip_top)(Place)) {
    Place found = NULL;
    for (int i = 0; i < MAX_LABELS && is_alphanumeric(narrowed(at)); i++) {
        at = skip(at, is_in_label, MAX_LABEL);
        if (narrowed(at++) != '.') break;
        Place end = skip_top(at);
        if (end) found = end;
    }
    return found;
}

static Place skip_letters(Place at) {
    Place end = skip(at, is_letter, MAX_TOP_DOMAIN);
    return end - at >= 2 ? end : NULL;
}

static Place skip_any_top(Place at) {
    Place end = skip_letters(at);
    return end && !is_alphanumeric(narrowed(end)) ? end : NULL;
}

static Place skip_known_top(Place at) {
    Place end = skip_any_top(at);
    return end && is_listed(at, end, TOP_DOMAINS) ? end : NULL;
}

static Place skip_url(Place at) {
    if (!is_letter(narrowed(at)) || is_letter(narrowed(at - 1))) return NULL;
    at = skip(at + 1, is_in_scheme, MAX_SCHEME_PART);
    for (int i = 0; i < 2 && narrowed(at) == '-' && is_letter(narrowed(at + 1)); i++) {
        if (skip_word(at + 1, "http") || skip_word(at + 1, "ftp")) return NULL;
        at = skip(at + 1, is_letter, MAX_SCHEME_PART);
    }
    if (!(at = skip_word(at, "://"))) return NULL;
    return is_alphanumeric(narrowed(at)) || is_among(narrowed(at), "_/[") ? skip_path(at) : NULL;
}

static Place skip_email(Place at) {
    if (is_in_mailbox(narrowed(at - 1))) return NULL;
    at = skip(at, is_in_mailbox, PTRDIFF_MAX);
    return narrowed(at) == '@' ? skip_host(at + 1, skip_letters) : NULL;
}

static Place skip_address(Place start) {
    if (is_in_label(narrowed(start - 1))) return NULL;
    Place at = skip_word(start, "www.");
    if (at) at = skip_host(at, skip_any_top);
    if (!at && !(at = skip_host(start, skip_known_top))) return NULL;
    while (narrowed(at) == '.' && is_letter(narrowed(at + 1)))
        at = skip(at + 1, is_alphanumeric, PTRDIFF_MAX);
    if (*at == ':' && is_digit(narrowed(at + 1))) at = skip(at + 1, is_digit, MAX_PORT);
    return narrowed(at) == '/' || *at == '?' ? skip_path(at + 1) : at;
}

void keep_links_whole(Text text, int16_t *gaps) {
    Index done = 0;
    for (Place at = text.points; at < text.points + text.length;) {
        Place start = at++, end;
        if (!is_in_mailbox(narrowed(start))) continue;
        if (!(end = skip_url(start)) && !(end = skip_email(start)) && !(end = skip_address(start)))
            continue;
        at = end;
        while (narrowed(start) == '.') start++;
        while (is_among(narrowed(end - 1), CLOSING_SIGNS)) end--;
        int is_unpaired = 0;
        for (Place point = start; point < end; point++) is_unpaired ^= *point == '\'';
        end -= is_unpaired && end[-1] == '\'';
        done = keep_whole(gaps, start - text.points, end - text.points, done);
    }
}
