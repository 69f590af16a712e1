// Opens the user's files as new work, and adds, renames and removes those of the work in hand.
import { element, make, messageOf, notify, onClick } from "./dom.ts";
import { checker, PATIENCE } from "./engine.ts";
import { inFormOf, MARK } from "./form.ts";
import { type File as TextFile, MODEL } from "./protocol.ts";
import { chooseFile, shownFile } from "./sources.ts";
import { branch, edit, filesWith, isLibrary, openNew, work } from "./work.ts";

const MOST_BYTES = 2 << 20;
const STARTER = `# Say what a solution looks like, and press Solve.
var x, y in 1..20

x + y = 12
x * y = 35
`;

const chooser = element<HTMLInputElement>("chooser");

/** The solver tells the encoding, as it does on the command line. */
async function read(file: File): Promise<TextFile> {
  try {
    if (file.size > MOST_BYTES)
      throw new Error(`the page takes files of ${MOST_BYTES >> 20} MB at most`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const text = await checker.askWithin(PATIENCE, { ask: "decode", bytes: Array.from(bytes) });
    // It will be saved as UTF-8, which needs a mark to be told from the encoding that it was in.
    const raw = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    const form = (/^\ufeff|\ufffd/.test(raw) ? MARK : "") + raw.replaceAll("\0", "");
    return { name: file.name, text: inFormOf(form, text) };
  } catch (error) {
    throw new Error(`Cannot open ${file.name}: ${messageOf(error)}.`, { cause: error });
  }
}

/** A model comes with the files chosen beside it. Without one, they join a copy of the open model. */
async function openFiles(chosen: File[]): Promise<void> {
  const files = await Promise.all(chosen.map(read));
  const texts = [work.project.model, ...files.map((file) => file.text)];
  const used = [...texts.join("\n").matchAll(/^\s*use\s*["“](?:.*?[/\\])?([^/\\]*?)["”]/gm)].map(
    (it) => it[1],
  );
  const [model, other] = files.filter((file) => isLibrary(file) && !used.includes(file.name));
  if (model && other)
    throw new Error(`${model.name} and ${other.name} are both models. Open one at a time.`);
  const isData = (file: TextFile): boolean =>
    !isLibrary(file) && !work.project.parameters.includes(`@${file.name}`);
  const isReplaced = (old: TextFile): boolean =>
    files.some((it) => it.name === old.name || (isData(it) && isData(old)));
  const replaced = work.project.files.filter((old) => old.text.trim() && isReplaced(old));
  const names = (all: TextFile[]): string => all.map((it) => it.name).join(", ");
  if (
    !model &&
    replaced.length > 0 &&
    !confirm(`Use ${names(files)} in place of ${names(replaced)}? Cancel keeps both.`)
  ) {
    return addFiles(files);
  }
  const project = model
    ? { model: model.text, files: files.filter((file) => file !== model), parameters: "" }
    : {
        ...work.project,
        files: [...files, ...work.project.files.filter((old) => !isReplaced(old))],
      };
  openNew({ title: model?.name.slice(0, -".cp".length) ?? work.title, project, entries: {} });
}

/** Beside those that there are, each under a name that is free. */
function addFiles(added: TextFile[]): void {
  const files = [...work.project.files];
  for (const file of added) {
    let { name } = file;
    for (let number = 2; files.some((it) => it.name === name); number++)
      name = file.name.replace(/(\.\w*)?$/, `_${number}$1`);
    files.push({ ...file, name });
  }
  edit({ files });
  chooseFile(files.at(-1)?.name ?? "");
}

function askName(question: string, old: string): string | undefined {
  const name = prompt(question, old)?.trim();
  if (!name || name === old) return undefined;
  if (/[/\\;]/.test(name)) throw new Error("A file's name cannot have a slash or a semicolon.");
  if (name === MODEL || work.project.files.some((it) => it.name === name))
    throw new Error(`There is a file called ${name} already.`);
  return name;
}

/** A parameter that names the file follows it. */
function renameFile(): void {
  const old = shownFile();
  const name = askName(`A new name for ${old.name}:`, old.name);
  if (!name) return;
  const follow = (setting: string): string =>
    setting.split("@")[1]?.trim() === old.name ? setting.replace(/@.*/, () => `@${name}`) : setting;
  edit({
    files: filesWith(old).map((it) => (it.name === old.name ? { ...it, name } : it)),
    parameters: work.project.parameters.split(";").map(follow).join(";"),
  });
  chooseFile(name);
}

function removeFile(): void {
  const [file, { files }] = [shownFile(), work.project];
  const undo = (): void => {
    edit({ files });
    chooseFile(file.name);
  };
  // The piece as it was stays in the list.
  if (file.text.trim()) branch();
  edit({ files: files.filter((it) => it.name !== file.name) });
  chooseFile(shownFile().name);
  notify("action", `${file.name} has been removed.`, make("button", { onclick: undo }, "Undo"));
}

function openChosen(list: FileList | null | undefined): void {
  const chosen = [...(list ?? [])];
  if (chosen.length > 0) openFiles(chosen).catch((error) => notify("action", messageOf(error)));
}

/** Before an editor can take a file for text, or the browser for a page. */
function catchFiles(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "drop") openChosen(event.dataTransfer.files);
}

addEventListener("dragover", catchFiles, true);
addEventListener("drop", catchFiles, true);
chooser.onchange = () => {
  openChosen(chooser.files);
  chooser.value = "";
};
onClick("add-file", () => {
  const name = askName("A name for the new file, such as people.csv or rules.cp:", "");
  if (name) addFiles([{ name, text: "" }]);
});
onClick("rename-file", renameFile);
onClick("remove-file", removeFile);
onClick("open", () => chooser.click());
onClick("new", () =>
  openNew({
    title: "Untitled",
    project: { model: STARTER, files: [], parameters: "" },
    entries: {},
  }),
);
