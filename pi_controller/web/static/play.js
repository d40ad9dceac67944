// The online edition: the board referees, and a move is made by tapping squares.

import { Board } from "./board.js";
import { $, $$, figure, html, setText } from "./dom.js";
import * as maze from "./maze.js";
import { LEVELS, about, modesWhere } from "./modes.js";
import { piezo } from "./piezo.js";
import { scoreboard } from "./scoreboard.js";
import { connect } from "./socket.js";
import { capitalised, facts, say, sayHint, sayName } from "./words.js";

const FACES = { wit: ["wit"], monsters: ["red", "blue"], both: ["wit", "pink"] };
const KEYS = {
  Space: "roll", KeyR: "roll", KeyU: "undo",
  ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right",
};
const SPEAKS_OF_THE_CONSOLE = [
  "walk_wit", "steer_wit", "steer_monster", "use_the_joystick", "finish_the_move",
  "offer", "throw_or_spend",
];
// A square is 15 pixels wide on a phone, so a tap near a legal square means that square.
const FINGER_REACH = 1.4;

const board = new Board($("#board"), say("play.board"));
const showScore = scoreboard($("#score"));
const link = connect({ status: showStatus, sound: piezo($("#sound")) });
const setup = $("#setup");
let targets = [];
let playing = null;

const refereed = (computer) =>
  modesWhere(({ page, opponent }) => page === "play" && opponent === computer)[0];

function showStatus(status) {
  const { report } = status;
  if (playing === null) preset(status);
  playing = about(status.mode).page === "play";
  const moving = playing && !report.computer && !status.view.ring?.tumbling;
  const next = moving ? report.steps.map(maze.at) : [];
  targets = moving ? [...next, ...report.ends.map(maze.at)] : [];
  board.show(status);
  board.placeAll(report.game);
  for (const square of maze.squares) {
    board.square(square).classList.toggle("next", next.includes(square));
  }
  showScore(status);
  $("#game").hidden = !playing;
  $("#start").classList.toggle("primary", !playing || status.stage === "over");
  $("[data-tap=roll]").classList.toggle("primary", !report.mover && !report.computer);
  $("#power").hidden = !(moving && report.game.saved_powers && !report.mover);
  setText($("#hint"), hintFor(status));
}

function hintFor({ view, report }) {
  if (view.hint.key === "roll_too_soon") return say("play.too_soon");
  if (!SPEAKS_OF_THE_CONSOLE.includes(view.hint.key)) return sayHint(view.hint);
  return report.mover
    ? say("play.tap", { steps: report.steps_left })
    : capitalised(say("hint.throw", { side: report.game.turn }));
}

function preset({ mode, preferences }) {
  setup.side.value = mode === refereed(false) ? "both" : preferences.side;
  setup.level.value = preferences.level;
  setup.onchange();
}

const tap = (button) => link.send({ type: "tap", button });
const step = (square) => playing && link.send({ type: "play", words: ["step", maze.label(square)] });

function choice(name, value, ...shown) {
  return html("label", { class: "button" }, html("input", { type: "radio", name, value }), shown);
}

$("#sides").append(...Object.entries(FACES).map(([side, faces]) =>
  choice("side", side, html("span", {}, faces.map((name) => figure(name))), say(`play.${side}`))));
$("#levels").append(...LEVELS.map((level) => choice("level", level, capitalised(sayName(level)))));
$("#game").hidden = true;
// A real board has a piezo of its own.
$(".sound").hidden = !facts.simulator;
$(".sound").onclick = (event) => event.detail && setTimeout(() => $("#sound").blur());

setup.onchange = () => ($("#level-choice").disabled = setup.side.value === "both");
setup.onsubmit = async (event) => {
  event.preventDefault();
  const side = setup.side.value;
  const game = side === "both"
    ? { mode: refereed(false) }
    : { mode: refereed(true), side, level: setup.level.value };
  if (!(await link.send({ type: "start", ...game }))) return;
  document.activeElement.blur();
  scrollTo(0, 0);
};

board.useKeyboard(step);
board.element.onclick = (event) => {
  const square = board.nearest(event, targets, FINGER_REACH) ?? board.nearest(event);
  if (square !== null) step(square);
};

for (const button of $$("[data-tap]")) {
  button.onclick = () => tap(button.dataset.tap);
  button.onmousedown = (event) => event.preventDefault();
}

addEventListener("keydown", (event) => {
  const taken = event.target.closest(event.code === "Space" ? "button, a, form" : "form");
  if (!playing || taken || !(event.code in KEYS)) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) tap(KEYS[event.code]);
});
