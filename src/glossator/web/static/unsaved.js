// Typed text, by headword and sense, from the first key until the server has it.
// The browser's copy outlasts a reload, and a full or forbidden store loses only that copy.
export class Unsaved {
  #texts = new Map();

  constructor(folder) {
    this.prefix = `unsaved ${folder} `;
    this.#store(() => Object.entries(localStorage).forEach(([name, text]) => name.startsWith(this.prefix) && this.#texts.set(name, text)));
  }

  #store(act) {
    try {
      act();
    } catch {
      this.fragile = true;
    }
  }

  #name = (word, key) => this.prefix + JSON.stringify([word, key]);
  get = (word, key) => this.#texts.get(this.#name(word, key));
  #pairs = () => [...this.#texts.keys()].map((name) => JSON.parse(name.slice(this.prefix.length)));
  words = () => this.#pairs().map(([word]) => word);
  keys = (word) => this.#pairs().filter(([own]) => own === word).map(([, key]) => key);

  keep(word, key, text) {
    this.#texts.set(this.#name(word, key), text);
    this.#store(() => localStorage.setItem(this.#name(word, key), text));
  }

  // Another tab may have put its own text there since.
  drop(word, key) {
    const [name, text] = [this.#name(word, key), this.get(word, key)];
    this.#texts.delete(name);
    this.#store(() => localStorage.getItem(name) === text && localStorage.removeItem(name));
  }
}
