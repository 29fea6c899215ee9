import { CodebookEditor } from "../codebook/editor";
import { captioned, section, textBox } from "../codebook/inputs";
import { h } from "../dom";
import type { FolderEntry, Preview, Question } from "../kernel/app";
import { heading, primary } from "./parts";
import { previewOf } from "./preview";
import { PurposeEditor } from "./purpose";
import { ReadingEditor } from "./reading";
import { type FormDraft, lastName, memoryOf, type Visit } from "./visit";
import { Work } from "./work";

const THERE_ALREADY = "This review was started in the meantime, so the form was not used. The review is as it was.";

/** The form that starts a review. What is typed stays with the tab until the review is there. */
export function form(visit: Visit, entry: FolderEntry): HTMLElement {
  const { kernel, site } = visit;
  const memory = memoryOf(site, entry);
  const draft: FormDraft = {
    reviewer: lastName.get() ?? site.account,
    reading: { options: {}, mode: "notes", columns: {}, more_text: [], keep: [] },
    codebook: site.codebook,
    target: "80",
    model: "",
    validates: false,
    validation: { predicted: [], cutoffs: {}, goal: { size: "400", width: "", measure: "ppv" } },
    ...memory.draft.get(),
  };
  const [starting, looking] = [new Work(), new Work()];
  const shown = h("div", { class: "sw-preview-body" });
  const codebook = new CodebookEditor(draft.codebook);
  const reading = new ReadingEditor(draft.reading, look);

  let isStale = false;
  let latest: Promise<Preview | undefined> | undefined;
  let isLooking = false;

  /** Whatever changes while the file is read is looked at once, afterwards. */
  function look(): void {
    isStale = true;
    if (isLooking) return;
    latest = looking.run("Reading the file", async () => {
      isLooking = true;
      try {
        let preview: Preview;
        do {
          isStale = false;
          preview = await kernel.ask("preview", { name: entry.name, reading: draft.reading });
        } while (isStale);
        Object.assign(draft.reading, preview.reading);
        reading.show(preview);
        purpose.show(preview.columns, draft.reading);
        reading.mark(preview.question);
        shown.replaceChildren(...previewOf(preview));
        purpose.blind(shown);
        return preview;
      } finally {
        isLooking = false;
      }
    });
  }

  function ask(question: Question): void {
    starting.refuse(`${question.problem} ${question.cure}`.trim());
    const control =
      question.about === "model" ? model.querySelector("input") : (purpose.boxFor(question) ?? reading.mark(question));
    control?.focus({ preventScroll: true });
    control?.scrollIntoView({ block: "center" });
  }

  async function start(): Promise<void> {
    // The file may have been put right since it was last looked at, and its review may be there by now.
    if ((await kernel.ask("entry", { name: entry.name })).is_review) return leaveForm();
    if (!(await latest)?.note) look();
    const question = (await latest)?.question;
    if (question) return ask(question);
    const { validates, validation, ...others } = draft;
    const typed = { ...others, codebook: codebook.draft, validation: validates ? validation : null };
    const started = await kernel.ask("start", { name: entry.name, ...typed });
    if (started.question) return ask(started.question);
    if (!started.receipt) return leaveForm();
    memory.draft.forget();
    memory.seen.forget();
    memory.options.set(draft.reading.options);
    const words = "The notes are imported. Every label that you give is saved at once.";
    visit.go({ name: entry.name, reviewer: draft.reviewer }, { words, lines: started.receipt });
  }

  function leaveForm(): void {
    memory.draft.forget();
    visit.go({ name: entry.name }, { words: THERE_ALREADY });
  }

  const typed = (name: string, part: "reviewer" | "target" | "model", hint: string) => {
    const box = textBox(name, draft[part], (value) => {
      draft[part] = value;
    });
    return captioned(name, box, hint);
  };
  const target = typed("Positives to find", "target", "in percent. The review tells you when that many are found.");
  target.classList.add("sw-short");
  const model = typed(
    "Pretrained model",
    "model",
    "Optional. Its folder, or a name to download, such as sentence-transformers/all-MiniLM-L6-v2. It runs on this computer.",
  );
  const ofSearch = [section("To read less", model), section("When to stop", target)];
  const purpose = new PurposeEditor(draft, (validates) => {
    for (const part of ofSearch) part.hidden = validates;
    reading.suit(validates);
  });
  const questions = h(
    "div",
    { class: "sw-app-questions" },
    h("div", { class: "sw-app-grid" }, typed("Your name", "reviewer", "or initials")),
    purpose.choice,
    ...reading.elements,
    purpose.validation,
    codebook.element,
    ...ofSearch,
  );
  questions.addEventListener("input", () => {
    memory.draft.set({ ...draft, codebook: codebook.draft });
    purpose.blind(shown);
    starting.refuse("");
  });
  look();

  const title = h("header", {}, h("h3", {}, "The first note, as it will be read"), looking.element);
  const begin = primary("Start", () => starting.run("Importing the notes", start));
  const later = h("small", {}, "The labels, criteria, keywords and fields can be changed later.");
  return h(
    "div",
    { class: "sw-app-form" },
    heading(`Review ${entry.title}`, visit),
    questions,
    h("section", { class: "sw-preview sw-card", "aria-label": "Preview" }, title, shown),
    h("div", { class: "sw-app-actions" }, begin, starting.element, later),
  );
}
