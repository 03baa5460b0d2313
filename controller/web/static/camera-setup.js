// The page of `calibrate --camera`. The program holds the set-up, so a reload loses nothing.
import { drawLines, PictureMarks } from "./camera-marks.js";
import { byId, enable, make, onPress, say } from "./dom.js";

/**
 * @typedef {object} SetupNews
 * @property {string} rig
 * @property {string[]} pegs
 * @property {string} camera
 * @property {{ name: string, source: string }[]} cameras
 * @property {string} cameraFault
 * @property {string} picture a JPEG, in base 64
 * @property {[number, number] | null} size
 * @property {import("./camera-marks.js").PegMarks} marks
 * @property {string} pegOrder
 * @property {string} sideQuestion
 * @property {string} side
 * @property {string} sideFault
 * @property {boolean} named
 * @property {boolean} fitted
 * @property {string} markFault
 * @property {import("./camera-marks.js").DrawnLine[]} lines
 * @property {Record<string, number[]>} stacks
 * @property {string[]} taught
 * @property {string[]} wanted
 * @property {string} teachingFault
 * @property {boolean} ready
 * @property {string[]} advice
 * @property {string | null} seen
 * @property {string} why
 */

const POLL_MS = 200;
const SIDES = ["left", "right", "top", "bottom"];
const GONE = "hanoi-arm doesn't answer. Look at its terminal.";
const sourceField = /** @type {HTMLInputElement} */ (byId("source"));
const positionField = /** @type {HTMLInputElement} */ (byId("position"));
const marks = new PictureMarks(() => {
  if (marks.places.length && !marks.next) order({ do: "mark", pegs: marks.byPeg });
});
let saved = false;
let offered = ""; // the position that the page last put in its field
let orders = Promise.resolve(true); // They go one at a time, so that none overtakes another.
let changes = 0; // counts each order's start and end, so that news from before either is dropped

/** Resolves to whether it was obeyed. @param {Record<string, unknown>} what */
function order(what) {
  changes++;
  orders = orders.then(async () => {
    try {
      const body = JSON.stringify(what);
      const reply = await fetch(`/order${location.search}`, { method: "POST", body });
      say("fault", reply.ok ? "" : await reply.text());
      return reply.ok;
    } catch {
      say("fault", GONE);
      return false;
    } finally {
      changes++;
    }
  });
  return orders;
}

/** Leaves the buttons alone unless they have changed, so that a click isn't lost between two.
 * @param {string} id @param {[string, Record<string, unknown>][]} buttons */
function offer(id, buttons) {
  const place = byId(id);
  if (place.dataset.offered === JSON.stringify(buttons)) return;
  place.dataset.offered = JSON.stringify(buttons);
  place.replaceChildren(
    ...buttons.map(([name, what]) => {
      const button = make("button", "", name);
      button.addEventListener("click", () => order(what));
      return button;
    }),
  );
}

/** @param {SetupNews} news */
function promptFor(news) {
  if (!news.camera || news.cameraFault) return "Choose the camera.";
  if (!news.size) return `Opening ${news.camera}…`;
  if (marks.next) return `Click ${marks.next}. ${news.pegOrder}`;
  if (news.fitted && !news.side) return `${news.sideQuestion} Press one of the four arrows.`;
  if (!news.named || news.teachingFault) return "Put right what is written in red.";
  if (news.wanted.length && news.taught.length < 3) {
    const choice = news.ready ? " Or save now." : "";
    return `Set the discs out as they are drawn, and press Teach.${choice}`;
  }
  return "Move some discs, and see that it reads them. Then press Save.";
}

/** @param {SetupNews} news */
function showSetup(news) {
  if (!marks.pegs.length) marks.take(news.pegs, news.marks);
  if (news.size) marks.resize(news.size);
  byId("picture").setAttribute("href", news.picture && `data:image/jpeg;base64,${news.picture}`);
  byId("view").classList.toggle("stale", Boolean(news.cameraFault));
  drawLines(news.lines);
  say("prompt", promptFor(news));
  say("rig", news.rig);
  say("camera", news.camera && `Using ${news.camera}.`);
  offer(
    "cameras",
    news.cameras.map(({ name, source }) => [name, { do: "choose", source }]),
  );
  say("camera-fault", news.cameraFault);
  say("side-question", news.sideQuestion);
  for (const side of SIDES) byId(side).setAttribute("aria-pressed", String(side === news.side));
  say("side-fault", news.sideFault);
  say("mark-fault", news.markFault);
  byId("advice").replaceChildren(...news.advice.map((text) => make("li", "", text)));
  // Once all that is wanted has been taught, the drawn discs follow the reading.
  const next = (news.taught.length < 3 && news.wanted[0]) || news.seen || offered;
  if (positionField.value === offered) positionField.value = offered = next;
  const stacks = news.pegs.filter((peg) => news.stacks[peg].length);
  say("stacks", stacks.map((peg) => `On ${peg}: ${news.stacks[peg].join(", ")}.`).join(" "));
  offer(
    "taught",
    news.taught.map((position) => [`Forget ${position}`, { do: "forget", position }]),
  );
  say("teaching-fault", news.teachingFault);
  const unread = news.why ? `It can't see. ${news.why}` : "It reads once it knows two positions.";
  say("seen", news.seen === null ? unread : `It sees ${news.seen || "an empty board"}.`);
  enable("teach", news.named && !marks.next);
  enable("save", news.ready && !marks.next);
}

async function pollSetup() {
  await orders;
  const before = changes;
  try {
    const position = encodeURIComponent(positionField.value);
    const reply = await fetch(`/news${location.search}&position=${position}`);
    const news = await reply.json();
    if (saved) return;
    if (before === changes) showSetup(news);
    if (byId("fault").textContent === GONE) say("fault", "");
  } catch {
    await orders; // It may have ended because it has saved.
    if (saved) return;
    say("fault", GONE);
    byId("view").classList.add("stale");
  }
  setTimeout(pollSetup, POLL_MS);
}

async function chooseTyped() {
  // The field is emptied, since a URL may hold a password.
  if (await order({ do: "choose", source: sourceField.value })) sourceField.value = "";
}

onPress("choose", chooseTyped);
sourceField.addEventListener("keydown", ({ key }) => key === "Enter" && chooseTyped());
onPress("again", () => {
  marks.take(marks.pegs, {});
  order({ do: "mark", pegs: {} });
});
for (const side of SIDES) onPress(side, () => order({ do: "side", side }));
onPress("teach", async () => {
  const position = positionField.value;
  say("prompt", "Learning…");
  if (await order({ do: "teach", position })) offered = position;
});
onPress("save", () => {
  orders = order({ do: "save" }).then((obeyed) => {
    if (obeyed) {
      saved = true;
      say("prompt", "Saved. You can close this page.");
      byId("steps").inert = byId("view").inert = true;
    }
    return obeyed;
  });
});
pollSetup();
