"""A writer with no adapter, which is shown four examples in its prompt instead."""

from glossator.progress import silent
from glossator.training.writer.train import base_folder, details_of, save_writer
from glossator.writing.prompt import asking

SHOWN = [
    ("Tap a spile into the trunk and the sap runs out.", "noun", "spile", "a spout for tree sap"),
    ("Stop dawdling or we will miss the bus.", "verb", "dawdle", "to move or act too slowly"),
    ("The lane was claggy after a week of rain.", "adjective", "claggy", "sticky with mud"),
    ("That car was a lemon from the first day.", "noun", "lemon", "a product that is faulty"),
]


def untuned(name, folder):
    if not (folder / "manifest.json").exists():
        folder.mkdir(exist_ok=True)
        shown = (f"{text}\n{asking(word, pos)} {gloss}\n\n" for text, pos, word, gloss in SHOWN)
        opening = "Each word is defined as a dictionary would define it.\n\n" + "".join(shown)
        base = base_folder(name, silent)
        save_writer(base, {}, details_of(name, base, opening), folder)
    return folder
