import { PROGRAM_BYTES } from '../base/memory.js';
import type { Model } from '../models/model.js';
import { countAfmTasks } from './afm-tasks.js';
import { modelsOf, type Prepared, type Task, withMembers } from './prepared.js';

/** What a step costs a model that does not say: rough microseconds, and peak bytes while fitting. */
const USUAL = { cost: 1, bytes: 16 };
/** Models that take this long on a fold, or any on this many steps, get tasks of their own. */
const ALONE_FROM = { seconds: 1, steps: 1_000_000 };

/** A rough figure for the CPU time of fitting these models on one fold. */
export const lotSeconds = (models: readonly Model[], steps: number): number =>
  (withMembers(models).reduce((sum, { cost = USUAL.cost }) => sum + cost, 0) * steps) / 1e6;

/** Sets of models that share members, each of which is then fitted once a fold. */
function families(models: readonly Model[]): Model[][] {
  let found: Model[][] = [];
  for (const model of models) {
    const ids = new Set(withMembers([model]).map(({ id }) => id));
    const related = found.filter((family) => withMembers(family).some(({ id }) => ids.has(id)));
    found = [...found.filter((family) => !related.includes(family)), [...related.flat(), model]];
  }
  return found;
}

/** The lots of models that are fitted together, the costliest first. The result does not depend on them. */
export function planLots(models: readonly Model[], steps: number): string[][] {
  const all = families(models).sort((a, b) => lotSeconds(b, steps) - lotSeconds(a, steps));
  const alone = all.filter((family) => steps >= ALONE_FROM.steps || lotSeconds(family, steps) >= ALONE_FROM.seconds);
  return [...alone, all.slice(alone.length).flat()]
    .filter(({ length }) => length > 0)
    .map((lot) => lot.map(({ id }) => id));
}

/** A task for each lot and fold, and then those of AFM. */
export function listTasks(work: Pick<Prepared, 'lots' | 'folds' | 'afm' | 'settings'>): Task[] {
  const tasksOf = (kind: Task['kind'], length: number) => Array.from({ length }, (_, index) => ({ kind, index }));
  return [...tasksOf('fold', work.lots.length * work.folds.names.length), ...tasksOf('afm', countAfmTasks(work))];
}

/** Bytes beside the data for each step, while AFM is fitted and while models are scored. */
const BYTES = { afm: 18, scoring: 31, prediction: 8, group: 36 };
/** What a step takes to score one model. */
export const LEAST_BYTES_A_STEP = BYTES.scoring + BYTES.prediction;
/** Bytes for each skill: in a fit, and in the result and its files. */
const SKILL_BYTES = { fit: 2000, result: 10_000 };

/** The bytes of the typed arrays in some data, each counted once. */
function bytesOf(value: unknown, seen = new Set<unknown>()): number {
  if (typeof value !== 'object' || value === null || seen.has(value)) return 0;
  seen.add(value);
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (Array.isArray(value) && typeof value[0] !== 'object') return 0;
  return Object.values(value).reduce((sum: number, part) => sum + bytesOf(part, seen), 0);
}

/**
 * Rough peak bytes: of the largest task and of the last stage, each in a process of its own; of a whole run on one
 * thread; and of each further thread.
 */
export function memoryNeeded(prepared: Prepared): Record<'task' | 'aggregate' | 'whole' | 'thread', number> {
  const { dataset, folds, outside, afm, settings } = prepared;
  const steps = dataset.steps.correct.length;
  const skills = dataset.vocabulary.skills.length;
  const lots = prepared.lots.map((ids) => withMembers(modelsOf(prepared, ids)).filter(({ blend }) => !blend));
  const fitting = Math.max(...lots.map((lot) => lot.reduce((sum, { bytes = USUAL.bytes }) => sum + bytes, 0)));
  const held = settings.predictions ? lots.flat().length : Math.max(...lots.map(({ length }) => length));
  const scoring = BYTES.scoring + BYTES.prediction * held + (dataset.columns?.length ? BYTES.group : 0);
  const afmFitting = afm.length > 0 ? BYTES.afm : 0;
  const withData = (data: unknown, bytesAStep: number) =>
    PROGRAM_BYTES + bytesOf(data) + steps * bytesAStep + skills * SKILL_BYTES.fit;
  return {
    task: Math.max(withData([dataset, folds, outside], fitting), withData(afm, afmFitting)),
    aggregate: withData([dataset, folds, outside, afm], scoring) + skills * SKILL_BYTES.result,
    whole:
      withData([dataset, folds, outside, afm], Math.max(fitting, afmFitting) + scoring) + skills * SKILL_BYTES.result,
    thread: withData(null, Math.max(fitting, afmFitting)),
  };
}
