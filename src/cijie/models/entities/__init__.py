"""The entity recognizer, which core/src/recognizer*.c run."""
