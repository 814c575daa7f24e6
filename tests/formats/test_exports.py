"""Content that other systems export: Azure's JSON, JATS, MedlinePlus's XML, and front matter."""

import json

import pytest

from askwell.errors import InputError
from tests.formats.made_documents import read, sections

ARTICLE = """<article><front><journal-meta><journal-title>Joints</journal-title></journal-meta><article-meta>
<article-id pub-id-type="pmc">12</article-id><title-group><article-title>Gout</article-title></title-group>
<abstract><p>In short.</p></abstract></article-meta></front><body><p>Opening.</p>
<sec><title>Care</title><sec><title>Doses</title>
<p>Give 2 mg/m<sup>2</sup> <xref ref-type="bibr">[1]</xref>.</p>
<list><list-item><p>Rest</p></list-item></list>
<table-wrap><label>Table 1</label><alternatives><graphic/><table>
<tr><th>Who</th><th>Dose</th></tr><tr><td/><td>5 mg</td></tr></table></alternatives></table-wrap></sec>
<sec><title>Diet</title><p>Eat.</p><disp-formula>x</disp-formula></sec></sec></body></article>"""

TOPICS = """<health-topics>
<health-topic title="Gout" url="https://example.org/gout" id="7" language="English">
<also-called>Podagra</also-called>
<full-summary>&lt;p&gt;It hurts:&lt;/p&gt;&lt;ul&gt;&lt;li&gt;toes&lt;/ul&gt;
</full-summary><group>Joints</group><site title="Elsewhere"/></health-topic>
<health-topic title="Flu" id="8">
<full-summary><h3>What is it?</h3><p>A virus.</p></full-summary></health-topic>
<health-topic title="Gota" id="9" language="Spanish"><full-summary>Duele.</full-summary></health-topic>
</health-topics>"""

QNA_MAKER = {
    "qnaDocuments": [
        {
            "id": 1,
            "answer": "At 8.",
            "questions": ["Open?", "Hours?"],
            "metadata": [{"name": "team", "value": "desk"}],
        },
        {
            "id": 2,
            "answer": "Press 2.",
            "questions": ["Yes"],
            "context": {"isContextOnly": True, "prompts": []},
        },
    ]
}
AZURE = {
    "Metadata": {"ProjectName": "clinic"},
    "Assets": {
        "Synonyms": [{"Alterations": ["jab", "shot"]}],
        "Qnas": [
            {"Id": 1, "Answer": "At 8.", "Questions": ["Open?", "Hours?"], "Metadata": {"team": "desk"}},
            {"Id": 2, "Answer": "Press 2.", "Questions": ["Yes"], "Dialog": {"IsContextOnly": True}},
        ],
    },
}


@pytest.mark.parametrize("export", [QNA_MAKER, AZURE])
def test_a_knowledge_base_in_json(save, export):
    (entry,), (follow_up,) = read(save("kb.json", json.dumps(export)))
    assert (entry.id, entry.title, entry.wordings, entry.text) == ("1", "Open?", ("Hours?",), "At 8.")
    assert entry.metadata == {"team": "desk"}
    assert "follow-up" in follow_up.reason


def test_an_article_keeps_its_lists_and_tables(save):
    entries, (skipped,) = read(save("a.nxml", ARTICLE))
    assert [(entry.id, entry.title, entry.text) for entry in entries] == [
        ("pmc12", "Gout", "Opening."),
        ("pmc12-abstract", "Gout: Abstract", "In short."),
        ("pmc12-care-doses", "Gout: Care: Doses", "Give 2 mg/m².\n- Rest\n\nTable 1\nWho | Dose\n| 5 mg"),
        ("pmc12-care-diet", "Gout: Care: Diet", "Eat."),
    ]
    assert (entries[0].source, entries[0].url) == ("Joints", "https://pmc.ncbi.nlm.nih.gov/articles/PMC12/")
    assert "formulas" in skipped.reason


def test_health_topics(save):
    (gout, flu), (spanish,) = read(save("topics.xml", TOPICS))
    assert (gout.id, gout.title, gout.text, gout.synonyms) == (
        "7",
        "Gout",
        "It hurts:\n\n- toes",
        ("Podagra",),
    )
    assert (gout.source, gout.url, gout.metadata) == (
        "MedlinePlus",
        "https://example.org/gout",
        {"groups": "Joints"},
    )
    assert (flu.title, flu.text) == ("Flu: What is it?", "A virus.")
    assert "not in English" in spanish.reason


def test_the_published_sample_of_health_topics(data):
    (entry,), _ = read(next((data / "medlineplus").glob("*.xml")))
    assert (entry.title, entry.synonyms[0]) == ("Abdominal Pain", "Bellyache")
    assert "immediately if\n\n- You have abdominal pain that is sudden and sharp\n" in entry.text


def test_other_xml_is_refused(save):
    with pytest.raises(InputError, match="not MedQuAD's, a JATS article or MedlinePlus"):
        read(save("sitemap.xml", "<urlset/>"))


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'Step #2' # draft\ncode: 007\nchild: no\nowner:\n  team: &t desk\ntags: [a, *t]\n---",
        "---\ntitle: Step #2\ncode: '007'\nchild: no\nowner: {team: desk}\ntags:\n- a\n- desk\n---",
        '+++\ntitle = "Step #2"\ncode = "007"\nchild = "no"\ntags = ["a", "desk"]\n'
        '[owner]\nteam = "desk"\n+++',
    ],
)
def test_front_matter_keeps_its_values_as_written(save, front):
    (entry,), _ = read(save("a.md", f"{front}\nRest."))
    assert entry.title == "Step #2"
    assert entry.metadata == {"code": "007", "child": "no", "owner.team": "desk", "tags": "a, desk"}


def test_prose_between_two_rules_stays_text_though_it_is_yaml(save):
    assert "How do I book?" in str(sections(save("a.md", "---\nHow do I book? Call: 555\n\n---\nRest.")))


def test_a_tag_in_front_matter_runs_nothing(save, tmp_path):
    made = tmp_path / "made"
    assert sections(save("a.md", f"---\nx: !!python/object/apply:os.mkdir ['{made}']\n---\nRest.")) == [
        ("a", "Rest.")
    ]
    assert not made.exists()
