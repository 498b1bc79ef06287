// Typed text, by headword and sense, from the first key until the server has it.
// A tab's own texts are in sessionStorage, which outlasts a reload and which no other tab can touch.
// Each has a copy in localStorage, under a name of its own, which outlasts the tab.
// A full or forbidden store loses only what it would have held.
export class Unsaved {
  #own = new Map();
  #visit = Math.random().toString(36).slice(2);

  constructor(folder) {
    this.prefix = `unsaved ${folder} `;
    // A duplicated tab starts with the same texts, so every visit names its copies anew.
    for (const kept of this.#read("sessionStorage")) {
      this.#forget(kept);
      this.keep(kept.word, kept.key, kept.text);
    }
  }

  #store(act) {
    try {
      return act();
    } catch {
      this.fragile = true;
    }
  }

  #read(store) {
    const items = this.#store(() => Object.entries(window[store])) ?? [];
    return items.filter(([name]) => name.startsWith(this.prefix)).map(([name, text]) => {
      const [word, key] = JSON.parse(name.slice(this.prefix.length));
      return { name, word, key, text };
    });
  }

  #forget({ name, text }) {
    this.#own.delete(name);
    this.#store(() => sessionStorage.removeItem(name));
    this.#store(() => localStorage.getItem(name) === text && localStorage.removeItem(name));
  }

  #name = (word, key) => this.prefix + JSON.stringify([word, key, this.#visit]);
  get = (word, key) => this.#own.get(this.#name(word, key))?.text;
  // This tab's texts, and then those of other tabs, open or closed.
  all = () => [...this.#own.values(), ...this.#read("localStorage").filter(({ name }) => !this.#own.has(name))];
  others = (word, key) => this.all().filter((kept) => kept.word === word && kept.key === key && kept.text !== this.get(word, key));
  words = () => [...new Set(this.all().map(({ word }) => word))];
  discard = (kept) => this.#forget(kept);

  keep(word, key, text) {
    const name = this.#name(word, key);
    this.#own.set(name, { name, word, key, text });
    this.#store(() => sessionStorage.setItem(name, text));
    this.#store(() => localStorage.setItem(name, text));
  }

  drop(word, key) {
    const kept = this.#own.get(this.#name(word, key));
    if (kept) this.#forget(kept);
  }

  // Forgets what the server turns out to have.
  settle({ word, senses }) {
    for (const kept of this.all().filter((own) => own.word === word)) {
      if (senses.some(({ key, definition }) => key === kept.key && definition === kept.text.trim())) this.#forget(kept);
    }
  }
}
