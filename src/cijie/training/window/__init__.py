"""Training, distilling and adapting the window net."""
