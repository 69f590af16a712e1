// node minizinc.cjs PACKAGE: runs the WebAssembly build in the npm package `minizinc`.
//
// The package offers that build only as a web worker, so this stands in for the browser. Each line
// of input is a message for the worker, in JSON, and each line of output is its reply.
const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");
const vm = require("node:vm");

const dist = path.resolve(process.argv[2], "dist");
/** @type {(event: {data: unknown}) => Promise<void>} */
let send;
Object.assign(globalThis, {
  require,
  __dirname: dist,
  __filename: path.join(dist, "minizinc-worker.js"),
  addEventListener: (/** @type {string} */ _, /** @type {typeof send} */ listener) => {
    send = listener;
  },
  postMessage: (/** @type {{type: string}} */ reply) => {
    if (reply.type !== "ready") process.stdout.write(`${JSON.stringify(reply)}\n`);
  },
});
vm.runInThisContext(fs.readFileSync(path.join(dist, "minizinc-worker.js"), "utf8"));

async function serve() {
  await send({ data: { wasmURL: `${dist}/minizinc.wasm`, dataURL: `${dist}/minizinc.data` } });
  for await (const line of readline.createInterface({ input: process.stdin })) {
    await send({ data: JSON.parse(line) });
  }
}
serve();
