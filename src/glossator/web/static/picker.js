import { lengthOf, make, slice } from "./shared.js";

// An emoji's joiners and selectors are no word: one starts with a letter or a digit.
const WORD = /([\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d\u00ad]*(?:['’]t\b|[+#]+(?![\p{L}\p{N}]))?)/u;

// A sentence whose words are buttons. Two more buttons, or Shift and a word, make a phrase.
export class Picker {
  constructor(root, onPick, onChange) {
    this.input = root.querySelector("textarea");
    this.line = root.querySelector(".words");
    this.onPick = onPick;
    this.input.oninput = () => (this.layOut(), onChange());
    // A handler that returns false cancels its key, so this one returns nothing.
    this.input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.line.querySelector("button")?.focus();
    };
    this.line.onkeydown = (event) => {
      const step = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" }[event.key];
      if (step) event.target[step]?.focus();
    };
    const widen = (text, find) => make("button", { onclick: () => find() && this.pick(find().span, true) }, text);
    this.phrase = make("p.links.phrase", {}, make("span.quiet", {}, "For a phrase, add"),
      widen("the word before", () => this.words.findLast((word) => word.span[1] <= this.span[0])),
      widen("the word after", () => this.words.find((word) => word.span[0] >= this.span[1])));
    root.append(this.phrase);
    this.layOut();
  }

  layOut() {
    this.sentence = this.input.value;
    this.span = null;
    this.phrase.hidden = true;
    this.words = [];
    let start = 0;
    const parts = this.sentence.split(WORD).map((text, at) => {
      const span = [start, (start += lengthOf(text))];
      if (at % 2 === 0) return text;
      const button = make("button", { ariaPressed: "false", onclick: (event) => this.pick(span, event.shiftKey) }, text);
      this.words.push({ text, span, button });
      return button;
    });
    this.line.replaceChildren(...parts);
  }

  // From an address, where the span is two numbers with a hyphen between.
  restore(sentence, span) {
    this.input.value = sentence ?? this.input.defaultValue;
    this.layOut();
    const [start, end] = (span ?? "").split("-").map(Number);
    if (start < end && end <= lengthOf(this.sentence)) this.mark([start, end]);
  }

  get spanInAddress() {
    return this.span?.join("-") ?? null;
  }

  mark(span) {
    this.span = span;
    this.phrase.hidden = !span;
    for (const word of this.words) word.button.ariaPressed = String(Boolean(span) && word.span[0] < span[1] && word.span[1] > span[0]);
  }

  // A word may turn out to have been read as part of a phrase.
  widenTo(span) {
    if (span && this.span) this.mark([Math.min(span[0], this.span[0]), Math.max(span[1], this.span[1])]);
  }

  pick(span, extend) {
    const widened = Boolean(extend && this.span);
    if (widened) this.widenTo(span);
    else this.mark(span);
    this.onPick(widened);
  }

  get text() {
    return slice(this.sentence, ...this.span);
  }

  get target() {
    return this.span && { sentence: this.sentence, span: this.span };
  }
}
