// The examples in pictures, and the user's own work.
import examples from "virtual:examples";

import { element, imageSource, make, onClick } from "./dom.ts";
import type { Example } from "./protocol.ts";
import { forget, type Kept, keptWork, lastOpened, openExample, openKept } from "./work.ts";

const FIRST = "masyu";
const dialog = element<HTMLDialogElement>("gallery");

function choose({ name, title, project }: Example): void {
  openExample(name, { title, project, entries: {} });
}

/** What was open last time, or else an example. */
export function reopen(): void {
  const name = lastOpened();
  const kept = keptWork().find((it) => it.key === name);
  const example = [name, FIRST].flatMap((wanted) => examples.filter((it) => it.name === wanted))[0];
  if (kept) openKept(kept);
  else if (example) choose(example);
}

function choice(action: () => void, ...content: Node[]): HTMLElement {
  const onclick = (): void => {
    dialog.close();
    action();
  };
  return make("button", { onclick }, ...content);
}

function card(example: Example): HTMLElement {
  const image = make("img", { src: imageSource(example.svg), alt: "", loading: "lazy" });
  return choice(() => choose(example), image, make("span", {}, example.title));
}

function row(kept: Kept): HTMLElement {
  const title = kept.title || "Untitled";
  const onclick = (): void => {
    if (!confirm(`Delete “${title}” for good?`)) return;
    forget(kept);
    fill();
  };
  const time = make("small", {}, new Date(kept.time).toLocaleString());
  const remove = make("button", { onclick, ariaLabel: `Delete ${title}` }, "Delete");
  return make(
    "li",
    {},
    choice(() => openKept(kept), make("span", {}, title), time),
    remove,
  );
}

function fill(): void {
  const own = keptWork().map(row);
  const shelves: Node[] =
    own.length > 0 ? [make("h3", {}, "Your work"), make("ul", {}, ...own)] : [];
  // The groups in which every model draws come first.
  const plain = new Set(
    examples.filter((it) => !/^ *draw /m.test(it.project.model)).map((it) => it.group),
  );
  for (const group of new Set([
    ...examples.map((it) => it.group).filter((it) => !plain.has(it)),
    ...plain,
  ])) {
    const cards = examples.filter((example) => example.group === group).map(card);
    shelves.push(make("h3", {}, group), make("div", { className: "cards" }, ...cards));
  }
  element("shelves").replaceChildren(...shelves);
}

onClick("browse", () => {
  fill();
  dialog.showModal();
});
// Another tab has changed the work.
addEventListener("storage", () => dialog.open && fill());
onClick("close", () => dialog.close());
