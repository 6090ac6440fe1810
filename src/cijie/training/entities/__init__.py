"""Training the entity model and its teacher."""
