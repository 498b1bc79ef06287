"""The command that rebuilds the bundled models, on tiny bases and the words that start with ba."""

import json
import lzma
import os
import re
import subprocess
import sys
from itertools import groupby, islice
from pathlib import Path

from tiny_models import write_bert, write_llama

from glossator.dictionary.formats.plain import FOLDER
from glossator.files import store

REBUILD = Path(__file__).parents[1] / "scripts" / "rebuild.py"
RECIPE = """
encoder = {{base = '{bert}', steps = 2, batch = 8}}
embed = {{dim = 16, paradigmatic = "svd", min_count = 2}}
convert = {{words = 3000, dim = 8, side_dim = 8}}
ranker = {{steps = 2, batch = 32}}
decoder = {{steps = 2, layers = 1, width = 16, feed_forward = 16, vocabulary = 400, max_tokens = 4, samples = 0, ranker = false}}
guesser = {{steps = 3}}
negations = {{steps = 3}}
multilingual = {{base = '{bert}', steps = 2, batch = 8}}
writer = {{base = '{llama}'}}
large_writer = {{base = '{llama}'}}
floors = {{senses = 0.9, homonyms = 0.0, written = 0.0, descriptions = 0.0}}
"""  # noqa: E501


def lines_of(path):
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        yield from file


def write_part(data, name, folder, keep):
    (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
    text = "".join(keep(lines_of(data / name))).encode()
    path.write_bytes(lzma.compress(text, preset=0) if path.suffix == ".xz" else text)


def first(count):
    return lambda lines: islice(lines, count)


def with_ba(lines):
    return islice((line for line in lines if re.search(r" ba\w+ .* ba\w+ ", line)), 700)


def first_sentences(lines):
    return "".join(islice(lines, 2500)).rpartition("\n\n")[0] + "\n\n"


def openings(lines):
    """The first sentence of each document."""
    pattern = r'<sentence id="d\d+\.s000".*?</sentence>'
    return ["<corpus><text>", *re.findall(pattern, "".join(lines), re.S), "</text></corpus>"]


def opening_with_ba(lines):
    runs = groupby(lines, lambda line: line.startswith('{"word": "ba'))
    return max((list(own) for is_wanted, own in islice(runs, 20) if is_wanted), key=len)


def write_toy_data(data, folder):
    for corpus in (data / "corpora").iterdir():
        name = min(corpus.iterdir()).relative_to(data)
        if corpus.name in ("en-masc", "en-novels"):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        else:
            write_part(data, name, folder, with_ba if corpus.name.startswith("en") else first(300))
    write_part(data, "corpora/en-masc/telephone.txt.xz", folder, list)  # whole, for its labels
    for name in ("ud-ewt/train.conllu.xz", "ud-ewt/dev.conllu.xz", "modern/reviews-train.tsv"):
        write_part(data, name, folder, first_sentences)
    write_part(data, "wsd/semcor.data.xml.xz", folder, openings)
    write_part(data, "dictionaries/wiktionary-en.jsonl.xz", folder, opening_with_ba)
    for file in [*data.glob("wsd/semcor.gold*"), *data.glob("wsd/semeval2007.*")]:
        (folder / "wsd" / file.name).symlink_to(file.resolve())
    return folder


def write_toy_wordnet(wordnet, folder):
    """The synsets of those words, and the heads of their adjectives. No pointer leads outside."""
    folder.mkdir()
    letters, kept = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}, {}
    for name, letter in letters.items():
        index = [line for line in lines_of(wordnet / f"index.{name}") if line.startswith("ba")]
        (folder / f"index.{name}").write_text("".join(index))
        lines = {line[:8]: line for line in lines_of(wordnet / f"data.{name}")}
        own = re.findall(r"\b\d{8}\b", "".join(index))
        own += re.findall(r"[&!] (\d{8})", "".join(lines[offset] for offset in own))
        own += re.findall(r" s .* & (\d{8})", "".join(lines[offset] for offset in own))
        kept[letter] = {offset: lines[offset] for offset in own}

    def pruned(line):
        pointers = list(re.finditer(r" \S+ (\d{8}) ([nvar]) \w{4}", line))
        inside = [own[0] for own in pointers if own[1] in kept[own[2]]]
        if not pointers:
            return line
        start, end = pointers[0].start() - 3, pointers[-1].end()
        return f"{line[:start]}{len(inside):03}{''.join(inside)}{line[end:]}"

    for name, letter in letters.items():
        (folder / f"data.{name}").write_text("".join(map(pruned, kept[letter].values())))
    return folder


def write_toy_plain(folder):
    folder.mkdir()
    header, *rows = lines_of(FOLDER / "b.tsv")
    (folder / "a.tsv").write_text(
        "".join([header, *(row for row in rows if row[:2] == "ba")]), "utf-8"
    )
    return folder


def run(*arguments, **variables):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)


def test_missing_data_is_named_with_its_source(tmp_path):
    done = run(REBUILD, tmp_path / "work", "--data", tmp_path)
    assert done.returncode == 1 and not (tmp_path / "work").exists()
    assert "train.conllu.xz: https://github.com/UniversalDependencies" in done.stderr


def test_it_builds_every_model_into_its_own_folder_and_resumes(data, wordnet, tmp_path):
    words = ["[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "a", "of", "bank", "bat", "ball"]
    bases = {"bert": write_bert(tmp_path / "bert", words)}
    bases["llama"] = write_llama(tmp_path / "llama", words)
    (recipe := tmp_path / "recipe.toml").write_text(RECIPE.format(**bases))
    small, work = write_toy_wordnet(Path(wordnet), tmp_path / "wordnet"), tmp_path / "work"
    command = REBUILD, work, "--recipe", recipe, "--wordnet", small, "--data", tmp_path / "data"
    command += "--plain", write_toy_plain(tmp_path / "plain")
    write_toy_data(data, tmp_path / "data")
    shipped = {path: path.stat().st_mtime_ns for path in store.BUNDLED.rglob("*")}

    assert run(*command, "--only", "encoder.data").returncode == 0
    done = run(*command)
    assert done.stderr.endswith("The models are under their floors for senses.\n"), done.stderr
    assert done.stdout.startswith("== stages:encoder\n")
    assert shipped == {path: path.stat().st_mtime_ns for path in store.BUNDLED.rglob("*")}
    for folder in store.BUNDLED.glob("*/"):
        built = {path.name for path in (work / "models" / folder.name).glob("*")}
        assert built == {path.name for path in folder.iterdir()}

    asked = "-m", "glossator", "find", "a place for money", "--json"
    found = json.loads(run(*asked, GLOSSATOR_MODELS=str(work / "models")).stdout)["words"]
    assert found and all(own["word"].startswith("ba") for own in found)
