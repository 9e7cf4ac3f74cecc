import type { Job } from '../base/host.js';
import { type ADVICE, type AdviceOutput, advise } from './advise.js';
import { afmSeconds, countAfmTasks, runAfmTask } from './afm-tasks.js';
import { FOLD_FIELDS, runFold } from './fold.js';
import { lotSeconds } from './plan.js';
import { modelsOf, type Prepared, type Task, type TaskOutput } from './prepared.js';

/** The second stage. */
export function runTask(prepared: Prepared, { kind, index }: Task): TaskOutput {
  return kind === 'fold' ? runFold(prepared, index) : runAfmTask(prepared, index);
}

export const evaluationJob: Job<Prepared, Task | typeof ADVICE, TaskOutput | AdviceOutput> = {
  name: 'evaluation',
  run: (prepared, task) => (task.kind === 'advice' ? advise(prepared) : runTask(prepared, task)),
};

/** The only parts of `Prepared` that a task reads. */
export const fieldsFor = ({ kind }: Task): readonly (keyof Prepared)[] =>
  kind === 'fold' ? FOLD_FIELDS : ['afm', 'settings'];

/** A rough figure for a task's CPU time. */
export function taskSeconds(prepared: Prepared, { kind, index }: Task): number {
  if (kind === 'afm') return afmSeconds(prepared) / countAfmTasks(prepared);
  const lot = prepared.lots[Math.floor(index / prepared.folds.names.length)];
  return lotSeconds(modelsOf(prepared, lot), prepared.dataset.steps.correct.length);
}
