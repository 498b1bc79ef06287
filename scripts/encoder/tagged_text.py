"""SemCor, a Universal Dependencies treebank and STREUSLE, as the CoNLL-U that trains the reader.

Each corpus leaves something unmarked. A word whose kind is not known has no tag, and one that
may be in an unmarked phrase has `Phrase=?`.
"""

import io
import re
from collections import Counter
from dataclasses import dataclass

import conllu

from glossator.dictionary.lookup import senses_of_word
from glossator.documents.tagged import AS_WRITTEN, Tagged, gold_beside, read_keys
from glossator.files.markup import read_elements
from glossator.files.opening import read_whole
from glossator.text.keys import KEY_WORD, key_of
from glossator.text.target import Use
from glossator.text.tokens import space_before

CONTENT = "NOUN", "VERB", "ADJ", "ADV"
NOUNS = """other act animal artifact attribute body cognition communication event feeling food group
location motive natural_object person phenomenon plant possession process quantity relation shape
state substance time"""
VERBS = """body change cognition communication competition consumption contact creation emotion
motion perception possession social stative weather"""
FILES = [f"n.{name}" for name in NOUNS.split()] + [f"v.{name}" for name in VERBS.split()]
AUXILIARIES = {"be", "have", "do", "will", "would", "can", "could", "may", "might", "must", "shall"}


@dataclass
class Word:
    space: str
    form: str
    tag: str = ""
    keys: tuple = ()
    phrase: str = ""


def split(space, text, tag="", phrase=""):
    """As the reader sees it: a token such as `over-all` is two words. The rest is punctuation."""
    words, done = [], 0
    for word in KEY_WORD.finditer(text):
        gap = space * (not done) + text[done : word.start()]
        is_ending = gap[-1:] in ("'", "’") or text.lower() in ("n't", "n’t")
        words.append(Word(gap, word[0], tag * (word[0].isalpha() and not is_ending), (), phrase))
        done = word.end()
    return [*words, Word(space * (not done) + text[done:], "")]


def treebank(path):
    for tokens in conllu.parse_incr(io.StringIO(read_whole(path, "utf-8"))):
        text, done, words = tokens.metadata["text"], 0, []
        tokens = [token for token in tokens if isinstance(token["id"], int)]
        particles = {t["head"]: t["id"] for t in tokens if t["deprel"] == "compound:prt"}
        for token, before in zip(tokens, [{}, *tokens], strict=False):
            if (start := text.find(token["form"], done)) < 0:
                continue
            tag, number = token["upos"], token["id"]
            if token["lemma"] == "be" or (tag == "ADV" and "PronType" in (token["feats"] or {})):
                tag = "AUX"
            # Only particles are marked, so only a later preposition is surely in no phrase.
            is_plain = tag == "VERB" or (tag == "ADP" and before.get("upos") != "VERB")
            phrase = "" if is_plain else "?"
            if number in particles or particles.get(token["head"]) == number:
                phrase = str(number if number in particles else token["head"])
            words += split(text[done:start], token["form"], tag, phrase)
            done = start + len(token["form"])
        yield words


def mostly_grammar(sentences):
    tags = Counter((w.form.lower(), w.tag in (*CONTENT, "PROPN")) for s in sentences for w in s)
    return {
        form for (form, _), count in list(tags.items()) if tags[form, False] > 2 * tags[form, True]
    }


def _name(parts, token, dictionary):
    """SemCor calls most names a person, a group or a place, and so not any listed bearer."""
    is_listed = len(parts) > 1 and dictionary.senses(key_of(token.text))
    for part in parts:
        part.tag, part.phrase = "PROPN" * part.form.istitle(), "?"
        senses = senses_of_word(part.form, False, dictionary, "en")
        is_lone_place = len(parts) == 1 and token.get("lemma") == "location"
        if part.tag and any(c.sense.is_name for c in senses) and not (is_listed or is_lone_place):
            part.keys = ("-",)


