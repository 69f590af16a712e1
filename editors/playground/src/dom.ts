// Everything that the page shows is made here from text, never from markup.

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as T;
}

export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** As an image, a picture can run nothing and load nothing. */
export function imageSource(svg: string): string {
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** The outcome of what the user last did, or that the work is not being kept. Each has its own place. */
type Topic = "action" | "storage";

export function notify(topic: Topic, text: string, ...more: Node[]): void {
  const notice = element(`${topic}-notice`);
  const dismiss = make("button", { onclick: () => withdraw(topic) }, "Dismiss");
  notice.replaceChildren(make("span", {}, text), ...more, dismiss);
  notice.hidden = false;
}

export function withdraw(topic: Topic): void {
  element(`${topic}-notice`).hidden = true;
}

/** For what a browser may refuse. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A failure of the action becomes a notice. */
export function onClick(id: string, action: () => unknown): void {
  const act = async (): Promise<unknown> => await action();
  element(id).onclick = () => act().catch((error) => notify("action", messageOf(error)));
}

export function download(name: string, text: string, type = "text/plain"): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
