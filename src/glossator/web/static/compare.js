import { addressed } from "./address.js";
import { answerCard, shown, workings } from "./define.js";
import { Picker } from "./picker.js";
import { api, asker, make, scored, written } from "./shared.js";

const VERDICTS = { same: "The same sense", related: "Related senses", different: "Different senses", unknown: "No verdict" };

function comparison(found, language) {
  const { first, second } = found;
  const heads = Object.entries(found.heads).map(([head, cosine]) => scored(cosine, head));
  const differ = ["word", "lemma"].every((name) => first[name].toLowerCase() !== second[name].toLowerCase());
  return [
    make("div.card.verdict", {},
      make("h3.headword", {}, VERDICTS[found.verdict], found.unsure && found.verdict !== "unknown" && ", but unsure"),
      differ && make("p.notice", {}, `These are two different words: “${first.word}” and “${second.word}”.`),
      [first, second].slice(0, found.same_gloss ? 1 : 2).map(({ glosses: [best] }, at) =>
        make("p.which", {}, !found.same_gloss && make("b", {}, at ? "Second: " : "First: "), best ? best.hint || best.text : "no sense found",
          best?.translation.length > 0 && make("span.translation", {}, ` · ${best.translation.join(", ")}`), best?.origin === "generated" && [" ", written()])),
      workings(make("p.quiet", {}, "Tiny Attention's cosine of the two contexts: 1 if they are the same, near 0 if unrelated."),
        make("ul.scored.inline", {}, scored(found.similarity, make("b", {}, "all heads")), heads))),
    make("div.columns", {}, [first, second].map((one) => answerCard(one, language))),
  ];
}

const overlap = (one, other) => other && one[0] < other[1] && other[0] < one[1];

export function compareView(view, status) {
  const ask = asker(view);
  const pickers = [...view.querySelectorAll(".picker")].map((root, at) => new Picker(root, (widened) => pick(at, widened), () => (turn++, remember(true), ask())));
  // `waiting` is the picker whose word the other sentence lacks. The next word chosen there is paired with it by hand.
  let turn = 0, waiting = null, byHand = false;
  const [keep, onShow] = addressed(view, restore);

  function remember(isDraft) {
    const [first, second] = pickers;
    keep({ first: first.sentence, first_span: first.spanInAddress, second: second.sentence, second_span: second.spanInAddress }, isDraft);
  }

  function restore(fields) {
    turn++;
    ["first", "second"].forEach((side, at) => pickers[at].restore(fields[side], fields[`${side}_span`]));
    const [own, other] = pickers[0].span ? pickers : pickers.toReversed();
    [waiting, byHand] = [null, false];
    if (!own.span) ask();
    else answer(own, other.span ? asMarked() : compare(own, other, false));
  }

  function asMarked() {
    const [first, second] = pickers.map((picker) => picker.target);
    return first && second && api("compare", { first, second });
  }

  // Otherwise the other sentence's mark follows this one, and goes if there is nothing to follow.
  async function compare(own, other, widened) {
    const ownTurn = ++turn;
    const twins = await api("locate", { target: own.target, sentence: other.sentence });
    if (ownTurn !== turn) return null;
    byHand = !twins.length && Boolean(other.span) && (waiting === other || (byHand && widened));
    if (!byHand) other.mark(twins.find((span) => overlap(span, other.span)) ?? twins[0]);
    waiting = other.span ? null : own;
    remember(false);
    return asMarked();
  }

  function pick(at, widened) {
    answer(pickers[at], compare(pickers[at], pickers[1 - at], widened));
  }

  function answer(own, comparing) {
    shown(ask(comparing, (found) => {
      if (!found) return make("p.notice", {}, `The other sentence has no “${own.text}”. Choose a word there to compare it with.`);
      [found.first, found.second].forEach((one, side) => pickers[side].widenTo(one.unit));
      return comparison(found, status.language);
    }), view);
  }

  return onShow;
}
