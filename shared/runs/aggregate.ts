import { NOTHING_WITHHELD } from '../base/privacy.js';
import { errorRates } from '../monitor/error-rates.js';
import { blankResult } from '../result/blank-result.js';
import { type AdviceOutput, advise, withAdvice } from './advise.js';
import { type AfmTaskOutput, joinAfm } from './afm-tasks.js';
import { startJudging } from './judge.js';
import type { Prepared, TaskOutput } from './prepared.js';
import { type Outcome, outcomeOf } from './result-files.js';

/**
 * The last stage: `add` each task's output, best in the order of the tasks, and then `finish`. It works out any advice
 * that it was not given.
 */
export function startAggregation(prepared: Prepared): {
  add(output: TaskOutput | AdviceOutput): void;
  finish(): Outcome;
} {
  const judging = startJudging(prepared);
  const afmOutputs: AfmTaskOutput[] = [];
  let advice: AdviceOutput | undefined;
  return {
    add(output) {
      if (output.kind === 'fold') judging.add(output);
      else if (output.kind === 'afm') afmOutputs.push(output);
      else advice = output;
    },
    finish() {
      const models = judging.finish();
      const { afm, ...fromAfm } = joinAfm(prepared, afmOutputs);
      const warnings = [...prepared.warnings, ...models.warnings, ...fromAfm.warnings];
      const findings = {
        ...blankResult({ ...prepared, command: 'evaluate', warnings }),
        ...models.findings,
        withheld: { ...NOTHING_WITHHELD, groups: models.groupsLeftOut },
        skipped: prepared.skipped,
        afm,
        errorRates: errorRates(prepared.dataset),
      };
      const result = prepared.settings.afm ? withAdvice(findings, advice ?? advise(prepared)) : findings;
      return outcomeOf(result, [...fromAfm.files, ...models.files], prepared.unreadLogs);
    },
  };
}

/** The last stage, for outputs that are all at hand. It runs any task of AFM that is not among them. */
export function aggregate(prepared: Prepared, outputs: readonly TaskOutput[]): Outcome {
  const { add, finish } = startAggregation(prepared);
  for (const output of outputs) add(output);
  return finish();
}
