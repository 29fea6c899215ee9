import { captioned, section, textBox } from "../codebook/inputs";
import { button, count, h, plural } from "../dom";
import type { FileOptions, FolderEntry, Update } from "../kernel/app";
import { isOption, OPTION_NAMES, OptionChoice } from "./options";
import { Choice, lines, primary } from "./parts";
import { questionOf } from "./preview";
import { memoryOf, type Visit } from "./visit";
import { Work } from "./work";

/** What a file has for the review, in a sentence or two. */
export function summaryOf({ file, new: added, missing, question }: Update, isOwnFile: boolean): string {
  if (question) return `No notes can be taken from ${file} as it is.`;
  const has = `${file} has ${added ? plural(added, "note") : "no note"} that this review lacks.`;
  return isOwnFile && missing ? `${has} It no longer has ${count(missing)} of the review's, which stay.` : has;
}

/**
 * The panel that takes further notes, or a colleague's labels, from a file in the folder.
 * An `update` is shown alone. Without `added`, the review takes no further notes.
 */
export function adding(visit: Visit, entry: FolderEntry, added: (() => void) | null, update?: Update): HTMLElement[] {
  const { kernel } = visit;
  const memory = memoryOf(visit.site, entry);
  const work = new Work();
  const said = h("div", { class: "sw-app-result", role: "status" });
  let options: FileOptions = {};
  const file = new Choice<string | null>("File", choose);

  function choose(name: string | null): void {
    options = (name === entry.title && memory.options.get()) || {};
    said.replaceChildren();
  }

  function withFile(title: string, act: (name: string) => Promise<void>): void {
    work.run(title, () => {
      said.replaceChildren();
      if (!file.value) throw new Error("Choose a file first. It has to be in the study's folder.");
      return act(file.value);
    });
  }

  const compare = () =>
    withFile("Comparing it with the review", async (name) =>
      show(await kernel.ask("compare", { name: entry.name, file: name, options })),
    );

  const add = () =>
    withFile("Adding the notes", async (name) => {
      const receipt = await kernel.ask("add_notes", { file: name, options });
      said.append(h("strong", {}, "The new notes are ranked among the others."), lines(receipt));
      if (name === entry.title) added?.();
    });

  function show(found: Update): void {
    const isOwnFile = found.file === entry.title;
    said.replaceChildren(h("strong", {}, summaryOf(found, isOwnFile)));
    if (!found.question) {
      if (isOwnFile) memory.options.set(options);
      said.append(lines(found.receipt), ...(found.new ? [primary(`Add ${plural(found.new, "note")}`, add)] : []));
      return;
    }
    const answer = (option: FileOptions) => {
      options = { ...options, ...option };
      compare();
    };
    const { about } = found.question;
    const choices = (isOption(about) ? [about] : OPTION_NAMES).map(
      (name) => new OptionChoice(name, answer).show(options, found.sheets).element,
    );
    const grid = h("div", { class: "sw-app-grid" }, ...choices);
    const folded = () => h("details", {}, h("summary", {}, "How the file is read"), grid);
    said.append(questionOf(found.question), isOption(about) ? grid : folded());
  }

  let whose = "";
  const name = textBox("Whose labels", whose, (value) => {
    whose = value;
  });
  const importLabels = () =>
    withFile("Importing the labels", async (name) => {
      const receipt = await kernel.ask("import_labels", { file: name, reviewer: whose });
      said.append(h("strong", {}, `${name} is imported.`), lines(receipt), undo);
    });
  const undo = button("Take back all imported labels", null, () =>
    work.run("Taking them back", async () => {
      const taken = await kernel.ask("undo_imports", {});
      said.replaceChildren(h("strong", {}, `The review is without its ${plural(taken, "imported label")} again.`));
    }),
  );

  const offer = (names: string[], chosen?: string) =>
    file.offer([["(choose)", null], ...names.map((name): [string, string] => [name, name])], chosen);
  if (update) {
    offer([update.file], update.file);
    choose(update.file);
    show(update);
    return [work.element, said];
  }
  work.run("Looking in the folder", async () => offer(await kernel.ask("files", {})));
  return [
    section("From the study's folder", file.element),
    ...(added ? [section("Further notes", h("p", {}, button("Look for new notes", null, compare)))] : []),
    section(
      "A colleague's labels",
      h(
        "small",
        {},
        "The file needs a column of note ids and one of labels. No label that was given here is replaced.",
      ),
      captioned("Whose labels", name, "if the file does not say. Otherwise they count as yours."),
      h("p", {}, button("Import the labels", null, importLabels)),
    ),
    work.element,
    said,
  ];
}
