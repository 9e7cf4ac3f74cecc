import { digestOf } from '../../shared/result/batch/digest.js';
import { failedAfm } from '../../shared/runs/afm-tasks.js';
import { startAggregation } from '../../shared/runs/aggregate.js';
import { keys } from '../keys.js';
import type { Cloud } from '../lambda/cloud.js';
import { freeLargeArrays } from '../lambda/memory.js';
import type { MessageOf } from '../messages.js';
import { advanceRun, failRun } from '../runs/ending.js';
import { failures, lastingFailure, requireVersion } from '../runs/failures.js';
import { runReport } from '../runs/run-report.js';
import { isDone, isSameTask, type RunStatus, type RunTask } from '../runs/status.js';
import { findWork, loadWork } from '../runs/work-files.js';
import type { StoredOutputs } from './fold.js';
import type { StoredRun } from './split.js';

const AFM_LOST = 'it stopped on every try';

/** Joins the tasks' outputs one by one, with a failure in place of each AFM task that was given up. */
async function joinOutputs({ results }: Cloud, status: RunStatus, prepared: StoredRun, withoutAfm: boolean) {
  const aggregation = startAggregation(prepared);
  let afmLost = false;
  for (const task of status.split?.tasks ?? []) {
    freeLargeArrays();
    const key = keys.taskOutput(status, task);
    const stored = await (task.kind === 'afm' ? findWork : loadWork)<StoredOutputs>(results, key);
    for (const output of stored?.outputs ?? [failedAfm(task.index, AFM_LOST)]) {
      const isLost = output.kind === 'afm' && (withoutAfm || !stored);
      afmLost ||= isLost;
      aggregation.add(isLost ? failedAfm(output.index, AFM_LOST) : output);
    }
  }
  freeLargeArrays();
  return { ...aggregation.finish(), afmLost };
}

async function writeResult(cloud: Cloud, status: RunStatus, withoutAfm: boolean): Promise<Partial<RunStatus>> {
  requireVersion(status.version);
  const prepared = await loadWork<StoredRun>(cloud.results, keys.prepared(status));
  const { result, files, afmLost } = await joinOutputs(cloud, status, prepared, withoutAfm);
  const lack = afmLost ? 'afm' : prepared.leftOut.length > 0 && 'logs';
  const folder = lack ? keys.folderWithout(lack, status) : keys.resultFolder(status.runId);
  await cloud.results.createFiles(folder, files);
  await cloud.results.createFiles(folder, [runReport(status, cloud.usage())]);
  const output = { folder, digest: digestOf(result) };
  return afmLost ? { state: 'failed', failure: failures.afmLost(), output } : { state: 'succeeded', output };
}

/** Whether this task was noted last of all, so that of tasks that end together only one leads to the result. */
function endsTheRun({ split, done }: RunStatus, task: RunTask): boolean {
  return done.length === split?.tasks.length && isSameTask(done[done.length - 1], task);
}

/** Notes a task as done, and writes the result once they all are. */
export async function finishTask(cloud: Cloud, message: MessageOf<'done'>): Promise<void> {
  const { task, usage, withoutAfm } = message;
  const status = await advanceRun(
    cloud,
    message,
    (run) => !isDone(run, task) && { done: [...run.done, { ...task, usage }] },
  );
  if (!status || !endsTheRun(status, task)) return;
  try {
    const ending = await writeResult(cloud, status, withoutAfm);
    await advanceRun(cloud, message, () => ending);
  } catch (error) {
    await failRun(cloud, message, lastingFailure(error));
  }
}
