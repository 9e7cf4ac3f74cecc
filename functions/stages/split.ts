import { requireMemory } from '../../shared/base/memory.js';
import { nameHider } from '../../shared/base/privacy.js';
import { counted } from '../../shared/base/wording.js';
import { readGroup } from '../../shared/runs/batch/plan.js';
import { memoryNeeded } from '../../shared/runs/plan.js';
import type { Prepared } from '../../shared/runs/prepared.js';
import { split } from '../../shared/runs/split.js';
import { taskSeconds } from '../../shared/runs/task.js';
import { fileNameOf, keys, type RunAttempt } from '../keys.js';
import type { Cloud } from '../lambda/cloud.js';
import { hostOf } from '../lambda/memory.js';
import { logger } from '../lambda/telemetry.js';
import { advanceRun, failRun } from '../runs/ending.js';
import { failures, lastingFailure, RunFailure, requireVersion } from '../runs/failures.js';
import { type Failure, isDone, type RunSpec, type RunStatus, type RunTask } from '../runs/status.js';
import { storeWork } from '../runs/work-files.js';
import { findCompanions, findFiles, inputsOf } from './sources.js';

/** A prepared run, and why each log that its pool went without was left out. */
export type StoredRun = Prepared & { leftOut: string[] };

/** A batch's run that takes less than this goes to one worker whole: the batch keeps the others busy. */
const SMALL_RUN_SECONDS = 5;

class PoolChangedError extends Error {
  override readonly name = 'PoolChangedError';
}

/**
 * Reads a run's logs, and gives a function that prepares it, or any other run that is drawn from the same logs.
 * A pool goes on without the logs that are no longer as they were pinned.
 */
export async function readLogs(cloud: Cloud, spec: RunSpec): Promise<(run: RunSpec) => StoredRun> {
  const { settings, selection } = spec;
  requireVersion(spec.version);
  const isPool = settings.classes === 'pooled';
  const { found, gone } = await findFiles(cloud.logs, spec.logs);
  if (gone.length > 0 && !(isPool && found.length > 0)) throw new RunFailure(gone[0]);
  const inputs = inputsOf(cloud, found, await findCompanions(cloud.logs, spec.companions));
  if (!selection) {
    const prepared = await split(inputs, settings, hostOf(cloud));
    return () => ({ ...prepared, leftOut: [] });
  }
  // A result may be shared, and nobody knows how many students these logs have.
  const lost =
    gone.length > 0
      ? [`Left out of the pool: ${counted(gone.length, 'log')} replaced or deleted during the batch.`]
      : [];
  const group = { settings, runs: [selection], warnings: [...selection.warnings, ...lost] };
  const prepare = await readGroup(group, inputs, hostOf(cloud)).catch((error) => {
    // The next delivery leaves out a log that changed while the pool was being read.
    throw isPool && error instanceof RunFailure && error.failure.cause === 'log-changed'
      ? new PoolChangedError()
      : error;
  });
  return (run) => ({ ...prepare(run.selection ?? selection), leftOut: lost });
}

function tasksFor(prepared: Prepared, { waiting }: RunStatus): RunTask[] {
  const seconds = prepared.tasks.reduce((sum, task) => sum + taskSeconds(prepared, task), 0);
  return seconds < SMALL_RUN_SECONDS && waiting.every(({ seat }) => seat)
    ? [{ kind: 'all', index: 0 }]
    : prepared.tasks;
}

async function storeRun(cloud: Cloud, status: RunStatus, prepared: StoredRun): Promise<RunStatus | undefined> {
  const { task, aggregate } = memoryNeeded(prepared);
  requireMemory(Math.max(task, aggregate), hostOf(cloud).memory);
  await storeWork(cloud.results, keys.prepared(status), prepared);
  const { leftOut, data, ledger } = prepared;
  const split = { tasks: tasksFor(prepared, status), leftOut, students: data.students, usage: cloud.usage() };
  logger.info('A run was split', { runId: status.runId, steps: ledger.steps, usage: split.usage });
  return advanceRun(cloud, status, (current) => !current.split && { split });
}

/**
 * A failure of reading, as this run tells it. Its reason names no file but a lone log, which the index can withhold.
 */
function failureOf({ logs, companions, selection, waiting }: RunStatus, failure: Failure): Failure {
  // S3 itself told of an upload, so its key and ETag were not mistyped.
  if (failure.cause.startsWith('log-') && waiting.some(({ seat }) => seat === null))
    return failures.logChanged(logs[0].name);
  const tests = companions.filter(({ role }) => role === 'test').map(({ name, key }) => name ?? fileNameOf(key));
  const named = [...(selection ? logs.map(({ name }) => name) : []), ...tests].filter((name) =>
    failure.reason.includes(name),
  );
  return { ...failure, reason: nameHider(new Map(named.map((name) => [name, 'one of its logs'])))(failure.reason) };
}

function sendTasks({ queues }: Cloud, status: RunStatus): Promise<void> {
  const { runId, attempt, version, split } = status;
  const left = (split?.tasks ?? []).filter((task) => !isDone(status, task));
  return queues.fold.send(left.map((task) => ({ kind: 'task', runId, attempt, version, task })));
}

/**
 * Stores the prepared dataset, and sends one message a task. Coming back after the first part, it does only the second.
 */
export async function splitRun(
  cloud: Cloud,
  run: RunAttempt,
  prepare = async (spec: RunSpec) => (await readLogs(cloud, spec))(spec),
): Promise<void> {
  const started = await advanceRun(cloud, run, ({ state }) => state === 'queued' && { state: 'running' });
  if (!started) return;
  try {
    const status = started.split ? started : await storeRun(cloud, started, await prepare(started));
    if (status) await sendTasks(cloud, status);
  } catch (error) {
    await failRun(cloud, run, failureOf(started, lastingFailure(error)));
  }
}
