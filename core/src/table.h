/* The perfect-hash tables of the net and the tagger. Twin: src/cijie/models/window/lookup.py. */
#pragma once

#include "store.h"

typedef struct {
    const uint16_t *pilots;
    const uint8_t *records;
    uint64_t n_pilots, n_records, record_bytes;
} Table;

/* There is at least one of each. */
INLINE Table table_of(Tensor pilots, Tensor records) {
    return (Table){pilots.data, records.data, (uint64_t)pilots.shape[0], (uint64_t)records.shape[0],
                   (uint64_t)(records.n_bytes / records.shape[0])};
}

INLINE uint32_t extend_key(uint32_t key, uint16_t id) {
    uint32_t mixed = (key + id) * 0x9E3779B1u;
    return mixed ^ (mixed >> 15);
}

INLINE const uint16_t *pilot_of(Table table, uint32_t key) {
    return table.pilots + (key * table.n_pilots >> 32);
}

/* Find the one record that could hold the key, and start fetching it. */
INLINE const uint8_t *request_record(Table table, uint32_t key) {
    const uint32_t mixed = (key ^ *pilot_of(table, key) * 0x85EBCA6Bu) * 0xC2B2AE35u;
    const uint8_t *record = table.records + (mixed * table.n_records >> 32) * table.record_bytes;
    PREFETCH(record);
    PREFETCH(record + table.record_bytes - 1);
    return record;
}
