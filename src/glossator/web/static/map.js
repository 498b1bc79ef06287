import { make, slice } from "./shared.js";

export const colourOf = (sense) => `oklch(0.52 0.14 ${(245 + 137.5 * (sense.number - 1)) % 360})`;

export function quoted(use) {
  const { sentence, start, end } = use;
  return [slice(sentence, 0, start), make("b", {}, slice(sentence, start, end)), slice(sentence, end),
    make("span.quiet", {}, ` ${use.document ? `${use.document}, ` : ""}${use.source}${use.line ? `:${use.line}` : ""}`)];
}

function shape(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

const place = (share) => 5 + 90 * share;
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

// A dot for each use. The arrow keys step through them.
export function senseMap(entry) {
  const caption = make("figcaption", { ariaLive: "polite" },
    make("span.quiet", {}, "Each dot is a sentence. Point at one, or use the arrow keys."));
  const dots = entry.senses.flatMap((sense) => sense.uses.map((use) =>
    ({ sense, use, circle: shape("circle", { cx: place(use.x), cy: place(use.y), r: 1.1, fill: colourOf(sense) }) })));
  let current = -1;
  function show(at) {
    dots[current]?.circle.classList.remove("current");
    current = (at + dots.length) % dots.length;
    dots[current].circle.classList.add("current");
    caption.replaceChildren(`Sense ${dots[current].sense.number}: `, ...quoted(dots[current].use));
  }
  dots.forEach((dot, at) => (dot.circle.onpointerenter = () => show(at)));
  const labels = entry.senses.filter((sense) => sense.uses.length).map((sense) => {
    const [x, y] = ["x", "y"].map((axis) => place(median(sense.uses.map((use) => use[axis]))));
    return shape("text", { x, y }, String(sense.number));
  });
  const map = shape("svg", { viewBox: "0 0 100 100", tabindex: 0, role: "application", "aria-label": "Map of the uses" },
    ...dots.map((dot) => dot.circle), ...labels);
  map.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step || !dots.length) return;
    event.preventDefault();
    show(current + step);
  };
  return make("figure.card.map", {}, map, caption);
}
