// The solver in a worker, which is ended to stop it and started again when it is next needed.
import wasm from "cpsolve.wasm?url";

import type { Ask, Message, Reply, Request, Step } from "./protocol.ts";
import SolverWorker from "./worker.ts?worker&inline";

let module: WebAssembly.Module;

/** It must be done before anything is asked. */
export async function loadSolver(): Promise<void> {
  // Not `compileStreaming`, which fails if a server does not know the file's type.
  const response = await fetch(wasm);
  if (!response.ok) throw new Error(`cannot load the solver: ${response.statusText}`);
  module = await WebAssembly.compile(await response.arrayBuffer());
}

export class Stopped extends Error {}

/** Catches a failure that does not matter, but lets a stop end the job. */
export function unlessStopped(error: unknown): undefined {
  if (error instanceof Stopped) throw error;
}

interface Question {
  resolve(reply: unknown): void;
  reject(error: Error): void;
  progress?(step: Step): void;
}

class Engine {
  private worker?: Worker;
  private waiting: Question[] = [];

  ask<A extends Ask>(
    request: Request<A> & { ask: A },
    progress?: (step: Step) => void,
  ): Promise<Reply<A>> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve: (reply) => resolve(reply as Reply<A>), reject, progress });
      (this.worker ??= this.start()).postMessage(request);
    });
  }

  /** The same, but it is stopped if it takes longer than this. */
  async askWithin<A extends Ask>(
    milliseconds: number,
    request: Request<A> & { ask: A },
  ): Promise<Reply<A>> {
    const timer = setTimeout(() => this.stop(), milliseconds);
    return this.ask<A>(request).finally(() => clearTimeout(timer));
  }

  /** Does nothing if it is idle, so that a search is kept for its next solution. */
  stop(): void {
    if (this.waiting.length > 0) this.end(new Stopped());
  }

  private end(error: Error): void {
    this.worker?.terminate();
    this.worker = undefined;
    for (const question of this.waiting.splice(0)) question.reject(error);
  }

  private start(): Worker {
    const worker = new SolverWorker();
    worker.onerror = (event) => this.end(new Error(`the solver failed: ${event.message}`));
    worker.onmessage = ({ data }: MessageEvent<Message>) => {
      if (worker !== this.worker) return;
      if ("progress" in data) this.waiting[0]?.progress?.(data.progress);
      else if ("reply" in data) this.waiting.shift()?.resolve(data.reply);
      else if (data.is_fatal) this.end(new Error(data.error));
      else this.waiting.shift()?.reject(new Error(data.error));
    };
    worker.postMessage(module);
    return worker;
  }
}

/** One for what the user asks for, and one for the editors, so that neither waits for the other. */
export const [solver, checker] = [new Engine(), new Engine()];
