import { selectObservations } from '../afm/select.js';
import { InputError, messageOf } from '../base/errors.js';
import { type Host, inlineHost } from '../base/host.js';
import type { Settings } from '../base/settings.js';
import { listed, whole } from '../base/wording.js';
import { prepareDataset } from '../dataset/prepare-dataset.js';
import { assignFolds, type Folds, findScoredSteps, TRAINING_ONLY, testedSince } from '../evaluation/folds.js';
import { checkGroups } from '../evaluation/groups.js';
import { type OutsideSource, outsideModel, readOutsidePredictions } from '../evaluation/outside-predictions.js';
import { MOST_UNITS_LISTED } from '../evaluation/score-model.js';
import { nameLogs } from '../logs/ledger.js';
import type { Log } from '../logs/log.js';
import { readLog } from '../logs/read-log.js';
import type { LogInputs } from '../logs/source.js';
import type { Model } from '../models/model.js';
import { checkNewModelId, chooseModels, expandModels, knownModel, skippedWarnings } from '../models/registry.js';
import { describeData } from '../result/blank-result.js';
import { LEAST_BYTES_A_STEP, listTasks, planLots } from './plan.js';
import { type Prepared, withMembers } from './prepared.js';

export interface EvaluationInputs extends LogInputs {
  outside?: readonly OutsideSource[];
}

/** The outside predictions that --models can name: those whose id is not that of a model of ours. */
const nameable = (outsideIds: readonly string[]) => outsideIds.filter((id) => !knownModel(id)).map(outsideModel);

/** The chosen models, then the outside predictions. It refuses an id that a chosen model or its member has. */
function withOutside(chosen: readonly Model[], outsideIds: readonly string[]): Model[] {
  const isOurs = ({ id }: Model) => !outsideIds.includes(id) || knownModel(id) !== undefined;
  const taken = withMembers(chosen)
    .filter(isOurs)
    .map(({ id }) => id.toLowerCase());
  for (const id of outsideIds) {
    checkNewModelId(id, taken);
    taken.push(id.toLowerCase());
  }
  return [...chosen.filter(isOurs), ...outsideIds.map(outsideModel)];
}

/** Refuses the mistakes that need no look at the log, so that they are reported before a long read. */
function checkRequest({ test = [], outside = [] }: EvaluationInputs, settings: Settings): void {
  const outsideIds = outside.map(({ id }) => id);
  withOutside(expandModels(settings.models, nameable(outsideIds)), outsideIds);
  if (settings.classes === 'each' || settings.classes === 'both') {
    const remedy = 'Evaluate each log with a call of its own, or use "pooled".';
    throw new InputError({
      problem: `classes "${settings.classes}" asks for several results, and this gives one`,
      remedy,
    });
  }
  const deciding = [
    test.length > 0 && '--test',
    testedSince(settings) !== null && '--test-since',
    settings.foldColumn !== null && '--fold-column',
    settings.foldBy !== 'student' && `--fold-by ${settings.foldBy}`,
  ].filter((flag) => flag !== false);
  if (deciding.length > 1)
    throw new InputError({ problem: `${listed(deciding)} each decide the folds`, remedy: 'Give one of them.' });
}

/** Refuses to regress on outside predictions unless they cover the training steps, as they do across folds. */
function checkStacking(models: readonly Model[], outsideIds: readonly string[], { ofStep }: Folds): void {
  const stacked = models.find(
    ({ id, members }) => id.startsWith('lr-') && members?.some((one) => outsideIds.includes(one.id)),
  );
  if (!stacked || !ofStep.includes(TRAINING_ONLY)) return;
  throw new InputError({
    problem: `${stacked.id} needs outside predictions for the training steps, and some of those are in no fold`,
    remedy: `Use ${stacked.id.replace('lr-', 'avg-')}, or folds by student.`,
  });
}

function afmFor(log: Log, settings: Settings): { observations: Prepared['afm']; warnings: string[] } {
  if (!settings.afm) return { observations: [], warnings: [] };
  try {
    return selectObservations(log, settings, settings.afm === 'all' ? 'all' : 'one');
  } catch (error) {
    const reason = error instanceof InputError ? error.shareableMessage : messageOf(error);
    return { observations: [], warnings: [`AFM was not fitted: ${reason}`] };
  }
}

/**
 * The first stage, for a log that has been read: rolls it up into steps, assigns folds and plans the tasks.
 * The caller fills in the predictions of any `outsideIds`.
 */
export function prepareLog(log: Log, settings: Settings, outsideIds: readonly string[] = []): Prepared {
  const { dataset, kcModel, ledger, warnings } = prepareDataset(log, settings);
  const file = nameLogs(log.inputs);
  const { models: chosen, skipped } = chooseModels(settings.models, dataset, file, nameable(outsideIds));
  const models = withOutside(chosen, outsideIds);
  const folds = assignFolds(dataset, settings, file);
  checkStacking(models, outsideIds, folds);
  const scored = findScoredSteps(dataset, folds, settings);
  if (scored.count === 0) {
    const problem = 'no step follows another of the same student and skill, so there is nothing to score';
    throw new InputError({ file, problem, remedy: 'Use --score all to score first steps too.' });
  }
  warnings.push(...checkGroups(dataset, scored, file), ...skippedWarnings(skipped));
  if (Math.max(dataset.vocabulary.skills.length, dataset.classes.length) > MOST_UNITS_LISTED)
    warnings.push(
      `Each model's scores are listed for the ${whole(MOST_UNITS_LISTED)} largest skills and classes only.`,
    );
  const afm = afmFor(log, settings);
  const work = { settings, folds, lots: planLots(models, dataset.steps.correct.length), afm: afm.observations };
  return {
    ...work,
    inputs: log.inputs,
    data: describeData(dataset, kcModel),
    ledger: { ...ledger, scored: scored.count },
    skipped,
    warnings: [...log.warnings, ...warnings, ...afm.warnings],
    modelIds: models.map(({ id }) => id),
    dataset,
    outside: [],
    tasks: listTasks(work),
  };
}

/** The first stage: reads and checks the logs and any outside predictions, and assigns folds. */
export async function split(inputs: EvaluationInputs, settings: Settings, host: Host = inlineHost): Promise<Prepared> {
  checkRequest(inputs, settings);
  const { outside = [] } = inputs;
  const prepared = prepareLog(
    await readLog(inputs, settings, { ...host, bytesAStep: LEAST_BYTES_A_STEP }),
    settings,
    outside.map(({ id }) => id),
  );
  const { dataset, folds } = prepared;
  for (const source of outside) {
    const scored = findScoredSteps(dataset, folds, settings);
    const { input, ...predictions } = await readOutsidePredictions(source, { dataset, folds, scored });
    prepared.inputs = [...prepared.inputs, input];
    prepared.outside.push(predictions);
  }
  return prepared;
}
