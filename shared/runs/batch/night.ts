import * as z from 'zod';
import { isShareable, standIn } from '../../base/privacy.js';
import type { Settings } from '../../base/settings.js';
import type { StoredFormat } from '../../base/stored.js';
import { NEW } from '../../monitor/baseline.js';
import type { Evidence } from '../../monitor/evidence.js';
import { evidenceAgainst, fitReference, type Reference } from '../../monitor/reference.js';
import { periodsAfter, type Seen, seenIn, seenSchema } from '../../monitor/seen.js';
import { identity, type NightFindings } from '../../result/batch/differences.js';
import { fingerprint } from '../../result/batch/digest.js';
import type { BatchEntry, BatchIndex } from '../../result/batch/index-schema.js';
import { buildIndex, inIndexOrder } from '../../result/batch/summarize.js';
import { renumber } from '../../serving/renumber.js';
import type { SavedModels } from '../../serving/saved-models.js';
import { fitDataset } from '../fit-models.js';
import type { Prepared } from '../prepared.js';
import { isEmpty, type Survey } from './plan.js';

export { type Reference, referenceFormat } from '../../monitor/reference.js';
export type { Seen };

/** What a night saw in one run. */
export interface Watch {
  /** Stands for the `seen` that it was made against. */
  after: string;
  /** Null when the log has no times. */
  seen: Seen | null;
  /** Null when there was no reference, or no times. */
  evidence: Evidence[] | null;
}

/** What the next night needs of this one. It is private. Its keys stand for names, and it holds no small log's own. */
const memorySchema = z.object({
  schemaVersion: z.literal(1),
  logs: z.record(
    z.string(),
    z.object({
      name: z.string().nullable(),
      rows: z.int(),
      class: z.string().nullable().describe('The key of its class, if it has just one'),
    }),
  ),
  seen: z.record(z.string(), seenSchema),
});

export type NightMemory = z.infer<typeof memorySchema>;

export const memoryFormat: StoredFormat<NightMemory> = { kind: 'night memory', schema: memorySchema, migrations: [] };

type Named = Pick<BatchEntry, 'name' | 'kind'>;

const keyOf = (name: string, kind: Named['kind'] = 'log') => fingerprint(identity({ name, kind }));

/** A class is remembered by its value in the class column, so that it stays the same class when a second file comes. */
const runKey = (logs: NightMemory['logs'], { name, kind }: Named) =>
  logs[keyOf(name, kind)]?.class ?? keyOf(name, kind);

/** The steps of a run that earlier nights have checked; null if it is new. */
export const seenBy = (memory: NightMemory | null, run: Named): Seen | null =>
  memory?.seen[runKey(memory.logs, run)] ?? null;

/** Holds a run's new steps against last night's reference. It fits nothing. */
export function watchRun(
  { dataset }: Pick<Prepared, 'dataset'>,
  reference: Reference | null,
  seen: Seen | null,
): Watch {
  const after = fingerprint(seen);
  if (!dataset.steps.time?.some(Number.isFinite)) return { after, seen: null, evidence: null };
  const keyed = { ...dataset, classes: dataset.classes.map((name) => keyOf(name)) };
  // Steps that could not be checked stay new until they can be.
  if (!reference) return { after, seen: seen ?? seenIn(keyed), evidence: null };
  const period = periodsAfter(keyed, seen ?? []);
  const evidence = period.includes(NEW)
    ? evidenceAgainst(reference, renumber(dataset, reference.vocabulary), period)
    : [];
  return { after, seen: seenIn(keyed), evidence };
}

/** What a night leaves, fitted on every step of its pool: the models of its settings, and the next night's reference. */
export function refit(prepared: Prepared): { model: SavedModels; reference: Reference } {
  const settings: Settings = { ...prepared.settings, foldColumn: null };
  return {
    model: fitDataset({ ...prepared, kcModel: prepared.data.kcModel }, settings),
    reference: fitReference(prepared.dataset, settings),
  };
}

export interface Night {
  /** `watch` is null for a run that failed, or whose logs did not change. */
  runs: readonly (BatchEntry & { watch: Watch | null })[];
  logs: readonly { name: string; survey: Survey }[];
  settings: Settings;
  label?: string;
  previous?: { index: BatchIndex; memory: NightMemory | null };
}

function rememberLogs(logs: Night['logs'], earlier: NightMemory['logs']): NightMemory['logs'] {
  const records = inIndexOrder(logs).flatMap(({ name, survey }) => {
    const { failure, rows, students, classes } = survey;
    const key = keyOf(name);
    if (failure !== null)
      return key in earlier ? [[key, isEmpty(survey) ? { ...earlier[key], rows } : earlier[key]]] : [];
    const isNamed = isShareable(students) || earlier[key]?.name;
    return [[key, { name: isNamed ? name : null, rows, class: classes.length === 1 ? keyOf(classes[0].name) : null }]];
  });
  return Object.fromEntries(records);
}

function lostLogs(before: NightMemory['logs'], after: NightMemory['logs']): Pick<NightFindings, 'vanished' | 'shrunk'> {
  let unnamed = 0;
  const lost = Object.entries(before)
    .map(([key, { name, rows }]) => ({ name, isGone: !(key in after), share: 1 - (after[key]?.rows ?? 0) / rows }))
    .filter(({ share }) => share > 0)
    .map((log) => ({ ...log, name: log.name ?? `${standIn('log', ++unnamed)} of the night before` }));
  return {
    vanished: lost.filter(({ isGone }) => isGone).map(({ name }) => name),
    shrunk: lost.filter(({ isGone }) => !isGone).map(({ name, share }) => ({ name, share })),
  };
}

/** With no memory, the earlier index tells which logs there were. */
function vanishedSince({ entries }: BatchIndex, { runs, logs }: Night): string[] {
  const present = new Set([...runs, ...logs].map(({ name }) => name));
  return entries.flatMap(({ kind, name, digest }) =>
    kind === 'log' && isShareable(digest?.students ?? 0) && !present.has(name) ? name : [],
  );
}

/** The night's index, with its findings merged over the classes, and what the next night must remember. */
export function closeNight(night: Night): { index: BatchIndex; memory: NightMemory } {
  const { runs, settings, label, previous } = night;
  const earlier = previous?.memory ?? null;
  const logs = rememberLogs(night.logs, earlier?.logs ?? {});
  const seen = { ...earlier?.seen };
  const watched = new Map<string, NonNullable<Watch['evidence']>>();
  const students = new Map(night.logs.map(({ name, survey }) => [name, survey.students]));
  const entries = inIndexOrder(runs).map(({ watch, ...entry }) => {
    const before = seenBy(earlier, entry);
    const fresh = watch?.after === fingerprint(before) ? watch : null;
    if (fresh?.seen) seen[runKey(logs, entry)] = fresh.seen;
    // A class's own run knows it by the name of its entry, which is that of its link.
    const evidence = fresh?.evidence?.map((of) => (entry.kind === 'log' ? { ...of, name: entry.name } : of));
    if (evidence || (before && !fresh)) watched.set(identity(entry), evidence ?? []);
    return { ...entry, students: entry.students ?? students.get(entry.name) };
  });
  const lost = earlier ? lostLogs(earlier.logs, logs) : previous && { vanished: vanishedSince(previous.index, night) };
  return {
    index: buildIndex(entries, settings, previous?.index, label, { watched, ...lost }),
    memory: { schemaVersion: 1, logs, seen },
  };
}
