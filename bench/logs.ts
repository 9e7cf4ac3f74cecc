import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Papa from 'papaparse';
import type { SimulateOptions } from '../shared/simulate/options.js';
import { parquetOf, recordsOf, workbookOf, zipOf } from './containers.js';
import { nextcorrect, projectPath } from './measure.js';
import { scratchPath } from './scratch.js';

export interface BenchLog {
  name: string;
  paths: string[];
}

export const ONE_CLASS: BenchLog = { name: 'One class', paths: [projectPath('examples/class-log.csv')] };

const REAL_LOGS = {
  'ASSISTments 2015': ['assistments-2015.tsv'],
  'ASSISTments 2009': ['assistments-2009-train.tsv', 'assistments-2009-test.tsv'],
  'ASSISTments 2017': ['assistments-2017-actions.csv'],
  'Two skills': ['assistments-2009-two-skills.csv'],
  'KDD Cup': ['kdd-2010-steps.csv'],
  Geometry: ['geometry-transactions.txt'],
  Chinese: ['chinese-transactions.txt'],
};
export type RealLogName = keyof typeof REAL_LOGS;

/** Those of 100,000 steps or more. */
export const LARGE_LOGS: RealLogName[] = ['ASSISTments 2015', 'ASSISTments 2009', 'ASSISTments 2017'];
export const NO_DATA = 'The real logs were left out: set NEXTCORRECT_DATA to their folder.';

/** None, unless NEXTCORRECT_DATA says where they are. */
export function realLogs(names = Object.keys(REAL_LOGS) as RealLogName[]): (BenchLog & { name: RealLogName })[] {
  const folder = process.env.NEXTCORRECT_DATA;
  return folder ? names.map((name) => ({ name, paths: REAL_LOGS[name].map((file) => join(folder, file)) })) : [];
}

export const simulateFlags = (options: Omit<SimulateOptions, 'classSize' | 'plantSplit'>): string[] =>
  Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);

/** The path of a new simulated log. It takes the place of the last one, which keeps the disk free. */
export function simulated(options: Parameters<typeof simulateFlags>[0]): string {
  const path = scratchPath('simulated.txt');
  nextcorrect('simulate', ...simulateFlags(options), '--out', path);
  return path;
}

const tableOf = (csv: string) => Papa.parse<string[]>(csv, { skipEmptyLines: true }).data;

/** A CSV text in each container, by the ending of its file. */
export const CONTAINERS = {
  csv: (csv: string) => csv,
  gz: (csv: string) => gzipSync(csv),
  zip: (csv: string) => zipOf({ 'log.csv': csv }),
  parquet: (csv: string) => parquetOf(tableOf(csv)),
  jsonl: (csv: string) =>
    recordsOf(tableOf(csv))
      .map((record) => `${JSON.stringify(record)}\n`)
      .join(''),
  json: (csv: string) => JSON.stringify(recordsOf(tableOf(csv))),
  xlsx: (csv: string) => workbookOf(tableOf(csv)),
};

/** Writes a CSV file again in a container, and gives the new path. */
export function repacked(path: string, ending: keyof typeof CONTAINERS): string {
  const packed = scratchPath(`repacked.${ending}`);
  writeFileSync(packed, CONTAINERS[ending](readFileSync(path, 'utf8')));
  return packed;
}
