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
  notice.replaceChildren(
    make("span", {}, text),
    ...more,
    make("button", { onclick: () => withdraw(topic) }, "Dismiss"),
  );
  notice.hidden = false;
}

export function withdraw(topic: Topic): void {
  const notice = element(`${topic}-notice`);
  if (notice.contains(document.activeElement)) element("browse").focus();
  notice.hidden = true;
}

/** Copies a text, and shows it in case that has failed. */
export async function offerCopy(label: string, text: string): Promise<void> {
  const field = make("textarea", {
    value: text,
    readOnly: true,
    rows: 1,
    ariaLabel: label,
    onfocus: () => field.select(),
  });
  // There is no clipboard on a page that is served without TLS.
  const copy = async (): Promise<void> => navigator.clipboard.writeText(text);
  const isCopied = await copy().then(
    () => true,
    () => false,
  );
  const noun = label.toLowerCase();
  notify("action", isCopied ? `This ${noun} has been copied:` : `Copy this ${noun}:`, field);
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
