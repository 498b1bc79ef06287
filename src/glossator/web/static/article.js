import { make } from "./shared.js";

// One part of a text. Its sentences are shown at once, and gain their words as those are read.
// The whole of it is one tab stop, and the arrow keys go from word to word.
export class Article {
  constructor(root, open, isGlossed) {
    Object.assign(this, { root, open, isGlossed, sentences: new Map() });
    root.onclick = ({ target }) => target.matches(".word") && this.go(target);
    root.onkeydown = (event) => {
      const next = !(event.altKey || event.ctrlKey || event.metaKey) && this.beside(event.target, event.key);
      if (next) event.preventDefault(), this.go(next);
    };
  }

  show(first, sentences) {
    this.sentences.clear();
    const blocks = [];
    sentences.forEach(({ text, place, opens_paragraph }, at) => {
      const node = make("span", {}, text);
      this.sentences.set(first + at, { number: first + at, text, node, words: [] });
      const isNew = place && place !== sentences[at - 1]?.place && place !== text;
      if (opens_paragraph) blocks.push(make(place === text ? "h3" : "p", {}, isNew && make("small.quiet", {}, `${place} `)));
      blocks.at(-1).append(opens_paragraph ? "" : " ", node);
    });
    this.root.replaceChildren(...(blocks.length ? [make("div.card.text", {}, blocks)] : []));
  }

  fill(first, found) {
    found.forEach((words, at) => {
      const sentence = this.sentences.get(first + at);
      const letters = Array.from(sentence.text);
      let end = 0;
      sentence.words = words.map((graded) => Object.assign(make("span", {}, graded.word.text), { graded, sentence }));
      const nodes = sentence.words.flatMap((node) => {
        const before = letters.slice(end, node.graded.word.start).join("");
        end = node.graded.word.end;
        return [before, node];
      });
      sentence.node.replaceChildren(...nodes, letters.slice(end).join(""));
    });
    this.mark();
  }

  get words() {
    return [...this.root.querySelectorAll(".word")];
  }

  // The word whose panel is open stays a word, so that marking it as known can be taken back.
  mark() {
    for (const node of [...this.sentences.values()].flatMap((sentence) => sentence.words)) {
      const { word } = node.graded;
      const glossed = node === this.current || this.isGlossed(node.graded);
      node.className = glossed ? ["word", word.unusual && "unusual", word.unsure && "unsure"].filter(Boolean).join(" ") : "";
      Object.assign(node, { role: glossed ? "button" : null, title: glossed ? word.gloss : "", ariaPressed: node === this.current ? "true" : null });
      if (glossed) node.tabIndex = -1;
      else node.removeAttribute("tabindex");
    }
    const words = this.words;
    const stop = words.includes(this.last) ? this.last : words[0];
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
    if (node?.isConnected) (node.matches(".word") ? node : this.words.find((word) => node.compareDocumentPosition(word) & Node.DOCUMENT_POSITION_FOLLOWING))?.focus({ preventScroll: true });
  }
}
