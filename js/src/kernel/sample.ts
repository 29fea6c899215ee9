// The messages about a validation's sample, in src/satwidget/widgets/sample_messages.py.

import type { Nothing } from "./protocol";

export interface Measure {
  name: string;
  estimate: number | null;
  low: number;
  high: number;
  words: string;
}

export interface AtCutoff extends Measure {
  cutoff: number;
  flagged: number;
}

export interface Algorithm {
  name: string;
  measures: Measure[];
  /** The flagged above, and the positive to the left. */
  table: (number | null)[][];
  narrowing: object[];
  cutoff: number | null;
  by_cutoff: AtCutoff[];
}

export interface Difference {
  title: string;
  measures: Measure[];
}

export interface Sample {
  read: number;
  confidence: string;
  algorithms: Algorithm[];
  differences: Difference[];
}

export interface GoalDraft {
  size: string;
  width: string;
  measure: string;
}

export interface PlannedSize {
  charts: number;
  hours: number;
  ppv: number;
  sensitivity: number;
  prevalence: number;
}

export interface SamplePlan {
  goal: GoalDraft;
  size: number;
  rows: PlannedSize[];
}

export interface ErrorRow {
  id: string;
  algorithm: string;
  is_false_positive: boolean;
  name: string;
  label: string;
  comment: string;
}

export interface SampleRequests {
  sample_plan: [Nothing, SamplePlan];
  resize: [GoalDraft, null];
  errors: [Nothing, ErrorRow[]];
}
