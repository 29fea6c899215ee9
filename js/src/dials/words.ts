import { count, duration, percent } from "../dom";
import type { Overview, Stop } from "../kernel/protocol";
import type { Setting } from "./dial";

export const spokenThreshold = ({ value }: Setting): string =>
  `${percent(value)} of positives may be left: a target of ${percent(1 - value)}`;

export const shortDepth = ({ value, overview }: Setting): string =>
  `${value < overview.total ? "top" : "all"} ${count(value)}`;

export function spokenDepth(setting: Setting): string {
  const { total, setup } = setting.overview;
  if (setting.value >= total) return `The stop is about all ${count(total)} ${setup.unit}`;
  return `The stop is about the top ${count(setting.value)} ${setup.unit}, and nothing is proven below them`;
}

export const stopAt = ({ value, overview }: Setting): Stop | undefined =>
  overview.stops.find(({ threshold }) => Math.abs(threshold - value) < 1e-9);

/** When the target is expected to be reached and confirmed. A depth that is not saved yet has only its price. */
export function expectation(threshold: Setting, depth: Setting): string {
  const stop = stopAt(threshold);
  if (threshold.overview.outdated) return "The expected stop shows once the earlier labels are kept or checked.";
  if (!stop) return "The expected stop shows once the labels allow a forecast.";
  if (depth.value !== depth.overview.depth) return price(depth.value, depth.overview);
  const [reach, proof] = [toGo(stop.left, stop.hours), toGo(stop.confirmed_left, stop.confirmed_hours)];
  if (!reach && !proof) return `Confirmed.\nIt was probably reached by rank ${count(stop.rank)}.`;
  return [
    reach ? `To reach it: ${reach}, by rank ${count(stop.rank)}.` : `Probably reached, by rank ${count(stop.rank)}.`,
    proof ? `To confirm it: ${proof} (${count(stop.confirmed_rank)} in all).` : "Confirmed.",
  ].join("\n");
}

function price(depth: number, overview: Overview): string {
  const row = overview.depths.find((one) => one.depth === depth);
  const proof = row && toGo(row.left ?? 0, row.hours);
  return proof ? `To confirm this depth: ${proof}.` : "This depth is confirmed already.";
}

function toGo(left: number, hours: number | null): string | null {
  return left ? `${count(left)} to read${hours === null ? "" : `, ${duration(hours)}`}` : null;
}
