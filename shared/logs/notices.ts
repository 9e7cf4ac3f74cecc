import { CORRECT_ATTEMPT, WRONG_ATTEMPT } from '../base/choices.js';
import { counted } from '../base/wording.js';
import type { Draft } from './draft.js';
import { findRetries, type LoggedSteps } from './group-steps.js';
import { DEFAULT_KC_MODEL } from './log.js';
import { KC_SEPARATOR } from './names.js';
import { countTies } from './order-rows.js';
import { CORRECT_STEP, type Rows, WRONG_STEP } from './rows.js';
import { plain } from './text/cells.js';
import { ENCODING_REMEDY, LOST_CHARACTER } from './text/decode.js';

/** Fewer retries than this could be students who happened to open a problem again. */
const FEWEST_RETRIES_NOTICED = 5;
/** The least share of wrong answers that a retry follows, in a log that has a row for each attempt. */
const LEAST_SHARE_RETRIED = 0.2;
const SKILLS_SEARCHED = 10_000;

const hasCounts = ({ attempts, wrong, sequence }: Rows) => Boolean(attempts ?? wrong ?? sequence);

/** Offers to join rows if the same question often follows a wrong answer, and much more often than a right one. */
function noteRetryRows({ noted, warnings }: Draft, { student, item, kind }: Rows): void {
  if (!item || !kind.includes(WRONG_STEP)) return;
  const answers = new Int32Array(CORRECT_STEP + 1);
  const repeated = new Int32Array(CORRECT_STEP + 1);
  for (let row = 1; row < kind.length; row++) {
    answers[kind[row - 1]]++;
    if (item[row] === item[row - 1] && item[row] >= 0 && student[row] === student[row - 1]) repeated[kind[row - 1]]++;
  }
  const shareAfter = (outcome: number) => repeated[outcome] / Math.max(1, answers[outcome]);
  const retries = repeated[WRONG_STEP];
  if (
    retries < FEWEST_RETRIES_NOTICED ||
    shareAfter(WRONG_STEP) < Math.max(LEAST_SHARE_RETRIED, 2 * shareAfter(CORRECT_STEP))
  )
    return;
  noted['retries-as-new-rows'] = retries;
  warnings.push(
    `${counted(retries, 'row')} look like retries: each follows a wrong answer to the same question, and was read as a ` +
      'step of its own. Give --join-retries to make each run of retries one step.',
  );
}

/** Joins retries that were logged as steps of their own if the settings ask for it, and else offers to. */
export function settleRetries(draft: Draft, rows: Rows, steps: LoggedSteps): LoggedSteps {
  const { noted, settings } = draft;
  const hasViews = draft.files.some(({ isDataShop, columns }) => isDataShop || columns.view);
  if (!hasViews && !settings.joinRetries) {
    if (!hasCounts(rows)) noteRetryRows(draft, rows);
    return steps;
  }
  const retries = findRetries(rows, draft.items, steps);
  if (!retries || retries.asNewViews === 0) return steps;
  if (settings.joinRetries) {
    noted['retries-joined'] = retries.asNewViews;
    // Rows that tell nothing but their outcome are now the attempts of their steps.
    if (!hasCounts(rows) && !rows.hints && !rows.firstAction) {
      rows.kind = rows.kind.map((kind) =>
        kind < WRONG_STEP ? kind : kind === CORRECT_STEP ? CORRECT_ATTEMPT : WRONG_ATTEMPT,
      );
    }
    return retries.joined;
  }
  if (retries.asNewViews >= FEWEST_RETRIES_NOTICED && retries.asNewViews > retries.withinSteps) {
    noted['retries-as-new-views'] = retries.asNewViews;
    draft.warnings.push(
      `The tutor seems to start a new problem view on each retry (${counted(retries.asNewViews, 'step')}), which hides ` +
        'the action sequences. Give --join-retries to make each run of retries one step.',
    );
  }
  return steps;
}

export function noteTies({ noted, warnings }: Draft, rows: Rows, stepOfRow: Int32Array): void {
  const ties = countTies(rows, stepOfRow);
  if (ties > 0) {
    noted['ties-in-file-order'] = ties;
    warnings.push(`File order alone settled the place of ${counted(ties, 'row')}: no time or order column does.`);
  }
}

/** Warns if some skills look like lists of others: split at one mark, they give only names that are skills too. */
export function noteSkillLists({ kcModels, settings, warnings, files }: Draft): void {
  if (settings.skillSeparator !== null || files.some(({ isDataShop }) => isDataShop)) return;
  const names = new Set(
    [...kcModels.values()]
      .flatMap(({ sets }) => sets.list.slice(0, SKILLS_SEARCHED))
      .flatMap((set) => set.split(KC_SEPARATOR)),
  );
  for (const mark of [';', '|', ',', '_', ' ']) {
    const split = [...names]
      .filter((name) => name.includes(mark))
      .map((name) => name.split(mark).map((part) => part.trim()));
    const isList = (parts: string[]) =>
      mark === ';' || mark === '|'
        ? parts.some((part) => names.has(part)) || split.length > names.size / 2
        : parts.every((part) => names.has(part));
    const lists = split.filter(isList).length;
    if (lists === 0) continue;
    warnings.push(
      `"${mark}" stands in ${counted(lists, 'skill')} that may be lists of skills, but each was read as one. ` +
        `If they are lists, give --skill-separator "${mark}".`,
    );
    return;
  }
}

export function noteDamagedNames({ students, classes, items, kcModels, warnings }: Draft): void {
  const lists = [
    students,
    classes,
    items.problemNames,
    items.stepNames,
    ...[...kcModels.values()].map(({ sets }) => sets),
  ];
  const damaged = lists.flatMap(({ list }) => list.filter((name) => name.includes(LOST_CHARACTER))).length;
  if (damaged > 0)
    warnings.push(`Bytes that are not valid text stand in ${counted(damaged, 'name')}. ${ENCODING_REMEDY}`);
}

/** Warns of skills that differ only in case, width or a last full stop, which is more often a slip than a distinction. */
export function noteSimilarSkills({ kcModels, warnings }: Draft): void {
  const skills = kcModels.get(DEFAULT_KC_MODEL)?.sets.list.slice(0, SKILLS_SEARCHED) ?? [];
  const similar = skills.length - new Set(skills.map((name) => plain(name).replace(/\.$/, ''))).size;
  if (similar === 0) return;
  warnings.push(
    `Only case or punctuation tells ${counted(similar, 'skill')} from another. Spell them alike if they are the same.`,
  );
}
