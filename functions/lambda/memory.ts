import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { type Host, inlineHost } from '../../shared/base/host.js';
import { MEGABYTE, PROGRAM_BYTES } from '../../shared/base/memory.js';
import type { Settings } from '../../shared/base/settings.js';
import { expandModels } from '../../shared/models/registry.js';
import { rowsThatFit } from '../../shared/runs/batch/plan.js';
import { lotSeconds } from '../../shared/runs/plan.js';
import type { Cloud } from './cloud.js';

/**
 * Frees what an earlier invocation left. Lambda reuses the process, and V8 would hold one dataset while loading the
 * next.
 */
export function forgetEarlierWork(): void {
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
