import { Picker } from "./picker.js";
import { api, asker, glossItem, lengthOf, make, percent, scored, slice } from "./shared.js";

const HEADS = {
  topic: "words on the same subject",
  associates: "words that go with it",
  before: "the words just before",
  after: "the words just after",
};

const VERDICTS = { same: "The same sense", different: "Different senses", unknown: "No verdict" };

function shaded(found, weightOf) {
  const target = { start: found.start, end: found.start + lengthOf(found.word) };
  const heaviest = Math.max(...found.attention.map(weightOf), 1e-9);
  const line = make("dd");
  let at = 0;
  for (const word of [target, ...found.attention].sort((a, b) => a.start - b.start)) {
    const piece = make(word === target ? "b" : "span.weighted", {}, slice(found.sentence, word.start, word.end));
    if (word !== target) {
      piece.title = percent(weightOf(word));
      piece.style.setProperty("--weight", percent(weightOf(word) / heaviest));
      if (weightOf(word) >= 0.1) piece.append(make("sup", {}, piece.title));
    }
    line.append(slice(found.sentence, at, word.start), piece);
    at = word.end;
  }
  line.append(slice(found.sentence, at));
  return line;
}

function attention(found) {
  if (!found.attention.length) return make("p.quiet", {}, "There are no known words around it.");
  const rows = Object.keys(found.attention[0].heads).flatMap((head) => [
    make("dt", {}, head, HEADS[head] && make("span.quiet", {}, ` ${HEADS[head]}`)),
    shaded(found, (word) => word.heads[head]),
  ]);
  const mixed = [make("dt", {}, "all heads"), shaded(found, (word) => word.weight)];
  return [make("p.quiet", {}, "The words that Tiny Attention weighs, from word vectors. They need not be what chose the sense."),
    make("dl.heads", {}, mixed, rows)];
}

const workings = (...content) => make("details", {}, make("summary", {}, "Workings"), ...content);

function hints({ spelling, parts, similar }) {
  return [
    spelling && make("p.notice", {}, `Did you mean “${spelling}”?`),
    parts.length > 0 && make("p.quiet", {}, `Made of ${parts.join(" + ")}`),
    ...(similar.length ? [make("h4.quiet", {}, "Something like"), make("ol.scored.similar", {}, similar.slice(0, 3).map((own) =>
      scored(own.score, make("p.gloss", {}, make("b", {}, own.word)), own.gloss && make("p.quiet", {}, own.gloss))))] : []),
  ];
}

// The meaning comes first, then its rivals, and the workings are folded away.
export function answerCard(found) {
  const [best, ...rivals] = found.glosses;
  return make("div.card.answer", {},
    make("h3.headword", {}, found.word),
    found.unfit && make("p.notice", {}, "This use fits none of the dictionary's senses. The nearest is:"),
    found.unsure && hints(found),
    best ? make("ol.scored.best", {}, glossItem(best)) : make("p.notice", {}, "The dictionary has no sense for it."),
    best && found.unsure && !found.unfit && make("p.notice", {}, "Unsure: answers like this are often wrong."),
    best?.origin === "generated" && make("p.notice", {}, "No dictionary here has this word, so the gloss is machine-written."),
    rivals.length > 0 && [make("h4.quiet", {}, "Or else"), make("ol.scored", {}, rivals.map((gloss) => glossItem(gloss)))],
    !found.unsure && hints(found),
    workings(attention(found)));
}

// On a phone the answer would be below the screen.
async function shown(asking, view) {
  await asking;
  view.querySelector(".result .verdict, .result .best")?.scrollIntoView({ block: "nearest" });
}

export function defineView(view) {
  const ask = asker(view);
  const picker = new Picker(view.querySelector(".picker"), () => shown(ask(api("define", picker.target), answerCard), view), () => ask());
}

function comparison(found) {
  const heads = Object.entries(found.heads).map(([head, cosine]) => scored(cosine, head));
  return [
    make("div.card.verdict", {},
      make("h3.headword", {}, VERDICTS[found.verdict], found.unsure && found.verdict !== "unknown" && ", but unsure"),
      [found.first, found.second].slice(0, found.same_gloss ? 1 : 2).map((one, at) =>
        make("p.which", {}, !found.same_gloss && make("b", {}, at ? "Second: " : "First: "), one.glosses[0]?.text ?? "no sense found")),
      workings(make("p.quiet", {}, "Tiny Attention's cosine of the two contexts: 1 if they are the same, near 0 if unrelated."),
        make("ul.scored.inline", {}, scored(found.similarity, make("b", {}, "all heads")), heads))),
    make("div.columns", {}, [found.first, found.second].map(answerCard)),
  ];
}

export function compareView(view) {
  const ask = asker(view);
  const pickers = [...view.querySelectorAll(".picker")].map((root, at) => new Picker(root, (text) => {
    const other = pickers[1 - at];
    const [own, twin] = [text.toLowerCase(), (word) => word.text.toLowerCase() === own];
    const chosen = other.words.some((word) => word.button.ariaPressed === "true" && twin(word));
    if (!chosen && other.words.some(twin)) other.mark(other.words.find(twin).span);
    const [first, second] = pickers.map((picker) => picker.target);
    if (first && second) shown(ask(api("compare", { first, second }), comparison), view);
    else ask(true, () => make("p.quiet", {}, "Now choose a word in the other sentence."));
  }, () => ask()));
}
