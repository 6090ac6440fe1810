"""The binding of core/. _core.pyi lists what it offers."""
