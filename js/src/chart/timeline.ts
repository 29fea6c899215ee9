import { count, h, plural, setText } from "../dom";
import type { ChartNotes, Side } from "../kernel/charts";
import type { Labeller } from "../pane/labeller";
import { type Chart, type Contents, isOriginal } from "./chart";

const SVG = "http://www.w3.org/2000/svg";
/** The top and the bottom of each kind of tick. Hits for stand above the line and hits against below it. */
const TICKS = { note: [8, 14], for: [1, 11], against: [11, 20], current: [0, 22] } as const;

/** A line above the note: where it lies among the others of its chart, and which of those have hits. */
export function timeline(chart: Chart, labeller: Labeller): HTMLElement {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", "-0.015 0 1.03 22");
  picture.setAttribute("preserveAspectRatio", "none");
  const [place, from, to, unseen] = [h("span"), h("small"), h("small"), h("strong")];
  // The list of the chart says the same to a screen reader.
  const track = h("div", { class: "sw-track-of-time", "aria-hidden": "true" }, from, picture, to);
  const element = h("div", { class: "sw-timeline", hidden: "" }, place, track, unseen);
  let places: number[] = [];

  const nearest = ({ clientX }: MouseEvent) => {
    const { left, width } = picture.getBoundingClientRect();
    const distances = places.map((at) => Math.abs(at + 0.015 - (1.03 * (clientX - left)) / width));
    return distances.indexOf(distances.reduce((one, other) => Math.min(one, other), 1));
  };
  picture.addEventListener("pointermove", (event) => {
    const [notes, at] = [chart.contents.value?.notes, nearest(event)];
    track.title = [notes?.kinds[at], notes?.dates[at]].filter(Boolean).join(", ");
  });
  picture.addEventListener("click", (event) => {
    const id = chart.contents.value?.notes.ids[nearest(event)];
    if (id !== undefined) labeller.open(id);
  });

  const countUnseen = () => {
    const contents = chart.contents.value;
    const left = contents ? chart.unseen(contents).length : 0;
    setText(unseen, left ? `${plural(left, "hit")} unseen` : "");
  };
  const draw = () => {
    const [size, contents] = [labeller.shown.value?.note?.chart_size ?? 1, chart.contents.value];
    element.hidden = size < 2;
    setText(place, contents ? `Note ${count(contents.current + 1)} of ${count(size)}` : plural(size, "note"));
    const days = contents?.notes.dates.flatMap((date) => date?.slice(0, 10) ?? []) ?? [];
    setText(from, days[0] ?? "");
    setText(to, days.at(-1) === days[0] ? "" : (days.at(-1) ?? ""));
    places = contents ? spread(contents.notes) : [];
    picture.replaceChildren(path("line", "M0 11H1"), ...(contents ? ticks(contents, places) : []));
    countUnseen();
  };
  labeller.shown.watch(draw);
  chart.contents.watch(draw);
  chart.seen.watch(countUnseen);
  return element;
}

/** From 0 to 1, by date if all notes have one and they differ, or else evenly. */
function spread({ dates }: ChartNotes): number[] {
  const times = dates.map((date) => Date.parse(date ? `${date.replace(" ", "T")}${date[10] ? "Z" : ""}` : ""));
  const [first = 0, span] = [times[0], (times.at(-1) ?? 0) - (times[0] ?? 0)];
  return times.map((time, at) => (span > 0 ? (time - first) / span : at / (times.length - 1)));
}

function ticks({ found, current }: Contents, places: number[]): SVGElement[] {
  const withHits = (wanted: Side) =>
    (found?.places ?? [])
      .filter((place) => place[3] === wanted && isOriginal(found, place))
      .map(([note]) => places[note] ?? 0);
  const tick = (kind: keyof typeof TICKS, at: number[]) => {
    const apart = new Set(at.map((x) => x.toFixed(3)));
    return path(kind, [...apart].map((x) => `M${x} ${TICKS[kind][0]}V${TICKS[kind][1]}`).join(""));
  };
  const here = tick("current", places.slice(current, current + 1));
  return [here, tick("note", places), tick("for", withHits("for")), tick("against", withHits("against"))];
}

function path(kind: string, shape: string): SVGElement {
  const element = document.createElementNS(SVG, "path");
  element.dataset.kind = kind;
  element.setAttribute("d", shape);
  return element;
}
