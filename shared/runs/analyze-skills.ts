import { inUse } from '../afm/ranking.js';
import { type Selection, selectObservations } from '../afm/select.js';
import { type Host, inlineHost, type Job, runAll } from '../base/host.js';
import type { Settings } from '../base/settings.js';
import type { Dataset } from '../dataset/dataset.js';
import { chooseKcModel } from '../dataset/kc-models.js';
import type { Log } from '../logs/log.js';
import { readLog } from '../logs/read-log.js';
import type { LogInputs } from '../logs/source.js';
import { blankResult } from '../result/blank-result.js';
import { ADVICE, type AdviceOutput, advise, stepsToAdviseOn, withAdvice } from './advise.js';
import { type AfmTaskOutput, type AfmWork, afmSeconds, countAfmTasks, joinAfm, runAfmTask } from './afm-tasks.js';
import { type Outcome, outcomeOf } from './result-files.js';

export const afmJob: Job<AfmWork & { dataset: Dataset }, number | typeof ADVICE, AfmTaskOutput | AdviceOutput> = {
  name: 'afm',
  run: (work, task) => (typeof task === 'number' ? runAfmTask(work, task) : advise(work)),
};

/**
 * Fits the selected KC models, and gives the result of `afm` or `search` with its CSV files, and the advice that it has yet
 * to take. `kcModel` is the one in use.
 */
export async function fitSelection(
  command: 'afm' | 'search',
  { log, selection, kcModel }: { log: Log; selection: Selection; kcModel: string },
  settings: Settings,
  host: Host,
): Promise<Outcome & { advice: AdviceOutput }> {
  const expected = inUse(selection.observations, kcModel)?.kcModel ?? kcModel;
  const work = {
    dataset: stepsToAdviseOn(log, expected, settings),
    afm: selection.observations,
    settings: { ...settings, afm: command === 'afm' ? 'all' : true } satisfies Settings,
  };
  const tasks = [ADVICE, ...Array(countAfmTasks(work)).keys()];
  const fitting = { job: afmJob, shared: work, tasks, stage: 'Fitting KC models', seconds: afmSeconds(work) };
  const [early, ...outputs] = (await runAll(host, fitting)) as [AdviceOutput, ...AfmTaskOutput[]];
  const { afm, warnings, files } = joinAfm(work, outputs);
  const fit = inUse(afm, kcModel);
  if (!fit) throw new Error(warnings.join(' '));
  const place = work.afm.findIndex((steps) => steps.kcModel === fit.kcModel && steps.attribution === fit.attribution);
  const heading = blankResult({
    command,
    settings,
    inputs: log.inputs,
    data: {
      kcModel: fit.kcModel,
      students: fit.summary.students,
      skills: fit.summary.kcs,
      classes: log.classes.length,
    },
    ledger: selection.ledgers[place],
    warnings: [...log.warnings, ...selection.warnings, ...warnings],
  });
  const advice =
    fit.kcModel === expected ? early : advise({ dataset: stepsToAdviseOn(log, fit.kcModel, settings), settings });
  return { result: { ...heading, afm }, files, advice };
}

/** Fits, cross-validates and ranks every KC model of a log, or those that the settings name. */
export async function analyzeSkills(inputs: LogInputs, settings: Settings, host: Host = inlineHost): Promise<Outcome> {
  const log = await readLog(inputs, settings, host);
  const selection = selectObservations(log, settings, 'all');
  const kcModel = chooseKcModel(log, settings.kcModel[0]);
  const { result, files, advice } = await fitSelection('afm', { log, selection, kcModel }, settings, host);
  return outcomeOf(withAdvice(result, advice), files);
}
