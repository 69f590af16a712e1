// The browser's answers are the command's.
import { readdirSync, readFileSync } from "node:fs";
import { basename, resolve } from "node:path";

import { expect, test as plain } from "@playwright/test";

import { examples, load, ROOT } from "../playground/build/examples.ts";
import type { Project } from "../playground/src/protocol.ts";
import { cpsolve } from "./page.ts";

plain("every example is solved as on the command line", () => {
  const solver = load();
  const shipped = readdirSync(resolve(ROOT, "examples")).filter((name) =>
    /^(?!custom).*\.cp$/.test(name),
  );
  expect(
    examples()
      .map((it) => `${it.name}.cp`)
      .sort(),
  ).toEqual(shipped.sort());
  for (const { name, project } of examples()) {
    const data = project.files.flatMap((file) => {
      const key = new RegExp(`(\\w+) = @${file.name}`).exec(project.parameters)?.[1];
      return key ? `-D${key}=@examples/data/${file.name}` : `examples/data/${file.name}`;
    });
    const svg = plain.info().outputPath("picture.svg");
    const sought = /least (\w+) = (.*)/.exec(project.parameters);
    if (sought) data.push(`--least=${sought.slice(1).join("=")}`);
    const printed = cpsolve([`examples/${name}.cp`, ...data, "--svg", svg]);
    const least = /least \w+ with a solution: .*/.exec(printed);
    const optimum = /optimal objectives?: .*/.exec(printed);
    const steps = [...solver.search({ ask: "start", project, goal: "solve" })];
    const status = [least?.[0], "solved", optimum?.[0]].filter(Boolean).join("; ");
    expect(steps.at(-1)?.status, name).toBe(status);
    const solutions = steps.flatMap((step) => step.solution ?? []);
    expect.soft(solutions.at(-1)?.svg, name).toBe(readFileSync(svg, "utf8"));
  }
});

// The module's words are 32 bits wide, and the cases have numbers that are wider.
plain("the known answers hold in WebAssembly", () => {
  const solver = load();
  let checked = 0;
  for (const folder of ["core", "language", "faults", "proofs", "modelling"].map((it) =>
    resolve(ROOT, "tests/cases", it),
  )) {
    const files = readdirSync(folder).filter((name) => name.endsWith(".cp"));
    for (const model of files.flatMap((name) =>
      readFileSync(resolve(folder, name), "utf8").split(/^#= .*\n/m),
    )) {
      for (const [line, args = "", kind, expected = ""] of model.matchAll(
        /^#> (.*?)=> (count|optimum|error) (\S+)/gm,
      )) {
        const settings = [...args.matchAll(/-D ?(?:'([^']*)'|(\S+))/g)].map((it) => it[1] ?? it[2]);
        if (/--|\bdata\/(?!.*\.(txt|json|csv))/.test(args) || /^use /m.test(model)) continue;
        const project: Project = {
          model,
          files: [],
          parameters: settings.join(";").replaceAll("@data/", "@"),
        };
        const answer = (): string | undefined => {
          for (const [path] of args.matchAll(/data\/[\w.]+/g)) {
            const text = solver.ask({
              ask: "decode",
              bytes: [...readFileSync(resolve(folder, path))],
            });
            project.files.push({ name: basename(path), text });
          }
          return [
            ...solver.search({ ask: "start", project, goal: kind === "count" ? "count" : "solve" }),
          ].at(-1)?.status;
        };
        const count = expected === "0" ? "no" : expected;
        if (kind === "error") expect(answer, line + model).toThrow(/^(?!internal|out of memory)/);
        else
          expect(answer(), line + model).toMatch(
            new RegExp(kind === "count" ? `^${count} solution` : `objective: ${expected}$`),
          );
        checked++;
      }
    }
  }
  expect(checked).toBeGreaterThan(130);
});
