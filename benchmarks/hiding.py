"""WordNet with words or senses taken out, for the benchmarks that look for them."""

import json

KEYS = "word", "pos", "gloss", "id", "weight", "examples", "synonyms", "related", "forms"


def write_without(entries, path, words=frozenset(), ids=frozenset()):
    """A hidden word goes from other senses' lists of synonyms too."""
    with path.open("w", encoding="utf-8") as file:
        for entry in entries:
            if entry.word.lower() not in words and entry.id not in ids:
                record = {key: getattr(entry, key) for key in KEYS}
                record["synonyms"] = [own for own in entry.synonyms if own.lower() not in words]
                file.write(json.dumps(record) + "\n")
    return path
