import pytest

from askwell.datasets.mediqa import read_mediqa_xml, read_submission
from askwell.errors import InputError
from askwell.records import Pair

QA = """<Set><Question QID="7"><QuestionText>Why?</QuestionText><AnswerList>
<Answer AID="7_Answer1" SystemRank="1" ReferenceRank="2" ReferenceScore="3">
<AnswerText>A &amp; B</AnswerText></Answer>
<Answer AID="7_Answer2"><AnswerURL>x</AnswerURL><AnswerText>C</AnswerText></Answer>
</AnswerList></Question></Set>"""


def test_rqe_and_qa_xml(tmp_path):
    file = tmp_path / "set.xml"
    file.write_text('<Set><pair pid="1" value="true"><chq>\n  Is it\n flu?</chq><faq>Flu?</faq></pair></Set>')
    assert read_mediqa_xml(file) == [Pair("Is it flu?", "Flu?", "true", "1")]
    file.write_text(QA)
    assert read_mediqa_xml(file) == [
        Pair("Why?", "A & B", id="7_Answer1", group="7", score=3, rank=2),
        Pair("Why?", "C", id="7_Answer2", group="7"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<Set>\n<pair><chq>A</chq></pair></Set>", "line 2: <pair> has no <faq>"),
        (QA.replace('Rank="2"', 'Rank="0"'), "line 2: ReferenceRank is '0'"),
        ("<article/>", "has no <pair> or <Answer>"),
    ],
)
def test_bad_xml(tmp_path, text, message):
    (file := tmp_path / "set.xml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_mediqa_xml(file)


@pytest.mark.parametrize("header", ["", "\ufeffquestion_id,answer_id,label\r\n"])
def test_the_order_of_a_submission_is_its_ranking(tmp_path, header):
    (file := tmp_path / "run.txt").write_text(header + "1,b,1\n2,c,0\n1,a,0\n\n")
    assert [(p.group, p.id, p.label, p.rank) for p in read_submission(file)] == [
        ("1", "b", "1", 1),
        ("2", "c", "0", 1),
        ("1", "a", "0", 2),
    ]


@pytest.mark.parametrize("text", ["7;1\n", "7\t1\n", "7,1,\n"])
def test_a_submission_that_a_spreadsheet_saved(tmp_path, text):
    (file := tmp_path / "run.csv").write_text(text)
    assert read_submission(file) == [Pair("", "", "1", "7")]


def test_a_table_is_no_submission_and_a_broken_row_is_named(tmp_path):
    (file := tmp_path / "run.csv").write_text("premise,hypothesis,label\nA,B,1\n")
    assert read_submission(file) is None
    file.write_text("1,0\n2\n")
    with pytest.raises(InputError, match="row 2 is not of the form pair_id,label"):
        read_submission(file)
