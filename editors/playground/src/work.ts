// The user's work, which the browser keeps. Nothing but editing replaces any: opening something
// else starts another piece.
import { notify } from "./dom.ts";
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
}

export const work: Work = {
  title: "",
  project: { model: "", files: [], parameters: "" },
  entries: {},
};
/** Where it is kept, once it has been changed, and what this tab last put there. */
let kept: { key: string; text: string } | undefined;

/** `opened` is for other work, and `edited` for any change to the project. */
export const changes = new EventTarget();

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

/** Storage can be full or forbidden, and an item can be damaged. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function read(key: string): Kept | undefined {
  return attempt(() => {
    const text = localStorage.getItem(key) ?? "";
    return { ...parseWork(text), key, time: Number((JSON.parse(text) as Kept).time) };
  });
}

/** The latest first. */
export function keptWork(): Kept[] {
  const keys =
    attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];
  return keys.flatMap((key) => read(key) ?? []).sort((a, b) => b.time - a.time);
}

export function forget(key: string): void {
  localStorage.removeItem(key);
}

/** The key of some work, or the name of an example. A tab has its own, and a new tab the latest. */
export function lastOpened(): string | undefined {
  return attempt(
    () => sessionStorage.getItem(CURRENT) ?? localStorage.getItem(CURRENT) ?? undefined,
  );
}

function remember(name: string): void {
  attempt(() => [sessionStorage, localStorage].forEach((it) => it.setItem(CURRENT, name)));
  history.replaceState(history.state, "", location.pathname + location.search);
}

let isUnsaved = false;
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

export function keep(): void {
  const text = JSON.stringify({ ...work, time: Date.now() });
  try {
    // If another tab has changed it meanwhile, both versions are kept.
    const isOwn = kept && localStorage.getItem(kept.key) === kept.text;
    const key =
      kept && isOwn ? kept.key : `${PREFIX}${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
    localStorage.setItem(key, text);
    [kept, isUnsaved] = [{ key, text }, false];
    remember(key);
  } catch {
    isUnsaved = true;
    notify(
      "This browser cannot keep your work, so save it as files. Deleting old work may make room.",
    );
  }
}

/** `name` is the key that it is kept under, or an example's name. Returns whether it was opened. */
export function open({ title, project, entries }: Work, name?: string): boolean {
  if (isUnsaved && !confirm("Your changes could not be kept. Leave them?")) return false;
  Object.assign(work, structuredClone({ title, project, entries }));
  const text = name?.startsWith(PREFIX) && localStorage.getItem(name);
  [kept, isUnsaved] = [name && text ? { key: name, text } : undefined, false];
  if (name) remember(name);
  changes.dispatchEvent(new Event("opened"));
  return true;
}

export function edit(change: Partial<Project>): void {
  work.project = { ...work.project, ...change };
  keep();
  changes.dispatchEvent(new Event("edited"));
}

/** The project's files, with this one in place of any that has its name. */
export function filesWith(file: File): File[] {
  const { files } = work.project;
  const isNew = files.every((other) => other.name !== file.name);
  return isNew ? [...files, file] : files.map((other) => (other.name === file.name ? file : other));
}
