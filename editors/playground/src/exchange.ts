// A puzzle that is pasted in or copied out, as digits or as another site's address.
import { element, messageOf, notify, offerCopy, onClick } from "./dom.ts";
import { checker, PATIENCE } from "./engine.ts";
import { inTurn } from "./gestures.ts";
import { openNew, work } from "./work.ts";

const IN_WORDS =
  "This puzzle also has rules in words. They are a comment in the model, and are not obeyed.";

const field = element<HTMLInputElement>("paste");

/** It is another piece of work, so it replaces nothing. */
async function paste(text: string): Promise<void> {
  const pasted = await checker.askWithin(PATIENCE, { ask: "paste", project: work.project, text });
  openNew({ title: pasted.title ?? work.title, project: pasted.project, entries: {} });
  field.value = "";
  if (pasted.has_rules_in_words) notify("action", IN_WORDS);
}

function pasteInTurn(text: string): void {
  const refuse = (error: unknown): void =>
    notify("action", `Nothing was pasted: ${messageOf(error).split("\n")[0] ?? ""}`);
  if (text.trim()) inTurn(() => paste(text).catch(refuse));
}

function copy(form: "digits" | "link", label: string): void {
  const ask = (): Promise<string> =>
    checker.askWithin(PATIENCE, { ask: "copy", project: work.project, form });
  const refuse = (error: unknown): void =>
    notify("action", `Nothing was copied: ${messageOf(error).split("\n")[0] ?? ""}`);
  inTurn(() => ask().then((text) => offerCopy(label, text), refuse));
}

document.addEventListener("paste", (event) => {
  const focused = document.activeElement;
  if (focused !== field && focused?.closest("#sources, header input, #size, .notice, dialog"))
    return;
  event.preventDefault();
  pasteInTurn(event.clipboardData?.getData("text/plain") ?? "");
});
field.onkeydown = (event) => {
  if (event.key === "Enter") pasteInTurn(field.value);
};
onClick("copy-digits", () => copy("digits", "Grid"));
onClick("copy-address", () => copy("link", "Address"));
