import pytest

from askwell.errors import InputError
from askwell.formats.entries import read_entries
from askwell.formats.medquad import read_medquad
from askwell.formats.sources import find_sources
from askwell.records import Entry, Skipped

PAIRS = """<QAPairs>
<QAPair><Question qid="7-1" qtype="treatment">How is gout
  treated ?</Question><Answer> Rest &amp; ice.\n\nDrink. </Answer></QAPair>
<QAPair><Question qid="7-2" qtype="causes">What causes gout ?</Question><Answer> </Answer></QAPair>
</QAPairs>"""
LOWER_CASE = PAIRS.replace("QAPairs", "qaPairs").replace("QAPair", "pair")
LOWER_CASE = LOWER_CASE.replace("Question", "question").replace("Answer", "answer")
NAMES = "<Synonyms><Synonym>Podagra</Synonym></Synonyms>"
URL = 'url="https://example.org/gout"'
DIALECTS = [
    f'<Document id="7" source="NIH" {URL}><Focus>Gout</Focus><FocusAnnotations><UMLS><CUIs><CUI>C1</CUI>'
    f"<CUI>C2</CUI></CUIs></UMLS>{NAMES}</FocusAnnotations>{PAIRS}</Document>",
    f'<DiseaseFile fid="7" source="NIH" {URL}><Focus>Gout</Focus><UMLS><CUI>C1</CUI><CUI>C2</CUI><CUI/>'
    f"</UMLS>{NAMES}{PAIRS}</DiseaseFile>",
    f'<doc docid="7" corpus="NIH" {URL}><doctitle-focus>Gout</doctitle-focus><umls><cui>C1</cui><cui>C2</cui>'
    f"</umls>{NAMES}{LOWER_CASE}</doc>",
]


@pytest.mark.parametrize("xml", DIALECTS, ids=["Document", "DiseaseFile", "doc"])
def test_the_three_dialects_read_the_same(save, xml):
    path = save("page.xml", xml)
    page = read_medquad(path)
    assert (page.id, [question.qtype for question in page.questions]) == ("7", ["treatment", "causes"])
    assert list(read_entries(path)) == [
        Entry(
            id="NIH_7-1",
            title="How is gout treated ?",
            text="Rest & ice.\n\nDrink.",
            source="NIH",
            url="https://example.org/gout",
            synonyms=("Podagra",),
            metadata={"focus": "Gout", "qtype": "treatment", "cuis": "C1 C2"},
        ),
        Skipped(f"{path}, question 7-2", "no answer"),
    ]


def test_other_xml_is_refused(save):
    with pytest.raises(InputError, match="not MedQuAD's"):
        read_medquad(save("a.xml", "<Document><p>Hello</p></Document>"))


def test_the_whole_collection_has_its_published_size(data):
    items = [item for path in find_sources([data / "medquad"])[0] for item in read_entries(path)]
    answered = sum(isinstance(item, Entry) for item in items)
    unanswered = sum(isinstance(item, Skipped) and item.reason == "no answer" for item in items)
    assert (answered, answered + unanswered) == (16_423, 47_457)
