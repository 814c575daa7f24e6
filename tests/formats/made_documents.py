"""Word files, PDFs and archives for the readers' tests."""

import io
import tarfile
import zipfile

from fpdf import FPDF

from askwell.formats.entries import read_entries
from askwell.records import Entry, Skipped

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def read(path):
    items = list(read_entries(path))
    return [item for item in items if isinstance(item, Entry)], [
        item for item in items if isinstance(item, Skipped)
    ]


def sections(path):
    return [(entry.title, entry.text) for entry in read(path)[0]]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members, compression="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name) if isinstance(name, str) else name
            data = content.encode() if isinstance(content, str) else content
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def run(text, looks=""):
    return f'<w:r><w:rPr>{looks}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style=None):
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}{content if content.startswith('<') else run(content)}</w:p>"


def docx(*body, **parts):
    """A Word file from the XML of its body and of other parts, such as `footnotes`."""
    parts["document"] = f"<w:body>{''.join(body)}</w:body>"
    return zipped(
        {f"word/{name}.xml": f"<w:{name} {NAMESPACES}>{xml}</w:{name}>" for name, xml in parts.items()}
    )


class Leaflet(FPDF):
    """A PDF that is written a paragraph at a time."""

    def __init__(self, running=None):
        super().__init__()
        self.running = running
        self.add_page()

    def header(self):
        if self.running:
            self.say(self.running, 9)
            self.ln(8)

    def footer(self):
        if self.running:
            self.set_y(-15)
            self.set_font("Helvetica", "", 9)
            self.cell(text=f"Version 4, page {self.page_no()}")

    def say(self, text, size=11, style=""):
        self.set_font("Helvetica", style, size)
        self.multi_cell(0, size * 0.45, text, align="L", new_x="LMARGIN", new_y="NEXT")
        self.ln(3)
        return self

    def data(self):
        return bytes(self.output())
