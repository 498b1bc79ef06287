"""Sense-tagged sentences at no labelling cost, from WordNet's relations and Wikipedia."""

import lzma
import re
from collections import Counter, defaultdict
from functools import cache

from building import entries_of

from glossator.dictionary.formats.wordnet import read_synsets, sense_key
from glossator.documents.tagged import Tagged
from glossator.text.target import Use

CUED, SWAPPED = 10, 6
"""The most sentences that a sense gets from each method."""
LEAST_COUNT, WELL_TAGGED, MOST_SWAPS = 60, 10, 3
CONCRETE_FILES = {5, 6, 8, 13, 15, 17, 18, 20, 27}
PERSONS = 18
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
WORDS = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)*")
BEFORE_A_VERB = re.compile("to|will|would|can|could|may|might|must|should|not|they|we|i|you|s?he")
_synsets = cache(read_synsets)


class Graph:
    def __init__(self, wordnet):
        self.synsets = _synsets(wordnet)
        self.weights = {entry.id: entry.weight for entry in entries_of(wordnet)}
        self.of_word = defaultdict(set)
        for name, synset in self.synsets.items():
            for word in synset.words:
                self.of_word[word.lower()].add(name)

    def linked(self, names, *symbols):
        pointers = (pointer for name in names for pointer in self.synsets[name].pointers)
        return {other for symbol, other in pointers if not symbols or symbol in symbols}

    def key(self, word, name):
        return sense_key(word, self.synsets[name], self.synsets)

    def tagged(self, text, start, end, word, name):
        use = Use.at(text, start, end, word)
        return Tagged("", use, PARTS_OF_SPEECH[name[0]], (self.key(word, name),))


def wikipedia_sentences(folder, chance):
    sentences = {
        sentence: None
        for part in sorted(folder.iterdir())
        for sentence in re.split(
            r"(?<=[a-z][.!?]) |\n", lzma.decompress(part.read_bytes()).decode()
        )
        if 45 < len(sentence) < 150 and sentence[-1] == "." and not re.search("[<>*&]", sentence)
    }
    return chance.sample(list(sentences), len(sentences))


def wikipedia_contexts(english, words, sentences, most):
    """Each sentence serves the word that has had fewest."""
    found = defaultdict(list)
    for sentence in sentences:
        if len(sentence) < 125 and not re.search(r"\d.*\d{4}", sentence):
            own = [(english.headwords.get(w[0], w[0]), w) for w in WORDS.finditer(sentence)]
            if own := [(len(found[word]), word, w.span()) for word, w in own if word in words]:
                count, word, span = min(own)
                found[word] += [Use.at(sentence, *span)] * (count < most)
    return found


def cued_uses(meanings, sentences):
    """A noun or adjective has the meaning that two more of its cues suggest than any other's."""
    of_form, taken = defaultdict(list), Counter()
    for meaning in meanings:
        for form in (meaning.entry.word, meaning.entry.word + "s"):
            of_form[form].append((meaning.entry, set(meaning.cues)))
    for sentence in sentences:
        words = WORDS.findall(sentence.lower())
        present = set(words)
        for form in sorted(present & of_form.keys()):
            votes = [len(cues & present) for _, cues in of_form[form]]
            best, second = sorted([0, *votes], reverse=True)[:2]
            entry = of_form[form][votes.index(best)][0]
            if (
                best - second < 2
                or taken[entry.id] >= CUED
                or entry.pos not in ("noun", "adjective")
            ):
                continue
            word = re.search(rf"(?<![\w-]){form}(?![\w-])", sentence)
            if word and not BEFORE_A_VERB.fullmatch(words[words.index(form) - 1]):
                taken[entry.id] += 1
                yield Tagged("", Use.at(sentence, *word.span(), entry.word), entry.pos, (entry.id,))


