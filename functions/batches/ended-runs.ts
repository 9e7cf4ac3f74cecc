import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import * as z from 'zod';
import { entrySchema } from '../../shared/result/batch/index-schema.js';
import { type Bucket, MANY_AT_ONCE } from '../aws/bucket.js';
import { keys } from '../keys.js';
import type { Cloud } from '../lambda/cloud.js';
import type { RunStatus, Seat } from '../runs/status.js';

/**
 * Runs are counted in groups of this many. A run that ends lists only its group, and a group that fills only the other
 * groups, so requests grow in step with the batch.
 */
const GROUP_SIZE = 50;

const endedRunSchema = entrySchema.omit({ name: true, kind: true }).extend({ position: z.int(), runId: z.string() });
const listSchema = z.object({ schemaVersion: z.literal(1), outcomes: z.array(endedRunSchema) });
const listFormat = { kind: 'list of ended runs', schema: listSchema, migrations: [] };

export type EndedRun = z.infer<typeof endedRunSchema>;

const storeList = (results: Bucket, key: string, outcomes: EndedRun[]) =>
  results.createJson(key, { schemaVersion: 1, outcomes });

/** How the runs of these lists ended, in the order of the batch. */
export async function readLists(results: Bucket, files: { key: string }[]): Promise<EndedRun[]> {
  const stored = await pMap(files, ({ key }) => results.readJson(key, listFormat), MANY_AT_ONCE);
  return stored.flatMap((file) => file?.outcomes ?? []).sort((a, b) => a.position - b.position);
}

const groupOf = ({ position }: Seat) => Math.floor(position / GROUP_SIZE);
const groupFolder = (seat: Seat) => `${keys.endedRuns(seat.batchId)}${groupOf(seat)}/`;

export function recordEnding(
  { results }: Cloud,
  seat: Seat,
  { runId, output, failure, split }: Pick<RunStatus, 'runId' | 'output' | 'failure' | 'split'>,
): Promise<void> {
  const ended = {
    position: seat.position,
    runId,
    link: output && `../../${output.folder}`,
    digest: output?.digest ?? null,
    failure: failure?.reason ?? null,
    leftOut: split?.leftOut ?? [],
  };
  return storeList(results, `${groupFolder(seat)}${seat.position}.json`, [ended]);
}

/**
 * Follows recordEnding: closes the seat's group if it is full, and asks for the index if every group is. Each
 * writes before it lists, and S3's listings are strongly consistent, so of two that end together one sees both.
 */
export async function checkGroup({ results, queues }: Cloud, seat: Seat): Promise<void> {
  const { batchId, runs } = seat;
  const ended = await results.list(groupFolder(seat));
  if (ended.length < Math.min(GROUP_SIZE, runs - groupOf(seat) * GROUP_SIZE)) return;
  await storeList(results, `${keys.fullGroups(batchId)}${groupOf(seat)}.json`, await readLists(results, ended));
  const full = await results.list(keys.fullGroups(batchId));
  if (full.length < Math.ceil(runs / GROUP_SIZE)) return;
  await queues.aggregate.send([{ kind: 'index', batchId, claim: randomUUID() }]);
}

/** Checks each of these seats' groups once. */
export async function checkGroups(cloud: Cloud, seats: Seat[]): Promise<void> {
  for (const seat of new Map(seats.map((seat) => [groupOf(seat), seat])).values()) await checkGroup(cloud, seat);
}
