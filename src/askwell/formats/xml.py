"""XML from files that nobody has checked."""

from pathlib import Path
from typing import TYPE_CHECKING

from askwell.errors import InputError
from askwell.formats.limits import MAX_TEXT_BYTES, check_markup, nested_too_deeply, read_limited
from askwell.formats.textfile import decode_text

if TYPE_CHECKING:
    from lxml.etree import _Element


def parse_xml(source: str | Path | bytes, *, name: str = "The XML") -> "_Element":
    """The root element of a file or of bytes, which messages call `name`. Comments are dropped.

    No DTD or other file is opened. A named character such as `&nbsp;` is read as in HTML, and any other
    entity stays as it is written.
    """
    from lxml import etree

    if not isinstance(source, bytes):
        name, source = str(source), read_limited(source, MAX_TEXT_BYTES)
    check_markup(source, name)
    try:
        root = _parse(source)
    except etree.XMLSyntaxError:
        # An editor may have saved it in another encoding than it declares, or with a blank line first.
        text = decode_text(source, name).lstrip()
        try:
            root = _parse(text.encode(), "utf-8")
        except etree.XMLSyntaxError as error:
            reason = " ".join(error.msg.split())
            if "Excessive depth" in reason:
                raise nested_too_deeply(name) from error
            raise InputError(f"{name} is not well-formed XML ({reason}). Correct it there.") from error
    _spell_out_entities(root)
    return root


def text_of(element: "_Element | None") -> str:
    """All the text inside an element, without surrounding space."""
    return "" if element is None else "".join(element.itertext()).strip()


def _parse(data: bytes, encoding: str | None = None) -> "_Element":
    from lxml import etree

    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    return etree.fromstring(data, parser)


def _spell_out_entities(root: "_Element") -> None:
    import html

    from lxml import etree

    for entity in list(root.iter(etree.Entity)):
        text = html.unescape(entity.text or "") + (entity.tail or "")
        parent, previous = entity.getparent(), entity.getprevious()
        assert parent is not None
        if previous is None:
            parent.text = (parent.text or "") + text
        else:
            previous.tail = (previous.tail or "") + text
        parent.remove(entity)