def semcor(path, dictionary, grammar):
    """Each sentence with the name of its document."""
    gold = read_keys(gold_beside(path))
    for sentence in read_elements(path, {"sentence"}):
        words = []
        for number, token in enumerate(sentence):
            text = " ".join((token.text or "").split())
            text = AS_WRITTEN.get(text, text.replace("_", " "))
            pos, lemma, keys = token.get("pos"), token.get("lemma"), gold.get(token.get("id"))
            own = split(space_before(text) * bool(words), text)
            words += own
            if not (parts := own[:-1]):
                continue
            if not keys:
                is_grammar = lemma in AUXILIARIES if pos == "VERB" else text.lower() in grammar
                if len(parts) == 1 and is_grammar and parts[0].form == text and text.isalpha():
                    parts[0].tag = "AUX"
                for part in parts:
                    is_unsure = len(parts) > 1 or (pos in ("PRT", "ADV") and lemma != "to")
                    part.phrase = "?" * is_unsure
            elif lemma in ("person", "group", "location") and lemma not in text.lower():
                _name(parts, token, dictionary)
            elif len(parts) > 1:
                parts[0].keys = keys
                for part in parts:
                    part.phrase = str(number)
            elif lemma == "be":
                parts[0].tag = "AUX"
            else:
                senses = senses_of_word(text, False, dictionary, "en")
                is_name = any(c.sense.id in keys and c.sense.is_name for c in senses)
                parts[0].keys, parts[0].phrase = keys, "?" * ("_" in lemma)
                # A treebank calls `Monday` a name and `Americans` too, but not `TV`.
                if pos == "NOUN" and is_name:
                    parts[0].tag = "PROPN" * text.istitle()
                elif text.lower() not in grammar:
                    parts[0].tag = pos
        yield sentence.get("id").partition(".")[0], words


def reviews(path, dictionary):
    """A class names a set of right senses. Each sentence comes with the name of its review."""
    for sentence in read_whole(path, "utf-8").strip().split("\n\n"):
        rows = [line.split("\t") for line in sentence.split("\n")]
        heads = {}
        for number, *_, parent, _, _, _ in rows:
            heads[number] = heads[parent] if parent not in ("", "0") else number
        words, sizes = [], Counter(heads.values())
        for number, form, lemma, tag, _, _, _, label, _ in rows:
            # These tags predate the treebank's, which has the same sentences.
            tag = "" if lemma in ("be", "not") or tag == "ADV" else tag.replace("CONJ", "CCONJ")
            members = [row[1] for row in rows if heads[row[0]] == heads[number]]
            phrase = heads[number] * (sizes[heads[number]] > 1)
            own = split(space_before(form) * bool(words), form, tag, phrase)
            words += own
            if len(own) > 2 and not phrase:
                for part in own:
                    part.phrase = "?"
            elif label in FILES and tag in CONTENT and len(own) > 1:
                senses = senses_of_word(" ".join(members), False, dictionary, "en")
                file = f":{FILES.index(label) + 3:02}:"
                ids = (c.sense.id for c in senses if not c.sense.is_name)
                own[0].keys = tuple(key for key in ids if re.search(f"%.{file}", key))
        yield rows[0][-1].rpartition(".")[0], words


def write_conllu(path, sentences, phrases="listed"):
    blocks = []
    for words in sentences:
        text = "".join(word.space + word.form for word in words).strip()
        rows = [f"# text = {text}", f"# phrases = {phrases}"]
        for number, word in enumerate((word for word in words if word.form), 1):
            notes = {"Sense": " ".join(word.keys), "Phrase": word.phrase}
            misc = "|".join(f"{name}={value}" for name, value in notes.items() if value) or "_"
            rows.append("\t".join([str(number), word.form, "_", word.tag or "_", *"_____", misc]))
        blocks += ["\n".join(rows) + "\n\n"] * (len(rows) > 2)
    path.write_text("".join(blocks), "utf-8")
    print(f"{path.name}: {len(blocks):,} sentences", flush=True)


def sense_tagged(path):
    """The single words that have a sense, in a file that `write_conllu` made."""
    found = []
    for tokens in conllu.parse_incr(io.StringIO(read_whole(path, "utf-8"))):
        text, done = tokens.metadata["text"], 0
        for token in tokens:
            start, notes = text.index(token["form"], done), token["misc"] or {}
            done, keys = start + len(token["form"]), (notes.get("Sense") or "-").split()
            if keys != ["-"] and notes.get("Phrase", "?") == "?":
                found.append(Tagged("", Use.at(text, start, done), token["upos"], tuple(keys)))
    return found
