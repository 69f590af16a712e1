// The examples, as the table in `examples/README.md` lists them.
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";

import { Solver } from "../src/module.ts";
import type { Example, Project } from "../src/protocol.ts";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const WASM = resolve(ROOT, "target/wasm/wasm32-unknown-unknown/web/cpsolve.wasm");

const read = (path: string): string => readFileSync(resolve(ROOT, path), "utf8");

/** Each has the data files that the table names, and otherwise its own defaults. */
export function examples(): Omit<Example, "svg">[] {
  let group = "";
  return read("examples/README.md")
    .split("\n")
    .flatMap((row) => {
      group = /^\| \*\*(.*)\*\*/.exec(row)?.[1] ?? group;
      const [, title, name, usage] = /^\| \[(.*?)\]\((\w+)\.cp\) \|(.*?)\|/.exec(row) ?? [];
      if (!title || !name || usage === undefined || usage.includes("cargo")) return [];
      const paths = [...usage.matchAll(/(?:(\w+)=@)?(examples\/data\/[\w.]+)/g)];
      const least = [...usage.matchAll(/--least (\w+)=([\d.]+)/g)];
      const project = {
        model: read(`examples/${name}.cp`),
        files: paths.map(([, , path = ""]) => ({ name: basename(path), text: read(path) })),
        parameters: paths
          .flatMap(([, key, path = ""]) => (key ? [`${key} = @${basename(path)}`] : []))
          .concat(least.map(([, key = "", range = ""]) => `least ${key} = ${range}`))
          .join("; "),
      };
      return [{ name, title, group, project }];
    });
}

export function load(): Solver {
  return new Solver(new WebAssembly.Module(readFileSync(WASM)));
}

/** A drawn puzzle is shown without its solution. */
export function cover(solver: Solver, project: Project): string | undefined {
  const puzzle = solver.ask({ ask: "puzzle", project });
  if (puzzle) return puzzle.svg;
  let solution = null;
  for (const step of solver.search({ ask: "start", project, goal: "solve" }))
    solution = step.solution ?? solution;
  return solution?.svg;
}
