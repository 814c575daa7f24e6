"""What can be asked about a disease, medicine or procedure, and the words that mark each topic."""

from askwell.text.terms import search_terms

_WORDS = {
    "overview": "overview summary introduction description definition information info facts explain "
    "understanding basics types stages meaning difference considerations details",
    "symptoms": "symptoms signs features characteristics characterized recognise notice feel",
    "causes": "causes reason triggers etiology due link related associated mutations genes changes",
    "risk": "risk factors common rare frequency prevalence incidence chances odds affected statistics",
    "inheritance": "inherited inheritance hereditary genetic carrier recessive dominant autosomal",
    "transmission": "contagious spread transmitted transmission catch infectious",
    "diagnosis": "diagnose diagnosis diagnostic exams tests screening detect results",
    "treatment": "treat treatment cure therapy remedy medicines medication drugs surgery manage relieve "
    "relief options care rid coping living",
    "prevention": "prevent prevention avoid protect",
    "outlook": "outlook prognosis expectancy survival fatal permanent progress serious",
    "complications": "complications untreated problems dangers consequences",
    "diet": "diet dietary eat foods nutrition drink",
    "activity": "exercise drive travel activity",
    "pregnancy": "pregnancy pregnant breastfeeding",
    "usage": "dose dosage take use directions forget miss overdose taper stop mg tablets pills",
    "indication": "prescribed effective works benefits",
    "side_effects": "side effects reactions adverse safe safety precautions warnings concerns",
    "interactions": "interact interactions together mix combine herbs supplements",
    "ingredients": "ingredients contain brand names generic combination products",
    "storage": "store storage disposal dispose expired expiry",
    "preparation": "prepare preparation ready",
    "procedure": "performed procedure happens involve",
    "aftercare": "aftercare recovery discharge home",
    "seek_help": "doctor emergency contact call professional urgent",
    "research": "research clinical trials study",
    "providers": "specialist support groups resources manufacturer buy",
    "cost": "cost price pay insurance afford",
    "services": "",
}
TOPICS = tuple(_WORDS)
TOPIC_TERMS = {topic: frozenset(search_terms(words)) for topic, words in _WORDS.items()}
FRAME_TERMS = frozenset(
    search_terms(
        "people many much long done available possible best new latest more other else expect special "
        "important instructions follow case see learn medical called condition patient person suffering"
    )
).union(*TOPIC_TERMS.values())
"""The terms that frame a question, as against those that name its subject."""
