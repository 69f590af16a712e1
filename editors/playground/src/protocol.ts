// What the page asks of the solver, and what it replies. The other end is `src/playground` in Rust.

export interface File {
  name: string;
  text: string;
}

export interface Project {
  model: string;
  files: File[];
  /** As `-D` takes them, with `;` between. */
  parameters: string;
}

export interface Example {
  name: string;
  title: string;
  group: string;
  project: Project;
  svg: string;
}

/** The name by which the solver calls the model's file. */
export const MODEL = "model.cp";

export interface Position {
  line: number;
  character: number;
}

export interface Place {
  path: string;
  range: { start: Position; end: Position };
}

export interface Problem {
  place: Place;
  message: string;
  is_warning: boolean;
}

export interface Meaning {
  name: string;
  role: "variable" | "constant" | "enum" | "function" | "layer" | "keyword";
  code: string;
  about: string;
}

export interface Signature {
  label: string;
  parameters: [number, number][];
  active: number | null;
}

export interface Solution {
  svg: string;
  /** Whether the model has a `draw`. If not, the text says all that the picture does. */
  is_drawn: boolean;
  text: string;
}

/** An answer comes with the warnings about the model and its data, as the command prints them. */
interface Answer {
  warnings: string[];
}

export interface Step extends Answer {
  status: string;
  is_over: boolean;
  solution: Solution | null;
  may_have_more: boolean;
}

/** A cell or an edge of a picture, to type in or to switch. */
export interface Field {
  name: string;
  /** Twice the row and the column. One of them is odd for an edge. */
  spot: [number, number];
  /** Left, top, width and height, as shares of the picture's. */
  area: [number, number, number, number];
  text: string;
  keys: "switch" | "digit" | "number" | "text";
  is_undrawn?: boolean;
  is_wrong?: boolean;
}

export interface Grid extends Answer {
  svg: string;
  fields: Field[];
}

/** By the names of variables. */
export type Entries = Record<string, string>;
export type Goal = "solve" | "count" | "unique";

interface About {
  project: Project;
}
type At = About & { at: Position };

/** For each request, its other fields and its reply. */
interface Exchanges {
  decode: [{ bytes: number[] }, string];
  problems: [About, Problem[]];
  completions: [At, Meaning[]];
  signatures: [At, Signature[]];
  hover: [At, [Place, Meaning] | null];
  definition: [At, Place | null];
  start: [About & { goal: Goal }, Step];
  next: [object, Step];
  step: [{ milliseconds: number }, Step];
  explain: [About, Answer & { status: string; text: string }];
  grade: [About, Answer & { status: string }];
  generate: [About & { level: string; size: number[] | null; seed: number }, File];
  clues: [About, Grid & { blank: File | null }];
  set_clue: [About & { cell: number; text: string }, File];
  play: [About & { entries: Entries }, Grid & { is_solved: boolean }];
  hint: [
    About & { entries: Entries },
    { text: string; svg: string | null; found: Entries; wrong: string[] },
  ];
}

export type Ask = keyof Exchanges;
export type Request<A extends Ask = Ask> = { [B in A]: { ask: B } & Exchanges[B][0] }[A];
export type Reply<A extends Ask> = Exchanges[A][1];

/** From a worker. A search sends some `progress` before its reply. */
export type Message =
  { progress: Step } | { reply: unknown } | { error: string; is_fatal: boolean };
