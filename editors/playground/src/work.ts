// The user's work, which the browser keeps. Nothing but editing replaces any: opening something
// else starts another piece. A tab writes only over the very text that it last read or wrote.
import { dropFragment } from "./address.ts";
import { attempt, notify, withdraw } from "./dom.ts";
import { inFormOf } from "./form.ts";
import type { Entries, File, Project } from "./protocol.ts";

const PREFIX = "cpsolve.work.";
const CURRENT = "cpsolve.current";

export interface Work {
  title: string;
  project: Project;
  entries: Entries;
}

export interface Kept extends Work {
  key: string;
  time: number;
  /** The item in storage that it was read from. */
  text: string;
  isFromLink: boolean;
}

export const work: Work = {
  title: "",
  project: { model: "", files: [], parameters: "" },
  entries: {},
};
/** Where it is kept, unless it is an untouched example, and what this tab last saw there. */
let kept: { key: string; text: string } | undefined;
let isUnsaved = false;
let isFromLink = false;

/**
 * `opened` is for other work, `edited` for any change to the project, `emptied` for entries that new
 * data has outdated, and `kept` for whatever has been stored.
 */
export const changes = new EventTarget();

/** What has made a change: typing in an editor, a gesture, or the page itself, for a blank grid. */
type Origin = "editor" | "gesture" | "page";

/** Whether an `edited` has been drawn already. */
export function isFromBoard(event: Event): boolean {
  return (event as CustomEvent<Origin>).detail !== "editor";
}

/** Whether it would stay in the list, if other work were opened. */
export function isKept(): boolean {
  return kept !== undefined;
}

/** Whether the work is just as a link brought it. It then runs only when the user says so. */
export function isLinked(): boolean {
  return isFromLink;
}

/** From storage or from a link, so nothing about it is taken on trust. */
export function parseWork(json: string): Work {
  const { title, project, entries = {} } = JSON.parse(json) as Work;
  const { model, parameters } = project;
  const files = project.files.map(({ name, text }) => ({ name, text }));
  const texts = [
    title,
    model,
    parameters,
    ...files.flatMap((it) => [it.name, it.text]),
    ...Object.values(entries),
  ];
  if (texts.some((text) => typeof text !== "string")) throw new Error("it holds no model");
  return {
    title: title.slice(0, 80),
    project: { model, files, parameters },
    entries: { ...entries },
  };
}

/** Storage can be forbidden, and an item can be damaged. */
function read(key: string): Kept | undefined {
  return attempt(() => {
    const text = localStorage.getItem(key) ?? "";
    const { time, isFromLink } = JSON.parse(text) as Partial<Kept>;
    return { ...parseWork(text), key, text, time: Number(time), isFromLink: isFromLink === true };
  });
}

/** The latest first. */
export function keptWork(): Kept[] {
  const keys =
    attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];
  return keys.flatMap((key) => read(key) ?? []).sort((a, b) => b.time - a.time);
}

/** Deletes a piece, unless another tab has changed it since it was listed. */
export function forget({ key, text }: Kept): boolean {
  if (localStorage.getItem(key) !== text) return false;
  localStorage.removeItem(key);
  if (isUnsaved) store();
  return true;
}

/** Returns whether there was room. */
export function restore({ key, text }: Kept): boolean {
  attempt(() => localStorage.setItem(key, text));
  return read(key) !== undefined;
}

/** The title, or the same with the first number that makes it none of the others. */
export function distinct(title: string, others: string[]): string {
  const stem = title.replace(/ \(\d+\)$/, "");
  for (let number = 2; others.includes(title); number++) title = `${stem} (${number})`;
  return title;
}

/** The key of some work, or the name of an example. A tab has its own, and a new tab the latest. */
export function lastOpened(): string | undefined {
  return attempt(
    () => sessionStorage.getItem(CURRENT) ?? localStorage.getItem(CURRENT) ?? undefined,
  );
}

