import { statSync } from 'node:fs';
import { SIMULATED_FORMATS, type SimulatedFormat } from '../../shared/simulate/choices.js';
import { driver } from '../driver.js';
import { repacked, simulated } from '../logs.js';
import { medianCpu } from '../measure.js';
import { type Suite, seconds, times, whole } from '../suite.js';

const SAMPLE_STEPS = 20_000;
const SMALL = 1e7;
const LARGE = 1e9;

function row(format: SimulatedFormat, bytes: number, runs: number): string[] {
  const bytesAStep = statSync(simulated({ format, steps: SAMPLE_STEPS })).size / SAMPLE_STEPS;
  const path = simulated({ format, steps: Math.round(bytes / bytesAStep) });
  const bare = medianCpu(runs, () => driver('bare-pass', path));
  const { cpu, megabytes, stdout } = medianCpu(runs, () => driver('read', path));
  const size = [whole(statSync(path).size / 1e6), whole(Number(stdout))];
  return [format, ...size, seconds(cpu), whole(megabytes), seconds(bare.cpu), times(cpu / bare.cpu)];
}

function parquetRow(format: SimulatedFormat, steps: number, runs: number): string[] {
  const path = simulated({ format, steps });
  const [csv, parquet] = [path, repacked(path, 'parquet')].map(
    (file) => medianCpu(runs, () => driver('read', file)).cpu,
  );
  return [format, whole(steps), seconds(csv), seconds(parquet), times(csv / parquet)];
}

export const reading: Suite = function* ({ full, runs }) {
  const rows = SIMULATED_FORMATS.map((format) => row(format, SMALL, runs));
  if (full) rows.push(...SIMULATED_FORMATS.map((format) => row(format, LARGE, 1)));
  yield {
    caption: "Reading a simulated log and rolling it up into steps, against papaparse's bare pass: whole processes.",
    header: ['Format', 'File MB', 'Steps', 'CPU s', 'Peak MB', 'Bare pass CPU s', 'Against the bare pass'],
    rows,
  };
  yield {
    caption: 'The same steps from CSV and from Parquet: whole processes.',
    header: ['Format', 'Steps', 'CSV CPU s', 'Parquet CPU s', 'Faster by'],
    rows: (['problem-log', 'assistments-2012'] as const).map((format) => parquetRow(format, full ? 1e6 : 1e5, runs)),
  };
};
