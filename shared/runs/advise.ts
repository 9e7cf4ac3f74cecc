import type { Settings } from '../base/settings.js';
import { adviseOnCurriculum } from '../curriculum/advise.js';
import type { Curriculum } from '../curriculum/curriculum-result.js';
import type { Dataset } from '../dataset/dataset.js';
import { prepareDataset } from '../dataset/prepare-dataset.js';
import type { Log } from '../logs/log.js';
import { kcModelToDo } from '../report/kc-model-advice.js';
import { fitsWithAdvice } from '../result/afm-queries.js';
import type { Result } from '../result/result.js';

/** The advice needs no fit, so on one machine it is a task beside them. */
export const ADVICE = { kind: 'advice' } as const;

export interface AdviceOutput {
  kind: 'advice';
  curriculum: Curriculum | null;
}

/**
 * Works out the curriculum advice on the steps of the KC model in use. The paper's protocol gets none: it keeps only the
 * practice that ended in mastery, so every skill would look learned.
 */
export const advise = ({ dataset, settings }: { dataset: Dataset; settings: Settings }): AdviceOutput => ({
  kind: 'advice',
  curriculum: settings.protocol === 'paper' ? null : adviseOnCurriculum(dataset, settings),
});

/** The steps that `advise` takes, for a command that has not prepared them. */
export const stepsToAdviseOn = (log: Log, kcModel: string, settings: Settings): Dataset =>
  prepareDataset(log, { ...settings, kcModel: [kcModel] }).dataset;

/** The result with its advice. A change of KC model touches every step, so it leads the list. */
export function withAdvice(result: Result, { curriculum }: AdviceOutput): Result {
  if (!curriculum) return result;
  const change = kcModelToDo(result);
  const first = change ? [{ skill: null, problem: null, ...change, steps: null, hours: null }] : [];
  const advised = { ...result, curriculum: { ...curriculum, toDo: [...first, ...curriculum.toDo] } };
  return { ...advised, afm: fitsWithAdvice(advised) };
}
