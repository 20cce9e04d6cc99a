"""WMT's XML, with its references and systems."""

from transect.corpus.code_marks import without_codes
from transect.corpus.formats.builder import Role, TestSetBuilder
from transect.corpus.formats.varieties import choose_language
from transect.corpus.inline_codes import marked_text
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.corpus.xml import Element, line_of

_PARTS: dict[str, tuple[Role, str, str]] = {  # the role, its naming attribute, its default name
    "src": ("source", "", ""),
    "ref": ("reference", "translator", "ref"),
    "hyp": ("output", "system", "output"),
}


def read_wmt_xml(root: Element, path: PathLike, target: str | None) -> TestSet:
    builder = TestSetBuilder(path)
    source_language = next(map(_language, root.iter("src")), None)
    target_language = _choose_target(root, path, target)
    for document in root.iter("doc"):
        document_id = document.get("id", "")
        for part in document.iterchildren(*_PARTS):
            role, attribute, default = _PARTS[part.tag]
            if role != "source" and _language(part) not in (target_language, None):
                continue
            name = part.get(attribute, default) if attribute else default
            for number, element in enumerate(part.iter("seg"), start=1):
                segment, line = f"{document_id}:{element.get('id', number)}", line_of(element)
                builder.add(role, name, segment, without_codes(marked_text(element)), line)
                builder.add("document", "", segment, document_id, line)
                if domain := document.get("domain"):
                    builder.add("domain", "", segment, domain, line)
    return builder.build(source_language, target_language)


def _language(part: Element) -> str | None:
    return part.get("lang") or part.get("language")


def _choose_target(root: Element, path: PathLike, target: str | None) -> str | None:
    found = sorted(set(filter(None, map(_language, root.iter("ref", "hyp")))))
    return next(iter(choose_language(target, found, path)), None)
