// A file's byte-order mark and line ends are kept in its text, and hidden from the editors.

export const MARK = "\ufeff";

export function plain(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

/** A new text for a file. */
export function inFormOf(old: string, text: string): string {
  const lines = plain(text).replaceAll("\n", old.includes("\r\n") ? "\r\n" : "\n");
  return old.startsWith(MARK) ? MARK + lines : lines;
}
