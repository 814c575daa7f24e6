"""Words, terms, sentences, passages and abbreviations."""
