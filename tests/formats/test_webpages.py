import json

import pytest

from askwell.errors import InputError
from tests.formats.made_documents import read, sections

PAGE = """<!doctype html><html><head><title>Gout | Larkfield</title>
<link rel="Canonical" href="/gout"><base href="https://example.org/">
<meta property="og:site_name" content="Larkfield"><style>p {}</style></head>
<body class="has-sidebar"><header><a href="/">Home</a> Welcome</header><nav>Menu</nav>
<div class="cookie-banner">We use cookies.</div><div class="side-menu"><a href="/a">Asthma</a></div>
<form><h1>Gout</h1><ul><li><a href="#care">Care</a></li></ul><p>A kind of
  <a href="/arthritis">arthritis</a>.<script>track()</script></p>
<h2 id="care">Care <a class="headerlink" href="#care">¶</a></h2>
<ol start="3"><li>Rest<ul><li>and ice</li></ul></li><li><p>Take <del>2</del> 1 tablet</p></li></ol>
<p><strong>Do not take aspirin</strong></p><p>Counts under 10<sup>9</sup> matter.</p>
<table><caption>Doses</caption><tr><th>Who<th>When<th>Food
<tr><td rowspan=2>Adult<td>Morning<td><img alt="yes"><tr><td colspan=2>Any</table>
<dl><dt>Monday<dd>9 to 5<dt>Friday:<dd>9 to 1</dl></form>
<footer>Copyright<p>Page last reviewed: <time>12 May 2025</time><br>Next review due: 12 May 2028</p></footer>
"""


def faq_page(questions, body="", wrap=lambda page: page):
    items = [{"@type": "Question", "name": q, "acceptedAnswer": {"text": a}} for q, a in questions.items()]
    data = wrap({"@type": "FAQPage", "mainEntity": items[0] if len(items) == 1 else items})
    return f'<script type="application/ld+json">{json.dumps(data)}</script><body>{body}'


def test_a_page_keeps_its_lists_and_tables_and_loses_its_menus(save):
    (opening, care), skipped = read(save("gout.html", PAGE))
    assert (opening.id, opening.title, opening.text) == ("gout", "Gout", "A kind of arthritis.")
    assert (care.id, care.title, care.source) == ("gout-care", "Gout: Care", "Larkfield")
    assert care.text == (
        "3. Rest\n  - and ice\n4. Take 1 tablet\n\nDo not take aspirin\n\nCounts under 10⁹ matter.\n\n"
        "Doses\n\nWho | When | Food\nAdult | Morning | yes\nAdult | Any | Any\n\n"
        "Monday: 9 to 5\nFriday: 9 to 1"
    )
    assert care.url == "https://example.org/gout"
    assert care.metadata == {"reviewed": "2025-05-12", "review_by": "2028-05-12"}
    assert not skipped


@pytest.mark.parametrize(
    "item",
    [
        "<details><summary>{q}</summary><p>{a}</p></details>",
        "<details><summary><h3>{q}</h3></summary>{a}</details>",
        "<dl><div><dt>{q}</dt><dd hidden>{a}</dd></div></dl>",
        '<h3 class="accordion-header"><button aria-controls="{n}">{q}</button></h3>'
        '<div id="{n}" hidden>{a}</div>',
        '<button class="accordion">{q}</button><div class="panel" style="display: none">{a}</div>',
        '<div class="card-header"><a data-toggle="collapse" href="#{n}">{q}</a></div><div id="{n}">{a}</div>',
        '<ul><li><div class="faq-question">{q}</div><div class="faq-answer">{a}</div></li></ul>',
        '<div><span itemprop="name">{q}</span><div itemprop="acceptedAnswer">{a}</div></div>',
        "<p><b>{q}</b></p><p>{a}</p>",
        "<p><strong>{q}</strong><br>{a}</p>",
        "<table><tr><td>{q}</td><td>{a}</td></tr></table>",
        "<table><tr><td><a href='/'></a></td><td><h2>{q}</h2>{a}</td></tr></table>",
    ],
)
def test_each_question_of_an_accordion_is_an_entry(save, item):
    items = item.format(n="a", q="Can I drive?", a="Not today.") + item.format(
        n="b", q="Can I eat?", a="Yes."
    )
    assert sections(save("a.html", f"<main><h1>Scan</h1>{items}</main>")) == [
        ("Scan: Can I drive?", "Not today."),
        ("Scan: Can I eat?", "Yes."),
    ]


