import { type Host, inlineHost } from '../base/host.js';
import type { Settings, SettingsInput } from '../base/settings.js';
import { counted, listed } from '../base/wording.js';
import type { Dataset } from '../dataset/dataset.js';
import { prepareDataset } from '../dataset/prepare-dataset.js';
import { type Ledger, nameLogs } from '../logs/ledger.js';
import type { Log } from '../logs/log.js';
import { readLog } from '../logs/read-log.js';
import type { LogInputs } from '../logs/source.js';
import type { Model } from '../models/model.js';
import { chooseModels, skippedWarnings } from '../models/registry.js';
import { type Following, followLog } from '../serving/follow-log.js';
import { damagedFit } from '../serving/live.js';
import { type BrokenRule, brokenRules, tracingOf } from '../serving/mastery.js';
import { renumber } from '../serving/renumber.js';
import type { SavedModels } from '../serving/saved-models.js';
import { kcMasteryRows, masteryRows, predictionRows, type StudentRows } from '../serving/student-rows.js';

/** The most skills that a warning names. `brokenRules` has them all. */
const MOST_NAMED = 60;

export interface Prediction {
  ledger: Ledger;
  warnings: string[];
  /** One row a step. */
  predictions: StudentRows;
  /** One row for each student and skill. */
  mastery: StudentRows;
  /** One row for each student and KC; null unless some step has several KCs and some model gives their P(known). */
  kcMastery: StudentRows | null;
  brokenRules: BrokenRule[];
}

/** A new log is read as the training log was, but none of its steps is filtered out. */
export const readingSettingsOf = ({ settings }: SavedModels): SettingsInput => ({
  ...settings,
  protocol: 'standard',
  foldColumn: null,
  group: [],
});

/** The settings with the KC model that the models were fitted on, where the log offers a choice and none is made. */
export function asFitted(given: Settings, { kcModel }: SavedModels, log: Pick<Log, 'kcModels'>): Settings {
  return kcModel && given.kcModel.length === 0 && log.kcModels.length > 1 ? { ...given, kcModel: [kcModel] } : given;
}

/** A sentence for each model and rule of P(known), naming the skills that break it. */
export const ruleWarnings = (broken: readonly BrokenRule[]): string[] =>
  broken.map(
    ({ model, breach, skills }) =>
      `${model}: ${breach} on ${counted(skills.length, 'skill')} (${listed(skills, MOST_NAMED)}). A new fit obeys this rule.`,
  );

function unfamiliarWarnings(dataset: Dataset, saved: SavedModels, models: readonly Model[]): string[] {
  const { skills, kcs } = saved.vocabulary;
  const byKc = models.every((model) => tracingOf(model, saved.models[model.id])?.byKc);
  const isUnseen = dataset.vocabulary.skillKcs.map((members, skill) =>
    byKc ? members.some((kc) => kc >= kcs.length) : skill >= skills.length,
  );
  const unseen = dataset.steps.skill.reduce((count, skill) => count + Number(isUnseen[skill]), 0);
  const deprived = saved.hasEffort && !dataset.effort ? models.filter(({ effort }) => effort === 'used') : [];
  return [
    ...(unseen > 0 ? [`Skills that the models never saw get their overall figures (${counted(unseen, 'step')}).`] : []),
    ...deprived.map(({ id }) => `${id} was fitted with hints and attempts, and this log has none.`),
  ];
}

function follow(model: Model, saved: SavedModels, dataset: Dataset): Following {
  let cause: unknown;
  try {
    const following = followLog(model, saved.models[model.id], dataset);
    if (following.pCorrectBefore.every((p) => p >= 0 && p <= 1)) return following;
  } catch (error) {
    cause = error;
  }
  throw damagedFit(model.id, cause);
}

/** Scores every step of a new log, each from the same student's earlier steps in that log. */
export async function predictLog(
  saved: SavedModels,
  inputs: LogInputs,
  given: Settings,
  host: Host = inlineHost,
): Promise<Prediction> {
  const log = await readLog(inputs, given, host);
  const { dataset: own, ledger, warnings } = prepareDataset(log, asFitted(given, saved, log));
  const dataset = renumber(own, saved.vocabulary);
  const { models, skipped } = chooseModels(Object.keys(saved.models), dataset, nameLogs(log.inputs));
  const followings = models.map((model) => follow(model, saved, dataset));
  const broken = models.flatMap((model) => brokenRules(model, saved.models[model.id], saved.vocabulary));
  return {
    ledger: { ...ledger, scored: ledger.steps },
    warnings: [
      ...log.warnings,
      ...warnings,
      ...skippedWarnings(skipped),
      ...unfamiliarWarnings(dataset, saved, models),
      ...ruleWarnings(broken),
    ],
    predictions: predictionRows(dataset, followings),
    mastery: masteryRows(dataset, followings),
    kcMastery: kcMasteryRows(dataset, followings),
    brokenRules: broken,
  };
}
