import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { scratchPath } from './scratch.js';

/** What a whole process took, with its threads and children. */
export interface Cost {
  cpu: number;
  wall: number;
  megabytes: number;
  stdout: string;
}

export const projectPath = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const BIN = projectPath('dist/nextcorrect.js');

const GNU_TIME = process.platform === 'darwin' ? 'gtime' : 'time';
/** Idle OpenMP and BLAS threads spin, which would be charged to a peer as CPU time. */
const ONE_THREAD = { OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' };

export function measure(
  command: string,
  args: readonly string[],
  output: 'pipe' | 'ignore' = 'pipe',
  statuses = [0],
): Cost {
  const usage = scratchPath('usage');
  const began = performance.now();
  const run = spawnSync(GNU_TIME, ['-q', '-f', '%U %S %M', '-o', usage, command, ...args], {
    env: { ...process.env, ...ONE_THREAD },
    stdio: ['ignore', output, 'pipe'],
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  const wall = (performance.now() - began) / 1000;
  if (run.error) throw new Error(`The benchmarks need GNU time, as "${GNU_TIME}": ${run.error.message}`);
  if (run.status === null || !statuses.includes(run.status)) {
    throw new Error(`${[command, ...args].join(' ')} gave status ${run.status}\n${run.stderr}`, { cause: run.status });
  }
  const [user, system, kilobytes] = readFileSync(usage, 'utf8').split(' ').map(Number);
  return { cpu: user + system, wall, megabytes: kilobytes / 1024, stdout: run.stdout ?? '' };
}

/** The built command line. What it prints is thrown away. */
export const nextcorrect = (...args: string[]): Cost => measure(process.execPath, [BIN, ...args], 'ignore');

/** Repeats a run, and keeps the one with the median of this figure. */
const medianBy =
  <Figure extends string>(figure: Figure) =>
  <Run extends Record<Figure, number>>(runs: number, run: () => Run): Run =>
    Array.from({ length: runs }, run).sort((a, b) => a[figure] - b[figure])[runs >> 1];

export const medianCpu = medianBy('cpu');
export const medianWall = medianBy('wall');
