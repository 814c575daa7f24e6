"""The library file, searching it, and the journal beside it."""
