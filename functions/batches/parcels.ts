import pMap from 'p-map';
import { MEGABYTE, requireMemory } from '../../shared/base/memory.js';
import { type Reference, refit, type Seen, watchRun } from '../../shared/runs/batch/night.js';
import { lotSeconds, memoryNeeded } from '../../shared/runs/plan.js';
import { modelsOf } from '../../shared/runs/prepared.js';
import { keys } from '../keys.js';
import type { Cloud } from '../lambda/cloud.js';
import { logger } from '../lambda/telemetry.js';
import type { MessageOf } from '../messages.js';
import { failRun } from '../runs/ending.js';
import { failures, lastingFailure, RunFailure } from '../runs/failures.js';
import { requestRun } from '../runs/request.js';
import { hasEnded, type RunSpec, type RunStatus, type Seat, type Usage } from '../runs/status.js';
import { loadWork, storeWork } from '../runs/work-files.js';
import { readLogs, type StoredRun, splitRun } from '../stages/split.js';
import { checkGroups, recordEnding } from './ended-runs.js';
import { orFailBatch } from './request.js';
import { LOGS_AT_ONCE } from './surveys.js';

/** One seat of a batch: a run, or the night's refit of the model. */
export interface ParcelRun {
  spec: RunSpec;
  seat: Seat;
  movesLatest: boolean;
  /** For a run whose steps the night has yet to check: what earlier nights checked. */
  watch?: { seen: Seen | null };
  isRefit?: boolean;
}

/** The runs that one invocation starts. Those in one inner list are drawn from the same logs, which are read once. */
export interface Parcel {
  at: string;
  nightly: boolean;
  groups: ParcelRun[][];
}

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let value: Promise<Value> | undefined;
  return () => {
    value ??= make();
    return value;
  };
}

function shareOf({ seconds, requests, ...memory }: Usage, runs: number): Usage {
  const { s3Writes, s3Reads, sqs } = requests;
  const part = (count: number) => Math.round(count / runs);
  return {
    ...memory,
    seconds: seconds / runs,
    requests: { s3Writes: part(s3Writes), s3Reads: part(s3Reads), sqs: part(sqs) },
  };
}

const request = (cloud: Cloud, { at, nightly }: Parcel, { spec, seat, movesLatest }: ParcelRun): Promise<RunStatus> =>
  requestRun(cloud, spec, { at, sequencer: null, movesLatest, seat }, nightly);

/**
 * Stores what a night makes of a prepared run. If it cannot be prepared the night goes without, and the next tries
 * again.
 */
async function storeUnlessUnfit(
  cloud: Cloud,
  key: string,
  prepare: () => Promise<StoredRun>,
  make: (prepared: StoredRun) => Promise<object>,
) {
  try {
    const prepared = await prepare();
    if (prepared.leftOut.length === 0) await storeWork(cloud.results, key, await make(prepared));
  } catch (error) {
    logger.warn('A night went without a watch or its refit', { key, cause: lastingFailure(error).cause });
  }
}

/** Refits on the pool. Only a pool of one very large class can be too much for a function, and then none is tried. */
function refitWithin({ memoryMb, seconds }: Cloud, prepared: StoredRun) {
  const { modelIds, ledger } = prepared;
  requireMemory(
    process.memoryUsage.rss() + memoryNeeded({ ...prepared, lots: [modelIds] }).thread,
    memoryMb * MEGABYTE,
  );
  if (lotSeconds(modelsOf(prepared, modelIds), ledger.steps) > seconds / 2)
    throw new RunFailure(failures.gaveUp('The refit'));
  return refit(prepared);
}

const endRefit = (cloud: Cloud, { seat }: ParcelRun) =>
  recordEnding(cloud, seat, { runId: '', output: null, failure: null, split: null });

/**
 * Takes each of a parcel's runs through `start`, which says whether it has ended, and then checks the groups of those.
 */
function forParcel(
  cloud: Cloud,
  { batchId, parcel: number }: MessageOf<'parcel'>,
  starter: (parcel: Parcel, group: ParcelRun[]) => (run: ParcelRun) => Promise<boolean>,
) {
  return orFailBatch(cloud, batchId, async () => {
    const parcel = await loadWork<Parcel>(cloud.results, keys.batchParts(batchId, 'parcels') + number);
    const ended = await pMap(
      parcel.groups,
      (group) => pMap(group, starter(parcel, group), LOGS_AT_ONCE),
      LOGS_AT_ONCE,
    ).then((groups) => groups.flat());
    await checkGroups(
      cloud,
      parcel.groups.flat().flatMap(({ seat }, at) => (ended[at] ? [seat] : [])),
    );
  });
}

/** Starts a parcel's runs. A run's watch is stored before the run is requested, so the index cannot come before it. */
export function startParcel(whole: Cloud, message: MessageOf<'parcel'>): Promise<void> {
  const { batchId } = message;
  let begun = 0;
  const cloud = { ...whole, usage: () => shareOf(whole.usage(), begun) };
  const reference = once(() =>
    loadWork<{ reference: Reference | null }>(cloud.results, keys.batchWork(batchId, 'reference')),
  );
  return forParcel(cloud, message, (parcel, group) => {
    const read = once(() => readLogs(cloud, group[0].spec));
    return async (run) => {
      const { spec, seat, watch } = run;
      const prepare = once(async () => (await read())(spec));
      begun++;
      if (run.isRefit) {
        await storeUnlessUnfit(cloud, keys.batchWork(batchId, 'refit'), prepare, async (prepared) =>
          refitWithin(cloud, prepared),
        );
        await endRefit(cloud, run);
        return true;
      }
      if (watch) {
        await storeUnlessUnfit(
          cloud,
          keys.batchParts(batchId, 'watches') + seat.position,
          prepare,
          async (prepared) => ({
            watch: watchRun(prepared, (await reference()).reference, watch.seen),
          }),
        );
      }
      const status = await request(cloud, parcel, run);
      if (!hasEnded(status)) await splitRun(cloud, status, prepare);
      return hasEnded(status);
    };
  });
}

/**
 * Fails those of a parcel's runs that have not ended. Each is requested first, so that it has a status and the batch
 * can end.
 */
export const giveUpParcel = (cloud: Cloud, message: MessageOf<'parcel'>): Promise<void> =>
  forParcel(cloud, message, (parcel) => async (run) => {
    if (run.isRefit) await endRefit(cloud, run);
    else {
      const status = await request(cloud, parcel, run);
      if (!hasEnded(status)) await failRun(cloud, status, failures.gaveUp('Reading the log'));
    }
    return true;
  });
