import { type Answers, areAlike, type Entry } from "./answers";

interface Proposal {
  entry: Entry;
  state: "open" | "accepted" | "rejected";
}

/** A model's values for one note, and what the reviewer has made of each. An open one is shown, and never saved. */
export class Proposals {
  readonly #byField: Map<string, Proposal[]>;

  constructor(values: Answers = new Map()) {
    const proposed = (entry: Entry): Proposal => ({ entry, state: entry.length ? "open" : "rejected" });
    this.#byField = new Map([...values].map(([name, entries]) => [name, entries.map(proposed)]));
  }

  /** What a box shows while the reviewer has nothing of their own in it. */
  open(name: string, repeat: number): Entry | undefined {
    const proposal = this.#byField.get(name)?.[repeat];
    return proposal?.state === "open" ? proposal.entry : undefined;
  }

  /** How many repeats it takes to show the open ones. */
  repeats(name: string): number {
    return (this.#byField.get(name) ?? []).map(({ state }) => state).lastIndexOf("open") + 1;
  }

  accept(name: string, repeat: number): void {
    const proposal = this.#byField.get(name)?.[repeat];
    if (proposal) proposal.state = "accepted";
  }

  /** What counts as the reviewer's own of an edited box. An edit that is taken back accepts nothing. */
  edited(name: string, repeat: number, entry: Entry): Entry {
    const proposal = this.#byField.get(name)?.[repeat];
    if (!proposal?.entry.length || (proposal.state === "accepted" && entry.length)) return entry;
    proposal.state = areAlike(entry, proposal.entry) ? "open" : "rejected";
    return proposal.state === "open" ? [] : entry;
  }

  remove(name: string, repeat: number): void {
    this.#byField.get(name)?.splice(repeat, 1);
  }

  /** Those under a value of the reviewer's `own` are out of the way. */
  giveWayTo(own: Answers): void {
    for (const [name, entries] of own) {
      entries.forEach((entry, repeat) => {
        if (entry.length && this.open(name, repeat)) this.accept(name, repeat);
      });
    }
  }

  /** The reviewer has discarded all that they had accepted. */
  reopened(): this {
    for (const proposal of [...this.#byField.values()].flat()) {
      if (proposal.state === "accepted") proposal.state = "open";
    }
    return this;
  }
}
