// The messages between browser and kernel. src/satwidget/widgets/messages.py has the same shapes.

export interface Note {
  id: string;
  text: string | null;
  score: number | null;
  details: [name: string, value: string][];
  rank: number;
  label: string | null;
  comment: string;
  deferred: boolean;
  revision: number;
  group_size: number;
}

export interface HistoryRow {
  id: string;
  rank: number;
  label: string | null;
  about: string;
}

export interface Queue {
  revision: number;
  next: Note | null;
}

export interface Setup {
  review: string;
  labels: [name: string, positive: boolean][];
  criteria: string;
  keywords: string[];
  unit: string;
  grouped: boolean;
}

export interface Point {
  rank: number;
}

export interface Stop {
  threshold: number;
  rank: number;
  left: number;
}

export interface Overview {
  revision: number;
  setup: Setup;
  state: "continue" | "likely" | "confirmed";
  message: string;
  figures: string;
  remarks: string[];
  threshold: number;
  source: "reference" | "forecast" | "none";
  gain: Point[];
  saturation: Point[];
  stops: Stop[];
}

export type ChartName = "found" | "precision" | "saturation";

type Nothing = Record<string, never>;

/** For each type of request, its arguments and its result. */
export interface Requests {
  hello: [{ view: string }, { setup: Setup; queue: Queue | null }];
  goodbye: [{ view: string }, null];
  decide: [{ id: string; label: string | null; comment: string; revision: number }, Queue];
  undo: [Nothing, { note: Note | null; queue: Queue }];
  threshold: [{ threshold: number }, number];
  note: [{ id: string }, Note];
  rank: [{ rank: number }, Note];
  group: [{ rank: number }, Note[]];
  history: [{ count: number; label: string | null; deferred: boolean }, HistoryRow[]];
  charts: [Nothing, Record<ChartName, object>];
  figure: [Nothing, object];
  vega: [Nothing, string];
}

export type Reply = { request: string; result: unknown } | { request: string; error: string };
export type Push = { overview: Overview; queue: Queue | null } | { fault: string };
