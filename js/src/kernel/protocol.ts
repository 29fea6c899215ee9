// The messages between browser and kernel. The dataclasses in src/satwidget/widgets/ have the same fields,
// which a test checks.

import type { AnnotatorRequests } from "./annotating";
import type { AppRequests } from "./app";
import type { Card } from "./cards";
import type { ChartNotes, Passages } from "./charts";
import type { CodebookRequests } from "./codebook";
import type { Asked, Typed, Values } from "./fields";
import type { Sample, SampleRequests } from "./sample";
import type { Query, Results, SearchChoices } from "./searching";

export interface Vote {
  reviewer: string;
  label: string | null;
  comment: string;
  fields: Values;
}

/** Each list is in the order of the text. */
export interface Layout {
  marks: [start: number, end: number, against: boolean][];
  headings: [start: number, end: number, needsNewLine: boolean][];
  /** Text that is copied forward, and the note that has the same. */
  folds: [start: number, end: number, source: string][];
}

export interface Draft {
  comment: string;
  fields: Values;
}

export interface Deciding {
  id: string;
  title: string;
}

/** The other notes with a note's text. */
export interface Copies {
  /** The labels that people gave them, the one for all of them, and how many would take that. */
  labels: string[];
  label: string | null;
  takers: number;
}

/** What a model offers on a note. Its verdict has to be asked for. */
export interface Suggested {
  model: string;
  quote: Span | null;
  fields: Values;
}

export interface Note {
  id: string;
  text: string | null;
  layout: Layout;
  date: string | null;
  kind: string | null;
  score: number | null;
  details: [name: string, value: string][];
  /** Withheld, like the score, while an audit has to stay unmarked. */
  rank: number | null;
  label: string | null;
  comment: string;
  deferred: boolean;
  revision: number;
  /** Who gave the label, if that was somebody else. */
  reviewer: string | null;
  fields: Values;
  votes: Vote[];
  disputed: boolean;
  /** Whether one of its two labels is this reviewer's, and whether it is queued to be checked again. */
  is_party: boolean;
  recheck: boolean;
  /** What tells its record and its chart from others. */
  record: string;
  chart: string;
  chart_size: number;
  /** The note on which its group was labelled, or by which its patient was found, if that is another. */
  deciding: Deciding | null;
  /** In a group, the note on which each of `votes` was given. */
  voted_on: Deciding[];
  /** What was typed with a label that has been undone. */
  taken_back: Draft | null;
  card: Card | null;
  suggested: Suggested | null;
}

export interface HistoryRow {
  id: string;
  rank: number | null;
  title: string;
  about: string;
}

export interface Queue {
  revision: number;
  next: Note | null;
  /** Why there is none, and whether asking again may bring one. */
  why_none: string;
  retry: boolean;
  adjudicating: boolean;
}

export interface Setup {
  review: string;
  labels: [name: string, positive: boolean][];
  criteria: string;
  has_keywords: boolean;
  has_keywords_against: boolean;
  fields: Asked;
  unit: string;
  grouped: boolean;
  finds_patients: boolean;
  has_charts: boolean;
  /** Whether its charts are those of whole patients, and so want room beside the note. */
  whole_charts: boolean;
  scored: boolean;
  explains: boolean;
  cards: boolean;
}

export interface Welcome {
  setup: Setup;
  queue: Queue | null;
}

export interface Undo {
  note: Note | null;
  queue: Queue;
}

export interface Why {
  phrases: Span[];
  remark: string;
}

/** As the browser counts, where an emoji is two. */
export type Span = [start: number, end: number];

export interface KeywordStatus {
  status: string | null;
  /** Where the words are that gave it. */
  cue: Span | null;
}

export interface Statuses {
  english: boolean;
  keywords: KeywordStatus[];
}

export interface Problem {
  name: string;
  status: string;
  cue: string | null;
  onset: string | null;
  evidence: Span[];
}

export interface Point {
  rank: number;
}

export interface Stop {
  threshold: number;
  rank: number;
  left: number;
  hours: number | null;
  confirmed_rank: number;
  confirmed_left: number;
  confirmed_hours: number | null;
}

export interface DepthPrice {
  depth: number;
  left: number | null;
  hours: number | null;
}

export interface Choice {
  kind: "everything" | "depth" | "known cases";
  depth: number | null;
  cases: number | null;
  records: number;
  hours: number;
  is_current: boolean;
  title: string;
  price: string;
}

export type AuditMode = number | "auto";

