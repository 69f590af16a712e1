// Completion, hover, signatures and go-to-definition in the model's editor.
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  completionKeymap,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { type Extension, Prec, StateEffect, StateField, type Text } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, showTooltip, type Tooltip } from "@codemirror/view";

import { make } from "./dom.ts";
import { checker, PATIENCE } from "./engine.ts";
import { type Meaning, MODEL, type Position, type Reply, type Signature } from "./protocol.ts";
import { work } from "./work.ts";

export function offsetOf(text: Text, { line, character }: Position): number {
  const { from, to } = text.line(Math.min(line + 1, text.lines));
  return Math.min(from + character, to);
}

type Question = "completions" | "signatures" | "hover" | "definition";

async function ask<A extends Question>(
  question: A,
  text: Text,
  offset: number,
): Promise<Reply<A> | null> {
  const line = text.lineAt(offset);
  const at = { line: line.number - 1, character: offset - line.from };
  const project = { ...work.project, model: text.toString() };
  const reply = checker.askWithin<Question>(PATIENCE, { ask: question, project, at });
  return reply.catch(() => null);
}

/** Of Markdown, the manual's tables need only code spans. */
function explanation({ code, about }: Meaning): HTMLElement {
  const inline = (part: string, at: number): Node | string =>
    at % 2 ? make("code", {}, part) : part.replace(/\\(.)|\*/g, "$1");
  const paragraph = (text: string): Node => make("p", {}, ...text.split(/(?<!\\)`/).map(inline));
  const parts = about.split("\n\n").filter(Boolean).map(paragraph);
  return make(
    "div",
    { className: "explanation" },
    ...(code ? [make("pre", {}, code)] : []),
    ...parts,
  );
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const word = context.matchBefore(/[\p{L}\p{M}\p{N}_]*/u);
  if (!word || (!word.text && !context.explicit)) return null;
  const meanings = (await ask("completions", context.state.doc, context.pos)) ?? [];
  const options = meanings.map((meaning) => ({
    label: meaning.name,
    detail: meaning.role,
    info: meaning.code || meaning.about ? () => explanation(meaning) : undefined,
  }));
  return { from: word.from, options, validFor: /^[\p{L}\p{M}\p{N}_]+$/u };
}

const hover = hoverTooltip(
  async ({ state: { doc } }, offset) => {
    const [place, meaning] = (await ask("hover", doc, offset)) ?? [];
    if (!place || !meaning) return null;
    const [pos, end] = [offsetOf(doc, place.range.start), offsetOf(doc, place.range.end)];
    return { pos, end, create: () => ({ dom: explanation(meaning) }) };
  },
  { hideOnChange: true },
);

const setSignature = StateEffect.define<Tooltip | null>();
const signature = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, change) {
    const moved = tooltip && { ...tooltip, pos: change.changes.mapPos(tooltip.pos) };
    return change.effects.reduce((last, it) => (it.is(setSignature) ? it.value : last), moved);
  },
  provide: (field) => showTooltip.from(field),
});

function signatureLine({ label, parameters, active }: Signature): HTMLElement {
  const [from, to] = parameters[active ?? -1] ?? [0, 0];
  return make(
    "pre",
    {},
    label.slice(0, from),
    make("b", {}, label.slice(from, to)),
    label.slice(to),
  );
}

/** It appears while the arguments of a call are typed. */
async function updateSignature(view: EditorView, isTyping: boolean): Promise<void> {
  const { doc, selection } = view.state;
  const pos = selection.main.head;
  const all = (await Promise.resolve(isTyping ? ask("signatures", doc, pos) : null)) ?? [];
  if (view.state.doc !== doc) return;
  const dom = make("div", { className: "explanation" }, ...all.map(signatureLine));
  const tooltip = all.length > 0 ? { pos, above: true, create: () => ({ dom }) } : null;
  view.dispatch({ effects: setSignature.of(tooltip) });
}

async function goToDefinition(view: EditorView): Promise<void> {
  const { doc, selection } = view.state;
  const place = await ask("definition", doc, selection.main.head);
  if (place?.path !== MODEL || view.state.doc !== doc) return;
  view.dispatch({ selection: { anchor: offsetOf(doc, place.range.start) }, scrollIntoView: true });
}

export const assistance: Extension = [
  autocompletion({ override: [complete], icons: false, defaultKeymap: false, interactionDelay: 0 }),
  // Enter always starts a line.
  Prec.highest(
    keymap.of([
      ...completionKeymap.filter((it) => it.key !== "Enter"),
      { key: "Tab", run: acceptCompletion },
    ]),
  ),
  hover,
  signature,
  EditorView.updateListener.of(({ view, docChanged, selectionSet, focusChanged }) => {
    if (docChanged || selectionSet || focusChanged)
      void updateSignature(view, docChanged && view.hasFocus);
  }),
  keymap.of([{ key: "F12", run: (view) => Boolean(goToDefinition(view)) }]),
];
