"""What a text says, and how two texts differ. The words are in the data files."""
