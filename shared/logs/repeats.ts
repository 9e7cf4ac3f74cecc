import { InputError } from '../base/errors.js';
import { counted, listed } from '../base/wording.js';
import type { Draft, DraftFile } from './draft.js';
import type { KcModel } from './log.js';
import type { Histories } from './order-rows.js';
import { countDropped, type DropReason, type Rows, WRONG_STEP } from './rows.js';
import { EARLIEST_DATE } from './text/times.js';

/** The `student` of a row that has been taken out. */
const TAKEN_OUT = -1;
const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
/** With no question to compare, this many rows must all agree in outcome to show that they are not separate answers. */
const FEWEST_AGREEING = 30;
/** The most skills that a real question has. */
const MOST_SKILLS = { ofAQuestion: 20, ofTheOnlyOne: 3 };

/**
 * Takes out each file whose rows are those of an earlier one, however it was saved, and names it in a warning.
 * A test log that is such a copy is an error.
 */
export function dropCopiedFiles({ files, dropped, warnings }: Draft, rows: Rows, kcModels: readonly KcModel[]): void {
  if (files.length < 2) return;
  const skills = kcModels.map(({ ofRow }) => ofRow);
  const columns = [rows.student, rows.kind, rows.item, rows.time, rows.view, rows.order, rows.class, ...skills].filter(
    (values) => values !== null,
  );
  const isCopy = (file: DraftFile, { firstRow }: DraftFile) =>
    columns.every((values) =>
      values.subarray(file.firstRow, file.endRow).every((value, at) => Object.is(value, values[firstRow + at])),
    );
  const originals = new Map<string, DraftFile[]>();
  const copies: string[] = [];
  for (const file of files.filter(({ firstRow, endRow }) => endRow > firstRow)) {
    const { firstRow, endRow } = file;
    let digest = 0;
    for (let row = firstRow; row < endRow; row++)
      digest = Math.imul(digest, 31) + rows.kind[row] + 5 * rows.student[row];
    const key = `${endRow - firstRow} ${digest} ${columns.map((values) => values[firstRow])}`;
    const alike = originals.get(key) ?? [];
    const original = alike.find((other) => isCopy(file, other));
    if (!original) originals.set(key, [...alike, file]);
    else if (file.isTest && !original.isTest) {
      const remedy = 'Test on students that the training logs do not hold.';
      throw new InputError({ file: file.name, problem: `the test log is a copy of ${original.name}`, remedy });
    } else {
      copies.push(`${file.name} (as ${original.name})`);
      rows.student.fill(TAKEN_OUT, firstRow, endRow);
      countDropped(dropped, 'in-another-file', endRow - firstRow);
    }
  }
  if (copies.length === 0) return;
  warnings.push(
    `Left out ${counted(copies.length, 'copy', 'copies')}, with the same rows as another log: ${listed(copies)}.`,
  );
}

/** Says that a row repeats an earlier one of its student. */
type Repeat = (row: number, original: number, reason: DropReason) => void;
type Search = (history: Int32Array, repeat: Repeat) => void;

const isSame = (values: Float64Array | null, a: number, b: number) => !values || Object.is(values[a], values[b]);

function isIncreasing(ids: Float64Array, history: Int32Array): boolean {
  for (let at = 1; at < history.length; at++) if (!(ids[history[at]] > ids[history[at - 1]])) return false;
  return true;
}

/** Calls `visit` with each row whose id an earlier row of the history has, and with that row. */
function eachReusedId(ids: Float64Array, history: Int32Array, visit: (row: number, first: number) => void): void {
  if (isIncreasing(ids, history)) return;
  const firstWithId = new Map<number, number>();
  for (const row of history) {
    const first = firstWithId.get(ids[row]);
    if (first !== undefined) visit(row, first);
    else if (ids[row] >= 0) firstWithId.set(ids[row], row);
  }
}

/** Rows with the id, question and outcome of an earlier one: in another file, or a step's further skill, as in ASSISTments 2009. */
function byId({ id, item, kind, file }: Rows, histories: Histories): Search | null {
  if (!id) return null;
  // With no question to compare, one id on two different answers shows that it counts within a skill or a file.
  let areCounters = false;
  for (const history of item ? [] : histories) {
    eachReusedId(id, history, (row, first) => {
      areCounters ||= kind[row] !== kind[first];
    });
  }
  if (areCounters) return null;
  return (history, repeat) =>
    eachReusedId(id, history, (row, first) => {
      if (kind[row] !== kind[first] || item?.[row] !== item?.[first]) return;
      if (file?.[row] !== file?.[first]) repeat(row, first, 'in-another-file');
      else if (kind[row] >= WRONG_STEP) repeat(row, first, 'same-order-id');
    });
}

