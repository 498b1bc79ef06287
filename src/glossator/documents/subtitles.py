"""What is said in subtitles, whose sentences run across cues."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import regex

from glossator.documents.cues import Cue, read_cues
from glossator.documents.formats import Passage
from glossator.errors import GlossatorError, warn
from glossator.text.labels import language_of
from glossator.text.language import other_language
from glossator.text.lemmas import is_known
from glossator.text.tokens import WORD

_PAUSE = 2.0  # seconds of silence that end a sentence, unless it plainly goes on
# Only known tags are dropped, since a thought may be set in angle brackets.
_TAG = re.compile(
    r"<rt>[^<>]*(?:</rt>)?|</?(?:[bcisuv]|em|strong|ruby|lang)(?:\.[^\s<>]*)?\s*>|<lang [\w-]+>"
    r"|</?(?:font|span|div|[abipu])(?:\s+[\w:-]+\s*=[^<>]*)?>",
    re.IGNORECASE,
)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
# An aside in the middle of a sentence is speech, and so is a whole sentence in parentheses.
_SOUND = regex.compile(r"\[[^\[\]]*\]|\([^()\p{Ll}]*\)|(?<![\p{Ll},] ?)\([^()]*(?<![.!?…])\)")
_BRACKET = re.compile(r"<(?! ?\d)|(?<=[^\s>])>(?!>)")
_SPEAKER = re.compile(r"(?:[-–—]|>>)+\s*")
_LABEL = regex.compile(r"(?:[-–—>]+ ?)?(\p{Lu}[\w.'’-]*(?: [\p{Lu}\d#][\w.'’-]*){0,2}) ?:(?: |$)")
_STOP = re.compile(r"[.!?…♪♫)\]][\"'”’»]*$")
_TRAILING, _RESUMING = re.compile(r"\s*(?:\.\.\.|…)$"), re.compile(r"(?:\.\.\.|…)\s*")

_Screen = list[Cue]
"""The lines that are shown together, each as a cue of its own."""


def _screens(cues: Iterable[Cue]) -> Iterator[_Screen]:
    """A change of voice becomes a dash, which is how other subtitles show it."""
    voice = None

    def turn(found: re.Match[str]) -> str:
        nonlocal voice
        return "\0- " if voice != (voice := found[1]) else ""

    for _, together in groupby(cues, lambda cue: (cue.start, cue.end)):
        lines, screen = list(together), []
        # A sound may be described over two lines, whose line end is kept.
        text = _VOICE.sub(turn, _TAG.sub("", "\n".join(cue.text for cue in lines)))
        text = _SOUND.sub(lambda sound: "\n" * sound[0].count("\n"), html.unescape(text))
        for cue, line in zip(lines, re.sub("(?i)<br ?/?>", " ", text).split("\n"), strict=False):
            parts = (" ".join(own.split()) for own in _BRACKET.sub("", line).split("\0"))
            screen += [cue._replace(text=said) for said in parts if WORD.search(said)]
        if screen:
            yield screen


def _without_repeats(screens: Iterable[_Screen]) -> Iterator[_Screen]:
    """Captions that roll up begin with the last lines of the screen before."""
    before: list[str] = []
    end = 0.0
    for screen in screens:
        lines, gap = [_SPEAKER.sub("", cue.text) for cue in screen], screen[0].start - end
        most = min(len(lines) - (gap > 0.02), len(before), 9) if abs(gap) < _PAUSE else 0
        shared = next((n for n in range(most, 0, -1) if lines[:n] == before[-n:]), 0)
        before, end = lines, screen[0].end
        # A line that is shown again lasts longer, so that no pause is seen after it.
        yield [cue._replace(text="") for cue in screen[:shared]] + screen[shared:]


def _in_language(screens: list[_Screen], language: str, path: Path) -> list[_Screen]:
    """Where most screens begin in one language and end in another, the other is left out."""
    pairs = [screen for screen in screens if screen[1:]]
    if 2 * len(pairs) <= len(screens):
        return screens
    top, bottom = (other_language(s[at].text for s in pairs) for at in (0, -1))
    codes = ["en" if code is None else code for code in (top, bottom)]
    if codes.count(language) != 1:
        return screens
    other, side = (codes[1], 1) if codes[0] == language else (codes[0], -1)

    def lean(cue: Cue) -> int:
        """By how many words it is more of the chosen language than of the other."""
        ours = [(word, is_known(word, language)) for word in WORD.findall(cue.text)]
        return sum(own - (is_known(word, other) if other else not own) for word, own in ours)

    def kept(screen: _Screen) -> _Screen:
        lines, leans = screen[::side], [lean(cue) for cue in screen[::side]]
        if not lines[1:]:
            return lines * (leans[0] >= 0)
        return lines[: max(range(1, len(lines)), key=lambda cut: sum(leans[:cut]))][::side]

    if sum(lean(screen[::side][-1]) for screen in pairs) >= 0:
        return screens
    warn(f"{path} is in two languages. Only its lines in '{language}' are read.")
    return list(map(kept, screens))


def _without_labels(lines: list[Cue]) -> Iterator[Cue]:
    """A word before a colon names a speaker if it is in capitals, or if such names are common."""
    found = [_LABEL.match(line.text) for line in lines]
    counts = Counter(label[1] for label in found if label)
    are_common = counts.total() > max(len(lines) / 10, 1)
    for line, label in zip(lines, found, strict=True):
        if label and (label[1].isupper() or are_common or counts[label[1]] > 2):
            line = line._replace(text=f"- {line.text[label.end() :]}")
        yield line


def _goes_on(before: Cue, line: Cue) -> bool:
    if _SPEAKER.match(line.text):
        return False
    if _RESUMING.match(line.text) or (line.text[0].islower() and before.text[-1] in ",….;:"):
        return True
    return not _STOP.search(before.text) and line.start - before.end < _PAUSE


def _passage(lines: list[Cue]) -> Passage:
    parts, places, origins, length = list[str](), [], [], 0
    for line in lines:
        said = line.text[found.end() :] if (found := _SPEAKER.match(line.text)) else line.text
        if parts and (found := _RESUMING.match(said)):
            shorter, said = _TRAILING.sub("", parts[-1]), said[found.end() :]
            length, parts[-1] = length - len(parts[-1]) + len(shorter), shorter
        minutes, seconds = divmod(int(line.start), 60)
        places.append((length, f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"))
        origins.append((length, line.line, line.offset))
        parts.append(said)
        length += len(said) + 1
    return Passage(" ".join(parts), lines[0].line, origins=origins, places=places)


def passages(text: str, suffix: str, path: Path, language: str) -> Iterator[Passage]:
    cues = list(read_cues(text, suffix, path))
    if suffix not in (".srt", ".vtt"):  # The others may list their cues in any order.
        cues.sort(key=lambda cue: cue.start)
    if not cues:
        raise GlossatorError(
            f"{path} has no subtitles. In SRT, each needs its times on a line above it, as in "
            "00:00:01,000 --> 00:00:02,500."
        )
    screens = _in_language(list(_without_repeats(_screens(cues))), language_of(language), path)
    runs: list[list[Cue]] = []
    for line in _without_labels([line for screen in screens for line in screen]):
        if not line.text:
            runs[-1][-1] = runs[-1][-1]._replace(end=line.end)
        elif runs and _goes_on(runs[-1][-1], line):
            runs[-1].append(line)
        else:
            runs.append([line])
    return map(_passage, runs)
