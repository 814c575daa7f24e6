"""Rebuild the judge's table of disease and medicine names from MedQuAD, which ASKWELL_DATA must hold.

The table has no text: only a hash of each name's terms, and a number for the concept that it stands for.
"""

import os
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from askwell.files import atomic_file
from askwell.formats.medquad import read_medquad
from askwell.language.known_names import NAMES_FILE, name_key
from askwell.language.questions import key_terms
from askwell.language.titles import GENERIC_TERMS
from askwell.language.topics import FRAME_TERMS
from askwell.runtime.encoders import SentenceEncoder
from askwell.runtime.hub import DEFAULT_ENCODER
from askwell.text.words import split_words


def is_name(text: str) -> bool:
    """Short forms such as "AS" and "MAP" are too often other words."""
    terms = set(key_terms(text)) - GENERIC_TERMS - FRAME_TERMS
    return sum(len(term) for term in terms if term.isalpha()) >= (4 if text.isupper() else 3)


def main(medquad: Path) -> None:
    is_everyday = SentenceEncoder(DEFAULT_ENCODER, "int8").knows
    concept_of: dict[int, int] = {}
    links = set()
    for page in map(read_medquad, sorted(medquad.glob("*/*.xml"))):
        if page.category == "Other" or not is_name(page.focus):
            continue
        concept = concept_of.setdefault(name_key(key_terms(page.focus)), len(concept_of))
        for name in filter(is_name, (page.focus, *page.synonyms)):
            words = [word for word in split_words(name) if set(key_terms(word)) - GENERIC_TERMS]
            # Without its generic word, "Best disease" or "CHILD syndrome" would be found in every message.
            if len(words) > 1 or not is_everyday(words[0]) or page.focus.lower() == words[0]:
                links.add((name_key(key_terms(name)), concept))
    keys, concepts = np.array(sorted(links)).T
    with atomic_file(NAMES_FILE) as draft:
        save_file({"keys": keys.astype(np.int64), "concepts": concepts.astype(np.uint16)}, draft)
    print(f"{len(set(keys)):,} names of {len(concept_of):,} concepts")


if __name__ == "__main__":
    main(Path(os.environ["ASKWELL_DATA"], "medquad"))
