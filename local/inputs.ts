import {
  closeSync,
  createReadStream,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { InputError } from '../shared/base/errors.js';
import { isHiddenName, isLogName, type LogInputs, type Source } from '../shared/logs/source.js';
import { runFilesIn } from './our-files.js';

const STANDARD_INPUT = '-';

function statOf(path: string): Stats {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new InputError({ file: path, problem: 'there is no such file', remedy: 'Check the path.' });
  return found;
}

const isFolder = (path: string) => statOf(path).isDirectory();

function requireFile(path: string): string {
  if (isFolder(path)) throw new InputError({ file: path, problem: 'it is a folder', remedy: 'Give a file.' });
  return path;
}

/** A file up to this size is read in one call, which is ten times quicker in a folder of many small files. */
const SMALL_FILE = 1 << 18;

function readRange(path: string, start: number, end: number): Uint8Array {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafeSlow(end - start);
    let filled = 0;
    for (let count = 1; count > 0 && filled < bytes.length; filled += count) {
      count = readSync(file, bytes, filled, Math.min(bytes.length - filled, 1 << 30), start + filled);
    }
    return bytes.subarray(0, filled);
  } finally {
    closeSync(file);
  }
}

export function fileSource(path: string, name = basename(path)): Source {
  if (path === STANDARD_INPUT) return { name: 'stdin', open: () => process.stdin };
  const stats = statOf(requireFile(path));
  const isSmall = stats.isFile() && stats.size <= SMALL_FILE;
  return {
    name,
    size: stats.isFile() ? stats.size : undefined,
    async *open() {
      // Without this turn of the event loop, a run of small files would be deaf to signals.
      await setImmediate();
      yield* isSmall ? [readFileSync(path)] : createReadStream(path, { highWaterMark: SMALL_FILE });
    },
    read: stats.isFile() ? async (start, end) => readRange(path, start, end) : undefined,
  };
}

export const readText = (path: string): string => new TextDecoder().decode(readFileSync(requireFile(path)));

/** The path itself, or the file of this name inside it. */
export const fileIn = (path: string, name: string): string => (isFolder(path) ? join(path, name) : path);

interface Found {
  path: string;
  /** How many of the path's last parts name it: 1 for a file that was given, and more within nested folders. */
  depth: number;
  /** False for a document, or a link that leads nowhere. */
  isLog?: boolean;
}

/** Walks a folder and those in it, and passes over hidden files and whatever a run of ours wrote there. */
function* filesIn(folder: string, depth: number, ours: Set<string>, visited: Set<string>): Generator<Found> {
  const real = realpathSync(folder);
  if (visited.has(real)) return;
  visited.add(real);
  for (const path of runFilesIn(folder)) ours.add(path);
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !isHiddenName(name));
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (ours.has(resolve(path))) continue;
    const target = entry.isSymbolicLink() ? (existsSync(path) ? statSync(path) : null) : entry;
    if (target?.isDirectory()) yield* filesIn(path, depth + 1, ours, visited);
    else yield { path, depth, isLog: target !== null && isLogName(entry.name) };
  }
}

const nameOf = ({ path, depth }: Found, more = 0) =>
  resolve(path)
    .split(sep)
    .slice(-depth - more)
    .join('/');

/** The logs behind these paths, and the names of the other files in their folders. Tables that are given `besides` are neither. */
export function findLogs(paths: readonly string[], besides: readonly string[] = []) {
  const tables = new Set(besides.map((path) => resolve(path)));
  const skipped: string[] = [];
  const files = paths.flatMap((path): Found[] => {
    if (path === STANDARD_INPUT || !isFolder(path)) return [{ path, depth: 1 }];
    const found = [...filesIn(path, 1, tables, new Set())];
    for (const file of found) if (!file.isLog) skipped.push(nameOf(file));
    const logs = found.filter(({ isLog }) => isLog);
    if (logs.length > 0) return logs;
    throw new InputError({
      file: path,
      problem: 'the folder holds no logs',
      remedy: 'Give a log or a folder of logs.',
    });
  });
  if (new Set(files.map(({ path }) => resolve(path))).size < files.length) {
    throw new InputError({ problem: 'the same log is given twice', remedy: 'Give each log once.' });
  }
  for (let more = 0; ; more++) {
    const logs = files.map((file) => ({ path: file.path, name: nameOf(file, more) }));
    if (new Set(logs.map(({ name }) => name)).size === logs.length) return { logs, skipped };
  }
}

/** The logs behind these paths. Each is named by its path within the folder given, and by more where names would clash. */
export const listLogs = (paths: readonly string[], besides?: readonly string[]): { path: string; name: string }[] =>
  findLogs(paths, besides).logs;

const sourcesOf = (logs: ReturnType<typeof listLogs>) => logs.map(({ path, name }) => fileSource(path, name));

export const logSources = (paths: readonly string[]): Source[] => sourcesOf(listLogs(paths));

/** The paths that flags give beside the logs. */
export interface InputPaths {
  test?: string[];
  kcFile?: string;
  join?: string[];
}

export function logInputs(paths: readonly string[], { test, kcFile, join: tables = [] }: InputPaths): LogInputs {
  const besides = kcFile === undefined ? tables : [...tables, kcFile];
  const [logs, tests] = [findLogs(paths, [...besides, ...(test ?? [])]), findLogs(test ?? [], besides)];
  return {
    logs: sourcesOf(logs.logs),
    test: test && sourcesOf(tests.logs),
    kcFile: kcFile === undefined ? undefined : fileSource(kcFile),
    join: tables.map((path) => fileSource(path)),
    skipped: [...logs.skipped, ...tests.skipped],
  };
}
