import { classify, load } from "./model.js";

const UNSURE = 0.6;
const $ = (id) => document.getElementById(id);
const percent = (share) => `${Math.min(Math.round(100 * share), 99)}%`;
const { models, runtimeBytes, mostBytes } = await (await fetch("models.json")).json();
let model;
let session;

/** Strings go in as text nodes, never as HTML. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function show(answer, detail, scores = []) {
  $("answer").textContent = answer;
  $("detail").textContent = detail;
  const rows = scores
    .sort((a, b) => b[1] - a[1])
    .map(([label, value]) => {
      const name = element("bdi", {}, model.names[label]);
      return element("li", {}, name, element("meter", { value }), percent(value));
    });
  $("scores").replaceChildren(...rows);
}

async function update() {
  const [asked, text] = [session, $("text").value];
  if (!asked) return;
  if (new Blob([text.normalize("NFKC")]).size > mostBytes) {
    return show("Too long", `Paste at most ${mostBytes / 1e6} MB.`);
  }
  const { label, confidence, scores } = await classify(asked, text);
  if (asked !== session) return;
  if (label !== "und") {
    const doubt = confidence < UNSURE ? " That is unsure: more text would help." : "";
    show(model.names[label], `${label}, with ${percent(confidence)} confidence.${doubt}`, scores);
  } else if (scores.some(([, value]) => value > 0)) {
    show("No answer", `und, for undetermined: this does not look like ${model.language}.`);
  } else {
    show("No words yet", "Links, @mentions, numbers and emoji do not count.", scores);
  }
}

function write(text) {
  $("text").value = text;
  update();
}

async function choose(chosen) {
  const text = $("text").value;
  const isOwnText = text && !model?.samples.some((sample) => sample.text === text);
  [model, session] = [chosen, undefined];
  for (const [index, button] of [...$("models").children].entries()) {
    button.setAttribute("aria-pressed", models[index] === model);
  }
  const samples = model.samples.map(({ title, text }) =>
    element("button", { onclick: () => write(text) }, title),
  );
  $("samples").replaceChildren(...(samples.length ? ["Try:", ...samples] : []));
  $("licence").textContent = model.licence;
  $("credit").replaceChildren(...model.credit.map((line) => element("li", {}, line)));
  if (!isOwnText) write(model.samples[0]?.text ?? "");

  show("Loading", `The model for ${model.language} is downloaded once, and runs on this device.`);
  $("progress").hidden = false;
  $("progress").removeAttribute("value");
  const onProgress = (value) => model === chosen && Object.assign($("progress"), { value });
  const [{ value, reason }] = await Promise.allSettled([load(chosen, runtimeBytes, onProgress)]);
  if (model !== chosen) return;
  $("progress").hidden = true;
  session = value;
  if (reason) show("The model did not load", `${reason.message}. Pick it again to retry.`);
  update();
}

$("models").append(
  ...models.map((its) => element("button", { onclick: () => choose(its) }, its.language)),
);
$("text").addEventListener("input", update);
choose(models[0]);
