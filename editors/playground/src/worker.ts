// Its first message is the compiled module, and each later one a request.
import { Crash, Solver } from "./module.ts";
import type { Message, Request, Step } from "./protocol.ts";

/** The least time between two reports of progress, in milliseconds. */
const PAUSE = 100;

let solver: Solver;
const send: (message: Message) => void = (message) => postMessage(message);

/** A check of uniqueness shows each of its solutions. Any other search shows only its latest. */
function search(request: Request<"start" | "next">): Step {
  const showsEach = request.ask === "start" && request.goal === "unique";
  let [sent, unsent] = [performance.now(), null as Step["solution"]];
  for (const step of solver.search(request)) {
    unsent = step.solution ?? unsent;
    if (step.is_over) return { ...step, solution: unsent };
    if ((showsEach && unsent) || performance.now() > sent + PAUSE) {
      send({ progress: { ...step, solution: unsent } });
      [sent, unsent] = [performance.now(), null];
    }
  }
  throw new Error("a search ends with a step that says so");
}

onmessage = ({ data }: MessageEvent<WebAssembly.Module | Request>): void => {
  try {
    if (data instanceof WebAssembly.Module) solver = new Solver(data);
    else if (data.ask === "start" || data.ask === "next") send({ reply: search(data) });
    else send({ reply: solver.ask(data) });
  } catch (error) {
    const is_fatal = error instanceof Crash || data instanceof WebAssembly.Module;
    send({ error: error instanceof Error ? error.message : String(error), is_fatal });
  }
};
