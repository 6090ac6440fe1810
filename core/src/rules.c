#include "rules.h"

#define AT(i) narrowed(text.points + (i))

/* The model decides whether these, and initials, keep their full stop. */
#define ABBREVIATIONS "al co corp dr etc fig inc jr ltd mr mrs ms mt no prof sr st vol vs"

/* CUT, JOIN or 0 for two families that meet. Five bits tell the families' letters apart. */
#define PAIR(a, b, rule) [a & 31][b & 31] = rule
#define APART(a, b) PAIR(a, b, CUT), PAIR(b, a, CUT)
static const int16_t PAIR_RULES[32][32] = {
    APART('H', 'P'), APART('H', 'I'), APART('H', 'K'), APART('H', 'G'),
    APART('A', 'I'), APART('A', 'K'), APART('A', 'G'), APART('A', 'O'),
    APART('I', 'K'), APART('I', 'G'), APART('I', 'O'), APART('K', 'G'), APART('K', 'O'), APART('G', 'O'),
    APART('E', 'H'), APART('E', 'A'), APART('E', 'D'), APART('E', 'P'), APART('E', 'N'),
    APART('E', 'I'), APART('E', 'K'), APART('E', 'G'), PAIR('E', 'E', CUT),
    PAIR('A', 'D', JOIN), PAIR('D', 'A', JOIN), PAIR('A', 'S', JOIN), PAIR('S', 'A', JOIN),
    PAIR('D', 'S', JOIN), PAIR('S', 'S', JOIN),
};

Index keep_whole(int16_t *gaps, Index start, Index end, Index done) {
    if (end <= done) return done;
    while (start >= done && gaps[start] == JOIN) start--;
    while (gaps[end] == JOIN) end++;
    if (start >= done) gaps[start] = CUT;
    for (Index at = GREATER(start + 1, done); at < end; at++) gaps[at] = JOIN;
    gaps[end] = CUT;
    return end;
}

static void join(int16_t *gaps, Index first, Index last) {
    for (Index at = first; at < last; at++)
        if (gaps[at] != CUT) gaps[at] = JOIN;
}

static void cut(int16_t *gaps, Index at) {
    if (gaps[at] != JOIN) gaps[at] = CUT;
}

INLINE int is_code(uint8_t family) { return (family == 'A') | (family == 'D'); }

/* Returns whether the other rules have work: each needs a full stop, or a sign after a letter, accent or digit. */
static int apply_pairs(Text text, int16_t *gaps) {
    int has_sign = 0;
    uint8_t before = 'x';
    for (Index at = 0; at < text.length; at++) {
        uint8_t family = family_of(text.points[at]);
        int16_t rule = PAIR_RULES[before & 31][family & 31];
        if ((family == 'H') | (family == 'P')) {
            /* No branch on the rule: punctuation comes when it likes. */
            gaps[at] = (int16_t)((gaps[at] & -(rule == 0)) | rule);
        } else {
            if (rule == CUT || (rule == JOIN && gaps[at] != CUT)) gaps[at] = rule;
            if (is_code(family) || family == 'M') has_sign |= is_among(AT(at + 1), "+#-/_:");
            if (family == 'M') continue;
            if (family == 'N') has_sign |= AT(at) == '.';
        }
        before = family;
    }
    return has_sign;
}

static void cut_full_stops(Text text, int16_t *gaps) {
    for (Index dot = 0; dot < text.length; dot++) {
        if (AT(dot) != '.' || is_alphanumeric(AT(dot + 1))) continue;
        Index start = dot, n_letters = 0, n_digits = 0;
        for (uint32_t point; is_alphanumeric(point = AT(start - 1)) || point == '\'' || point == 0x2019; start--)
            n_letters += is_letter(point), n_digits += is_digit(point);
        const int ends_sentence = n_letters && dot - start > 1 &&
                                  !is_listed(text.points + start, text.points + dot, ABBREVIATIONS);
        const int ends_list_number =
            (n_digits && n_digits == dot - start) || family_of(text.points[dot - 1]) == 'E';
        if (ends_sentence) cut(gaps, dot);
        if ((ends_sentence || ends_list_number) && AT(dot + 1) != '.') cut(gaps, dot + 1);
    }
}

static void keep_dotted_names_whole(Text text, int16_t *gaps) {
    for (Index dot = 0, done = 0; dot < text.length; dot++) {
        if (AT(dot) != '.' || is_alphanumeric(AT(dot - 1)) || AT(dot - 1) == '.') continue;
        Index end = dot + 1;
        while (is_letter(AT(end))) end++;
        if (skip_word(text.points + dot, ".net") == text.points + end ||
            (is_among(AT(dot - 1), " \t\n") && AT(dot + 1) - 'a' < 26))
            done = keep_whole(gaps, dot, end, done);
    }
}

static void join_languages(Text text, int16_t *gaps) {
    for (Index at = 1; at < text.length; at++) {
        uint32_t sign = AT(at);
        if ((sign != '+' && sign != '#') || !is_letter(AT(at - 1))) continue;
        if (sign == '+' ? AT(at + 1) != '+'
                        : !is_among(AT(at - 1) | 32, "cfj") || is_alphanumeric(AT(at - 2)))
            continue;
        Index end = at + (sign == '+' ? 2 : 1);
        join(gaps, at, end);
        cut(gaps, end);
    }
}

static void join_dates(Text text, int16_t *gaps) {
    /* The highest digit for each place. */
    static const char shape[] = "9999-19-39";
    enum { LENGTH = sizeof shape - 1 };
    for (Index start = 0; start + LENGTH <= text.length; start++) {
        uint32_t sign = AT(start + 4);
        if (sign != '-' && sign != '/') continue;
        int fits = !is_digit(AT(start - 1)) && !is_digit(AT(start + LENGTH));
        for (int i = 0; fits && i < LENGTH; i++) {
            uint32_t point = AT(start + i);
            fits = shape[i] == '-' ? point == sign : point >= '0' && point <= (uint32_t)shape[i];
        }
        if (fits) join(gaps, start + 1, start + LENGTH);
    }
}

static void keep_identifiers_whole(Text text, int16_t *gaps) {
    Index done = 0;
    for (Index at = 0; at < text.length; at++) {
        if (!is_code(family_of(text.points[at]))) continue;
        Index start = at, end, n_parts = 0;
        do {
            while (is_code(family_of(text.points[at]))) at++;
            for (end = at; AT(at) == '_';) at++;
            n_parts++;
        } while (is_code(family_of(text.points[at])));
        int is_dunder = at == end + 2 && start >= 2 && AT(start - 1) == '_' && AT(start - 2) == '_' &&
                        AT(start - 3) != '_';
        if (is_dunder) done = keep_whole(gaps, start - 2, at, done);
        else if (n_parts > 1) done = keep_whole(gaps, start, end, done);
    }
}

void apply_rules(Text text, int16_t *gaps) {
    if (!apply_pairs(text, gaps)) return;
    cut_full_stops(text, gaps);
    join_languages(text, gaps);
    join_dates(text, gaps);
    keep_dotted_names_whole(text, gaps);
    keep_identifiers_whole(text, gaps);
    keep_links_whole(text, gaps);
}
