import { sum } from 'd3-array';
import { pMapIterable } from 'p-map';
import { nameHider } from '../../shared/base/privacy.js';
import { packList } from '../../shared/monitor/surplus.js';
import { noticeOf } from '../../shared/report/batch/notice.js';
import { identity } from '../../shared/result/batch/differences.js';
import type { BatchEntry, BatchIndex } from '../../shared/result/batch/index-schema.js';
import { buildIndex, inIndexOrder } from '../../shared/result/batch/summarize.js';
import { indexFiles } from '../../shared/runs/batch/index-files.js';
import { closeNight, type refit, seenBy, type Watch } from '../../shared/runs/batch/night.js';
import { MANY_AT_ONCE } from '../aws/bucket.js';
import { findIndex } from '../client.js';
import { fileNameOf, keys } from '../keys.js';
import type { Cloud } from '../lambda/cloud.js';
import { roomBesideIndex } from '../lambda/memory.js';
import { count, logger } from '../lambda/telemetry.js';
import type { MessageOf } from '../messages.js';
import { failures, RunFailure } from '../runs/failures.js';
import { findWork, loadWork } from '../runs/work-files.js';
import { claimIndex, setBatchStatus } from './batch-status.js';
import type { Roster } from './deal.js';
import { type EndedRun, readLists } from './ended-runs.js';
import { leaveNight, modelFile, type NightState } from './night-state.js';
import { orFailBatch } from './request.js';

/** A run's entry. A log's own run knows it by its file name, which becomes its path here, as the index knows it. */
function entryOf({ name, kind, students }: Roster['runs'][number], ended: EndedRun): BatchEntry {
  const { link, digest, failure, leftOut } = ended;
  const withPath = (text: string) => nameHider(new Map([name, fileNameOf(name)].map((known) => [known, name])))(text);
  return { name, kind, students, link, digest, failure: failure && withPath(failure), leftOut };
}

/** The night's watches by position. Past `room` sums on problems, classes count toward skills and classes only. */
async function readWatches({ results }: Cloud, batchId: string, room: number): Promise<Map<number, Watch>> {
  const read = async ({ key }: { key: string }) => ({ key, ...(await loadWork<{ watch: Watch }>(results, key)) });
  const files = await results.list(keys.batchParts(batchId, 'watches'));
  const watches = new Map<number, Watch>();
  let sums = 0;
  for await (const { key, watch } of pMapIterable(files, read, MANY_AT_ONCE)) {
    for (const skill of watch.evidence?.flatMap(({ skills }) => skills) ?? []) {
      sums += skill.problems.names.length;
      if (sums > room) skill.problems = packList();
    }
    watches.set(Number(fileNameOf(key)), watch);
  }
  if (sums > room) logger.warn('Memory was too short to check every problem of every class', { batchId, sums });
  return watches;
}

/** A night's index, and what it leaves for the next. With no refit of its own it passes on the last one. */
async function endNight(cloud: Cloud, roster: Roster, entries: BatchEntry[], night: string, room: number) {
  const { batchId, logs, settings, before, refitOf } = roster;
  // Opening it takes several times its size, so it comes before the watches.
  const earlier = before && (await findIndex(cloud.results, before.batchId));
  const watches = await readWatches(cloud, batchId, room);
  // A run that gave no result is tried again, and its steps are checked then.
  for (const [position, { digest }] of entries.entries()) if (!digest) watches.delete(position);
  const { index, memory } = closeNight({
    runs: entries.map((entry, position) => ({ ...entry, watch: watches.get(position) ?? null })),
    logs,
    settings,
    label: night,
    previous: earlier ? { index: earlier, memory: before.memory } : undefined,
  });
  const checked = new Map(before?.watched);
  // With no model to hold them against, a known class's new steps wait for a later night.
  const isWaiting = (run: Roster['runs'][number]) => before && !before.fit && seenBy(before.memory, run);
  const watched = roster.runs.map((run, position): [string, string] => [
    identity(run),
    watches.has(position) && !isWaiting(run) ? run.runId : (checked.get(identity(run)) ?? ''),
  ]);
  const refitted = await findWork<ReturnType<typeof refit>>(cloud.results, keys.batchWork(batchId, 'refit'));
  const fit = refitted && refitOf ? { runId: refitOf, ...refitted } : (before?.fit ?? null);
  return { index, state: { schemaVersion: 1, batchId, night, memory, watched, fit } satisfies NightState };
}

async function report(cloud: Cloud, batchId: string, index: BatchIndex): Promise<void> {
  const notice = noticeOf(index);
  if (!notice) return;
  const { subject, lines, findings } = notice;
  await cloud.notify(subject, [
    `Batch ${batchId}`,
    ...lines,
    `For real names and whole messages: nextcorrect cloud status ${batchId}`,
    `Index: s3://${cloud.results.name}/${keys.batchFolder(batchId)}index.html`,
  ]);
  count('Regressions', findings);
}

async function writeIndex(cloud: Cloud, batchId: string): Promise<void> {
  const roster = await loadWork<Roster>(cloud.results, keys.batchWork(batchId, 'roster'));
  const lists = await cloud.results.list(keys.fullGroups(batchId));
  const room = roomBesideIndex(
    cloud.memoryMb,
    sum(lists, ({ bytes }) => bytes),
    roster.night === undefined ? 'batch' : 'night',
  );
  const ended = await readLists(cloud.results, lists);
  if (ended.length < roster.seats) throw new RunFailure(failures.expired());
  const entries = roster.runs.map((run, position) => entryOf(run, ended[position]));
  const { index, state } =
    roster.night === undefined
      ? { index: buildIndex(entries, roster.settings, undefined, roster.at.slice(0, 10)), state: null }
      : await endNight(cloud, roster, entries, roster.night, room);
  await cloud.results.createFiles(keys.batchFolder(batchId), [
    ...(state?.fit ? [modelFile(state.fit.model)] : []),
    ...indexFiles(index),
  ]);
  // Once the next night takes this one as told, the notice must have gone.
  await report(cloud, batchId, index);
  if (state) await leaveNight(cloud, roster.prefix, state);
  const listed = inIndexOrder(roster.runs).map(({ name, runId }, at) => ({
    run: { name, runId },
    entry: index.entries[at],
  }));
  const failed = listed.flatMap(({ run, entry }) => (entry.failure === null ? [] : run));
  const withheld = listed.flatMap(({ run, entry }) => (entry.withheld ? { standIn: entry.name, ...run } : []));
  const runIds = listed.map(({ run }) => run.runId);
  await setBatchStatus(cloud, batchId, { state: 'succeeded', failedRuns: failed.length, failed, withheld, runIds });
  logger.info('A batch ended', { batchId, runs: entries.length, failedRuns: failed.length });
}

/** Writes the index of a batch whose runs have all ended. The status goes last, so a crash repeats the rest. */
export async function closeBatch(cloud: Cloud, { batchId, claim }: MessageOf<'index'>): Promise<void> {
  if (await claimIndex(cloud, batchId, claim)) await orFailBatch(cloud, batchId, () => writeIndex(cloud, batchId));
}
