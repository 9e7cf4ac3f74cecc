import pMap from 'p-map';
import { InputError } from '../../shared/base/errors.js';
import { inNameOrder, type Source } from '../../shared/logs/source.js';
import type { EvaluationInputs } from '../../shared/runs/split.js';
import { type Bucket, MANY_AT_ONCE } from '../aws/bucket.js';
import type { PinnedCompanion } from '../companions.js';
import { fileNameOf } from '../keys.js';
import type { Cloud } from '../lambda/cloud.js';
import { failures, RunFailure } from '../runs/failures.js';
import type { Failure, PinnedFile } from '../runs/status.js';

export type SizedFile = PinnedFile & { bytes: number };

const GIGABYTE = 1e9;
/** The most that one run reads: more than the splitter can in Lambda's 15 minutes. */
const MOST_GIGABYTES = 20;

/** Files up to this size are fetched ahead of their turn, since waiting for each would take longer than reading it. */
const SMALL_BYTES = 2 << 20;
const FILES_AHEAD = 16;

/** Why a pinned file cannot be read, given what is at its key now. Undefined if it can. */
export function whyGone({ name, key, etag }: PinnedFile, found?: { etag: string }): Failure | undefined {
  if (!found) return failures.logMissing(name, key);
  return found.etag === etag ? undefined : failures.otherEtag(name, key);
}

/** Sorts files into those that are as they were pinned, with their sizes, and the failures of the others. */
export async function findFiles<File extends PinnedFile>(bucket: Bucket, files: readonly File[]) {
  const heads = await pMap(files, ({ key }) => bucket.head(key), MANY_AT_ONCE);
  const reasons = files.map((file, at) => whyGone(file, heads[at]));
  return {
    found: files.flatMap((file, at) => (reasons[at] ? [] : [{ ...file, bytes: heads[at]?.bytes ?? 0 }])),
    gone: reasons.filter((reason) => reason !== undefined),
  };
}

/** Files as streams and byte ranges, each pinned by its ETag so that a run never reads content other than its own. */
function sourcesOf(bucket: Bucket, files: readonly SizedFile[]): Source[] {
  const small = inNameOrder(files.filter(({ bytes }) => bytes <= SMALL_BYTES));
  const turns = new Map(small.map((file, turn) => [file, turn]));
  const ahead = new Map<SizedFile, Promise<Uint8Array | undefined>>();
  let next = 0;
  function fetchAfter(turn: number): void {
    for (next = Math.max(next, turn + 1); next <= turn + FILES_AHEAD && next < small.length; next++) {
      const { key, etag } = small[next];
      // If this fails, the file is asked for again in its turn.
      ahead.set(
        small[next],
        bucket.readBytes(key, etag).catch(() => undefined),
      );
    }
  }
  return files.map((file) => {
    const { key, name, etag } = file;
    const required = <Value>(value: Value | undefined): Value => {
      if (value === undefined) throw new RunFailure(failures.logChanged(name));
      return value;
    };
    return {
      name,
      size: file.bytes,
      async read(from, to) {
        return to > from ? required(await bucket.readBytes(key, etag, { from, to })) : new Uint8Array();
      },
      async *open() {
        if (turns.has(file)) fetchAfter(turns.get(file) ?? 0);
        const early = await ahead.get(file);
        ahead.delete(file);
        yield* early ? [early] : required(await bucket.open(key, etag));
      },
    };
  });
}

function checkSize(bytes: number): void {
  const gigabytes = bytes / GIGABYTE;
  if (gigabytes <= MOST_GIGABYTES) return;
  throw new InputError({
    problem: `the run has ${gigabytes.toFixed(1)} GB to read, and one run in the cloud takes up to ${MOST_GIGABYTES} GB`,
    remedy: 'Evaluate it class by class, or with the command line.',
  });
}

export type SizedCompanion = PinnedCompanion & SizedFile;

/** A run's companions with their sizes. It fails if one is not as it was pinned. */
export async function findCompanions(bucket: Bucket, pinned: readonly PinnedCompanion[]): Promise<SizedCompanion[]> {
  // A failure calls it by its role, since a test log's name may be a student's.
  const { found, gone } = await findFiles(
    bucket,
    pinned.map((file) => ({ ...file, name: `The --${file.role} file` })),
  );
  if (gone.length > 0) throw new RunFailure(gone[0]);
  return found.map((file, at) => ({ ...file, name: pinned[at].name ?? fileNameOf(file.key) }));
}

/** What the first stage reads. */
export function inputsOf(
  { logs: bucket }: Cloud,
  logs: readonly SizedFile[],
  companions: readonly SizedCompanion[],
): EvaluationInputs {
  checkSize([...logs, ...companions].reduce((sum, file) => sum + file.bytes, 0));
  const sources = (files: readonly SizedFile[]) => sourcesOf(bucket, files);
  const withRole = (wanted: PinnedCompanion['role']) => companions.filter(({ role }) => role === wanted);
  return {
    logs: sources(logs),
    test: sources(withRole('test')),
    join: sources(withRole('join')),
    kcFile: sources(withRole('kc-file')).at(0),
    outside: withRole('outside').map((file) => ({ id: file.model ?? '', source: sources([file])[0] })),
  };
}
