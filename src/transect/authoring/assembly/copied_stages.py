"""Grammars, separable words and further rewriting stages, copied with their sources."""

from itertools import count

from transect.authoring.assembly.folder import Folder
from transect.authoring.assembly.plain_dictionary import plain_dictionary
from transect.engine.shallow.sources.loader import Source

COPIED_WHOLE = ("grammar", "separable", "anaphora", "intergeneration", "transliteration")


def copy_with_source(folder: Folder, program: str, kind: str, source: Source) -> None:
    """Add a stage of one of the kinds `COPIED_WHOLE`, under a name that no other has."""
    document, direction = source.document, folder.direction
    labels = (f"{kind}{number}" for number in count(1))
    label = next(each for each in labels if not any(each in name for name in folder.files))
    if kind == "anaphora":
        folder.stage(program, folder.add(f"{direction}.{label}.arx", document.content))
    elif kind == "grammar":
        names = [folder.add(f"{direction}.{label}.rlx", document.content)]
        names += [folder.add_named(path.name, content) for path, content in source.included.items()]
        folder.recipe(f"{direction}.{label}.rlx.bin", names, "cg-comp $< $@")
        folder.stage(program, f"{direction}.{label}.rlx.bin")
    elif kind == "separable":
        way, role = ("rl", "revautoseq") if source.build.reverse else ("lr", "autoseq")
        name = folder.add(f"{direction}.{label}.lsx", document.content)
        folder.recipe(f"{direction}.{label}.{role}.bin", [name], f"lsx-comp {way} $< $@")
        folder.stage(program, f"{direction}.{label}.{role}.bin")
    else:
        name = folder.add(f"post-{label}.dix", plain_dictionary(source))
        folder.dictionary_stage(program, f"autopgen-{label}", "lr", name)
