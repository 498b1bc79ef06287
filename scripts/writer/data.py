"""Makes the questions that the local writers are calibrated and tested on. No word is in both."""

import json
import lzma
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

from building import entries_of

from glossator.dictionary.formats.labels import without_labels
from glossator.dictionary.offence import is_offensive
from glossator.text.labels import OPEN_CLASSES
from glossator.text.target import use_in_example
from glossator.writing.local import is_roundabout

RARE_DEV, SOUGHT, MOST_FOUND, LONGEST_GLOSS = 70, 6000, 150, 12
NO_MEANING = re.compile(
    r"\b(form|spelling|plural|participle|synonym|short|\w+ism) (of|for)\b|[\"“]"
)
RELATING = r"(?i)^(?:(?:of|or|pertaining to|relating to|involving|characterized by),? ){2,}"
chance = random.Random(0)
benchmarks = Path(__file__).parents[2] / "benchmarks"


def rows_of(path):
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def cells_of(name):
    return [line.split("\t") for line in (benchmarks / name).read_text("utf-8").splitlines()[1:]]


def shortened(gloss):
    """The first clause, without asides."""
    text = re.sub(r"\s*\([^()]*\)", "", without_labels(gloss)[1])
    text = re.split(r"[;:.](?: |$)|, (?:especially|usually|typically|often|such as) ", text)[0]
    text = re.sub(RELATING, "relating to ", text)
    return text[:1].lower() + text[1:].rstrip(" ,")


def entry_of(word, pos, gloss):
    short = shortened(gloss)
    if pos == "verb" and not short.startswith("to "):
        short = f"to {short}"
    is_plain = re.fullmatch("[a-z]{3,}( [a-z]+)?", word) and pos in OPEN_CLASSES
    is_fit = 2 <= len(short.split()) <= LONGEST_GLOSS and word not in short
    is_fit = is_fit and not is_roundabout(short, word[:9])  # a shorter stem, to be sure
    if is_plain and is_fit and not (NO_MEANING.search(short) or is_offensive(gloss)):
        return {"word": word, "pos": pos, "gloss": short}
    return None


def corpus_uses(words, wikipedia):
    """For each word that is rare in Wikipedia, up to five sentences, from several articles."""
    forms = {word + mark: word for word in words for mark in ("", ",", ".")}
    lines, counts, article = defaultdict(dict), Counter(), ""
    for part in sorted(wikipedia.iterdir()):
        for line in lzma.decompress(part.read_bytes()).decode().split("\n"):
            article = line if line.startswith("<doc") else article
            for form in forms.keys() & line.split():
                counts[word := forms[form]] += 1
                if counts[word] <= MOST_FOUND:
                    lines[word].setdefault(article, []).append(line)
    found = {}
    for word in sorted(word for word in lines if counts[word] <= MOST_FOUND):
        ranked = [
            (n, chance.random(), t) for own in lines[word].values() for n, t in enumerate(own)
        ]
        sentences = (
            re.sub(rf"(?<!\S){word}(?![\w-])", f"*{word}*", sentence, count=1)
            for *_, line in sorted(ranked)[:8]
            for sentence in re.split(r"(?<=[a-z)][.!?]) (?=[A-Z])", line.replace("*", ""))
            if word in sentence and len(sentence.split()) >= 7
        )
        found[word] = list(dict.fromkeys(own for own in sentences if "*" in own))[:5]
    return found


def disguised(entry):
    """With a made-up word, which keeps the ending that inflects it."""
    onsets = [*"bdfgklmnprstvz", "br", "gl", "sk", "tr", "pl"]
    word = "".join(chance.choice(onsets) + chance.choice("aeiou") for _ in range(2))
    word += chance.choice(["b", "nt", "p", "rk", "l", "m"])
    examples = []
    for example in entry["examples"]:
        use = use_in_example(example, entry["word"], "en")
        ending = re.search("(ing|ed|s|)$", use.target)[0] * (use.target.lower() != entry["word"])
        text = f"{use.before}*{word}{ending}*{use.after}"
        examples.append(re.sub(rf"(?i)\b{entry['word']}", word, text))
    return entry | {"word": word, "examples": examples}


def main(build):
    def write(name, rows):
        (out / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")

    out = build.work / "writer-data"
    out.mkdir(parents=True, exist_ok=True)
    wordnet, tested = defaultdict(list), [cells[0] for cells in cells_of("unseen_words.tsv")]
    for entry in entries_of(build.wordnet):
        wordnet[entry.word].append((entry.word, entry.pos, entry.gloss))
    wiktionary = defaultdict(list)
    for row in rows_of(build.wiktionary):
        wiktionary[row["word"]].append((row["word"], row["pos"], row["gloss"]))
    newer_words = (re.search(r"\*(.*)\*", cells[1])[1] for cells in cells_of("newer_meanings.tsv"))
    taken = {*tested, *(word.lower() for word in newer_words)}
    taken |= {
        key.split(".")[0] for cells in cells_of("newer_meanings.tsv") for key in cells[2].split()
    }
    for path in (build.data / "dictionaries/bench-en").glob("[dt]e*.jsonl.xz"):  # dev and test
        taken |= {row["word"] for row in rows_of(path)}

    # A word with one sense in both dictionaries has that sense in any sentence.
    single = [w for w, own in wordnet.items() if len(own) == len(wiktionary.get(w, ())) == 1]
    single = [w for w in single if w.isalpha() and w not in taken and entry_of(*wordnet[w][0])]
    sought = chance.sample(single, min(SOUGHT, len(single)))
    uses = corpus_uses([*sought, *tested], build.wikipedia)
    rare = [
        entry_of(*wordnet[w][0]) | {"examples": uses[w]} for w in sought if len(uses.get(w, ())) > 2
    ]
    firsts = (own[0] for word in tested if (own := wordnet.get(word) or wiktionary.get(word)))
    rare_test = [
        {"word": w, "pos": p, "gloss": g, "examples": uses.get(w, [])} for w, p, g in firsts
    ]
    for split, own in (("dev", rare[:RARE_DEV]), ("test", rare_test)):
        write(f"rare-{split}", own)
        write(f"made-up-{split}", map(disguised, own))
