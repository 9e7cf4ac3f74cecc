import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { InputError } from '../../shared/base/errors.js';
import { type Host, inlineHost } from '../../shared/base/host.js';
import { MEGABYTE, PROGRAM_BYTES, requireMemory } from '../../shared/base/memory.js';
import type { Settings } from '../../shared/base/settings.js';
import { expandModels } from '../../shared/models/registry.js';
import { rowsThatFit } from '../../shared/runs/batch/plan.js';
import { lotSeconds } from '../../shared/runs/plan.js';
import type { Cloud } from './cloud.js';

/** Frees the arrays that are done with. V8 would hold them while loading the next, from one invocation to another too. */
export function freeLargeArrays(): void {
  if (process.memoryUsage().arrayBuffers < 64 * MEGABYTE) return;
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
}

/** A function as a host: one thread, and the memory past which it would crash on every try. */
export const hostOf = ({ memoryMb }: Pick<Cloud, 'memoryMb'>): Host => ({ ...inlineHost, memory: memoryMb * MEGABYTE });

/** A slow reading of logs from S3, parsing included. */
const BYTES_A_SECOND = 30e6;

/** The most rows that a pool can have, and still fit a function's memory and half its time, to read or to fit. */
export function mostPooledRows(
  { memoryMb, seconds }: Pick<Cloud, 'memoryMb' | 'seconds'>,
  settings: Settings,
  bytesARow: number,
): number {
  const secondsARow = Math.max(lotSeconds(expandModels(settings.models), 1), bytesARow / BYTES_A_SECOND);
  return Math.floor(Math.min(rowsThatFit(memoryMb * MEGABYTE - PROGRAM_BYTES), seconds / 2 / secondsARow));
}

/**
 * An index's peak memory for each byte of its runs' stored outcomes. A night also holds the index before it and each
 * class's sums on each skill.
 */
const INDEX_PEAK = { batch: 3, night: 6 };
/** Past this an index is over 500 MB, and longer than a string can be. */
const MOST_OUTCOME_BYTES = 700e6;
/** What a class's sums on one problem take in the search for findings. */
const BYTES_A_PROBLEM = 450;
const USABLE_SHARE = 0.9;

/** Refuses an index that cannot be written, and gives the sums on problems that there is room for beside it. */
export function roomBesideIndex(memoryMb: number, outcomeBytes: number, kind: keyof typeof INDEX_PEAK): number {
  if (outcomeBytes > MOST_OUTCOME_BYTES)
    throw new InputError({
      problem: 'its index would be over 500 MB, the limit',
      remedy: 'Share its logs among several prefixes.',
    });
  const needed = PROGRAM_BYTES + INDEX_PEAK[kind] * outcomeBytes;
  requireMemory(needed, memoryMb * MEGABYTE);
  return (USABLE_SHARE * memoryMb * MEGABYTE - needed) / BYTES_A_PROBLEM;
}
