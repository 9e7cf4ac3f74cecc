import { CORRECT_ATTEMPT, WRONG_ATTEMPT } from '../base/choices.js';
import type { Items } from './items.js';
import { CORRECT_STEP, NO_STEP, type Rows, WRONG_STEP } from './rows.js';

export interface LoggedSteps {
  stepOfRow: Int32Array;
  stepCount: number;
}

/** Above any item's id, and above twice any step id that is a plain number. */
const ITEM_RANGE = 2 ** 23;
const ID_RANGE = 2 ** 31;

/** Gives each action its step: by its step id within its file, else by its item and view. */
export function groupSteps({ student, kind, stepKey, item, view, file }: Rows): LoggedSteps {
  const stepOfRow = new Int32Array(kind.length);
  const open = new Map<number, number>();
  let stepCount = 0;
  let lastKey = Number.NaN;
  let lastStep = -1;
  for (let row = 0; row < kind.length; row++) {
    if (open.size > 0 && student[row] !== student[row - 1]) {
      open.clear();
      lastKey = Number.NaN;
    }
    const id = stepKey ? stepKey[row] : Number.NaN;
    if (kind[row] >= WRONG_STEP) stepOfRow[row] = stepCount++;
    else if (id === NO_STEP || (Number.isNaN(id) && (item?.[row] ?? -1) < 0)) stepOfRow[row] = -1;
    else {
      // Keys from step ids are positive and keys from views negative, so the two never meet.
      const key =
        id >= 0
          ? Math.abs(id - (file?.[row] ?? 0) * ID_RANGE)
          : -1 - (view?.[row] ?? 0) * ITEM_RANGE - (item?.[row] ?? 0);
      if (key !== lastKey) {
        lastStep = open.get(key) ?? stepCount++;
        open.set(key, lastStep);
        lastKey = key;
      }
      stepOfRow[row] = lastStep;
    }
  }
  return { stepOfRow, stepCount };
}

export interface Retries {
  /** The steps as they are once each retry has joined the step that it retries. */
  joined: LoggedSteps;
  /** Steps that take up an unsolved one, with no other problem between. */
  asNewViews: number;
  /** Steps where something followed a wrong attempt. */
  withinSteps: number;
}

/** Finds retries that the tutor logged as new views of the problem, as OLI does, or as rows of their own. */
export function findRetries(rows: Rows, items: Items, { stepOfRow, stepCount }: LoggedSteps): Retries | null {
  const { student, kind, item, attempts, wrong } = rows;
  if (!item) return null;
  const joinedStep = new Int32Array(stepCount).fill(-1);
  const lastKind = new Int8Array(stepCount).fill(-1);
  const isSolved = new Uint8Array(stepCount);
  const lastRowOfItem = new Int32Array(items.size).fill(-1);
  const joined = { stepOfRow: stepOfRow.slice(), stepCount: 0 };
  let withinSteps = 0;
  let runStart = 0;
  for (let row = 0; row < kind.length; row++) {
    if (student[row] !== student[runStart] || items.problemOf(item[row]) !== items.problemOf(item[runStart]))
      runStart = row;
    const step = stepOfRow[row];
    if (step < 0) continue;
    if (joinedStep[step] < 0) {
      const earlier = item[row] < 0 ? -1 : lastRowOfItem[item[row]];
      const isRetry = earlier >= runStart && !isSolved[joined.stepOfRow[earlier]];
      joinedStep[step] = isRetry ? joined.stepOfRow[earlier] : joined.stepCount++;
    }
    const wrongAttempts = wrong?.[row] ?? 0;
    const hasCorrects = attempts !== null && attempts[row] > wrongAttempts;
    if (kind[row] === CORRECT_ATTEMPT || kind[row] === CORRECT_STEP || hasCorrects) isSolved[joinedStep[step]] = 1;
    if (lastKind[step] === WRONG_ATTEMPT || wrongAttempts > Number(!hasCorrects)) withinSteps++;
    lastKind[step] = kind[row];
    joined.stepOfRow[row] = joinedStep[step];
    if (item[row] >= 0) lastRowOfItem[item[row]] = row;
  }
  return { joined, asNewViews: stepCount - joined.stepCount, withinSteps };
}
