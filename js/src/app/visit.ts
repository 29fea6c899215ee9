import type { Host } from "@anywidget/types";
import type { FileOptions, FolderEntry, Reading, Site, ValidationDraft } from "../kernel/app";
import type { CodebookDraft } from "../kernel/codebook";
import type { Connection } from "../kernel/connection";
import { Stored } from "../storage";

/** The start page, an entry's form or choice of reviewer, or with a reviewer its workbench. */
export interface Place {
  name: string | null;
  reviewer?: string;
}

/** What is said at the top of a page, about how one came there. */
export interface Notice {
  words: string;
  lines?: string[];
}

/** What every page is given. Its signal ends with the page. */
export interface Visit {
  kernel: Connection;
  host: Host;
  site: Site;
  signal: AbortSignal;
  go(place: Place, notice?: Notice): void;
}

export interface FormDraft {
  reviewer: string;
  reading: Reading;
  codebook: CodebookDraft;
  target: string;
  model: string;
  validates: boolean;
  validation: ValidationDraft;
}

export const lastName = new Stored<string>("name");

/** What the browser remembers of one review. None of it is a note or an id. */
export function memoryOf(site: Site, entry: FolderEntry) {
  const key = `${site.key}:${entry.title}`;
  return {
    draft: new Stored<FormDraft>(`${key}:draft`, "sessionStorage"),
    reviewer: new Stored<string>(`${key}:reviewer`),
    options: new Stored<FileOptions>(`${key}:options`),
    /** The stamp of the file of notes, as of when there was nothing more to say about it. */
    seen: new Stored<string>(`${key}:seen`),
  };
}