def _stand_ins(graph, name):
    """Words of one meaning that could stand where this sense does, nearest kinds first."""
    synset, kinds = graph.synsets[name], [{name}]
    if synset.kind == "n":
        narrower, broader = graph.linked([name], "~"), graph.linked([name], "@", "@i")
        siblings = graph.linked(broader, "~", "~i")
        kinds.append(narrower | graph.linked(narrower, "~"))
        kinds += [broader] * (len(siblings) <= 8)
        kinds += [siblings] * (len(siblings) <= 40 and synset.file in CONCRETE_FILES)
    found = {}
    for distance, names in enumerate(kinds):
        for word in (word for other in sorted(names) for word in graph.synsets[other].words):
            if len(graph.of_word[word.lower()]) == 1 and len(word) > 3:
                found.setdefault(word, distance)
    return found


def _swaps(graph, counts):
    """For each stand-in as written, the senses of common words that it can give a sentence."""
    swaps = defaultdict(list)
    for word, names in graph.of_word.items():
        if len(names) < 2 or len(word) < 3 or counts[word] + counts[word + "s"] < LEAST_COUNT:
            continue
        own = {name: _stand_ins(graph, name) for name in sorted(names) if name[0] in "na"}
        shared = Counter(other for stand_ins in own.values() for other in stand_ins)
        for name, stand_ins in own.items():
            spelled = next(w for w in graph.synsets[name].words if w.lower() == word)
            is_someone = graph.synsets[name].file == PERSONS and not spelled.islower()
            if is_someone or graph.weights.get(graph.key(word, name), 1) > WELL_TAGGED:
                continue
            for other, distance in stand_ins.items():
                if shared[other] == 1 and other.islower() == spelled.islower():
                    swaps[other].append((distance, spelled, spelled, name))
                    if name[0] == "n" and counts[word + "s"] > 2:
                        swaps[other + "s"].append((distance, spelled + "s", spelled, name))
    return swaps


def _places(sentence, swaps):
    """The spans of stand-ins, longest first and none inside another."""
    words, at = list(WORDS.finditer(sentence)), 0
    while at < len(words):
        for last in (at + 1, at):
            if last < len(words) and sentence[words[at].start() : words[last].end()] in swaps:
                yield words[at].start(), words[last].end()
                at = last
                break
        at += 1


def swapped_uses(graph, sentences, chance):
    """A sentence about a `heron` shows the bird `crane`, once that word is swapped in."""
    counts = Counter(word for sentence in sentences for word in WORDS.findall(sentence.lower()))
    swaps, seen, offers = _swaps(graph, counts), Counter(), []
    for sentence in sentences:
        places = list(_places(sentence, swaps))
        seen.update(sentence[start:end] for start, end in places)
        if any(seen[sentence[start:end]] <= 60 for start, end in places):
            offers.append((sentence, places))
    taken, used = Counter(), set()
    # A sentence costs the same to train on however many targets it has.
    for farthest, fewest in ((1, 2), (3, 2), (1, 1), (3, 1)):
        for sentence, places in offers:
            chosen = []
            for start, end in places if sentence not in used else ():
                other = sentence[start:end]
                wanted = [
                    swap
                    for swap in swaps[other]
                    if swap[0] <= farthest
                    and taken[swap[2:]] < SWAPPED
                    and taken[swap[2:], other] < SWAPPED // 2
                ]
                chosen += [(start, end, other, chance.choice(wanted))] if wanted else []
            if len(chosen) >= fewest:
                used.add(sentence)
                text, done, spans = "", 0, []
                for start, end, other, (_, form, word, name) in chosen[:MOST_SWAPS]:
                    article = "an " if form[0].lower() in "aeiou" else "a "
                    text += re.sub(r"\b[Aa]n? $", article, sentence[done:start]) + form
                    spans.append((len(text) - len(form), len(text), word, name))
                    taken.update([(word, name), ((word, name), other)])
                    done = end
                yield from (graph.tagged(text + sentence[done:], *span) for span in spans)
