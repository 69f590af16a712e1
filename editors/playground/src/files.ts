// Opens the user's files, as new work.
import { PATIENCE } from "./assistance.ts";
import { element, messageOf, notify, onClick } from "./dom.ts";
import { checker } from "./engine.ts";
import type { File as TextFile } from "./protocol.ts";
import { openNew, work } from "./work.ts";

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
    const bytes = Array.from(new Uint8Array(await file.arrayBuffer()));
    return { name: file.name, text: await checker.askWithin(PATIENCE, { ask: "decode", bytes }) };
  } catch (error) {
    throw new Error(`Cannot open ${file.name}: ${messageOf(error)}.`, { cause: error });
  }
}

/** A model comes with the files chosen beside it. Without one, they join a copy of the open model. */
async function openFiles(chosen: File[]): Promise<void> {
  const files = await Promise.all(chosen.map(read));
  const isModel = ({ name }: TextFile): boolean => /\.cp$/i.test(name);
  const texts = [work.project.model, ...files.map((file) => file.text)];
  const used = [...texts.join("\n").matchAll(/^\s*use\s*["“](?:.*?[/\\])?([^/\\]*?)["”]/gm)].map(
    (it) => it[1],
  );
  const [model, other] = files.filter((file) => isModel(file) && !used.includes(file.name));
  if (model && other)
    throw new Error(`${model.name} and ${other.name} are both models. Open one at a time.`);
  const isData = (file: TextFile): boolean =>
    !isModel(file) && !work.project.parameters.includes(`@${file.name}`);
  const isReplaced = (old: TextFile): boolean =>
    files.some((it) => it.name === old.name || (isData(it) && isData(old)));
  const project = model
    ? { model: model.text, files: files.filter((file) => file !== model), parameters: "" }
    : {
        ...work.project,
        files: [...files, ...work.project.files.filter((old) => !isReplaced(old))],
      };
  openNew({ title: model?.name.slice(0, -".cp".length) ?? work.title, project, entries: {} });
}

chooser.onchange = () => {
  const chosen = [...(chooser.files ?? [])];
  chooser.value = "";
  if (chosen.length > 0) openFiles(chosen).catch((error) => notify("action", messageOf(error)));
};
onClick("open", () => chooser.click());
onClick("new", () =>
  openNew({
    title: "Untitled",
    project: { model: STARTER, files: [], parameters: "" },
    entries: {},
  }),
);
