// The page's entry in the browser's history. Safari throws if that is changed too often, so it is
// changed only when it must be, and the page does without it if need be.
import { attempt } from "./dom.ts";

/** The browser has refused to drop this one, so it is not asked again. */
let stuck = "";

/** What a reload finds in `history.state`. */
export function setState(state: string): void {
  if (history.state !== state) attempt(() => history.replaceState(state, ""));
}

/** Takes a link out of the address. */
export function dropFragment(): void {
  if (!location.hash || location.hash === stuck) return;
  attempt(() => history.replaceState(history.state, "", location.pathname + location.search));
  stuck = location.hash;
}
