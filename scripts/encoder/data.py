"""Writes the bundled sense encoder's training and dev files."""

import json
import random
from collections import defaultdict
from itertools import chain, groupby
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from building import is_held_out
from encoder.english_meanings import read_meanings
from encoder.found_uses import Graph, cued_uses, swapped_uses, wikipedia_sentences
from encoder.rewritten_text import recased, rewritten
from encoder.tagged_text import mostly_grammar, reviews, semcor, treebank, write_conllu

from glossator.dictionary.formats.wiktionary import wiktionary_entries
from glossator.dictionary.index import Dictionary
from glossator.dictionary.types import ReadOptions
from glossator.documents.tagged import Tagged

HELD_OUT_DOCUMENTS, HELD_OUT_WORDS, HELD_OUT_REVIEWS = 30, 25, 8  # one in so many
WIKTIONARY_SENSES = 27_000


def by_sentence(tagged):
    return [list(own) for _, own in groupby(tagged, lambda t: t.use.sentence)]


def write_unified(path, tagged):
    """Text between targets is one <wf>, since nothing here reads its tags."""
    sentences, keys = ["<corpus><text>"], []
    for own in by_sentence(tagged):
        text, parts, done = own[0].use.sentence, [], 0
        for target in sorted(own, key=lambda t: t.use.span):
            (start, end), name = target.use.span, f"t{len(keys)}"
            lemma, pos = quoteattr(target.use.lemma or ""), quoteattr(target.pos)
            parts += [f"<wf>{escape(text[done:start])}</wf>"] * bool(text[done:start].strip())
            parts.append(f'<instance id="{name}" lemma={lemma} pos={pos}>')
            parts.append(f"{escape(target.use.target)}</instance>")
            keys.append(" ".join([name, *target.keys]))
            done = end
        sentences.append(f"<sentence>{''.join(parts)}<wf>{escape(text[done:])}</wf></sentence>")
    if not keys:  # a small corpus may give no labels by rule
        return
    Path(f"{path}.data.xml").write_text("\n".join([*sentences, "</text></corpus>"]), "utf-8")
    Path(f"{path}.gold.key.txt").write_text("\n".join(keys), "utf-8")
    print(f"{path.name}: {len(keys):,} targets in {len(sentences) - 1:,} sentences", flush=True)


def write_wiktionary(path, out, chance):
    """The words richest in examples, each with two senses that have none as further rivals."""
    words = defaultdict(list)
    for entry in wiktionary_entries(path):
        if 0 < len(entry.gloss) < 200:
            examples = [text for text in entry.examples if 20 < len(text) < 130]
            record = {"word": entry.word, "pos": entry.pos, "gloss": entry.gloss}
            examples = chance.sample(examples, min(len(examples), 2))
            words[entry.word].append(record | {"examples": examples, "related": entry.related})
    records = []
    for own in sorted(words.values(), key=lambda own: -sum(bool(r["examples"]) for r in own)):
        if len(records) < WIKTIONARY_SENSES:
            records += [r for r in own if r["examples"]] + [r for r in own if not r["examples"]][:2]
    (out / "wiktionary.jsonl").write_text("\n".join(map(json.dumps, records)), "utf-8")


def main(build):
    data, wordnet, out = build.data, build.wordnet, build.tagged
    out.mkdir(parents=True, exist_ok=True)
    chance = random.Random(0)

    def write(name, sentences, copies, phrases="listed"):
        """Each copy has another share of its sentences in other letter cases."""
        recast = (recased(own, chance, share) for share in copies for own in sentences)
        write_conllu(out / f"{name}.conllu", recast, phrases)

    web = list(treebank(data / "ud-ewt" / "train.conllu.xz"))
    write("web", web, [0.1, 0.25, 0.5])
    write("web-dev", list(treebank(data / "ud-ewt" / "dev.conllu.xz")), [0.1])
    senses = Dictionary([wordnet], ReadOptions())
    brown = list(semcor(data / "wsd" / "semcor.data.xml.xz", senses, mostly_grammar(web)))
    taught = [s for name, s in brown if not is_held_out(name, HELD_OUT_DOCUMENTS)]
    write("semcor", taught, [0.12])
    write("semcor-dev", [s for name, s in brown if is_held_out(name, HELD_OUT_DOCUMENTS)], [0])
    modern = list(reviews(data / "modern" / "reviews-train.tsv", senses))
    kept = [s for name, s in modern if not is_held_out(name, HELD_OUT_REVIEWS)]
    write("reviews", kept, [0, 0.1, 0.3, 0.4], "all")
    write("rewritten", list(rewritten([*web, *kept, *taught], chance)), [0])
    write(
        "reviews-dev", [s for name, s in modern if is_held_out(name, HELD_OUT_REVIEWS)], [0], "all"
    )

    meanings = read_meanings(wordnet)
    for name, wanted in (("meanings", False), ("meanings-dev", True)):
        own = [m for m in meanings if is_held_out(m.entry.word, HELD_OUT_WORDS) == wanted]
        uses = [Tagged("", use, m.entry.pos, (m.entry.id,)) for m in own for use in m.uses]
        write_unified(out / name, uses)

    write_wiktionary(build.wiktionary, out, chance)

    graph = Graph(wordnet)
    sentences = wikipedia_sentences(build.wikipedia, chance)
    taught = [m for m in meanings if not is_held_out(m.entry.word, HELD_OUT_WORDS)]
    # Labels by rule are often wrong, so only some of them train. The rest make up periods.
    cued = by_sentence(cued_uses(taught, sentences))
    write_unified(out / "cued", chain(*cued[::2]))
    write_unified(out / "cued-dev", chain(*cued[1::2]))
    write_unified(out / "swapped", chain(*by_sentence(swapped_uses(graph, sentences, chance))[::3]))
