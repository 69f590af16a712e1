// Work in the fragment of a link, which no server sees: JSON, deflated, in URL-safe Base64.
import { parseWork, type Work } from "./work.ts";

const MARK = "#v1=";
const MOST_BYTES = 2 << 20;
const TOO_LARGE = `a link holds ${MOST_BYTES >> 20} MB at most`;

export async function linkTo(work: Work): Promise<string> {
  const json = new Blob([JSON.stringify(work)]);
  if (json.size > MOST_BYTES) throw new Error(`This is too large: ${TOO_LARGE}.`);
  const packed = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return new URL(
    MARK + code.replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, ""),
    location.href,
  ).href;
}

export async function linkedWork(fragment: string): Promise<Work | undefined> {
  const version = /^#v(\d+)=/.exec(fragment)?.[1];
  if (!version) return undefined;
  if (!fragment.startsWith(MARK)) {
    throw new Error(
      `This link cannot be opened: it is of version ${version}, and this playground reads version 1. Open it where it was made, or in a newer playground.`,
    );
  }
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) output.error();
      else output.enqueue(chunk);
    },
  });
  try {
    const code = atob(fragment.slice(MARK.length).replace(/-/g, "+").replace(/_/g, "/"));
    const packed = new Blob([Uint8Array.from(code, (it) => it.charCodeAt(0))]).stream();
    const json = packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    return parseWork(await new Response(json).text());
  } catch {
    throw new Error(
      `This link cannot be opened: ${size > MOST_BYTES ? TOO_LARGE : "it is damaged, or was cut short"}.`,
    );
  }
}
