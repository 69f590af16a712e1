// Builds the solver for the page. Where rustup cannot add the target, it takes Rust from conda-forge.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";

import { ROOT } from "./examples.ts";

const TARGET = "wasm32-unknown-unknown";
// With a limit on its memory, the module fails before the browser gives up on the whole page.
const RUSTFLAGS = [
  "-C target-feature=+simd128",
  "-C link-arg=--compress-relocations",
  `-C link-arg=--max-memory=${String(1 << 30)}`,
  `-C link-arg=-zstack-size=${String(8 << 20)}`,
].join(" ");

function hasTarget(): boolean {
  const folder = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET]);
  return (
    existsSync(folder.toString().trim()) ||
    spawnSync("rustup", ["target", "add", TARGET]).status === 0
  );
}

export function buildWasm(): void {
  const env: NodeJS.ProcessEnv = { ...process.env, RUSTFLAGS };
  const run = (program: string, ...words: string[]): void => {
    execFileSync(program, words, { cwd: ROOT, env, stdio: "inherit" });
  };
  if (!hasTarget()) {
    const conda = resolve(ROOT, "target/conda");
    const packages = ["rust", `rust-std-${TARGET}`];
    if (!existsSync(conda))
      run("micromamba", "create", "-qy", "-p", conda, "-c", "conda-forge", ...packages);
    env.PATH = resolve(conda, "bin") + delimiter + (process.env.PATH ?? "");
  }
  const build = `rustc --locked --lib --crate-type cdylib --no-default-features --features playground
    --profile web --target ${TARGET} --target-dir target/wasm`;
  run("cargo", ...build.split(/\s+/));
}
