// The messages of the pages that need no code, in src/satwidget/app/.

import type { CodebookDraft } from "./codebook";
import type { Nothing } from "./protocol";
import type { GoalDraft } from "./sample";

export interface Site {
  key: string;
  folder: string;
  first: string | null;
  account: string;
  codebook: CodebookDraft;
}

export interface FolderEntry {
  name: string;
  title: string;
  is_review: boolean;
  is_folder: boolean;
}

export interface Standing {
  state: "continue" | "likely" | "confirmed";
  message: string;
  figures: string;
  reviewers: string[];
}

/** What is null or left out, the file has to show. */
export interface FileOptions {
  sheet?: string[] | null;
  header?: boolean | null;
  encoding?: string | null;
  dayfirst?: boolean | null;
  decimal?: string | null;
  quotes?: boolean | null;
}

export type Role = "id" | "text" | "score" | "group" | "patient" | "date" | "kind" | "line";

/** A column's name, false for "there is none", or null while that is open. */
export type Column = string | false | null;

export type Mode = "notes" | "groups" | "charts" | "patients";

export interface Reading {
  options: FileOptions;
  mode: Mode;
  columns: Partial<Record<Role, Column>>;
  more_text: string[];
  keep: string[];
}

export interface Question {
  about: Role | keyof FileOptions | "keep" | "model" | "predicted" | "cutoff" | "";
  problem: string;
  cure: string;
  /** The column that it is about, or "". */
  column: string;
}

export interface FirstNote {
  text: string;
  details: [title: string, value: string][];
  receipt: string[];
  is_cut: boolean;
}

export interface Preview {
  reading: Reading;
  sheets: string[];
  columns: string[];
  note: FirstNote | null;
  question: Question | null;
  first_row: string[];
}

export interface ValidationDraft {
  predicted: string[];
  /** By column. */
  cutoffs: Record<string, string>;
  goal: GoalDraft;
}

export interface Started {
  question: Question | null;
  receipt: string[] | null;
}

export interface Opened {
  reviewer: string;
  workbench: string;
  rows: [by: string, called: string][];
  takes_notes: boolean;
}

export interface Update {
  file: string;
  stamp: string;
  is_newer: boolean;
  new: number;
  missing: number;
  receipt: string[];
  question: Question | null;
  sheets: string[];
}

export interface DownloadedFile {
  name: string;
  /** In Base64. */
  content: string;
}

export interface Download {
  files: DownloadedFile[];
  summary: string;
}

export type FileLayout = "excel" | "csv" | "redcap";

export interface AppRequests {
  site: [Nothing, Site];
  entries: [Nothing, FolderEntry[]];
  entry: [{ name: string }, FolderEntry];
  standing: [{ name: string }, Standing];
  preview: [{ name: string; reading: Reading }, Preview];
  start: [
    {
      name: string;
      reviewer: string;
      reading: Reading;
      codebook: CodebookDraft;
      target: string;
      model: string;
      validation: ValidationDraft | null;
    },
    Started,
  ];
  open: [{ name: string; reviewer: string }, Opened];
  leave: [Nothing, null];
  update: [{ name: string; options: FileOptions; seen: string | null }, Update | null];
  files: [Nothing, string[]];
  compare: [{ name: string; file: string; options: FileOptions }, Update];
  add_notes: [{ file: string; options: FileOptions }, string[]];
  import_labels: [{ file: string; reviewer: string }, string[]];
  undo_imports: [Nothing, number];
  download_labels: [{ by: string; layout: FileLayout; offset: number }, Download];
  download_both_labels: [{ offset: number }, Download];
  download_report: [{ offset: number }, Download];
}