@pytest.mark.parametrize(
    ("row", "tab", "panel"),
    [
        (
            '<div role="tablist">{}</div>',
            '<button role="tab" aria-controls="{n}">{q}</button>',
            "role=tabpanel",
        ),
        (
            '<div role="tablist">{}</div>',
            '<b role="tab" id="t{n}">{q}</b>',
            "role=tabpanel aria-labelledby=t{n}",
        ),
        (
            '<ul class="nav nav-tabs">{}</ul>',
            '<li><a data-toggle="tab" href="#{n}">{q}</a>',
            "class=tab-pane",
        ),
        ("<ul>{}</ul>", '<li><a href="#{n}">{q}</a>', "class=govuk-tabs__panel"),
    ],
)
def test_each_tab_titles_its_own_panel(save, row, tab, panel):
    tabs = row.format(tab.format(n="a", q="Adults") + tab.format(n="b", q="Children"))
    adults = f"<div id=a {panel.format(n='a')}><h2>Adults</h2>Take 1 g.</div>"
    children = f"<div id=b hidden {panel.format(n='b')}>Take 250 mg.</div>"
    assert sections(save("a.html", f"<h1>Pain</h1><h2>Dose</h2>{tabs}{adults}{children}Ask us.")) == [
        ("Pain: Dose", "Ask us."),
        ("Pain: Dose: Adults", "Take 1 g."),
        ("Pain: Dose: Children", "Take 250 mg."),
    ]


@pytest.mark.parametrize(
    ("written", "read_as"),
    [("Aged 65+", "Aged 65+"), ("Group O+ ¶", "Group O+"), ("Parking+", "Parking"), ("+ Step 2 +", "Step 2")],
)
def test_a_heading_loses_its_icons_and_keeps_a_plus_that_means_something(save, written, read_as):
    assert sections(save("a.html", f"<h1>A</h1><h2>{written}</h2>Yes.")) == [(f"A: {read_as}", "Yes.")]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<div><header>Call 999 if:</header>You faint.</div>", "Call 999 if:\n\nYou faint."),
        ("<article>Rest.<footer>If worse, phone us.</footer></article>", "Rest.\n\nIf worse, phone us."),
        ("<article>Rest.<footer>In <a href=/flu>Winter illness</a></footer></article>", "Rest."),
        (
            "<p>To book, <button>phone us</button> today.</p><button>Print</button>",
            "To book, phone us today.",
        ),
        ("<ol><li>Wash<li value=5>Dry<li>Cover</ol>", "1. Wash\n5. Dry\n6. Cover"),
        ("Take 1<sup>1</sup>/<sub>2</sub>, or <sup>3</sup>&frasl;<sub>4</sub>.", "Take 1½, or ¾."),
        ("Under 10<sup>3</sup>/400 ml or 5 m<sup>2</sup>/3 h", "Under 10³/400 ml or 5 m²/3 h"),
    ],
)
def test_text_that_only_resembles_the_furniture_of_a_page_is_kept_as_it_reads(save, markup, text):
    assert sections(save("a.html", markup)) == [("a", text)]


def test_text_after_an_accordion_is_not_part_of_its_answer(save):
    accordion = "<details><summary>Children</summary><h2>Dose</h2>Half.</details>"
    page = f"<h1>Scan</h1><h2>After</h2>Rest.{accordion}Go home."
    assert sections(save("a.html", page)) == [
        ("Scan: After", "Rest.\n\nGo home."),
        ("Scan: After: Children: Dose", "Half."),
    ]


