import { api, complain, link, make, onSubmit } from "./shared.js";

// The words that the reader knows in the server's language, and the list in which they are edited.
export class KnownWords {
  #words = new Set();

  constructor(root, language, onChange) {
    Object.assign(this, { root, language, onChange });
    const form = root.querySelector("form");
    onSubmit(form, ({ lemma }) => this.set(lemma, true).then(() => form.reset(), (fault) => complain(form, fault.message)));
    root.ontoggle = () => root.open && this.load();
  }

  has = (lemma) => this.#words.has(lemma);
  set = async (lemma, known) => this.#show(await api("known", { lemma, known }));
  // A text can be read even if this list cannot.
  load = () => api("known").then((words) => this.#show(words), (fault) => fault.status && complain(this.root, fault.message));

  #show(words) {
    const summary = this.root.querySelector("summary");
    const remove = (word) => ({ target }) => this.set(word, false).then(() => summary.focus({ preventScroll: true }), (fault) => complain(target, fault.message));
    this.#words = new Set(words);
    summary.textContent = `Known words (${this.language}): ${words.length.toLocaleString()}`;
    this.root.querySelector("ul").replaceChildren(...words.map((word) => make("li", {}, word, " ", link("Remove", remove(word), `Remove ${word} from the known words`))));
    this.onChange();
  }
}
