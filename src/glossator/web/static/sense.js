import { colourOf, quoted } from "./map.js";
import { complain, link, make, percent, warning, written } from "./shared.js";
import { glossItem, storedWording } from "./wording.js";

const PARTS_OF_SPEECH = ["noun", "verb", "adjective", "adverb", "conjunction", "determiner", "interjection", "numeral", "particle", "preposition", "pronoun"];

const chips = (name, words) => words.length > 0 &&
  make("p.chips", {}, make("span.quiet", {}, name), words.map(({ word, count }) => make("span", { title: count ? `${count} times` : "" }, word)));

// Filled when first opened, since a sense may have hundreds of uses.
export function mover(title, uses, senses, editor) {
  const details = make("details", {}, make("summary", {}, title));
  details.addEventListener("toggle", () => {
    const boxes = uses.map(() => make("input", { type: "checkbox" }));
    const target = make("select", { ariaLabel: "Sense to move them to" },
      senses.map((sense) => make("option", { value: sense.key }, `${sense.number}. ${sense.definition.slice(0, 24)}`)));
    function move(event) {
      const ticked = uses.filter((_, at) => boxes[at].checked).map((use) => [use.sentence, use.start]);
      if (ticked.length) editor.edit("move", { key: target.value, uses: ticked });
      else complain(event.target, "Tick the uses to move.");
    }
    details.append(
      make("div.uses", {}, uses.map((use, at) => make("label", {}, boxes[at], make("span", {}, quoted(use))))),
      senses.length ? make("div.row.beside", {}, make("button", { onclick: move }, "Move ticked to"), target)
        : make("p.quiet", {}, "Add a sense to move them to."));
  }, { once: true });
  return details;
}

function wordingBox(sense, editor) {
  const { unsaved, word } = editor;
  const kept = unsaved.get(word, sense.key);
  const box = make("textarea", { id: `wording-${sense.key}`, value: kept ?? sense.definition, rows: 2, placeholder: "Write a definition" });
  box.ariaLabel = `Definition of sense ${sense.number}`;
  const state = make("span.quiet.state", { role: "status" });
  const draft = written();
  const choices = make("span.links", {}, link("Save", save), link("Discard", discard));
  const theirs = kept !== undefined && kept.trim() !== sense.definition && sense.definition &&
    make("p.notice", {}, `The saved wording is: ${sense.definition}`);
  const others = unsaved.others(word, sense.key).map((other) => {
    const close = () => (unsaved.discard(other), notice.remove());
    function take() {
      if (unsaved.get(word, sense.key) && !confirm(`Replace your wording?\n\n${box.value}`)) return;
      box.value = other.text;
      save();
      close();
    }
    const notice = make("div.notice.other", {}, make("p.quiet", {}, "Typed in another tab, and not saved:"),
      make("p.gloss", {}, other.text), make("p.links", {}, link("Save this one", take), link("Discard this one", close)));
    return notice;
  });
  // Text from before this drawing may clash with another tab's, so it waits for Save or Enter.
  let typed = false, sending = null;

  function show(saving) {
    const changed = box.value.trim() !== sense.definition;
    if (changed) unsaved.keep(word, sense.key, box.value);
    else if (!sending) unsaved.drop(word, sense.key);
    state.textContent = saving ? "saving…" : changed ? "not saved" : sense.reworded ? "saved" : "";
    [choices.hidden, draft.hidden] = [!changed, changed || !sense.draft];
    if (theirs && !changed) theirs.remove();
  }
  async function save() {
    const text = box.value.trim();
    if (text === (sending ?? sense.definition)) return;
    [sending, typed] = [text, false];
    show(true);
    const done = await editor.reword(sense, text, box);
    if (done) Object.assign(sense, { definition: text, reworded: true, draft: false });
    if (sending === text) sending = null;
    if (box.isConnected) show();
  }
  function discard() {
    [box.value, typed] = [sense.definition, false];
    show();
  }
  choices.onmousedown = (event) => event.preventDefault(); // or leaving the box would save what is to be discarded
  box.onblur = (event) => typed && !choices.contains(event.relatedTarget) && save();
  choices.addEventListener("focusout", (event) => typed && ![box, ...choices.children].includes(event.relatedTarget) && save());
  box.leave = () => typed && save();
  box.oninput = () => ((typed = true), show());
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    save();
  };
  show();
  return [box, make("div.beside", {}, box, make("p.links.saving", {}, draft, state, choices)), theirs, ...others];
}

export function senseCard(sense, entry, editor) {
  const [box, ...wording] = wordingBox(sense, editor);
  function adopt(gloss) {
    const text = box.value.trim();
    const isOwn = text && (sense.reworded || text !== sense.definition) && sense.glosses.every((own) => own.text !== text);
    if (isOwn && !confirm(`Replace your wording?\n\n${text}`)) return;
    editor.edit("adopt", { key: sense.key, gloss: gloss.text, replacing: true }, () => editor.unsaved.drop(entry.word, sense.key));
  }
  const number = make("span.number", {}, sense.number);
  number.style.background = colourOf(sense);
  const tool = (name, action) => link(name, () => editor.edit(action, { key: sense.key }), `${name} sense ${sense.number}`);
  const pos = make("select.pos", { id: `pos-${sense.key}`, ariaLabel: `Part of speech of sense ${sense.number}` },
    [...new Set(["", ...PARTS_OF_SPEECH, sense.pos])].map((name) => make("option", { value: name, selected: name === sense.pos }, name || "no part of speech")));
  pos.onchange = async () => {
    if (!(await editor.edit("pos", { key: sense.key, pos: pos.value }))) pos.value = sense.pos;
  };
  return make("article.card.sense", {},
    make("div.row.spread.beside", {},
      make("h4", {}, number, ` ${percent(sense.share)} `, pos, " ",
        sense.in_dictionary === false && make("span.badge.new", {}, "not in the dictionary"), warning(sense.label)),
      make("div.links", {}, (sense.uses.length > 1 || sense.parts.length > 0) && tool("Split", "split"), tool("Delete", "delete"),
        make("label.check", {}, make("input.merging", { type: "checkbox", value: sense.key, ariaLabel: `Merge sense ${sense.number}` }), "Merge"))),
    !sense.reworded && storedWording(entry.word, sense.id, ""),
    wording,
    chips("like", sense.similar.map((word) => ({ word }))),
    chips("left", sense.left),
    chips("right", sense.right),
    sense.examples.map((use) => make("blockquote", {}, quoted(use))),
    sense.glosses.length > 0 && make("details", {}, make("summary", {}, "Candidate glosses"),
      make("ol.scored", {}, sense.glosses.map((gloss) =>
        glossItem(gloss, [gloss.id && ` · ${gloss.id}`, " ", link("Use", () => adopt(gloss))], storedWording(gloss.lemma, gloss.id, gloss.text))))),
    sense.ids.length > 0 && make("details", {}, make("summary", {}, "Ids in the dictionary"), make("p.quiet", {}, sense.ids.join(" · "))),
    sense.uses.length > 0 && mover(`Uses (${sense.uses.length})`, sense.uses, entry.senses.filter((own) => own !== sense), editor));
}
