import { METRICS, type Metric } from '../base/choices.js';
import { type Field, type Grouping, packGroupings, unitIn } from './packed-groupings.js';
import { NEW_VALUE, RIGHT, SortedPredictions } from './sorted-predictions.js';

export type { Grouping };

/** One figure a unit; NaN where it is undefined. */
export type UnitScores = Record<Metric | 'steps' | 'predicted' | 'observed', Float64Array>;

/** Each metric's direction. */
export const HIGHER_IS_BETTER: Record<Metric, boolean> = { mae: false, rmse: false, auc: true, logLoss: false };

export const byMetric = <Value>(get: (metric: Metric) => Value) =>
  Object.fromEntries(METRICS.map((metric) => [metric, get(metric)])) as Record<Metric, Value>;

/** Rows are taken this many at a time, so that no pass needs another array as long as the log. */
export const BLOCK = 4096;

/** Where a unit's sums lie. These are enums so that the build writes their values into the loops. */
enum Sum {
  Absolute,
  Squared,
  Loss,
  Predicted,
  Width,
}

/** Where a unit's counts of answers lie: under the prediction that it last met, whose rank is `Rank`, and so far. */
enum Count {
  Rank,
  WrongsBelow,
  RightsBelow,
  Wrongs,
  Rights,
  Width,
}

/** Scores one model after another on the same answers. A row whose prediction is NaN is not scored. */
export class Scorer {
  readonly sorted: SortedPredictions;
  private readonly block = new Int32Array(BLOCK);
  private readonly figures = new Float64Array(BLOCK * Sum.Width);

  constructor(private readonly correct: Uint8Array) {
    this.sorted = new SortedPredictions(correct);
  }

  load(probabilities: Float64Array): this {
    this.sorted.sort(probabilities);
    return this;
  }

  score(grouping: Grouping): UnitScores {
    return this.scoreAll([grouping])[0];
  }

  /** `packs` are those of these groupings, for a caller who scores several models on them. */
  scoreAll(groupings: readonly Grouping[], packs = packGroupings(groupings)): UnitScores[] {
    const { correct, block, figures, sorted } = this;
    const sums = groupings.map((grouping) => new Float64Array(grouping.units * Sum.Width));
    for (let start = 0; start < correct.length; start += BLOCK) {
      const answers = correct.subarray(start, start + BLOCK);
      measureErrors(sorted.probabilities.subarray(start, start + BLOCK), answers, figures);
      for (const { words, fields } of packs) {
        block.set(words.subarray(start, start + BLOCK));
        for (const field of fields) sumErrors(figures, block.subarray(0, answers.length), field, sums[field.grouping]);
      }
    }
    const counts = groupings.map((grouping) => new Int32Array(grouping.units * Count.Width));
    const wins = groupings.map((grouping) => new Float64Array(grouping.units));
    for (const { words, fields } of packs) {
      for (let start = 0, rank = 0; start < sorted.count; start += BLOCK) {
        const end = Math.min(sorted.count, start + BLOCK);
        const [code, rankBefore] = [sorted.code.subarray(start, end), rank];
        gatherUnits(words, sorted.row.subarray(start, end), block);
        for (const field of fields)
          rank = countWins(code, block, field, rankBefore, counts[field.grouping], wins[field.grouping]);
      }
    }
    return groupings.map((_, at) => takeMeans(sums[at], counts[at], wins[at]));
  }
}

/** Each unit's figures from its sums and counts. `auc` comes in as twice its wins. */
function takeMeans(sums: Float64Array, counts: Int32Array, auc: Float64Array): UnitScores {
  const units = auc.length;
  const [steps, predicted, observed, mae, rmse, logLoss] = Array.from({ length: 6 }, () => new Float64Array(units));
  for (let unit = 0; unit < units; unit++) {
    const [wrongs, rights] = [counts[unit * Count.Width + Count.Wrongs], counts[unit * Count.Width + Count.Rights]];
    steps[unit] = wrongs + rights;
    predicted[unit] = sums[unit * Sum.Width + Sum.Predicted] / steps[unit];
    observed[unit] = rights / steps[unit];
    mae[unit] = sums[unit * Sum.Width + Sum.Absolute] / steps[unit];
    rmse[unit] = Math.sqrt(sums[unit * Sum.Width + Sum.Squared] / steps[unit]);
    logLoss[unit] = sums[unit * Sum.Width + Sum.Loss] / steps[unit];
    auc[unit] /= 2 * wrongs * rights;
  }
  return { steps, predicted, observed, mae, rmse, logLoss, auc };
}

