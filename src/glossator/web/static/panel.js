import { answerCard, spoken } from "./define.js";
import { api, asker, complain, link, make, onSubmit } from "./shared.js";
import { facts, wording } from "./wording.js";

// Two senses of one meaning are the same to a reader.
const nameOf = (sense) => sense.meaning ?? sense.id ?? sense.gloss ?? sense.text;

// What is said of the chosen word, and the ways to correct it. It is drawn anew after each correction.
export function wordPanel(node, { id, language }, { article, known, close }) {
  const { graded: { word, chosen, is_phrase, phrase }, sentence } = node;
  const post = (path, more) => api(`texts/${id}/${path}`, { sentence: sentence.number, start: word.start, ...more });
  // `request` may give another word to go on with.
  const act = (request) => ({ target }) => request().then((next) => article.current === node && article.go(next ?? node), (fault) => complain(target, fault.message));
  const choose = (choice) => act(async () => void (node.graded = await post("choose", choice)));
  const split = (apart) => act(async () => article.refill(sentence, await post("split", { apart }), phrase?.[0] ?? word.start));
  const isKnown = known.has(word);

  function offer(gloss, text = gloss.text) {
    if (nameOf(gloss) === nameOf(word) && !word.unfit && !word.unsure) return [];
    const [name, choice] = gloss.id ? ["This is the one", { sense: gloss.id }] : ["Keep this gloss", { written: text }];
    return [" · ", link(name, choose(choice), gloss.id && `Choose “${gloss.hint || text}”`)];
  }

  const theirs = () => [
    make("p.quiet", {}, "You chose: "),
    make("div.best.beside", {}, wording(word, word.gloss), make("p.quiet", {}, facts(word), " · ", link("Take it back", choose({}))))];
  const card = (...content) => make("div.card.answer", {}, spoken(word.text, sentence.text, language), ...content);
  const listed = (title, senses) => senses.length > 0 && [make("h4.quiet", {}, title), make("ul.meanings", {}, senses.map((own) =>
    make("li.beside", {}, wording(own, own.gloss ?? own.text), make("p.quiet", {}, facts(own), nameOf(own) === nameOf(word) && " · the likeliest here", offer(own, own.gloss)))))];
  const others = (senses) => senses.filter((own) => !chosen || nameOf(own) !== nameOf(word));

  const answer = (found) => (chosen ? card(theirs(), listed("Or else", others(found.glosses))) : answerCard({ ...found, word: word.text, unit: null }, language, offer));
  const every = (senses) => card(chosen && theirs(), listed("Every meaning", others(senses)) || make("p.notice", {}, "No dictionary here has another meaning for it."));
  const hint = make("form.row.own", {},
    make("label.wide", {}, "A hint of your own", make("input", { name: "hint", required: true, maxLength: 200, autocomplete: "off", value: word.origin === "own" ? word.hint : "" })),
    make("button", {}, "Save"));
  hint.elements.hint.dataset.hint = "Type what the word means here.";
  onSubmit(hint, (fields) => choose(fields)({ target: hint }));

  const root = make("div", {},
    make("p.links.beside.tools", {},
      link(isKnown ? "I do not know it after all" : "I know this word", act(() => known.mark(word, !isKnown))),
      link("All senses", () => ask(post("meanings"), every)),
      is_phrase && link("Take apart", split(true)), phrase && link("Join again", split(false)), link("Close", close)),
    make("p.error", { role: "alert" }), make("div.result"), hint);
  const ask = asker(root);
  ask(post("define"), answer);
  return root;
}
