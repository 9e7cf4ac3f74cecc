import { type Host, inlineHost, runEach } from '../base/host.js';
import { requireMemory } from '../base/memory.js';
import type { Settings } from '../base/settings.js';
import { ADVICE } from './advise.js';
import { startAggregation } from './aggregate.js';
import { splitReadable } from './batch/pool.js';
import { memoryNeeded } from './plan.js';
import type { Prepared } from './prepared.js';
import type { Outcome } from './result-files.js';
import type { EvaluationInputs } from './split.js';
import { evaluationJob, taskSeconds } from './task.js';

/** The second and third stages, on one machine. */
export async function evaluatePrepared(prepared: Prepared, host: Host = inlineHost): Promise<Outcome> {
  const { whole, thread } = memoryNeeded(prepared);
  requireMemory(whole, host.memory);
  const mostThreads = host.memory && Math.floor((host.memory - whole) / thread);
  const tasks = [...(prepared.settings.afm ? [ADVICE] : []), ...prepared.tasks];
  const seconds = prepared.tasks.reduce((sum, task) => sum + taskSeconds(prepared, task), 0);
  const { add, finish } = startAggregation(prepared);
  await runEach(host, { job: evaluationJob, shared: prepared, tasks, stage: 'Fitting', seconds, mostThreads }, add);
  return finish();
}

/** All three stages, on one machine. */
export async function evaluateLogs(
  inputs: EvaluationInputs,
  settings: Settings,
  host: Host = inlineHost,
): Promise<Outcome> {
  const { prepared } = await splitReadable(inputs, settings, host);
  return evaluatePrepared(prepared, host);
}
