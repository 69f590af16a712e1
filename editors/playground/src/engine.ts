// The solver in a worker, which is ended to stop it and started again when it is next needed.
import wasm from "cpsolve.wasm?url";

import { messageOf } from "./dom.ts";
import type { Ask, Message, Reply, Request, Step } from "./protocol.ts";
import SolverWorker from "./worker.ts?worker&inline";

/** How long to wait for an answer that should come at once, in milliseconds. */
export const PATIENCE = 5000;

let module: WebAssembly.Module;

/** It must be done before anything is asked. */
export async function loadSolver(): Promise<void> {
  const failure = (what: string) => (cause: unknown) => {
    throw new Error(`${what} (${messageOf(cause)}). Your kept work is safe.`, { cause });
  };
  const download = async (): Promise<ArrayBuffer> => {
    const response = await fetch(wasm);
    if (!response.ok) throw new Error(`the server says ${response.status}`);
    return response.arrayBuffer();
  };
  const bytes = await download().catch(failure("The solver could not be downloaded"));
  // Not `compileStreaming`, which fails if a server does not know the file's type.
  module = await WebAssembly.compile(bytes).catch(
    failure("The solver's download is damaged, or this browser is too old for it"),
  );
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

// None of these waits for another.
/** For what may take long: searches, hints and verdicts. */
export const solver = new Engine();
/** For the gestures on a board. */
export const drawer = new Engine();
/** For the editors, and for files. */
export const checker = new Engine();
/** For whether a model can generate. */
export const scout = new Engine();
