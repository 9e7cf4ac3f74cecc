import { InputError } from './errors.js';
import { whole } from './wording.js';

export const MEGABYTE = 2 ** 20;
/** What a process takes before it reads anything, with room for garbage. */
export const PROGRAM_BYTES = 200 * MEGABYTE;

const megabytes = (bytes: number) => `${whole(Math.ceil(bytes / MEGABYTE))} MB`;

/** Says that a run needs more bytes than there are. While a file is being read, only a lower bound is known. */
export function outOfMemory(needed: number, available: number, beingRead?: string): InputError {
  return new InputError({
    file: beingRead,
    limit: 'memory',
    problem: `this run needs ${beingRead ? 'at least' : 'about'} ${megabytes(needed)} of memory, and there is ${megabytes(available)}`,
    remedy: `Give it more memory, or choose ${beingRead ? '' : 'fewer models, --no-afm or '}a sample of the students.`,
  });
}

export function requireMemory(needed: number, available = Number.POSITIVE_INFINITY): void {
  if (needed > available) throw outOfMemory(needed, available);
}
