"""Differences between a claim and a sentence that entailment models overlook."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from askwell.answering.claims.amounts import Amount
from askwell.answering.claims.denials import denied_clauses, other_polarity
from askwell.answering.claims.statements import Mention, Statement, Word
from askwell.text.spelling import is_slip, look_alike
from askwell.text.words import fold

Part = Amount | Mention

_CODE = re.compile(r"\b(?:[A-Za-z]+-?\d[A-Za-z\d]*|\d+[pq]\d[\d.]*\d|[A-Z]{3,})\b")
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+|(?<=-)[A-Z][a-z]+")
_REVERSING_PREFIXES = ("un", "non", "in", "im", "ir", "ab", "a", "dis")
_OWN_WORDS = 4
_SHARED_START = 6


@dataclass(frozen=True)
class Difference:
    reason: str
    contrary: bool
    """Whether the sentence says otherwise. If not, it is about something else, or is silent on the point."""


def find_difference(
    claim: Statement, sentence: Statement, context: Statement, is_term: Callable[[Word], bool]
) -> Difference | None:
    """What keeps `sentence` from supporting `claim`, if anything.

    `context` is the sentence with its entry's title and names. `is_term` knows specialist words.
    """
    if reason := next(_other_subjects(claim, sentence, context, is_term), None):
        return Difference(reason, contrary=False)
    found = [*_other_amounts(claim, sentence, context), *_opposites(claim, sentence, context)]
    if reason := other_polarity(claim, sentence, context):
        found.append(Difference(reason, contrary=True))
    return max(found, key=lambda difference: difference.contrary, default=None)


def _says(offered: str, wanted: str) -> str:
    return f"It says {offered} where the claim says {wanted}."


def _other_subjects(
    claim: Statement, sentence: Statement, context: Statement, is_term: Callable[[Word], bool]
) -> Iterator[str]:
    for head, wanted in claim.markers.items():
        offered = sentence.markers.get(head, set())
        # The title may name the type where the sentence does not, but does not overrule it.
        if missing := wanted - (offered or context.markers.get(head, set())):
            name = next((word.text for word in claim.words if head in (word.stem, word.text)), head)
            yield f'It does not mention "{name} {min(missing).upper()}".'
    explained = set()
    for group, mentions in claim.mentions.items():
        for mention in mentions:
            if group[0] != "opposites" and mention.meaning in context.meanings(group):
                explained.update(w.text for w in claim.words if mention.start <= w.start < mention.end)
            if group[0] != "names":
                continue
            rivals = [m for m in sentence.mentions.get(group, ()) if m.meaning not in claim.meanings(group)]
            if mention.meaning not in context.meanings(group):
                wanted_name = claim.quote(mention)
                yield (
                    _says(sentence.quote(rivals[0]), wanted_name)
                    if rivals
                    else f"It does not mention {wanted_name}."
                )
    spelt = re.sub(r"[\s_-]", "", fold(context.written))
    for code in _CODE.findall(claim.written) if not claim.written.isupper() else ():
        known = re.search(
            rf"(?<![a-z\d]){'[ -]?'.join(fold(code).replace('-', ''))}s?(?![a-z\d])", fold(context.written)
        )
        if not known and fold(code) not in explained and not _has_initials(context, fold(code)):
            yield f'It does not mention "{code}".'
    capitalised = (
        set(map(fold, _CAPITALISED.findall(claim.written))) if not claim.written.istitle() else set()
    )
    for word in claim.words:
        if word.stem in context.stems or word.text in explained or not word.text.isalpha() or not word.tells:
            continue
        if twin := next((w for w in context.words if _twins(word, w) and w.stem not in claim.stems), None):
            yield _says(context.quote(twin), claim.quote(word))
        elif (word.text in capitalised or is_term(word)) and not _has_form(context, word, spelt):
            yield f"It does not mention {claim.quote(word)}."


def _twins(word: Word, other: Word) -> bool:
    return (
        len(word.text) > _SHARED_START
        and look_alike(word.text, other.text)
        and word.text[:5] in ("hyper", "hypot", "hypog", "hypoc", "hypok", "hypon", "macro", "micro")
    )


def _has_initials(context: Statement, code: str) -> bool:
    return code.isalpha() and code in "".join(word.text[0] for word in context.words if word.tells)


def _has_form(context: Statement, word: Word, spelt: str) -> bool:
    """Whether the context has the word in another spelling, or a word made from it."""
    return any(
        is_slip(word.text, other.text)
        or (
            min(len(word.stem), len(other.stem)) >= _SHARED_START - 1
            and (word.stem.startswith(other.stem) or other.stem.startswith(word.stem))
        )
        for other in context.words
    ) or any(word.text == one.text + two.text for one, two in pairwise(context.words))


def _other_amounts(claim: Statement, sentence: Statement, context: Statement) -> Iterator[Difference]:
    for wanted in claim.amounts:
        alike = [amount for amount in sentence.amounts if _comparable(wanted, amount)]
        equal = [amount for amount in sentence.amounts if wanted.equals(amount)]
        fitting = [amount for amount in equal if _same_bound(claim, wanted, sentence, amount)]
        if fitting:
            rival = _rival(
                claim, wanted, [a for a in claim.amounts if _comparable(wanted, a)], sentence, fitting, alike
            )
            if rival:
                yield Difference(_says(sentence.quote(rival), claim.quote(wanted)), contrary=True)
            continue
        unclaimed = [a for a in sentence.amounts if not any(a.equals(other) for other in claim.amounts)]
        rivals = equal or [a for a in unclaimed if a in alike or a.number == wanted.number]
        if rivals and _could_hold(wanted, rivals) and not equal:
            yield Difference(_says(sentence.quote(rivals[0]), claim.quote(wanted)), contrary=False)
        elif rivals and not (_is_article(wanted) and not _same_noun(claim, wanted, sentence, rivals)):
            yield Difference(_says(sentence.quote(rivals[0]), claim.quote(wanted)), contrary=True)
        elif (
            not _is_article(wanted)
            and not any(map(wanted.equals, context.amounts))
            and not (wanted.number == 2 and "both" in sentence.stems)
        ):
            yield Difference(f"It does not say {claim.quote(wanted)}.", contrary=False)


def _comparable(one: Amount, other: Amount) -> bool:
    bare, measured = sorted((one, other), key=lambda amount: amount.kind)
    return one.kind == other.kind or (not bare.kind and measured.goes_without_saying)


def _is_article(amount: Amount) -> bool:
    """A bare "one" seldom says more than "a"."""
    return not amount.kind and amount.number == 1


def _same_noun(claim: Statement, wanted: Amount, sentence: Statement, rivals: Sequence[Amount]) -> bool:
    counted = _words_after(claim, wanted)[:2]
    return any(set(counted) & set(_words_after(sentence, rival)[:2]) for rival in rivals)


def _could_hold(wanted: Amount, offered: Sequence[Amount]) -> bool:
    """Whether the amount lies within the limits that the sentence sets."""
    return not wanted.bound and all(
        a.kind == wanted.kind and a.bound * (wanted.size - a.size) > 0 for a in offered
    )


def _same_bound(claim: Statement, wanted: Amount, sentence: Statement, offered: Amount) -> bool:
    """ "Do not take more than" sets the same bound as "at most"."""
    denials = [
        not amount.in_range and side.clause_at(amount.start) in denied_clauses(side)
        for side, amount in ((claim, wanted), (sentence, offered))
    ]
    return wanted.bound * offered.bound * (1 if denials[0] == denials[1] else -1) >= 0


def _opposites(claim: Statement, sentence: Statement, context: Statement) -> Iterator[Difference]:
    for group, mentions in claim.mentions.items():
        if group[0] == "same":
            continue
        wanted, offered = (
            _outside_amounts(claim, mentions),
            _outside_amounts(sentence, sentence.mentions.get(group, [])),
        )
        for mention in wanted:
            same = [m for m in offered if m.meaning == mention.meaning]
            others = [m for m in offered if m.meaning not in {w.meaning for w in wanted}]
            rival: Part | None = None
            if same:
                rival = _rival(claim, mention, wanted, sentence, same, offered)
            elif group[0] == "opposites":
                near = _words_near(claim, mention)
                rival = next((m for m in others if near & _words_near(sentence, m)), None)
            if rival:
                yield Difference(_says(sentence.quote(rival), claim.quote(mention)), contrary=True)
    for one, other in ((claim, sentence), (sentence, claim)):
        for word in one.words:
            for plain in other.words if word.stem not in other.stems else ():
                if (
                    plain.stem not in one.stems
                    and _reverses(word.text, plain.text)
                    and not denied_clauses(other)
                ):
                    offered_word, wanted_word = (plain, word) if one is claim else (word, plain)
                    yield Difference(_says(sentence.quote(offered_word), claim.quote(wanted_word)), True)


def _reverses(word: str, plain: str) -> bool:
    """As "abnormal" does "normal", and "painless" does "painful"."""
    prefixed = len(plain) > 3 and any(word == prefix + plain for prefix in _REVERSING_PREFIXES)
    return prefixed or (plain.endswith("ful") and word == plain.removesuffix("ful") + "less")


def _outside_amounts(statement: Statement, mentions: Sequence[Mention]) -> list[Mention]:
    return [m for m in mentions if not any(a.start <= m.start < a.end for a in statement.amounts)]


def _rival(
    claim: Statement,
    wanted: Part,
    all_wanted: Sequence[Part],
    sentence: Statement,
    same: Sequence[Part],
    offered: Sequence[Part],
) -> Part | None:
    """The sentence has what the claim names, but says the claim's words of another of its kind.

    "3 days on the face and 10 days on the legs" does not support "10 days on the face".
    """
    owned, claimed = _own_words(sentence, offered), _own_words(claim, all_wanted)
    said = claimed[wanted.start] if len(claimed) > 1 else claim.stems
    own = [owned.get(part.start, set()) for part in same]
    if not all(own) or any(words & said for words in own):
        return None
    return next((part for part in offered if owned[part.start] & said), None)


def _own_words(statement: Statement, parts: Sequence[Part]) -> dict[int, set[str]]:
    """For the start of each part, the words beside it that stand beside no other."""
    ends = {part.start: part.end for part in parts}
    starts = sorted(ends)
    after: dict[int, list[Word]] = defaultdict(list)
    before: dict[int, list[Word]] = defaultdict(list)
    for word in statement.words:
        if not word.tells or any(start <= word.start < end for start, end in ends.items()):
            continue
        if earlier := [start for start in starts if start < word.start]:
            after[earlier[-1]].append(word)
        if len(earlier) < len(starts) and statement.clause_at(later := starts[len(earlier)]) == word.clause:
            before[later].append(word)
    follows = all(after[start] and after[start][0].clause == statement.clause_at(start) for start in starts)
    beside = {
        s: {w.stem for w in (after[s][:_OWN_WORDS] if follows else before[s][-_OWN_WORDS:])} for s in starts
    }
    return {s: beside[s].difference(*(beside[other] for other in starts if other != s)) for s in starts}


def _words_after(statement: Statement, part: Part) -> list[str]:
    return [word.stem for word in statement.words if word.tells and word.start >= part.end]


def _words_near(statement: Statement, part: Part) -> set[str]:
    before = [word.stem for word in statement.words if word.tells and word.end <= part.start]
    return {*before[-_OWN_WORDS:], *_words_after(statement, part)[:_OWN_WORDS]}