/** Makes this what a reload opens, in place of any link in the address. */
function remember(name: string): void {
  attempt(() => [sessionStorage, localStorage].forEach((it) => it.setItem(CURRENT, name)));
  dropFragment();
}

addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

function store(): void {
  // If another tab has changed it meanwhile, both versions are kept.
  const own = kept && read(kept.key)?.text === kept.text ? kept.key : undefined;
  if (!own && !isFromLink)
    work.title = distinct(
      work.title,
      keptWork().map((it) => it.title),
    );
  const text = JSON.stringify({ ...work, time: Date.now(), isFromLink });
  const key = own ?? `${PREFIX}${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  try {
    localStorage.setItem(key, text);
  } catch {
    isUnsaved = true;
    return notify(
      "storage",
      "This browser cannot keep your work, so save it as files. Deleting old work may make room.",
    );
  }
  [kept, isUnsaved] = [{ key, text }, false];
  withdraw("storage");
  remember(key);
  changes.dispatchEvent(new Event("kept"));
}

/** Keeps a change that the user has made. */
export function keep(): void {
  isFromLink = false;
  withdraw("action");
  store();
}

/** Later changes go to a new piece, and this one stays as it is. */
export function branch(): void {
  kept = undefined;
}

/** Returns whether the user has let it take the place of what was open. */
function show({ title, project, entries }: Work, from?: Kept, isLink = false): boolean {
  if (isUnsaved && !confirm("Your changes could not be kept. Leave them?")) return false;
  Object.assign(work, structuredClone({ title, project, entries }));
  [kept, isUnsaved, isFromLink] = [from, false, isLink];
  withdraw("action");
  withdraw("storage");
  changes.dispatchEvent(new Event("opened"));
  return true;
}

export function openNew(piece: Work): void {
  if (show(piece)) store();
}

/** An example is kept only once it is changed. */
export function openExample(name: string, piece: Work): void {
  if (show(piece)) remember(name);
}

/** Opens a piece as it is now, which is not as it was listed if another tab has changed it. */
export function openKept(listed: Kept): void {
  const piece = read(listed.key);
  if (!piece) openNew(listed);
  else if (show(piece, piece, piece.isFromLink)) remember(piece.key);
}

/** A link that is opened twice makes one piece. */
export function openLinked(piece: Work): void {
  const content = ({ title, project, entries }: Work): string =>
    JSON.stringify([title, project, entries]);
  const same = keptWork().find((it) => it.isFromLink && content(it) === content(piece));
  if (show(piece, same, true)) store();
}

/** Entries were made for the old data, so they stay behind with that. */
export function edit(change: Partial<Project>, origin: Origin = "editor"): void {
  const data = ({ files, parameters }: Project): string =>
    JSON.stringify([
      parameters,
      files.filter((it) => !isLibrary(it) && it.text).map((it) => it.text),
    ]);
  const project = { ...work.project, ...change };
  const isNewData = data(project) !== data(work.project);
  const leavesEntries = isNewData && Object.keys(work.entries).length > 0;
  if (leavesEntries) branch();
  if (isNewData) {
    work.entries = {};
    changes.dispatchEvent(new Event("emptied"));
  }
  work.project = project;
  if (origin === "page") store();
  else keep();
  if (leavesEntries) notify("action", "Your entries are kept with the old puzzle, under Examples.");
  changes.dispatchEvent(new CustomEvent("edited", { detail: origin }));
}

export function isLibrary({ name }: File): boolean {
  return /\.cp$/i.test(name);
}

/** The project's files, with this one in place of any that has its name, and in the form of that. */
export function filesWith(file: File): File[] {
  const { files } = work.project;
  const isNew = files.every((other) => other.name !== file.name);
  return isNew
    ? [...files, file]
    : files.map((old) =>
        old.name === file.name ? { ...file, text: inFormOf(old.text, file.text) } : old,
      );
}