/** Rows that another DataShop sample also holds, or another file at the very same time. A bare date is not enough. */
function byOrigin(rows: Rows, kcModels: readonly KcModel[]): Search | null {
  const { file, sample, time, item, view, kind, attemptAtStep, id } = rows;
  if (!sample && !(file && time)) return null;
  const isSameOrigin = (a: number, b: number) => file?.[a] === file?.[b] && sample?.[a] === sample?.[b];
  // Times to the minute tell one answer from the next only with the question, and small numbers only count rows.
  const isFinerThan = (unit: number) => time?.some((moment) => moment % unit > 0);
  const isFine = isFinerThan(item ? HOUR : MINUTE);
  const isExact = (moment = 0) => isFine && moment >= EARLIEST_DATE;
  const isOverlap = (row: number, first: number) => isExact(time?.[row]) && !(id && id[row] >= 0 && id[first] >= 0);
  const skillsOf = (row: number) => kcModels.map(({ ofRow }) => ofRow?.[row]);
  return (history, repeat) => {
    for (let from = 0, to = 1; from < history.length; from = to++) {
      let isMixed = false;
      for (; to < history.length && isSame(time, history[to], history[from]); to++)
        isMixed ||= !isSameOrigin(history[to], history[from]);
      if (!isMixed) continue;
      const firstLike = new Map<string, number>();
      for (const row of history.subarray(from, to)) {
        const key = `${item?.[row] ?? skillsOf(row)} ${view?.[row]} ${kind[row]} ${attemptAtStep?.[row]}`;
        const first = firstLike.get(key);
        if (first === undefined) firstLike.set(key, row);
        else if (file?.[row] !== file?.[first]) {
          if (isOverlap(row, first)) repeat(row, first, 'in-another-file');
        } else if (sample?.[row] !== sample?.[first]) repeat(row, first, 'in-another-sample');
      }
    }
  };
}

function haveOtherSkills(kcModels: readonly KcModel[], a: number, b: number): boolean {
  for (let model = 0; model < kcModels.length; model++) {
    const { sets, ofRow } = kcModels[model];
    if (ofRow && sets.areApart(ofRow[a], ofRow[b])) return true;
  }
  return false;
}

/** The questions that are only stand-ins for none, as -1 or 0 may be: their adjacent rows run through too many skills. */
function findStandIns(item: Int32Array, skill: Int32Array, order: Int32Array, most: number): Set<number> {
  const skillsOf = new Map<number, Set<number>>();
  for (let at = 1; at < order.length; at++) {
    const row = order[at];
    const before = order[at - 1];
    if (item[row] !== item[before] || skill[row] === skill[before]) continue;
    skillsOf.set(item[row], (skillsOf.get(item[row]) ?? new Set<number>()).add(skill[row]).add(skill[before]));
  }
  return new Set([...skillsOf].flatMap(([question, { size }]) => (size > most ? question : [])));
}

/** Adjacent rows that share question, outcome and time, and differ in skill: one answer, written once for each skill. */
function bySkill(rows: Rows, kcModels: readonly KcModel[], histories: Histories, questions: number): Search | null {
  const { item, kind, time, view, stepKey, attemptAtStep, location, file } = rows;
  const isOneMoment = (a: number, b: number) =>
    haveOtherSkills(kcModels, a, b) &&
    isSame(time, a, b) &&
    view?.[a] === view?.[b] &&
    file?.[a] === file?.[b] &&
    attemptAtStep?.[a] === attemptAtStep?.[b] &&
    isSame(stepKey, a, b) &&
    isSame(location, a, b);
  const isOneTime = (a: number, b: number) => time !== null && time[a] === time[b];
  /** Whether, among rows that name no question, those of one moment agree often enough to be one answer. */
  const doTimesTell = (namesNone: (row: number) => boolean) => {
    let agreeing = 0;
    for (const history of time ? histories : []) {
      for (let at = 1; at < history.length; at++) {
        const row = history[at];
        const before = history[at - 1];
        if (!isOneTime(row, before) || !namesNone(row) || !namesNone(before) || !isOneMoment(row, before)) continue;
        if (kind[row] !== kind[before]) return false;
        agreeing++;
      }
    }
    return agreeing >= FEWEST_AGREEING;
  };
  const study = () => {
    const skill = kcModels[0]?.ofRow;
    const most = questions > 1 ? MOST_SKILLS.ofAQuestion : MOST_SKILLS.ofTheOnlyOne;
    const standIns = item && skill && findStandIns(item, skill, histories.order, most);
    const namesNone = (row: number) => !item || Boolean(standIns?.has(item[row]));
    return { namesNone, timesTell: doTimesTell(namesNone) };
  };
  // Most logs with questions have no such rows at all, so they are studied only once one is met.
  let studied = item ? undefined : study();
  if (studied?.timesTell === false) return null;
  const isOneAnswer = (row: number, first: number) => {
    const isOneQuestion = !item || (item[row] === item[first] && item[row] >= 0);
    if (!isOneQuestion || kind[row] !== kind[first] || !isOneMoment(row, first)) return false;
    studied ??= study();
    return !studied.namesNone(row) || (studied.timesTell && isOneTime(row, first));
  };
  return (history, repeat) => {
    for (let at = 1, first = history[0]; at < history.length; at++) {
      if (isOneAnswer(history[at], first)) repeat(history[at], first, 'same-answer');
      else first = history[at];
    }
  };
}

/** Takes out of the histories every row that repeats an answer, which would predict itself. The answer gets its skills. */
export function dropRepeats(
  { dropped, items }: Draft,
  rows: Rows,
  kcModels: readonly KcModel[],
  histories: Histories,
): void {
  let repeats = 0;
  const repeat: Repeat = (row, original, reason) => {
    for (const { sets, ofRow } of kcModels) if (ofRow) ofRow[original] = sets.union(ofRow[original], ofRow[row]);
    rows.student[row] = TAKEN_OUT;
    countDropped(dropped, reason);
    repeats++;
  };
  const apply = (search: Search | null) => {
    repeats = 0;
    if (search) for (const history of histories) search(history, repeat);
    if (repeats > 0) histories.keep(rows.student);
  };
  apply(byId(rows, histories));
  apply(byOrigin(rows, kcModels));
  apply(bySkill(rows, kcModels, histories, items.size));
}