@pytest.mark.parametrize(
    "wrap", [lambda page: page, lambda page: [page], lambda page: {"@graph": [{}, page]}]
)
@pytest.mark.parametrize("question", ["<h2>Q: Can I drive?</h2>", "<div>Can I drive?</div>"])
def test_faq_data_comes_first_and_the_rest_of_the_page_follows_once(save, wrap, question):
    body = f"<h1>Scan</h1><p>Bring ID.</p>{question}<p>Not today.</p><ul><li>Ask</ul><h2>Parking</h2>Free."
    page = faq_page({"Can I drive?": "<p>Not&nbsp;today.</p><ul><li>Ask</li></ul>"}, body, wrap)
    assert sections(save("a.html", page)) == [
        ("Can I drive?", "Not today.\n\n- Ask"),
        ("Scan", "Bring ID."),
        ("Scan: Parking", "Free."),
    ]


def test_a_page_that_says_more_or_other_than_its_faq_data_is_not_lost(save):
    body = "<h2>Dose?</h2><p>Take 1.5 mg.</p><h2>Food?</h2><p>Yes.</p><p>But no grapefruit.</p>"
    entries, skipped = read(
        save("a.html", faq_page({"Dose?": "Take 1 mg.", "Food?": "Yes.", "Why?": ""}, body))
    )
    assert [entry.text for entry in entries] == ["Take 1 mg.", "Yes.\n\nBut no grapefruit.", "Take 1.5 mg."]
    assert [item.reason for item in skipped] == [
        "no answer",
        "the page and its FAQPage data differ; both are indexed",
    ]


def test_what_is_left_out_of_a_page_is_named(save):
    page = (
        '<script type="application/ld+json">{broken</script>'
        "<h1>Flu</h1><div>The clinic is closed on Monday.</div>"
        "<main><p>Rest.</p><p hidden>The old dose was two tablets.</p>"
        '<iframe src="form.html"></iframe></main>'
    )
    (entry,), skipped = read(save("a.html", page))
    assert (entry.title, entry.text) == ("Flu", "Rest.")
    assert [item.reason for item in skipped] == [
        "structured data (JSON-LD) that is not valid JSON",
        "an embedded page or file",
        "hidden text",
        "text outside the page's main part",
    ]


@pytest.mark.parametrize(
    ("declared", "actual"),
    [("iso-8859-7", "iso-8859-7"), ("shift_jis", "shift_jis"), ("iso-8859-1", "utf-8"), ("utf-8", "utf-16")],
)
def test_encodings(save, declared, actual):
    page = f'<meta http-equiv="Content-Type" content="text/html; charset={declared}"><p>β blockers'
    assert sections(save("a.htm", page.encode(actual))) == [("a", "β blockers")]


def test_an_index_page_is_named_after_its_folder_and_only_a_web_address_is_a_link(save):
    page = '<title>Flu | Clinic</title><link rel="canonical" href="javascript:go()"><p>Rest.'
    (entry,), _ = read(save("winter/index.html", page))
    assert (entry.id, entry.title, entry.url) == ("winter", "Flu", None)


def test_comparisons_in_a_script_are_not_taken_for_nesting(save):
    assert sections(save("a.html", f"<script>{'i<n;' * 9000}</script><p>Rest.")) == [("a", "Rest.")]


def test_a_long_merged_cell_is_given_once(save):
    page = f"<table><tr><td>A<td rowspan=2 colspan=2>{'Rest. ' * 60}<tr><td>B</table>"
    assert sections(save("a.html", page))[0][1].count("Rest.") == 60


def test_a_page_that_scripts_build_is_refused(save):
    with pytest.raises(InputError, match="has no text"):
        read(save("a.html", '<div id="app"></div><script>start()</script>'))