export interface Finding {
  topic: string;
  tone: "unused" | "fine" | "warning";
  text: string;
}

export interface LabelRecall {
  label: string;
  found: number;
  recall_estimate: number;
  recall_low: number;
  recall_high: number;
  recall_bound: number;
}

export interface Cost {
  target: number;
  proof: "none" | "audit" | "known cases";
  notes: number | null;
  hours: number | null;
  money: number | null;
  known_cases: number | null;
  fits: boolean | null;
}

export interface RuleResult {
  rule: string;
  records: number | null;
  found: number | null;
  recall_among_read: number | null;
}

export interface Member {
  reviewer: string;
  labelled: number;
  second_labels: number;
  adjudicated: number;
  rechecked: number;
  hours: number;
  reading: boolean;
}

export interface Team {
  you: string;
  members: Member[];
  summary: string;
  /** For each two reviewers, with the headings in the first row and the first column. */
  confusions: { caption: string; rows: string[][] }[];
  disputed: number;
}

export interface Overview {
  revision: number;
  setup: Setup;
  state: "continue" | "likely" | "confirmed";
  message: string;
  figures: string;
  remarks: string[];
  choices: Choice[];
  /** How many labels hold up the stop, since the criteria have changed. */
  outdated: number;
  to_recheck: number;
  total: number;
  /** A validation has this, and a search has all from here to `audit`. */
  sample: Sample | null;
  threshold: number;
  depth: number;
  confirmed_depth: number;
  takes_known_cases: boolean;
  source: "reference" | "forecast" | "none";
  gain: Point[];
  saturation: Point[];
  stops: Stop[];
  depths: DepthPrice[];
  findings: Finding[];
  by_label: LabelRecall[];
  audit: AuditMode;
  seconds_per_record: number | null;
  team: Team;
  agreement: object[];
}

export type ChartName = "found" | "precision" | "saturation" | "agreement" | "narrowing" | "cutoff";

export interface Player {
  title: string;
  is_playing: boolean;
}

export type Nothing = Record<string, never>;

/** For each type of request, its arguments and its result. */
export interface Requests extends AnnotatorRequests, AppRequests, CodebookRequests, SampleRequests {
  hello: [{ view: string }, Welcome];
  goodbye: [{ view: string }, null];
  decide: [
    { id: string; label: string | null; comment: string; fields: Typed; revision: number; copies: boolean },
    Queue,
  ];
  refresh: [Nothing, Queue];
  queue: [{ adjudicating: boolean }, Queue];
  undo: [Nothing, Undo];
  threshold: [{ threshold: number }, number];
  note: [{ id: string }, Note];
  why: [{ id: string }, Why];
  verdict: [{ id: string }, number | null];
  statuses: [{ id: string; keywords: Span[] }, Statuses];
  problems: [{ id: string }, { rows: Problem[]; confirmed: boolean; english: boolean }];
  rank: [{ rank: number }, Note];
  depth: [{ depth: number }, number];
  audit: [{ mode: AuditMode }, null];
  known: [{ ids: string }, null];
  plan: [Record<string, number>, { advice: string[]; costs: Cost[] }];
  backtest: [Nothing, { caption: string; rules: RuleResult[]; chart: object }];
  chart: [{ id: string }, ChartNotes];
  passages: [{ id: string }, Passages];
  copies: [{ id: string }, Copies];
  search: [Query, Results];
  filters: [Nothing, SearchChoices];
  matches: [{ id: string; query: string }, Span[]];
  history: [{ count: number; label: string | null; deferred: boolean }, HistoryRow[]];
  dock: [Nothing, null];
  charts: [Nothing, Record<ChartName, object>];
  figure: [Nothing, object];
  player: [Nothing, Player];
  play: [Nothing, null];
  pause: [Nothing, null];
  ending: [Nothing, string];
  vega: [Nothing, string];
  echo: [Nothing, null];
  missed: [{ pushes: number; requests: string[] }, Message[]];
}

/** A field or a column that a refusal is about. */
export type Subject = [name: string, repeat: number];

/** With `later`, a thread has the request, and will send another reply. */
type Reply = { request: string } & ({ result: unknown } | { error: string; subjects: Subject[] } | { later: true });

/** `pushes` is how many the widget has sent so far. */
export type Message = { pushes: number } & (Reply | { news: Push });

/** What the kernel says unasked: the latest overview, or else why there is none. */
export interface Push {
  overview: Overview | null;
  fault: string;
  /** No more will come unless the view says hello again. */
  dismissed: boolean;
}
