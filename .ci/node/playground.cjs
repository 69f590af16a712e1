// node playground.cjs FILE: runs the playground's WebAssembly module, for the benchmark.
//
// Each line of input starts a search, in JSON, and each line of output is its last step.
const fs = require("node:fs");
const readline = require("node:readline");

const compiled = new WebAssembly.Module(fs.readFileSync(process.argv[2]));
const { memory, resize, address, length, ask } = /** @type {any} */ (
  new WebAssembly.Instance(compiled).exports
);
const buffer = () => Buffer.from(memory.buffer, address(), length());

function reply(/** @type {string} */ request) {
  resize(Buffer.byteLength(request));
  buffer().write(request);
  ask();
  return JSON.parse(buffer().toString());
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  let step = reply(line);
  while (step.is_over === false) step = reply('{"ask": "step", "milliseconds": 0}');
  process.stdout.write(`${JSON.stringify(step)}\n`);
});
