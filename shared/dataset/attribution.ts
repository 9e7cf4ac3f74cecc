import type { Attribution } from '../base/choices.js';
import { CORRECT_ATTEMPT } from '../base/choices.js';
import type { Log } from '../logs/log.js';
import { WRONG_STEP } from '../logs/rows.js';

export interface AttributionRule {
  attribution: Attribution;
  /** The predicting models take steps as logged, so only errors that have no step may move for them. */
  steplessOnly: boolean;
}

export interface Attributed {
  /** Per row, its step once errors have moved, or -1. */
  stepOfRow: Int32Array;
  /** Errors that went to another step. */
  errorsMoved: number;
  /** Errors that the rule covers, and that have no later correct entry with a KC to go to. */
  errorsLeft: number;
}

/** Above any problem's id. */
const PROBLEM_RANGE = 2 ** 23;

/** One view of a problem, as seen from some action: its next correct entry, and the next at each location. */
interface LaterEntries {
  next: number;
  nextAt: Map<number, number>;
}

/**
 * Blames errors on later correct entries in the same view of the problem (Nwaigwe, "Evaluating Student Models"):
 * lh on the first at the same location, th on the next in time. mlh and mth move only errors that have no KC.
 */
export function attributeErrors(
  log: Log,
  kcsOfRow: Int32Array,
  { attribution, steplessOnly }: AttributionRule,
): Attributed {
  const { student, kind, item, view, location } = log.rows;
  const logged = log.stepOfRow;
  const result = { stepOfRow: logged, errorsMoved: 0, errorsLeft: 0 };
  const untaggedOnly = attribution.startsWith('m');
  const byLocation = attribution.endsWith('lh');
  const isCovered = (row: number) =>
    kind[row] < WRONG_STEP &&
    kind[row] !== CORRECT_ATTEMPT &&
    !(untaggedOnly && kcsOfRow[row] >= 0) &&
    !(steplessOnly && logged[row] >= 0);
  if (attribution === 'none' || (steplessOnly && !logged.includes(-1))) return result;
  for (let row = 0; row < kind.length; row++) if (isCovered(row)) result.errorsLeft++;
  if (result.errorsLeft === 0 || (byLocation && !location)) return result;

  result.stepOfRow = logged.slice();
  const views = new Map<number, LaterEntries>();
  for (let row = kind.length - 1; row >= 0; row--) {
    if (student[row] !== student[row + 1]) views.clear();
    const key = (view?.[row] ?? 0) * PROBLEM_RANGE + log.items.problemOf(item?.[row] ?? -1);
    const later = views.get(key);
    const place = location?.[row] ?? -1;
    if (kind[row] === CORRECT_ATTEMPT) {
      const entries = later ?? { next: row, nextAt: new Map() };
      entries.next = row;
      if (byLocation && place >= 0) entries.nextAt.set(place, row);
      views.set(key, entries);
    } else if (isCovered(row)) {
      const entry = byLocation ? later?.nextAt.get(place) : later?.next;
      if (entry === undefined || kcsOfRow[entry] < 0 || logged[entry] < 0) continue;
      result.errorsLeft--;
      if (logged[entry] !== logged[row]) result.errorsMoved++;
      result.stepOfRow[row] = logged[entry];
    }
  }
  return result;
}
