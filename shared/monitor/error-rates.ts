import * as z from 'zod';
import { isShareable } from '../base/privacy.js';
import type { Dataset } from '../dataset/dataset.js';
import type { Evidence } from './evidence.js';
import { noSurplus, pack, packList } from './surplus.js';

export const errorRateSchema = z.object({
  skill: z.string(),
  students: z.int(),
  steps: z.int(),
  errorRate: z.number().describe('The share of its steps that were wrong'),
  standardError: z.number().describe('Clustered by student, and at least the binomial one'),
});

export type ErrorRate = z.infer<typeof errorRateSchema>;

/** Rates are kept this far from 0 and 1 wherever a variance is taken from them. */
const EDGE = 0.01;

const inside = (rate: number) => Math.min(1 - EDGE, Math.max(EDGE, rate));
const rounded = (value: number) => Math.round(value * 1e5) / 1e5;

/** How often each skill's steps were wrong, for the skills that five students have met. */
export function errorRates({ students, steps, vocabulary }: Dataset): ErrorRate[] {
  const column = () => new Float64Array(vocabulary.skills.length);
  const [count, wrong] = [column(), column()];
  const [learners, total, errors, countSquares, products, wrongSquares] = Array.from({ length: 6 }, column);
  for (let student = 0; student < students.ids.length; student++) {
    const met: number[] = [];
    for (let step = students.start[student]; step < students.start[student + 1]; step++) {
      if (count[steps.skill[step]]++ === 0) met.push(steps.skill[step]);
      wrong[steps.skill[step]] += 1 - steps.correct[step];
    }
    for (const skill of met) {
      learners[skill]++;
      total[skill] += count[skill];
      errors[skill] += wrong[skill];
      countSquares[skill] += count[skill] ** 2;
      products[skill] += count[skill] * wrong[skill];
      wrongSquares[skill] += wrong[skill] ** 2;
      count[skill] = wrong[skill] = 0;
    }
  }
  return vocabulary.skills.flatMap((skill, at) => {
    if (!isShareable(learners[at])) return [];
    const rate = errors[at] / total[at];
    const between = wrongSquares[at] - 2 * rate * products[at] + rate * rate * countSquares[at];
    const variance = Math.max(
      (between * learners[at]) / (learners[at] - 1),
      total[at] * inside(rate) * (1 - inside(rate)),
    );
    const standardError = rounded(Math.sqrt(variance) / total[at]);
    return { skill, students: learners[at], steps: total[at], errorRate: rounded(rate), standardError };
  });
}

/** The variance of a rate, widened because its standard error is itself a guess from so few students. */
const varianceOf = ({ standardError, students }: ErrorRate) => (standardError ** 2 * (students + 2)) / (students - 3);

/** The evidence of one class from two results alone: what is expected of each skill is its earlier rate. */
export function evidenceOfRates(name: string | null, before: ErrorRate[], after: ErrorRate[]): Evidence {
  const earlier = new Map(before.map((rate) => [rate.skill, rate]));
  const skills = after.flatMap((now) => {
    const then = earlier.get(now.skill);
    if (!then) return [];
    const { students, steps } = now;
    const [errors, predicted] = [steps * inside(now.errorRate), steps * inside(then.errorRate)];
    const ownDoubt = steps ** 2 * (varianceOf(now) + varianceOf(then));
    const surplus = pack({ ...noSurplus(), students, steps, weight: steps, errors, predicted, ownDoubt });
    return { name: now.skill, surplus, problems: packList() };
  });
  const students = after.reduce((most, rate) => Math.max(most, rate.students), 0);
  return { name, students, hasPast: false, surplus: pack(noSurplus()), skills };
}
