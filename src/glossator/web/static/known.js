import { api, complain, link, make, onSubmit } from "./shared.js";

// The words that the reader knows in one language, and the list in which they are edited.
export class KnownWords {
  #words = new Map();

  constructor(root, language, onChange) {
    Object.assign(this, { root, language, onChange });
    const form = root.querySelector("form");
    onSubmit(form, ({ lemma }) => this.set(lemma, true).then(() => form.reset(), (fault) => complain(form, fault.message)));
    root.ontoggle = () => root.open && this.load();
  }

  #forms = (word) => [word.lemma.toLowerCase(), word.text.toLowerCase()];
  has = (word) => this.#forms(word).some((form) => this.#words.has(form));
  set = async (lemma, known) => this.#show(await api("known", { lemma, known, language: this.language }));
  // A text can be read even if this list cannot.
  load = () => api(`known?language=${this.language}`).then((words) => this.#show(words), (fault) => fault.status && complain(this.root, fault.message));

  // A word may be listed by its lemma, or as it is written.
  async mark(word, known) {
    for (const listed of known ? [word.lemma] : this.#forms(word).map((form) => this.#words.get(form))) if (listed) await this.set(listed, known);
  }

  #show(words) {
    const summary = this.root.querySelector("summary");
    const remove = (word) => ({ target }) => this.set(word, false).then(() => summary.focus({ preventScroll: true }), (fault) => complain(target, fault.message));
    this.#words = new Map(words.map((word) => [word.toLowerCase(), word]));
    summary.textContent = `Known words (${this.language}): ${words.length.toLocaleString()}`;
    this.root.querySelector("ul").replaceChildren(...words.map((word) => make("li", {}, word, " ", link("Remove", remove(word), `Remove ${word} from the known words`))));
    this.onChange();
  }
}
