// The editors of the model and its files, kept in step with the work.
import { type Diagnostic, forEachDiagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap, type Panel, placeholder, showPanel } from "@codemirror/view";
import { basicSetup } from "codemirror";

import { assistance, offsetOf } from "./assistance.ts";
import { download, element, make, onClick } from "./dom.ts";
import { checker, PATIENCE } from "./engine.ts";
import { inFormOf, plain } from "./form.ts";
import { colours, dataLanguage, modelLanguage } from "./highlighting.ts";
import { type File, MODEL, type Problem } from "./protocol.ts";
import { changes, edit, filesWith, keep, work } from "./work.ts";

/** How long after a change the problems are looked for, in milliseconds. */
const DELAY = 300;

const model = new EditorView({ parent: element("model") });
const data = new EditorView({ parent: element("data") });
const chosen = element<HTMLSelectElement>("files");
const parameters = element<HTMLInputElement>("parameters");
const title = element<HTMLInputElement>("title");
/** Marks a change that comes from the work, and not from the keyboard. */
const followed = Annotation.define<true>();
let problems: Problem[] = [];
let timer: number | undefined;

/** Says what is wrong at the cursor, for a finger cannot hover. */
function problemPanel(): Panel {
  const dom = make("p", { className: "problem", hidden: true });
  return {
    dom,
    update({ state, view }) {
      const [messages, at] = [[] as string[], state.selection.main.head];
      forEachDiagnostic(state, ({ message }, from, to) => {
        if (view.hasFocus && from <= at && at <= to) messages.push(message);
      });
      Object.assign(dom, { textContent: messages.join("\n"), hidden: messages.length === 0 });
    },
  };
}

function stateOf(
  doc: string,
  label: string,
  own: Extension,
  changed: (text: string) => void,
): EditorState {
  const extensions = [
    // The page has this key, to solve.
    Prec.highest(keymap.of([{ key: "Mod-Enter", run: () => true }])),
    own,
    basicSetup,
    colours,
    lintGutter(),
    showPanel.of(problemPanel),
    EditorView.contentAttributes.of({ "aria-label": label }),
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((it) => it.annotation(followed)))
        changed(state.doc.toString());
    }),
  ];
  return EditorState.create({ doc: plain(doc), extensions });
}

export function shownFile(): File {
  const { files } = work.project;
  return (
    files.find((file) => file.name === chosen.value) ?? files[0] ?? { name: "data.txt", text: "" }
  );
}

/** Shows another file in the editor. */
export function chooseFile(name: string): void {
  listFiles(name);
  showFile();
  underline();
}

function listFiles(name = shownFile().name): void {
  const names = filesWith(shownFile()).map((file) => file.name);
  chosen.replaceChildren(
    ...names.map((it) => make("option", { value: it, selected: it === name }, it)),
  );
}

function showFile(): void {
  const { name, text } = shownFile();
  const own = [
    name.endsWith(".cp") ? modelLanguage : dataLanguage,
    placeholder("A grid, a table or JSON, if the model has a parameter"),
  ];
  data.setState(stateOf(text, "Data", own, (text) => edit({ files: filesWith({ name, text }) })));
}

function underline(): void {
  for (const [view, path] of [
    [model, MODEL],
    [data, shownFile().name],
  ] as const) {
    const diagnostic = ({ place: { range }, message, is_warning }: Problem): Diagnostic => ({
      from: offsetOf(view.state.doc, range.start),
      to: offsetOf(view.state.doc, range.end),
      severity: is_warning ? "warning" : "error",
      message,
    });
    view.dispatch(
      setDiagnostics(view.state, problems.filter((it) => it.place.path === path).map(diagnostic)),
    );
  }
}

async function check(): Promise<void> {
  const { project } = work;
  const found = await checker.askWithin(PATIENCE, { ask: "problems", project }).catch(() => []);
  if (project !== work.project) return;
  problems = found;
  underline();
}

function checkSoon(): void {
  clearTimeout(timer);
  timer = window.setTimeout(() => void check(), DELAY);
}

/** A name for the work's own files. */
export function fileStem(): string {
  return (
    work.title
      .trim()
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "_") || "model"
  );
}

changes.addEventListener("opened", () => {
  const own = [modelLanguage, assistance, EditorView.lineWrapping];
  model.setState(
    stateOf(work.project.model, "Model", own, (text) =>
      edit({ model: inFormOf(work.project.model, text) }),
    ),
  );
  [title.value, parameters.value, problems] = [work.title, work.project.parameters, []];
  listFiles();
  showFile();
  checkSoon();
});

changes.addEventListener("edited", () => {
  listFiles();
  if (document.activeElement !== parameters) parameters.value = work.project.parameters;
  const insert = plain(shownFile().text);
  if (insert !== data.state.doc.toString()) {
    data.dispatch({
      changes: { from: 0, to: data.state.doc.length, insert },
      annotations: followed.of(true),
    });
  }
  checkSoon();
});

changes.addEventListener("kept", () => {
  if (document.activeElement !== title) title.value = work.title;
});

chosen.onchange = () => chooseFile(chosen.value);
parameters.oninput = () => edit({ parameters: parameters.value });
title.oninput = () => {
  work.title = title.value;
  keep();
};
onClick("save-model", () => download(`${fileStem()}.cp`, work.project.model));
onClick("save-data", () => download(shownFile().name, shownFile().text));
