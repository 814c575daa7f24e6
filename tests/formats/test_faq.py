import json

import pytest

from askwell.errors import InputError
from askwell.formats.entries import read_entries
from askwell.records import Entry, Skipped


def test_a_row_becomes_an_entry_and_other_columns_its_metadata(save):
    path = save(
        "faq.csv",
        "ID,Question,Other wordings,Synonyms,Answer (approved),Link,Publisher,Review date,Owner\n"
        '01,What is flu?,"Flu, what is it? | Define flu","influenza, grippe","A virus.\n\n- rest",'
        "https://example.org,Clinic,2028-01-01,\n",
    )
    assert list(read_entries(path)) == [
        Entry(
            id="01",
            title="What is flu?",
            text="A virus.\n\n- rest",
            source="Clinic",
            url="https://example.org",
            wordings=("Flu, what is it?", "Define flu"),
            synonyms=("influenza", "grippe"),
            metadata={"Review date": "2028-01-01", "review_by": "2028-01-01"},
        )
    ]


WORDINGS = {
    "list.json": json.dumps([{"question": "A?", "answer": "x", "wordings": ["B?", "C?"]}]),
    "questions.jsonl": json.dumps({"questions": ["A?", "B?", "C?"], "answer": "x"}),
    "semicolons.csv": "question,answer,paraphrases\nA?,x,B?; C?; A?\n",
    "bullets.csv": 'question,answer,paraphrases\nA?,x,"- B?\n- C?"\n',
    "frame.csv": "question,answer,paraphrases\nA?,x,\"['B?', 'C?']\"\n",
    "one-cell.csv": 'question,answer\n"A?\nB?\nC?",x\n',
    "numbered.csv": "Question 1,Question 2,Question 3,Answer\nA?,B?,C?,x\n",
    "alternates.csv": "q,alternate_question_1,alternate_question_2,a\nA?,B?,C?,x\n",
    "rows.csv": "id,question,answer\n1,A?,x\n1,B?,x\n1,C?,x\n",
}


@pytest.mark.parametrize("name", WORDINGS)
def test_every_way_to_give_wordings(save, name):
    (entry,) = read_entries(save(name, WORDINGS[name]))
    assert (entry.title, entry.wordings, entry.text, entry.metadata) == ("A?", ("B?", "C?"), "x", {})


def test_a_wrapped_question_is_one_question(save):
    (entry,) = read_entries(save("faq.csv", 'question,answer\n"Can I take it\nwith food?",Yes\n'))
    assert (entry.title, entry.wordings) == ("Can I take it with food?", ())


def test_rows_that_share_only_an_id_or_only_an_answer_stay_apart(save):
    path = save("faq.csv", "id,question,answer\n1,A?,Yes\n1,B?,No\n2,C?,No\n")
    assert [entry.title for entry in read_entries(path)] == ["A?", "B?", "C?"]


def test_made_ids_survive_reordering_and_editing(save):
    long = "What should I do if I have missed more than one dose of my medicine for type "
    questions = ["What’s a café?", long + "1?", long + "2?", "ガン?", "???"]

    def ids(order, answer):
        path = save("My FAQ.csv", "question,answer\n" + "".join(f"{text},{answer}\n" for text in order))
        return {entry.title: entry.id for entry in read_entries(path)}

    before = ids(questions, "old")
    assert before == ids(questions[::-1], "new")
    assert before["What’s a café?"] == "my-faq-whats-a-cafe"
    assert before["ガン?"] == "my-faq-ガン"
    assert len(set(before.values())) == 5
    assert max(map(len, before.values())) <= 70


def test_an_azure_export(save):
    path = save(
        "export.tsv",
        "Question\tAnswer\tSource\tMetadata\tSuggestedQuestions\tIsContextOnly\tPrompts\tQnaId\n"
        'Hours?\t"Early" at 8.\\nNot Sunday.\thttps://example.org\tteam:desk|at:8:00\t[]\tFalse\t[]\t1\n'
        'Open?\t"Early" at 8.\\nNot Sunday.\thttps://example.org\tteam:desk|at:8:00\t[]\tFalse\t[]\t1\n'
        "Yes\tPress 2.\tEditorial\t\t[]\tTrue\t[]\t2\n",
    )
    entry, follow_up = read_entries(path)
    assert (entry.id, entry.wordings, entry.url) == ("1", ("Open?",), "https://example.org")
    assert entry.text == '"Early" at 8.\nNot Sunday.'
    assert entry.metadata == {"team": "desk", "at": "8:00"}
    assert "follow-up" in follow_up.reason


def test_a_backslash_is_text_outside_azure_exports(save):
    (entry,) = read_entries(save("faq.csv", "question,answer\nWhere?,In C:\\notes\n"))
    assert entry.text == "In C:\\notes"


def test_words_in_the_link_column_are_kept_but_are_no_link(save):
    first, second = read_entries(save("faq.csv", "question,answer,link\nA?,x,N/A\nB?,y,example.org/b\n"))
    assert (first.url, first.metadata, second.url) == (None, {"link": "N/A"}, "example.org/b")


def test_incomplete_rows_are_reported(save):
    path = save("faq.csv", "question,answer\nA?,\n,x\n")
    assert list(read_entries(path)) == [
        Skipped(f"{path}, row 2", "no answer"),
        Skipped(f"{path}, row 3", "no question"),
    ]


def test_each_sheet_has_its_own_columns(save):
    sheets = {
        "Notes": [["Read me"]],
        "A": [["Question", "Answer"], ["A?", "x"]],
        "B": [["A", "Q"], ["y", "B?"]],
    }
    first, second, notes = read_entries(save("faq.xlsx", sheets))
    assert [(entry.title, entry.text) for entry in (first, second)] == [("A?", "x"), ("B?", "y")]
    assert notes.where.endswith("sheet 'Notes'")


def test_overrides_win_over_names(save):
    path = save("faq.csv", "Nr,Frage,Answer,Final,Auch 1,Auch 2\n7,A?,draft,x,B?,C?\n")
    columns = {"id": "nr", "question": "Frage", "answer": "Final", "wordings": "Auch 1"}
    (entry,) = read_entries(path, columns)
    assert (entry.id, entry.title, entry.text, entry.wordings) == ("7", "A?", "x", ("B?", "C?"))


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        ("x,y\n1,2\n", {}, "no 'question' column; it has 'x', 'y'"),
        ("question,y\n1,2\n", {}, "no 'answer' column.*--answer-column"),
        ("question,answer\n1,2\n", {"url": "web"}, "no column 'web'"),
        ("question,answer\n1,2\n", {"reply": "answer"}, "'reply' is not the role"),
    ],
)
def test_unusable_tables_say_why(save, content, columns, message):
    with pytest.raises(InputError, match=message):
        list(read_entries(save("faq.csv", content), columns))
