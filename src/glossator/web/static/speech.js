import { complain, link } from "./shared.js";

const { speechSynthesis: speech } = window;
speech?.getVoices(); // some browsers load their voices only once they are asked

// A voice on this device comes first, since any other sends the text to its maker.
function say(text, language, control) {
  const refuse = () => complain(control, "This browser has no voice for the text's language.");
  const all = speech.getVoices();
  const voices = all.filter((voice) => voice.lang.split(/[-_]/)[0] === language);
  if (all.length && !voices.length) return refuse();
  const voice = voices.find((own) => own.localService) ?? voices[0] ?? null;
  const onerror = ({ error }) => ["interrupted", "canceled"].includes(error) || refuse();
  speech.cancel();
  speech.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: voice?.lang ?? language, voice, onerror }));
}

export const speaker = (name, text, language) => speech && link(name, ({ target }) => say(text, language, target));
