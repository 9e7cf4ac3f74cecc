import studentQuantile from '@stdlib/stats-base-dists-t-quantile';
import type { Measure } from './changes.js';

/** Errors beyond those predicted, on some steps. Those of different classes add up. */
export interface Surplus {
  students: number;
  steps: number;
  /** The steps, the errors and the predicted errors, each step counted by its weight. */
  weight: number;
  errors: number;
  predicted: number;
  /** The variance of `errors` if the predictions are right: with students' good and bad days, and without. */
  chance: number;
  binomial: number;
  /** Sums over students of surplus², surplus × weight and weight², which give the variance between them. */
  surplusSquares: number;
  products: number;
  weightSquares: number;
  /** The variance of `predicted` that comes of the class's short past. */
  ownDoubt: number;
  /** The standard error of `predicted` that comes of the model's short past. Every class shares that error. */
  sharedDoubt: number;
}

export const noSurplus = (): Surplus => ({
  students: 0,
  steps: 0,
  weight: 0,
  errors: 0,
  predicted: 0,
  chance: 0,
  binomial: 0,
  surplusSquares: 0,
  products: 0,
  weightSquares: 0,
  ownDoubt: 0,
  sharedDoubt: 0,
});

const FIELDS = Object.keys(noSurplus()) as (keyof Surplus)[];

/** A surplus as it passes from a class's run to its night. */
export type Packed = number[];

export const pack = (surplus: Surplus): Packed => FIELDS.map((field) => Math.round(surplus[field] * 1e4) / 1e4);

/** Named surpluses, packed end to end: a night holds one for each problem of each class, which comes to millions. */
export interface PackedList {
  names: string[];
  sums: Float64Array;
}

export const packList = (list: readonly { name: string; surplus: Packed }[] = []): PackedList => ({
  names: list.map(({ name }) => name),
  sums: Float64Array.from(list.flatMap(({ surplus }) => surplus)),
});

export const unpackList = ({ names, sums }: PackedList): { name: string; surplus: Packed }[] =>
  names.map((name, at) => ({ name, surplus: FIELDS.map((_, field) => sums[at * FIELDS.length + field]) }));

export function total(parts: readonly { surplus: Packed }[]): Surplus {
  const sums = FIELDS.map(() => 0);
  for (const { surplus } of parts) for (let at = 0; at < sums.length; at++) sums[at] += surplus[at];
  const whole = noSurplus();
  for (const [at, field] of FIELDS.entries()) whole[field] = sums[at];
  return whole;
}

/** The share of steps that were wrong, minus the share predicted. */
export const sizeOf = ({ errors, predicted, weight }: Surplus): number => (errors - predicted) / weight;

/** With this many students, the variance seen between them counts as much as what was assumed of their good and bad days. */
const TRUSTED_FROM = 30;

/** The standard error of the size: by chance or between students, whichever is more, and from doubt of the prediction. */
function standardError(surplus: Surplus): number {
  const { students, weight, chance, binomial, surplusSquares, products, weightSquares, ownDoubt, sharedDoubt } =
    surplus;
  const size = sizeOf(surplus);
  const between = (surplusSquares - 2 * size * products + size * size * weightSquares) * (students / (students - 1));
  const least = binomial + ((chance - binomial) * TRUSTED_FROM) / (TRUSTED_FROM + students);
  return Math.sqrt(Math.max(least, students > 1 ? between : 0) + ownDoubt + sharedDoubt ** 2) / weight;
}

export const NORMAL_95 = 1.96;

export function measure(surplus: Surplus): Measure {
  const { students, steps, errors, predicted, weight } = surplus;
  const [size, margin, expected] = [sizeOf(surplus), NORMAL_95 * standardError(surplus), predicted / weight];
  const interval: Measure['interval'] = [Math.max(-expected, size - margin), Math.min(1 - expected, size + margin)];
  return { size, interval, observed: errors / weight, expected, students, steps };
}

/** Errors come whole. Taking off this much of one brings the score close to the exact mid-p when every answer is wrong. */
const CONTINUITY = 0.25;

const divergence = (seen: number, expected: number) => (seen > 0 ? seen * Math.log(seen / expected) : 0);

/**
 * The size as a standard normal score: the signed root of the quasi-binomial deviance (McCullagh and Nelder 1989).
 * Size over standard error would overrate a few errors where hardly any were expected.
 */
export function normalScore(surplus: Surplus): number {
  const size = sizeOf(surplus);
  const expected = surplus.predicted / surplus.weight;
  const seen = expected + Math.sign(size) * Math.max(0, Math.abs(size) - CONTINUITY / surplus.steps);
  const trials = (expected * (1 - expected)) / standardError(surplus) ** 2;
  const deviance = 2 * trials * (divergence(seen, expected) + divergence(1 - seen, 1 - expected));
  return deviance > 0 ? Math.sign(seen - expected) * Math.sqrt(deviance) : 0;
}

/** With this many degrees of freedom, Student's distribution is the normal one. */
const NORMAL = 1e6;

/** The normal score that any of `tests` scores passes, on one side, with at most this chance (Bonferroni). */
export const criticalScore = (chance: number, tests: number): number =>
  -studentQuantile(chance / Math.max(1, tests), NORMAL);
