"""Users' XML as trees, with external entities and the network off."""

import re

from lxml import etree

from transect.corpus.text import PathLike, read_bytes
from transect.errors import InputError

Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_ADVICE_TO_PROGRAMMERS = re.compile(r",? (see xml|use XML_|try XML_).*", re.DOTALL)


def read_xml(path: PathLike, keep_comments: bool = False) -> Element:
    return parse_xml(read_bytes(path), path, keep_comments)


def parse_xml(content: bytes, path: PathLike, keep_comments: bool = False) -> Element:
    """The root element. The document's declaration gives its encoding."""
    parser = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        remove_comments=not keep_comments,
        remove_pis=True,
    )
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = _ADVICE_TO_PROGRAMMERS.sub("", str(error.msg).rsplit(", line ", 1)[0]).strip()
        raise InputError(path, f"not well-formed XML: {cause}.", error.lineno) from None


def local_name(element: Element) -> str:
    """The tag without its namespace."""
    return element.tag.rpartition("}")[2]


def line_of(element: Element) -> int | None:
    line: int | None = element.sourceline  # type: ignore[assignment]
    return line
