// What has happened to the machine, and the sensors that fail most, for the operator's page.

import { $, html, redraw } from "./dom.js";
import { capitalised, facts, say } from "./words.js";

export function showHistory(history) {
  const { events = [], sensors = [] } = history ?? {};
  redraw($("#events"), events, () => events.length
    ? html("ol", {}, events.map(line))
    : html("p", { class: "muted" }, say("operator.no_history")));
  $("#failing").hidden = facts.sensors === "none";
  redraw($("#worst"), sensors, () => sensors.length
    ? sensorsTable(sensors)
    : html("p", { class: "muted" }, say("operator.no_failing")));
}

const line = (event) =>
  html("li", {},
    html("time", { class: "muted" }, event.date.slice(5)),
    html("span", {}, event.kind === "fault" && code(event.subject), " ", describe(event)));

const code = (kind) => html("span", { class: "code" }, facts.codes[kind] ?? kind);

function describe({ kind, subject, value, source, times }) {
  if (kind === "boot") return say(`history.boot_${subject}`);
  if (kind === "pulse") return say("history.pulse");
  if (kind === "change") {
    const change = say(`history.${subject}`, { value });
    return say("history.change", { change, source: say(`history.${source}`) });
  }
  const fault = capitalised(say(`fault.${subject}`, { where: value }));
  if (kind === "mended") return say("history.mended", { fault });
  return times > 1 ? say("history.again", { fault, times }) : fault;
}

const sensorsTable = (sensors) =>
  html("table", {},
    html("thead", {}, html("tr", {}, ["square", "times", "last"].map((key) =>
      html("th", { scope: "col" }, say(`operator.${key}`))))),
    html("tbody", {}, sensors.map(({ square, times, fault, date }) =>
      html("tr", {},
        html("td", {}, square),
        html("td", {}, String(times)),
        html("td", {}, code(fault), " ", date.slice(5, 16))))));
