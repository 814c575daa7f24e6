"""Text to token ids, on both generations of the tokenizers library.

Its release 1.0 has a new interface, and transformers still needs 0.x. So the core gets one, and the
`train` extra the other.
"""

import json
from pathlib import Path
from typing import Any

import tokenizers

from askwell.runtime.hub import read_settings

Text = str | tuple[str, str]
"""One text, or a pair."""

_IS_VERSION_1 = hasattr(tokenizers.Tokenizer, "compile")
_BERT_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")


class Tokenizer:
    """The tokenizer that `definition` describes in JSON. It never pads, and may serve many threads."""

    def __init__(self, definition: str, max_tokens: int, cut_side: str = "right") -> None:
        self.max_tokens = max_tokens
        tokenizer = tokenizers.Tokenizer.from_str(definition)
        if _IS_VERSION_1:
            tokenizer.padding = None
            tokenizer.truncation = tokenizers.Truncation(max_tokens, direction=cut_side)
            tokenizer = tokenizer.compile()
        else:
            tokenizer.no_padding()
            tokenizer.enable_truncation(max_tokens, direction=cut_side)
        self._tokenizer = tokenizer

    def encode(self, text: Text) -> tuple[list[int], list[int]]:
        """The token ids and the type ids, with special tokens and within `max_tokens`."""
        encoding = self._encode(text)
        return encoding.ids, encoding.type_ids

    def is_cut(self, text: Text) -> bool:
        """Whether `encode` leaves tokens out."""
        if _IS_VERSION_1:
            return len(self._encode(text, truncation=None)) > self.max_tokens
        return bool(self._encode(text).overflowing)

    def count_opening(self, prefix: str) -> int:
        """How many tokens come before a text that follows `prefix`: its own, and the opening special ones."""
        ids, closing = self._encode(prefix).ids, self._encode("").ids[-1:]
        return len(ids) - int(ids[-1:] == closing)

    def split(self, text: str) -> list[str]:
        """The tokens of a text, without special ones."""
        return list(map(self._tokenizer.id_to_token, self._encode(text, add_special_tokens=False).ids))

    def _encode(self, text: Text, **options: Any) -> Any:
        # The library refuses the lone surrogates that badly decoded text holds.
        parts = [
            part.encode(errors="replace").decode() for part in ([text] if isinstance(text, str) else text)
        ]
        if _IS_VERSION_1 and len(parts) == 2:
            return self._tokenizer.encode(parts, **options)
        return self._tokenizer.encode(*parts, **options)


def read_definition(folder: Path) -> str:
    """A model's tokenizer.json, or the equivalent for an early BERT that has only a vocab.txt."""
    if (folder / "tokenizer.json").is_file():
        return (folder / "tokenizer.json").read_text(encoding="utf-8")
    settings = read_settings(folder / "tokenizer_config.json")
    lines = (folder / "vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")
    ids = {line.rstrip(): number for number, line in enumerate(lines)}
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    definition = {
        "version": "1.0",
        "added_tokens": [
            {"id": ids[token], "content": token, "special": True, **flags}
            for token in _BERT_TOKENS
            if token in ids
        ],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": settings.get("tokenize_chinese_chars", True),
            "strip_accents": settings.get("strip_accents"),
            "lowercase": settings.get("do_lower_case", True),
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece",
            "vocab": ids,
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
        "post_processor": {
            "type": "BertProcessing",
            "cls": ["[CLS]", ids["[CLS]"]],
            "sep": ["[SEP]", ids["[SEP]"]],
        },
    }
    return json.dumps(definition)
