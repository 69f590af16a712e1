// The examples in pictures, and the user's own work.
import examples from "virtual:examples";

import { element, imageSource, make, onClick } from "./dom.ts";
import type { Example } from "./protocol.ts";
import {
  distinct,
  forget,
  type Kept,
  keptWork,
  lastOpened,
  openExample,
  openKept,
  restore,
} from "./work.ts";

const FIRST = "masyu";
const dialog = element<HTMLDialogElement>("gallery");
/** They can be brought back for as long as the page is open. */
const deleted = new Map<string, Kept>();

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

function choice(action: () => void, ...content: Node[]): HTMLButtonElement {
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

function row(kept: Kept, title: string): HTMLElement {
  const isDeleted = deleted.has(kept.key);
  const onclick = (): void => {
    if (!isDeleted && forget(kept)) deleted.set(kept.key, kept);
    if (isDeleted && restore(kept)) deleted.delete(kept.key);
    fill();
    (document.getElementById(kept.key) ?? element("close")).focus();
  };
  const label = isDeleted ? "Undo" : "Delete";
  const ariaLabel = isDeleted ? `Undo the deletion of ${title}` : `Delete ${title}`;
  const time = make("small", {}, isDeleted ? "deleted" : new Date(kept.time).toLocaleString());
  const open = choice(() => openKept(kept), make("span", {}, title), time);
  open.disabled = isDeleted;
  return make("li", {}, open, make("button", { id: kept.key, onclick, ariaLabel }, label));
}

/** Links and older work may share a title, and then the later pieces get numbers. */
function rows(): HTMLElement[] {
  const pieces = [...keptWork(), ...deleted.values()].sort((a, b) => a.time - b.time);
  const titles: string[] = [];
  for (const { title } of pieces) titles.push(distinct(title || "Untitled", titles));
  return pieces.map((kept, at) => row(kept, titles[at] ?? "")).reverse();
}

function fill(): void {
  const own = rows();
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