/**
 * What each row adds to its unit's sums, which is nothing unless it is scored. Log loss is clipped as scikit-learn clips
 * it, so that one confident miss costs 36 and not infinity.
 */
function measureErrors(probabilities: Float64Array, correct: Uint8Array, figures: Float64Array): void {
  for (let row = 0, at = 0; row < correct.length; row++, at += Sum.Width) {
    const isScored = !Number.isNaN(probabilities[row]);
    const error = isScored ? Math.abs(correct[row] - probabilities[row]) : 0;
    figures[at + Sum.Absolute] = error;
    figures[at + Sum.Squared] = error * error;
    figures[at + Sum.Loss] = -Math.log(Math.max(Number.EPSILON, 1 - error));
    figures[at + Sum.Predicted] = isScored ? probabilities[row] : 0;
  }
}

/** Adds each row's figures to its unit's. A unit's rows come in runs, through which its sums stay in registers. */
function sumErrors(figures: Float64Array, words: Int32Array, { shift, mask }: Field, sums: Float64Array): void {
  for (let row = 0; row < words.length; ) {
    const field = words[row] & (mask << shift);
    const at = Math.imul(unitIn(field, shift, mask), Sum.Width);
    if (at < 0) {
      row++;
      continue;
    }
    let absolute = sums[at + Sum.Absolute];
    let squared = sums[at + Sum.Squared];
    let loss = sums[at + Sum.Loss];
    let predicted = sums[at + Sum.Predicted];
    for (; row < words.length && (words[row] & (mask << shift)) === field; row++) {
      const from = Math.imul(row, Sum.Width);
      absolute += figures[from + Sum.Absolute];
      squared += figures[from + Sum.Squared];
      loss += figures[from + Sum.Loss];
      predicted += figures[from + Sum.Predicted];
    }
    sums[at + Sum.Absolute] = absolute;
    sums[at + Sum.Squared] = squared;
    sums[at + Sum.Loss] = loss;
    sums[at + Sum.Predicted] = predicted;
  }
}

/** Looks up the units of rows, in a loop of its own so that the processor can wait for many at once. */
export function gatherUnits(unitOfRow: Grouping['unitOfRow'], rows: Int32Array, into: Int32Array): void {
  for (let i = 0; i < rows.length; i++) into[i] = unitOfRow[rows[i]];
}

/**
 * Counts, twice over, each unit's right-wrong pairs in which the right answer has the higher prediction; a tie counts
 * once. It takes the rank of the prediction before these rows, and gives that of their last.
 */
function countWins(
  code: Uint8Array,
  words: Int32Array,
  { shift, mask }: Field,
  rankBefore: number,
  counts: Int32Array,
  wins: Float64Array,
): number {
  let rank = rankBefore;
  for (let i = 0; i < code.length; i++) {
    rank += (code[i] & NEW_VALUE) >> 1;
    const unit = unitIn(words[i], shift, mask);
    if (unit < 0) continue;
    const at = Math.imul(unit, Count.Width);
    const wrongs = counts[at + Count.Wrongs];
    const right = code[i] & RIGHT;
    counts[at + Count.Wrongs] = wrongs + 1 - right;
    const rights = counts[at + Count.Rights];
    counts[at + Count.Rights] = rights + right;
    // Masks of all ones or none stand in for branches, which answers and ties would make unpredictable.
    const isNew = (counts[at + Count.Rank] - rank) >> 31;
    const wrongsBelow = (wrongs & isNew) | (counts[at + Count.WrongsBelow] & ~isNew);
    const rightsBelow = (rights & isNew) | (counts[at + Count.RightsBelow] & ~isNew);
    counts[at + Count.Rank] = rank;
    counts[at + Count.WrongsBelow] = wrongsBelow;
    counts[at + Count.RightsBelow] = rightsBelow;
    const isWrong = right - 1;
    wins[unit] += ((wrongs + wrongsBelow) & ~isWrong) | ((rights - rightsBelow) & isWrong);
  }
  return rank;
}
