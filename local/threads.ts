import { availableParallelism, totalmem } from 'node:os';
import { type Host, inlineHost, type Job, type Pool } from '../shared/base/host.js';

/** Each thread loads and compiles the code afresh, which costs more than it saves on shorter work. */
const SECONDS_WORTH_A_THREAD = 1;

/** Moves every typed array into shared memory, in place, so that threads read one copy. */
function share(value: unknown, copies = new WeakMap<object, Int32Array>()): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (!ArrayBuffer.isView(value)) {
    const holder = value as Record<string, unknown>;
    if (Object.isFrozen(value) || (Array.isArray(value) && typeof value[0] !== 'object')) return value;
    for (const key of Object.keys(holder)) holder[key] = share(holder[key], copies);
    return value;
  }
  if (value.buffer instanceof SharedArrayBuffer) return value;
  if (copies.has(value)) return copies.get(value);
  const copy = new (value.constructor as Int32ArrayConstructor)(new SharedArrayBuffer(value.byteLength));
  copy.set(value as Int32Array);
  copies.set(value, copy);
  return copy;
}

function openPool<Shared, Task, Output>(
  job: Job<Shared, Task, Output>,
  shared: Shared,
  threads: number,
): Pool<Task, Output> {
  const workerData = { job: job.name, shared: share(shared) };
  const filename = new URL('./worker.js', import.meta.url).href;
  // A thread must not inherit Node's flags: with --input-type, for one, it cannot load a file.
  const options = { filename, workerData, execArgv: [], minThreads: 0, maxThreads: threads, idleTimeout: 60_000 };
  const pool = import('tinypool').then(({ Tinypool }) => new Tinypool(options));
  return { run: async (task) => (await pool).run(task), close: async () => (await pool).destroy() };
}

export function createHost({ threads }: { threads?: number }, { progress }: Pick<Host, 'progress'>): Host {
  return {
    progress,
    memory: Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY),
    open(job, shared, seconds, mostThreads = Number.POSITIVE_INFINITY) {
      const worthwhile = Math.floor(seconds / SECONDS_WORTH_A_THREAD);
      const count = threads ?? Math.min(availableParallelism(), worthwhile, mostThreads);
      return count > 1 ? openPool(job, shared, count) : inlineHost.open(job, shared, seconds);
    },
  };
}
