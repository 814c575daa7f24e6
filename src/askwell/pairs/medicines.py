"""The medicines that the signals of `qa` know.

Saved models were fitted with these very lists, so they never change. Add names to `language/words/` instead.
"""

import re
from collections.abc import Iterable

_ENDING = re.compile(
    r"[a-z]{2}(?:afil|azepam|azolam|azole|azosin|barbital|caine|cillin|codone|coxib|cycline|dipine|dronate|fenac"
    r"|floxacin|formin|gliflozin|gliptin|glutide|mab|micin|morphine|mycin|olol|olone|oxetine|parin|peridol"
    r"|pramine|pril|profen|sartan|semide|setron|sone|statin|tadine|terol|thiazide|tidine|tinib|triptan"
    r"|triptyline|trigine|vir|xaban|zapine|zepine)$"
)
_OTHERS = frozenset(
    """
    allopurinol amiodarone aspirin cephalexin cetirizine citalopram clopidogrel codeine digoxin
    diphenhydramine escitalopram fentanyl gabapentin insulin levothyroxine lithium melatonin methadone
    methotrexate morphine naproxen nitrofurantoin paracetamol phenytoin pregabalin quetiapine risperidone
    salbutamol sertraline tamsulosin tramadol trazodone trimethoprim valproate venlafaxine warfarin zolpidem
    zopiclone
    """.split()  # noqa: SIM905
)
_OTHER_NAMES = {
    **dict.fromkeys(["acetaminophen", "calpol", "panadol", "tylenol"], "paracetamol"),
    **dict.fromkeys(["advil", "motrin", "nurofen"], "ibuprofen"),
    "albuterol": "salbutamol",
}


def medicines(words: Iterable[str]) -> list[str]:
    """The medicines among folded words, by generic name. Many medicines, and most brands, are missed."""
    names = (_OTHER_NAMES.get(word, word) for word in words)
    return [name for name in names if name in _OTHERS or _ENDING.search(name)]
