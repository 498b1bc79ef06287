import { addressed } from "./address.js";
import { Picker } from "./picker.js";
import { api, asker, lengthOf, make, percent, scored, slice } from "./shared.js";
import { speaker } from "./speech.js";
import { glossItem, storedWording } from "./wording.js";

const HEADS = {
  topic: "words on the same subject",
  associates: "words that go with it",
  before: "the words just before",
  after: "the words just after",
};

const KINDS = { name: "This is a name here.", grammar: "This word does the work of grammar here." };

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

export const workings = (...content) => make("details", {}, make("summary", {}, "Workings"), ...content);

function hints({ spelling, parts, similar }) {
  return [
    spelling && make("p.notice", {}, `Did you mean “${spelling}”?`),
    parts.length > 0 && make("p.quiet", {}, `Made of ${parts.join(" + ")}`),
    ...(similar.length ? [make("h4.quiet", {}, "Something like"), make("ol.scored.similar", {}, similar.slice(0, 3).map((own) =>
      scored(own.score, make("p.gloss", {}, make("b", {}, own.word)), storedWording(own.word, own.id, own.gloss))))] : []),
  ];
}

function keys({ glosses, none }) {
  const rows = glosses.filter((gloss) => gloss.id).map((gloss) => make("li", {}, make("code", {}, gloss.id), ` ${gloss.text}`,
    gloss.synset && ` · synset ${gloss.synset}`, gloss.hypernyms.length > 0 && ` · a kind of ${gloss.hypernyms.join(", ")}`));
  return [
    make("p.quiet", {}, "The number beside a sense is the chance that it is the one meant.", ` The chance that no listed sense is meant is ${percent(none)}.`),
    rows.length > 0 && make("ul.listed.quiet", {}, rows)];
}

export const spoken = (word, sentence, language) => make("div.links.beside", {},
  make("h3.headword", { lang: language }, word), make("span.links.quiet", {}, speaker("Say it", word, language), speaker("Say the sentence", sentence, language)));

// The meaning comes first, then its rivals, and the workings are folded away. `beside` gives more to put by a gloss.
export function answerCard(found, language, beside = () => []) {
  const [best, ...rivals] = found.glosses;
  const [kind, item] = [KINDS[found.kind], (gloss) => glossItem(gloss, beside(gloss))];
  const isWritten = best?.origin === "generated";
  const isUnlisted = !kind && !found.unfit && found.glosses.every((gloss) => !gloss.id);
  return make("div.card.answer", {},
    spoken(found.unit ? slice(found.sentence, ...found.unit) : found.word, found.sentence, language),
    kind && make("p.notice", {}, kind),
    isUnlisted && make("p.notice", {}, "No dictionary here has this word.", isWritten && " Its gloss is machine-written."),
    found.unfit && make("p.notice", {}, "This use fits none of the dictionary's senses.", best && !isWritten && " The nearest is:"),
    isUnlisted && !best && language === "en" && make("p.quiet.get-writer", {}, "Glosses are written by a model, which ", make("code", {}, "glossator download writer"), " gets."),
    found.unsure && hints(found),
    best && found.unsure && found.similar.length > 0 && make("h4.quiet", {}, "A guess at its meaning"),
    best && make("ol.scored.best", {}, item(best)),
    best && found.unsure && !found.unfit && make("p.notice", {}, "Unsure: answers like this are often wrong."),
    isWritten && !isUnlisted && make("p.notice", {}, "No dictionary here has this meaning, so the gloss is machine-written."),
    rivals.length > 0 && [make("h4.quiet", {}, "Or else"), make("ol.scored", {}, rivals.map(item))],
    !found.unsure && hints(found),
    workings(keys(found), attention(found)));
}

// On a phone the answer would be below the screen.
export async function shown(asking, view) {
  await asking;
  view.querySelector(".result .verdict, .result .best")?.scrollIntoView({ block: "nearest" });
}

export function defineView(view, status) {
  const ask = asker(view);
  const draw = (found) => (picker.widenTo(found.unit), answerCard(found, status.language));
  const answer = () => (picker.span ? shown(ask(api("define", picker.target), draw), view) : ask());
  const changed = () => (keep({ sentence: picker.sentence, span: picker.spanInAddress }, !picker.span), answer());
  const picker = new Picker(view.querySelector(".picker"), changed, changed);
  const [keep, onShow] = addressed(view, ({ sentence, span }) => (picker.restore(sentence, span), answer()));
  return onShow;
}
