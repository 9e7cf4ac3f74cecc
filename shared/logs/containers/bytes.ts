import { InputError, messageOf } from '../../base/errors.js';
import { checkLimit } from '../limits.js';
import type { Source } from '../source.js';

/** A file that can be read at any place, as zip and Parquet need. */
export interface Ranges {
  size: number;
  read(start: number, end: number): Promise<Uint8Array>;
}

/** Looks at the first `size` or more of a stream, and gives the whole stream back. */
export async function peek<Chunk extends { length: number }>(
  chunks: AsyncIterable<Chunk>,
  size: number,
): Promise<{ first: Chunk[]; all: AsyncIterable<Chunk> }> {
  const iterator = chunks[Symbol.asyncIterator]();
  const first: Chunk[] = [];
  for (let seen = 0; seen < size; ) {
    const { value, done } = await iterator.next();
    if (done) break;
    first.push(value);
    seen += value.length;
  }
  async function* all() {
    try {
      yield* first;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { first, all: all() };
}

/** Reads a stream to its end, and keeps it unless the source can read ranges itself. */
export async function rangesOf(chunks: AsyncIterable<Uint8Array>, source: Omit<Source, 'open'>): Promise<Ranges> {
  const held: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (source.read) continue;
    checkLimit('heldBytes', size, { file: source.name });
    held.push(chunk);
  }
  if (source.read) return { size, read: source.read.bind(source) };
  const bytes = Buffer.concat(held.splice(0));
  return { size, read: async (start, end) => bytes.subarray(start, end) };
}

/** An error for a container that its library could not read. The library's words may quote the file. */
export const damaged = (file: string, container: string, error: unknown): InputError =>
  new InputError({
    file,
    problem: `its ${container} data is damaged, cut short or encrypted`,
    remedy: 'Copy or save it again.',
    hint: `(${messageOf(error)})`,
  });

/** Runs a library on a file's ranges. What it throws is the file's fault, unless reading a range failed. */
export function blamingFile(file: string, container: string, ranges: Ranges) {
  let failure: unknown;
  const read: Ranges['read'] = (start, end) =>
    ranges.read(start, end).catch((error) => {
      failure = error;
      throw error;
    });
  const blame = (error: unknown): never => {
    throw failure ?? (error instanceof InputError ? error : damaged(file, container, error));
  };
  return { read, blame };
}
