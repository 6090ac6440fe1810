/* A stored recognizer, checked so that its other files need check nothing. Its criteria are its types. */

#include "recognizer.h"

#define PART(name, ...) TENSOR(stored, &fault, "entities." name, __VA_ARGS__)

static int are_below(const uint16_t *numbers, int64_t n, int64_t step, int64_t limit) {
    int fits = 1;
    for (int64_t i = 0; i < n; i++) fits &= numbers[i * step] < limit;
    return fits;
}

Fault prepare_recognizer(Recognizer *recognizer, const Stored *stored, const Path *path) {
    if (!has_architecture(stored, "entities")) return (Fault){CIJIE_WRONG_MODEL, "it is not an entity model"};
    Fault fault = NO_FAULT;
    const int n_types = stored->n_criteria;
    const Tensor biases = PART("biases", "I16", SOME, SOME);
    const int64_t n_layers = biases.shape[0], width = biases.shape[1];
    const Tensor layers = PART("layers", "I8", n_layers, width, 3 * width);
    /* How far apart the three characters lie that a layer joins. */
    const Tensor dilations = PART("dilations", "U8", n_layers);
    /* Rows of a code point and its id. */
    const Tensor vocabulary = PART("vocabulary", "U32", SOME, 2);
    const Tensor characters = PART("characters", "I8", SOME, width);
    /* A perfect-hash table of words: the low half of a word's key, and its class. */
    const Tensor pilots = PART("pilots", "U16", SOME), records = PART("records", "U16", SOME, 2);
    /* For each record, one more trait or 0. It tells what company the word keeps, whatever its class. */
    const Tensor contexts = PART("contexts", "U8", records.shape[0]);
    /* The words' length, and then their traits, up to the first 0. */
    const Tensor classes = PART("classes", "U16", SOME, SOME);
    /* What a trait adds to a word's first character, to each inner one, and to its last. */
    const Tensor traits = PART("traits", "I8", SOME, N_ROLES, width);
    const Tensor head_weights = PART("head_weights", "I16", n_types, N_PLACES, width);
    const Tensor head_biases = PART("head_biases", "I16", n_types, N_PLACES);
    if (fault.status) return fault;

    const int64_t class_size = classes.shape[1];
    int fits = width % 16 == 0 && width <= ENTITY_MAX_WIDTH && n_layers <= ENTITY_MAX_LAYERS &&
               characters.shape[0] > UNKNOWN_ID && characters.shape[0] <= 1 << 16 && class_size <= ENTITY_MAX_TRAITS + 1 &&
               are_below((const uint16_t *)records.data + 1, records.shape[0], 2, classes.shape[0]);
    for (int i = 1; fits && i < class_size; i++)
        fits = are_below((const uint16_t *)classes.data + i, classes.shape[0], class_size, traits.shape[0]);
    for (Index i = 0; i < contexts.shape[0]; i++) fits &= ((const uint8_t *)contexts.data)[i] < traits.shape[0];
    int reach = ENTITY_MAX_WORD;
    for (int i = 0; fits && i < n_layers; i++) {
        const int dilation = ((const uint8_t *)dilations.data)[i];
        fits = dilation >= 1 && dilation <= ENTITY_MAX_DILATION;
        reach += dilation;
    }
    if (!fits) return DAMAGED("the entity model's tensors do not fit together");

    *recognizer = (Recognizer){
        .blank.path = path, .width = (int)width, .n_layers = (int)n_layers, .n_types = n_types,
        .class_size = (int)class_size, .reach = reach, .lexicon = table_of(pilots, records),
        .classes = classes.data, .contexts = contexts.data, .characters = characters.data, .traits = traits.data,
        .dilations = dilations.data, .biases = biases.data, .head_weights = head_weights.data,
        .head_biases = head_biases.data, .packed_weights = pack_layers(path, layers, (int)width), .types = stored->criteria,
    };
    if (!recognizer->packed_weights) return OUT_OF_MEMORY;
    return read_vocabulary(&recognizer->blank, vocabulary, characters.shape[0]);
}

void free_recognizer(Recognizer *recognizer) {
    free_model(&recognizer->blank);
    free(recognizer->packed_weights);
}
