import io

import pytest
from docx import Document

from askwell.errors import InputError
from tests.formats.made_documents import docx, paragraph, read, run, sections, zipped

BOLD = "<w:b/>"


def test_headings_lists_tables_pages_and_the_footer(save):
    document = Document()
    document.sections[0].footer.paragraphs[0].text = "Review date: 31/03/2028"
    document.add_heading("Gout", 0)
    document.add_heading("Care", 1)
    for text, style in [("Rest", "List Bullet"), ("Ice", "List Number"), ("Raise", "List Number")]:
        document.add_paragraph(text, style)
    document.add_page_break()
    document.add_heading("Doses", 2)
    table = document.add_table(3, 2)
    for cell, text in zip(table._cells, ["Who", "Dose", "Adult", "5 mg", "", "10 mg"], strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    document.save(buffer := io.BytesIO())
    (care, doses), (footer,) = read(save("a.docx", buffer.getvalue()))
    assert (care.title, care.text) == ("Gout: Care", "- Rest\n1. Ice\n2. Raise")
    assert (doses.title, doses.text) == ("Gout: Care: Doses", "Who | Dose\nAdult | 5 mg\nAdult | 10 mg")
    assert care.metadata == {"page": "1", "review_by": "2028-03-31"}
    assert (doses.metadata["page"], footer.reason) == ("2", "a running header or footer")


@pytest.mark.parametrize("size", ['<w:sz w:val="36"/>', ""])
def test_bold_lines_are_headings_unless_they_warn_or_end_the_text(save, size):
    data = docx(
        paragraph(run("Gout", BOLD + size)),
        paragraph(run("Medi", BOLD) + run("cines", BOLD)),
        paragraph("Take one."),
        paragraph(run("Do not take aspirin", BOLD)),
        paragraph(run("Plain", '<w:b w:val="0"/>')),
        paragraph(run("Can I drive?", BOLD) + "<w:r><w:br/></w:r>" + run("Yes.")),
        paragraph(run("Larkfield Clinic", BOLD)),
    )
    assert sections(save("a.docx", data)) == [
        ("Gout: Medicines", "Take one.\n\nDo not take aspirin\n\nPlain"),
        ("Gout: Can I drive?", "Yes.\n\nLarkfield Clinic"),
    ]


def test_a_style_in_another_language_or_based_on_a_heading_is_a_heading(save):
    styles = (
        '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/>'
        '<w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>'
        '<w:style w:styleId="Ours"><w:name w:val="Ours"/><w:basedOn w:val="berschrift1"/></w:style>'
    )
    body = [
        paragraph("Diet 1", "TOC1"),
        paragraph("Diet", "berschrift1"),
        paragraph("Eat."),
        paragraph("Rest", "Ours"),
    ]
    data = docx(*body, paragraph("Sit."), styles=styles)
    assert sections(save("a.docx", data)) == [("a: Diet", "Eat."), ("a: Rest", "Sit.")]


def test_tracked_changes_text_boxes_and_footnotes(save):
    box = f"<w:txbxContent>{paragraph('Keep it cool.')}</w:txbxContent>"
    data = docx(
        paragraph(
            run("Take ")
            + "<w:del><w:r><w:delText>10</w:delText></w:r></w:del>"
            + f"<w:ins>{run('5')}</w:ins><w:moveFrom>{run(' old')}</w:moveFrom>{run(' or 20', '<w:strike/>')}"
            + f'{run(" ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>'
            + f"<w:hyperlink>{run('g/m')}</w:hyperlink>"
            + run("2", '<w:vertAlign w:val="superscript"/>')
            + '<w:r><w:footnoteReference w:id="7"/></w:r><w:r><w:instrText>REF x</w:instrText></w:r>'
            + f"<w:r><mc:AlternateContent><mc:Choice><w:drawing>{box}</w:drawing></mc:Choice>"
            + f"<mc:Fallback><w:pict>{box}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
        ),
        f"<w:sdt><w:sdtContent>{paragraph('Ask us.')}</w:sdtContent></w:sdt><w:altChunk/>",
        footnotes=f'<w:footnote w:id="7">{paragraph("Adults only.")}</w:footnote>',
    )
    (entry,), skipped = read(save("a.docx", data))
    assert entry.text == "Take 5 µg/m² [1]\n\n[1] Adults only.\n\nKeep it cool.\n\nAsk us."
    assert entry.metadata == {}
    assert [item.reason for item in skipped] == ["hidden or struck-out text", "an embedded document"]


def test_pages_follow_the_breaks_that_word_recorded(save):
    recorded, made = "<w:r><w:lastRenderedPageBreak/></w:r>", '<w:r><w:br w:type="page"/></w:r>'
    cell = f"<w:tc>{paragraph(recorded + run('x'))}</w:tc>"
    data = docx(
        *(paragraph("A", "Heading1"), paragraph(run("a") + made)),
        *(paragraph(recorded + run("B"), "Heading1"), f"<w:tbl><w:tr>{cell}{cell}</w:tr></w:tbl>"),
        *(paragraph(recorded + run("C"), "Heading1"), paragraph("c")),
    )
    assert [entry.metadata["page"] for entry in read(save("a.docx", data))[0]] == ["1", "2", "4"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        (docx(paragraph("Rest."))[:-30], "damaged"),
        (zipped({"a.txt": "x"}), "no Word document"),
        (docx("<w:p/>"), "has no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(save, data, message):
    with pytest.raises(InputError, match=message):
        read(save("a.docx", data))
