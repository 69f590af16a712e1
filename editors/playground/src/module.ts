// Calls the WebAssembly module, in a worker or under node.
import type { Ask, Reply, Request, Step } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  resize(length: number): void;
  address(): number;
  length(): number;
  ask(): void;
}

/** A failure after which the instance must not be used again. */
export class Crash extends Error {}

export class Solver {
  private readonly exports: Exports;

  constructor(module: WebAssembly.Module) {
    this.exports = new WebAssembly.Instance(module).exports as unknown as Exports;
  }

  ask<A extends Ask>(request: Request<A> & { ask: A }): Reply<A> {
    // A lone surrogate is no text, and the solver would refuse the whole request for it.
    const mend = (_: string, value: unknown): unknown =>
      typeof value === "string" ? value.replace(/\p{Cs}/gu, "\ufffd") : value;
    const bytes = new TextEncoder().encode(JSON.stringify(request, mend));
    try {
      this.exports.resize(bytes.length);
      this.buffer().set(bytes);
      this.exports.ask();
    } catch (trap) {
      throw new Crash(this.cause(trap));
    }
    const reply: unknown = JSON.parse(new TextDecoder().decode(this.buffer()));
    if (reply instanceof Object && "error" in reply) throw new Error(String(reply.error));
    return reply as Reply<A>;
  }

  /** The steps of a search, up to the one that ends it. */
  *search(request: Request<"start" | "next">): Generator<Step> {
    const start = performance.now();
    let step = this.ask(request);
    for (yield step; !step.is_over; yield step) {
      step = this.ask({ ask: "step", milliseconds: Math.round(performance.now() - start) });
    }
  }

  private buffer(): Uint8Array {
    const { exports } = this;
    return new Uint8Array(exports.memory.buffer, exports.address(), exports.length());
  }

  private cause(trap: unknown): string {
    if (!(trap instanceof WebAssembly.RuntimeError)) {
      return "the model is nested too deeply for this browser; the cpsolve command can run it";
    }
    const panic = new TextDecoder().decode(this.buffer());
    return panic && !panic.includes("capacity overflow")
      ? `internal error: ${panic}`
      : "out of memory: the page has 1 GB at most, and the cpsolve command can use more; your work is safe";
  }
}
