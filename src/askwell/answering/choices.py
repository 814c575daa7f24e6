"""Whether a library offers a choice. One that covers a single operation need not be told which is meant."""

import re
from collections import Counter
from functools import lru_cache

from askwell.answering.analysis import Analysis
from askwell.answering.candidates import Candidate
from askwell.language.amounts import Amount
from askwell.language.differences import Difference
from askwell.language.patients import AGE_GROUPS, Patient
from askwell.language.questions import key_terms
from askwell.language.spelling import is_everyday
from askwell.language.statements import Mention, Named, Statement, read_title
from askwell.language.topics import FRAME_TERMS
from askwell.language.units import DAY
from askwell.language.vocabulary import SUBJECT_KINDS, Concept, Vocabulary
from askwell.snapshot import Snapshot
from askwell.storage.search import Search

# A subject that this share of the entries mention, and at least so many, is the library's own.
_OWN_SUBJECT, _FEWEST_ENTRIES = 0.5, 4
# A larger library always has a choice, and reading all its titles would delay its first answer.
_MOST_TITLES = 1000
# A procedure is prominent if it has this many titles for each that other procedures have.
_PROMINENT = 0.5
_EVENT = re.compile(r"\b(?:after|before|following) (?:an?|my|his|her) (\w+(?: \w+)?)")
_MOST_ENTRIES_WITH_CLUE, _MOST_CLUES = 8, 8


def is_no_choice(
    condition: Difference, title: Statement, analysis: Analysis, candidate: Candidate, snapshot: Snapshot
) -> bool:
    """Whether the library has nothing else that the message could mean in the place of this condition."""
    search, part = snapshot.search, condition.part
    if isinstance(part, Amount) and (part.kind, part.size) == ("every", DAY):
        return True  # "daily" goes without saying, as in "the daily dose"
    if len(search) > _MOST_TITLES:
        return condition.kind in ("name", "term") and _is_own_subject(search, condition.said)
    titles = _read_titles(search.titles(), snapshot.vocabulary)
    if isinstance(part, Patient):
        return _is_only_patient(part, condition, titles, search)
    if isinstance(part, Amount):
        return _is_only_dose(part, title, titles)
    if not isinstance(part, Named):
        return _is_own_subject(search, condition.said)
    if _names_other_event(part.concept, analysis.statement, candidate):
        return False
    return _is_only_name(
        part.concept, condition.said, analysis.context, titles, search
    ) or _has_exclusive_clue(part, title, analysis.statement, candidate, snapshot)


def _names_other_event(concept: Concept, message: Statement, candidate: Candidate) -> bool:
    """As "after my knee injection" and "after a fall" do, though no table lists them."""
    related = {w.start for n in message.names if n.concept.is_related(concept) for w in message.words_of(n)}
    return concept.kind == "procedure" and any(
        word.start not in related
        and word.stem not in candidate.terms
        and word.stem not in FRAME_TERMS
        and not message.is_in_amount(word)
        for found in _EVENT.finditer(message.text)
        for word in message.words_of(Mention("event", *found.span(1)))
        if word.is_content
    )


def _is_own_subject(search: Search, *wordings: str) -> bool:
    mentions = sum(search.most_entries_with(key_terms(wording)) for wording in wordings)
    return mentions >= max(_OWN_SUBJECT * len(search), min(_FEWEST_ENTRIES, len(search)))


def _is_only_patient(
    patient: Patient, condition: Difference, titles: tuple[Statement, ...], search: Search
) -> bool:
    if condition.relation == "broader":  # parents say "my baby" of a newborn
        return (
            patient.group == "newborns" and isinstance(condition.theirs, Patient) and condition.theirs.is_baby
        )
    if patient.group == "adults" and not condition.other.names_someone_else:
        # Most content is for adults, so only an entry on the same subject for others makes a choice.
        subjects = condition.text.concepts.keys()
        titles = tuple(title for title in titles if not subjects.isdisjoint(title.concepts))
    elif not _is_own_subject(search, *AGE_GROUPS.get(patient.group, ())):
        return False
    return all(
        patient.overlaps(other) for title in titles for other in title.patients if other.is_stated_or_child
    )


def _is_only_dose(dose: Amount, title: Statement, titles: tuple[Statement, ...]) -> bool:
    """As in "I forgot my weekly methotrexate". In "Can I take 5 mg of…?" the dose is the question."""
    if title.text.startswith(" of ", dose.end) or title.asks_yes_or_no:
        return False
    medicines = {concept for concept in title.concepts if concept.kind == "medicine"}
    doses = (a for other in titles if not medicines.isdisjoint(other.concepts) for a in other.amounts)
    return all(
        dose.equals(other) for other in doses if other.kind == dose.kind and other not in title.amounts
    )


def _is_only_name(
    concept: Concept, said: str, message: Statement, titles: tuple[Statement, ...], search: Search
) -> bool:
    def is_rival(other: Concept) -> bool:
        return other.family == concept.family and not other.is_related(concept)

    counts = _count_subjects(titles)
    rivals = list(filter(is_rival, counts))
    if _is_own_subject(search, said) and counts[concept] > sum(counts[rival] for rival in rivals):
        return True
    # An asker's own blood thinner need not be the one that is covered, nor their operation if they name it.
    if concept.kind == "medicine" or any(
        is_rival(o) and o.broader & concept.broader for o in message.concepts
    ):
        return False
    wider = [other for other in message.concepts if other.name in concept.broader]
    general = set(key_terms(" . ".join(concept.roots)))
    # "My hip operation" picks the only surgery on hips.
    words = (message.stems & _family_terms(concept)) - general
    if any(words <= _family_terms(rival) and all(w.name in rival.broader for w in wider) for rival in rivals):
        return False
    if concept.kind != "procedure":
        return bool(wider)
    # "My scan" may be any scan, unless this one is much of what the library is about.
    return bool(words and wider) or counts[concept] >= _PROMINENT * sum(counts[rival] for rival in rivals)


def _family_terms(concept: Concept) -> set[str]:
    return set(key_terms(" . ".join([concept.name, *concept.broader])))


def _has_exclusive_clue(
    name: Named, title: Statement, message: Statement, candidate: Candidate, snapshot: Snapshot
) -> bool:
    """Whether the message names something that only the entries on this subject mention, as "drusen" is."""
    if name.concept.kind not in ("condition", "procedure"):
        return False
    in_subject = ": " in title.text[name.end :]
    clues = [
        message.quote(named)
        for concept, named in message.concepts.items()
        if concept.kind in SUBJECT_KINDS and concept.broader
    ] + [word.text for word in message.content if not is_everyday(word.text)]
    for terms in map(key_terms, clues[:_MOST_CLUES]):
        if (
            not terms
            or not candidate.terms.issuperset(terms)
            or (not in_subject and title.stems.issuperset(terms))
        ):
            continue
        titles = snapshot.search.titles_with(terms, _MOST_ENTRIES_WITH_CLUE + 1)
        if len(titles) <= _MOST_ENTRIES_WITH_CLUE and all(
            name.concept in read_title(t, title.vocabulary).concepts for t in titles
        ):
            return True
    return False


@lru_cache(maxsize=4)
def _read_titles(titles: tuple[str, ...], vocabulary: Vocabulary) -> tuple[Statement, ...]:
    return tuple(read_title(title, vocabulary) for title in titles)


@lru_cache(maxsize=4)
def _count_subjects(titles: tuple[Statement, ...]) -> Counter[Concept]:
    return Counter(concept for title in titles for concept in title.concepts)
