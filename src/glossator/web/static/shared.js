import { native } from "./native.js";

// Text only ever reaches the page as text nodes.
export function make(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return Object.assign(element, properties);
}

export const percent = (share) => `${Math.round(100 * share)}%`;

async function request(path, body) {
  const post = body instanceof Blob ? { method: "POST", body } : { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  post.keepalive = path === "entry/reword"; // a wording may be sent as the page is left
  const query = native.code ? `${path.includes("?") ? "&" : "?"}native=${native.code}` : "";
  const response = await fetch(`api/${path}${query}`, body && post).catch(() => {
    throw new Error("The server does not answer. Is glossator serve still running?");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: "The server could not answer. Try again." }));
  throw Object.assign(new Error(error), { status: response.status });
}

export const api = async (path, body) => (await request(path, body)).json();

export async function download(path, body, name) {
  const href = URL.createObjectURL(await (await request(path, body)).blob());
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const POLL_MILLISECONDS = 700;
export const pause = () => new Promise((wake) => setTimeout(wake, POLL_MILLISECONDS));

// The server gives one answer at a time, so a wait that a search causes is said to be so.
export function working(text) {
  const note = make("p.working", { role: "status" }, text);
  (async () => {
    for (await pause(); note.isConnected; await pause()) {
      const { stage } = await api("working").catch(() => ({}));
      const said = stage ? `${text} A search of the corpus is running, and this waits for a pause in it.` : text;
      if (note.textContent !== said) note.textContent = said;
    }
  })();
  return note;
}

export const link = (text, onclick, ariaLabel = null) => make("button.link", { type: "button", onclick, ariaLabel }, text);
export const hush = () => document.querySelector(".complaint")?.remove();

// An error floats under the control that caused it, so nothing moves. If that is out of sight, it floats at the foot of the screen.
export function complain(control, message) {
  hush();
  const holder = (control?.isConnected ? control : document.getElementById(control?.id))?.closest(".beside");
  const note = make("div.complaint", {}, make("p", { role: "alert" }, message), link("×", hush, "Close this message"));
  holder?.append(note);
  const { top, bottom, height } = note.getBoundingClientRect();
  if (height && top >= 0 && bottom <= innerHeight) return;
  note.classList.add("adrift");
  document.querySelector("[data-view]:not([hidden])").append(note);
}

// Gives a function that awaits an answer and draws it, unless a later one was asked for.
// Called with nothing, it clears. With `keep`, what is on show outlasts a wait or an error.
export function asker(view, result = view.querySelector(".result"), keep = false) {
  const error = view.querySelector(".error");
  let newest = 0;
  return async (answer, draw) => {
    const own = ++newest;
    result.ariaBusy = String(Boolean(answer));
    if (!keep) {
      error.textContent = "";
      result.replaceChildren(answer ? working("Working…") : "");
    }
    if (!answer) return;
    try {
      const found = await answer;
      if (own !== newest) return;
      error.textContent = "";
      result.replaceChildren(...[draw(found)].flat());
    } catch (fault) {
      if (own !== newest) return;
      if (!keep) result.replaceChildren();
      error.textContent = fault.message;
      error.scrollIntoView({ block: "nearest" });
    }
    result.ariaBusy = "false";
  };
}

// A box says in its `data-hint` what it takes, in place of the browser's own message.
export function onSubmit(form, act) {
  form.noValidate = true;
  form.classList.add("beside");
  form.addEventListener("input", hush);
  form.onsubmit = (event) => {
    event.preventDefault();
    hush();
    const wrong = [...form.elements].find((box) => !box.validity.valid || (box.required && !box.value.trim()));
    if (!wrong) return act(Object.fromEntries(new FormData(form)));
    wrong.focus();
    complain(wrong, wrong.dataset.hint ?? `Give a whole number from ${wrong.min} to ${Number(wrong.max).toLocaleString()}.`);
  };
  return form;
}

export function meter(share) {
  const bar = make("span.meter", { ariaHidden: "true" });
  bar.style.setProperty("--fill", percent(Math.max(share, 0)));
  return bar;
}

export const scored = (score, ...content) => make("li", {}, make("span.score", {}, score !== null && [score.toFixed(2), meter(score)]), make("div.beside", {}, ...content));
export const written = (writer) => make("span.badge.generated", {}, `machine-written${writer ? ` by ${writer}` : ""}`);
export const warning = (label) => label && make("span.badge.new", {}, label);
export const entryAddress = (word) => `#entry?${new URLSearchParams({ word })}`;

// The server counts code points, and JavaScript's strings do not.
export const slice = (text, start, end) => Array.from(text).slice(start, end).join("");
export const lengthOf = (text) => Array.from(text).length;
