"""Reading dictionary files. cijie.text.dictionary applies their entries."""
