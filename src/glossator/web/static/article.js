import { make } from "./shared.js";

// One part of a text. Its sentences are shown at once, and gain their words as those are read.
// The whole of it is one tab stop, and the arrow keys go from word to word.
export class Article {
  constructor(root, { open, isGlossed, isHinted }) {
    Object.assign(this, { root, open, isGlossed, isHinted, sentences: new Map() });
    root.onclick = ({ target }) => target.matches(".word") && this.go(target);
    root.onkeydown = (event) => {
      const next = event.target.matches(".word") && !(event.altKey || event.ctrlKey || event.metaKey) && this.beside(event.target, event.key);
      if (next) event.preventDefault(), this.go(next);
    };
  }

  show(first, sentences, lang) {
    this.sentences.clear();
    const blocks = [];
    sentences.forEach(({ text, place, opens_paragraph, is_heading }, at) => {
      const node = make("span", {}, text);
      this.sentences.set(first + at, { number: first + at, text, node, words: [] });
      const isNew = place && place !== sentences[at - 1]?.place && !is_heading;
      if (opens_paragraph) blocks.push(make(is_heading ? "h3" : "p", {}, isNew && make("small.quiet", {}, `${place} `)));
      blocks.at(-1).append(opens_paragraph ? "" : " ", node);
    });
    this.root.replaceChildren(...(blocks.length ? [make("div.card.text", { lang }, blocks)] : []));
  }

  // The first sentence on the screen, and how far down it begins. Null while the text's start is in sight.
  get place() {
    if (this.root.getBoundingClientRect().top >= 0) return null;
    const sentence = [...this.sentences.values()].find(({ node }) => node.getBoundingClientRect().bottom > 0);
    return sentence ? { number: sentence.number, top: sentence.node.getBoundingClientRect().top } : null;
  }

  set place(place) {
    const node = this.sentences.get(place?.number)?.node;
    if (node) scrollBy(0, node.getBoundingClientRect().top - place.top);
  }

  // Hints take room, so the line that is being read is held still while they come and go.
  #steadily(change) {
    const { place } = this;
    change();
    this.place = place;
    this.moveTabStop();
  }

  #lay(sentence, words) {
    const letters = Array.from(sentence.text);
    let end = 0;
    sentence.words = words.map((graded) => make("span", { graded, sentence }, graded.word.text));
    const nodes = sentence.words.flatMap((node) => {
      const before = letters.slice(end, node.graded.word.start).join("");
      end = node.graded.word.end;
      return [before, make("span", {}, node)];
    });
    sentence.node.replaceChildren(...nodes, letters.slice(end).join(""));
    for (const node of sentence.words) this.#markWord(node);
  }

  fill(first, found) {
    this.#steadily(() => found.forEach((words, at) => this.#lay(this.sentences.get(first + at), words)));
  }

  // Gives the first of the sentence's new words from `start` on.
  refill(sentence, words, start) {
    this.#steadily(() => this.#lay(sentence, words));
    return sentence.words.find((node) => node.graded.word.start >= start);
  }

  get words() {
    return [...this.root.querySelectorAll(".word")];
  }

  // The word whose panel is open stays a word, so that marking it as known can be taken back.
  #markWord(node) {
    const { word, over } = node.graded;
    const glossed = node === this.current || this.isGlossed(node.graded);
    const marks = ["word", word.unusual && "unusual", word.gloss ? word.unsure && "unsure" : "unlisted"];
    node.className = glossed ? marks.filter(Boolean).join(" ") : "";
    Object.assign(node, { role: glossed ? "button" : null, title: glossed ? word.hint || word.gloss || "In no dictionary here" : "", ariaPressed: node === this.current ? "true" : null });
    if (glossed) node.tabIndex = -1;
    else node.removeAttribute("tabindex");
    // The style sheet draws the hint, so that it is not copied, found or read out with the text.
    const isHinted = over && !word.unfit && this.isHinted(node.graded);
    node.parentNode.dataset.hint = isHinted ? over : "";
    node.parentNode.className = isHinted ? "hinted" : "";
  }

  mark() {
    this.#steadily(() => this.sentences.forEach(({ words }) => words.forEach((node) => this.#markWord(node))));
  }

  // Tab comes back to the last word that was chosen, or else to one that is in sight.
  moveTabStop() {
    const { words } = this;
    const isInSight = (node) => node.getBoundingClientRect().top >= 0 && node.getBoundingClientRect().top < innerHeight;
    const stays = words.includes(this.last) && (this.current || isInSight(this.last));
    const stop = stays ? this.last : words.find(isInSight) ?? words[0];
    for (const node of this.root.querySelectorAll("[tabindex='0']")) node.tabIndex = -1;
    if (stop) stop.tabIndex = 0;
  }

  beside(node, key) {
    const words = this.words;
    const at = words.indexOf(node);
    if (key !== "ArrowUp" && key !== "ArrowDown") return { ArrowRight: words[at + 1], ArrowLeft: words[at - 1], Home: words[0], End: words.at(-1), Enter: node, " ": node }[key];
    const box = (word) => word.getClientRects()[0];
    const onward = key === "ArrowDown" ? words.slice(at + 1) : words.slice(0, at).reverse();
    const line = onward.find((word) => box(word).top !== box(node).top);
    const apart = (word) => Math.abs(box(word).left - box(node).left);
    return line && onward.filter((word) => box(word).top === box(line).top).sort((a, b) => apart(a) - apart(b))[0];
  }

  go(node) {
    this.current = this.last = node;
    this.mark();
    node.focus();
    node.scrollIntoView({ block: "nearest" });
    this.open(node);
  }

  close() {
    const node = this.current;
    this.current = null;
    this.mark();
    if (node?.isConnected) (node.matches(".word") ? node : this.words.find((word) => node.compareDocumentPosition(word) & Node.DOCUMENT_POSITION_FOLLOWING))?.focus();
  }
}
