"""Builds all the bundled models into WORK/models, and checks them. Run again, it resumes.

It takes about a day on two cores, and needs the extras embed and transformers.
To use the result, set GLOSSATOR_MODELS to it, or copy it over src/glossator/bundled.
"""

import argparse
import logging
import os
import sys
import tomllib
from importlib import import_module
from pathlib import Path

# Each is a module or a function in one. The later ones read the models that the earlier ones made.
STAGES = [
    "encoder.data",
    "stages:encoder",
    "encoder.calibrate",
    "encoder.meanings:bundle_examples",
    "encoder.meanings",
    "stages:vectors",
    "decoder.data",
    "stages:decoder",
    "decoder.finish",
    "guesser.data",
    "guesser.train",
    "guesser.calibrate",
    "guesser.train:with_dev",
    "guesser.negations",
    "stages:multilingual",
    "multilingual.finish",
    "writer.data",
    "writer.finish",
    "writer.finish:large",
]
WSD = "http://lcl.uniroma1.it/wsdeval"
DIMSUM = "https://github.com/dimsum16/dimsum-data"
NEEDED = {
    "corpora/en-wikipedia": "https://dumps.wikimedia.org, through WikiExtractor, as .xz files",
    "corpora/en-masc": "MASC, as NLTK has it, with one .xz file for each kind of text",
    "corpora/en-novels": "seven books of NLTK's Gutenberg corpus, which benchmarks/places.py names",
    "corpora/es-wikipedia": "the same, for Spanish",
    "corpora/fr-novels": "https://github.com/COST-ELTeC/ELTeC-fra, as plain text",
    "corpora/it-novels": "https://github.com/COST-ELTeC/ELTeC-ita, as plain text",
    "corpora/ru-novels": "https://github.com/d0rj/RusLit",
    "dictionaries/wiktionary-en.jsonl.xz": "the rows that `glossator download wiktionary` saves",
    "modern/reviews-train.tsv": f"{DIMSUM}, the reviews of its training set",
    "ud-ewt/train.conllu.xz": "https://github.com/UniversalDependencies/UD_English-EWT",
    "ud-ewt/dev.conllu.xz": "the same",
    "wsd/semcor.data.xml.xz": f"{WSD}, with its gold keys",
    "wsd/semeval2007.data.xml": "the same",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--data", type=Path, default=os.environ.get("GLOSSATOR_DATA", "data"))
    parser.add_argument("--wordnet", type=Path, help="WordNet 3.0, if not the installed one")
    parser.add_argument("--plain", type=Path, help="the plain dictionary, if not the bundled one")
    parser.add_argument("--recipe", type=Path, default=Path(__file__).with_name("recipe.toml"))
    parser.add_argument("--only", nargs="+", choices=STAGES, help="run these, even if done")
    given = parser.parse_args()
    work = given.work.resolve()
    os.environ["GLOSSATOR_MODELS"] = str(work / "models")  # before glossator is imported
    import floors
    from building import Build

    from glossator.dictionary.installed import princeton_wordnet

    wordnet = given.wordnet or princeton_wordnet()
    lacking = [
        f"{given.data / n}: {its}" for n, its in NEEDED.items() if not (given.data / n).exists()
    ]
    if lacking := lacking + ["WordNet 3.0: glossator download wordnet"] * (not wordnet):
        sys.exit(
            "\n  ".join(["This data is missing. Each is followed by where to get it.", *lacking])
        )
    build = Build(work, given.data, wordnet, tomllib.loads(given.recipe.read_text("utf-8")))
    build.plain = given.plain or build.plain
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("glossator").setLevel(logging.INFO)
    for folder in ("done", "models"):
        (work / folder).mkdir(parents=True, exist_ok=True)
    done = {name: work / "done" / name.replace(":", ".") for name in STAGES}
    for stage in given.only or [name for name in STAGES if not done[name].exists()]:
        print(f"== {stage}", flush=True)
        module, _, function = stage.partition(":")
        getattr(import_module(module), function or "main")(build)
        done[stage].touch()
    if not given.only and (missed := floors.missed(build)):
        sys.exit(f"The models are under their floors for {', '.join(missed)}.")


if __name__ == "__main__":
    main()
