/* config.json: what every kind of model must say of itself. */

#include "store.h"

enum { MAX_CONFIG_BYTES = 64 << 20, CALIBRATION_DIGITS = 6 };

#define INVALID(key) DAMAGED("config.json has no valid " key)

static int find_criterion(const Stored *stored, Json name) {
    for (int i = 0; i < stored->n_criteria; i++)
        if (is_spelled(name, stored->criteria[i])) return i;
    return -1;
}

/* They are a list, since a criterion's place in it is its row in the tensors. */
static Fault read_criteria(Stored *stored) {
    const Json criteria = member_of(stored->config, "criteria");
    for (Json entry = {0}; next_item(criteria, NULL, &entry);) {
        const Json name = member_of(entry, "name");
        if (!is_string(name) || !is_string(member_of(entry, "description")) ||
            stored->n_criteria == MAX_CRITERIA || find_criterion(stored, name) >= 0)
            return INVALID("criteria");
        if (!(stored->criteria[stored->n_criteria++] = copy_string(name))) return OUT_OF_MEMORY;
    }
    if (!stored->n_criteria) return INVALID("criteria");
    stored->default_criterion = find_criterion(stored, member_of(stored->config, "default_criterion"));
    return stored->default_criterion < 0 ? INVALID("default_criterion") : NO_FAULT;
}

static int are_inputs(Json inputs) {
    for (Json name = {0}; next_item(inputs, NULL, &name);)
        if (!is_string(name)) return 0;
    return !inputs.start || is_array(inputs);
}

/* A slope and an intercept for each criterion that has them. */
static int are_calibrations(Json fitted) {
    for (Json name, pair = {0}; next_item(fitted, &name, &pair);) {
        int n = 0;
        for (Json number = {0}; next_item(pair, NULL, &number); n++)
            if (!is_number_below(number, CALIBRATION_DIGITS)) return 0;
        if (n != 2) return 0;
    }
    return !fitted.start || is_object(fitted);
}

Fault read_config(Stored *stored, cijie_bytes text) {
    if (text.size > MAX_CONFIG_BYTES) return (Fault){CIJIE_TOO_LONG, "config.json is over 64 MB"};
    if (!(stored->config_text = malloc(text.size + 1))) return OUT_OF_MEMORY;
    if (text.size) memcpy(stored->config_text, text.data, text.size);
    const size_t n_mark_bytes = text.size >= 3 && !memcmp(text.data, "\xEF\xBB\xBF", 3) ? 3 : 0;
    const Json config = stored->config =
        parse_json((cijie_bytes){stored->config_text + n_mark_bytes, text.size - n_mark_bytes});
    if (!config.start) return DAMAGED("config.json is not JSON in UTF-8");
    if (!is_spelled(member_of(config, "format"), FORMAT))
        return (Fault){CIJIE_WRONG_MODEL, "it is not a cijie model"};
    const int64_t version = whole_number(member_of(config, "format_version"));
    if (version > FORMAT_VERSION)
        return (Fault){CIJIE_NEWER_MODEL, "its format version is newer than this cijie reads: upgrade cijie"};
    if (version < 1) return INVALID("format_version");
    if (!is_string(member_of(config, "name"))) return INVALID("name");
    if (!is_string(member_of(config, "architecture"))) return INVALID("architecture");
    if (!is_string(member_of(config, "terms"))) return INVALID("terms");
    if (whole_number(member_of(config, "weights_crc32")) < 0) return INVALID("weights_crc32");
    if (!are_inputs(member_of(config, "inputs"))) return INVALID("inputs");
    if (!are_calibrations(member_of(config, "calibration"))) return INVALID("calibration");
    return read_criteria(stored);
}

int has_architecture(const Stored *stored, const char *name) {
    return is_spelled(member_of(stored->config, "architecture"), name);
}

/* More criteria add tokens but find hardly any more words. */
static int is_fine(const char *name) {
    return !strcmp(name, "ud") || !strcmp(name, "cnc") || !strcmp(name, "ctb6");
}

int choose_finer(const Stored *stored, int criterion, int finer[MAX_CRITERIA]) {
    int has_fine = 0, n = 0;
    for (int i = 0; i < stored->n_criteria; i++) has_fine |= is_fine(stored->criteria[i]);
    for (int i = 0; i < stored->n_criteria; i++)
        if (i != criterion && (!has_fine || is_fine(stored->criteria[i]))) finer[n++] = i;
    return n;
}
