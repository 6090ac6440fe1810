/* The readings of an ideograph, and the syllables in a run of letters. */

#include "extension.h"

typedef struct {
    const char *letters;
    const uint32_t *ideographs;
} Syllable;

/* SYLLABLES, in the order of the alphabet, and the counts N_PAIRS and N_POINTS. */
#include "readings.h"

enum { N_SYLLABLES = sizeof SYLLABLES / sizeof *SYLLABLES };

/* For each code point a chain of pairs, which ends at pair 0. */
struct Readings {
    uint16_t first[N_POINTS];
    struct {
        uint16_t syllable, next;
    } pairs[1 + N_PAIRS];
};

Readings *load_readings(void) {
    Readings *readings = calloc(1, sizeof *readings);
    for (uint16_t i = 0, n = 0; readings && i < N_SYLLABLES; i++)
        for (const uint32_t *point = SYLLABLES[i].ideographs; *point; point++) {
            readings->pairs[++n].syllable = i;
            readings->pairs[n].next = readings->first[*point];
            readings->first[*point] = n;
        }
    return readings;
}

static int add_once(cijie_bytes *found, int n, cijie_bytes reading) {
    for (int i = 0; i < n; i++)
        if (are_same(found[i], reading)) return n;
    if (n < MAX_READINGS) found[n++] = reading;
    return n;
}

int find_readings(const Readings *readings, const char *character, cijie_bytes found[MAX_READINGS]) {
    const unsigned char *bytes = (const unsigned char *)character;
    if (*bytes < 0xE0) return 0;
    uint32_t point = (bytes[0] & 15u) << 12 | (bytes[1] & 63u) << 6 | (bytes[2] & 63u);
    if (*bytes >= 0xF0) point = point << 6 | (bytes[3] & 63u);
    int n = 0;
    for (int pair = point < N_POINTS ? readings->first[point] : 0; pair; pair = readings->pairs[pair].next) {
        const char *letters = SYLLABLES[readings->pairs[pair].syllable].letters;
        n = add_once(found, n, (cijie_bytes){letters, strlen(letters)});
        n = add_once(found, n, (cijie_bytes){letters, 1});
        if (letters[1] == 'h') n = add_once(found, n, (cijie_bytes){letters, 2});
    }
    return n;
}

/* A spelling costs the sum of its steps. An initial costs so much that xian is never xia n. */
enum { WHOLE = 1, INITIAL = 3, NO_WAY = 1000, LONGEST_SYLLABLE = 6 };

typedef struct {
    int size;
    /* The cost of a step by its start and its size, and the least cost of all from each letter on. */
    int steps[MAX_PINYIN_LETTERS][1 + LONGEST_SYLLABLE], least[MAX_PINYIN_LETTERS + 1];
    uint64_t *found;
    int n_found;
} Lattice;

static int cost_of(const char *letters, int size, int may_go_on) {
    for (int i = 0; i < N_SYLLABLES; i++) {
        if (strncmp(SYLLABLES[i].letters, letters, (size_t)size)) continue;
        if (may_go_on || !SYLLABLES[i].letters[size]) return WHOLE;
        return size == 1 || (size == 2 && letters[1] == 'h') ? INITIAL : NO_WAY;
    }
    return NO_WAY;
}

/* Adds the spellings from `at` on that cost just `cost`. */
static void walk(Lattice *lattice, int at, int cost, uint64_t ends) {
    if (cost < lattice->least[at] || lattice->n_found == MAX_SPELLINGS - 1) return;
    if (at == lattice->size && !cost) lattice->found[lattice->n_found++] = ends;
    for (int size = LONGEST_SYLLABLE; size; size--)
        if (at + size <= lattice->size)
            walk(lattice, at + size, cost - lattice->steps[at][size], ends | (uint64_t)1 << (at + size - 1));
}

int find_spellings(cijie_bytes letters, int is_unfinished, uint64_t found[MAX_SPELLINGS]) {
    if (letters.size > MAX_PINYIN_LETTERS) return 0;
    Lattice lattice = {(int)letters.size, .found = found};
    int are_initials = 1;
    for (int at = lattice.size - 1; at >= 0; at--) {
        lattice.least[at] = NO_WAY;
        for (int size = 1; size <= LONGEST_SYLLABLE && at + size <= lattice.size; size++) {
            lattice.steps[at][size] = cost_of(letters.data + at, size, is_unfinished && at + size == lattice.size);
            const int cost = lattice.steps[at][size] + lattice.least[at + size];
            if (cost < lattice.least[at]) lattice.least[at] = cost;
        }
        are_initials &= lattice.steps[at][1] < NO_WAY;
    }
    if (lattice.least[0] == NO_WAY) return 0;
    /* One step more than the least makes xian 西安 too. */
    for (int extra = 0; extra <= WHOLE; extra++) walk(&lattice, 0, lattice.least[0] + extra, 0);
    const uint64_t each_letter = UINT64_MAX >> (64 - lattice.size);
    for (int i = 0; i < lattice.n_found; i++) are_initials &= found[i] != each_letter;
    if (are_initials) found[lattice.n_found++] = each_letter;
    return lattice.n_found;
}
