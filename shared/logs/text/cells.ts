/** Text, or a number from a container that has types. */
export type CellValue = string | number;
export type Cells = readonly CellValue[];

/** How spreadsheets, R, pandas, databases and DataShop write "no value". Case matters: Na and Nan are names. */
const MISSING = new Set(['', '.', 'NA', 'N/A', 'n/a', '#N/A', '<NA>', 'NULL', 'null', 'NaN', 'nan', 'NaT', '\\N']);
const LONGEST_MISSING = 4;

export const isMissing = (text: string): boolean => text.length <= LONGEST_MISSING && MISSING.has(text);

/** A keyword or number without its case, padding, full-width forms or a spreadsheet's leading apostrophe. */
export const plain = (text: string): string =>
  text.normalize('NFKC').trim().toLowerCase().replace(/^'/, '').replace('−', '-');

/** Whether a cell that should hold a number or keyword is empty. More spellings are safe there than in a name. */
export const isMissingValue = (text: string): boolean =>
  /^(|\.|-|na|#?n\/a|<na>|null|na[nt]|none|\\n)$/.test(plain(text));

/** A copy of a cell that does not keep alive the block of text that it was cut from. */
export const detach = (cell: string): string => ` ${cell}`.slice(1);

const DECIMAL = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/;
const GROUPED = /^[+-]?[1-9]\d{0,2}([.,' ’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;
const MOST_EXACT_DIGITS = 15;

function parseDigits(text: string): number {
  if (text.length === 0 || text.length > MOST_EXACT_DIGITS) return Number.NaN;
  let value = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) return Number.NaN;
    value = value * 10 + digit;
  }
  return value;
}

function parseWritten(text: string, thousandsMarks: string): number | undefined {
  const mark = GROUPED.exec(text)?.[1];
  if (mark !== undefined && (thousandsMarks.includes(mark) || !DECIMAL.test(text))) {
    return Number(text.replaceAll(mark, '').replace(',', '.'));
  }
  const value = DECIMAL.test(text) ? Number(text.replace(',', '.')) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}

/**
 * A number with a decimal point or comma: NaN if the cell is empty, undefined if it is no number.
 * In "1,234" or "1.234" the mark is a decimal one unless `thousandsMarks` holds it.
 */
export function parseNumber(text: CellValue, thousandsMarks = ''): number | undefined {
  if (typeof text === 'number') return Math.abs(text) === Number.POSITIVE_INFINITY ? undefined : text;
  const digits = parseDigits(text);
  if (digits >= 0 || isMissing(text)) return digits;
  return (
    parseWritten(text, thousandsMarks) ??
    (isMissingValue(text) ? Number.NaN : parseWritten(plain(text), thousandsMarks))
  );
}

/** 1 for a right answer, 0 for a wrong one or partial credit, NaN for none (pyBKT's -1), undefined if unreadable. */
export function parseCorrect(text: string): number | undefined {
  const word = plain(text).replace(/\.$/, '');
  if (/^(true|t|correct|right|yes|y|ok|wahr|vrai|verdadero)$/.test(word)) return 1;
  if (/^(false|f|incorrect|wrong|no|n|error|hint|falsch|faux|falso)$/.test(word)) return 0;
  const score = parseNumber(text);
  if (score === undefined || Number.isNaN(score)) return score;
  if (score === -1) return Number.NaN;
  return score >= 0 && score <= 1 ? Math.floor(score) : undefined;
}

/** The value of up to nine digits with no leading zero, which no other spelling shares; else -1. */
export function plainNumber(text: string): number {
  if (text.length > 9 || (text.length > 1 && text.charCodeAt(0) === 48)) return -1;
  const value = parseDigits(text);
  return value >= 0 ? value : -1;
}

/**
 * An id as a whole number of 53 bits, for ids that are only ever compared within one student. A plain number stands for
 * itself, which is quicker to look up. -1 if there is none.
 */
export function hashId(cell: CellValue): number {
  const text = String(cell).trim();
  const number = plainNumber(text);
  if (number >= 0 || isMissing(text)) return number;
  let low = 0x811c9dc5;
  let high = text.length;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ code, 0x85ebca6b) + low;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** A numeric id or fold that pandas or a spreadsheet wrote as "12.0". */
export const withoutZeroFraction = (text: string): string => text.replace(/^(\d+)[.,]0+$/, '$1');

/** Whether an id has lost digits: a spreadsheet writes one of 12 or more as 2.024E+11, and a double holds only 15. */
export function isRounded(cell: CellValue): boolean {
  if (typeof cell === 'number') return cell > Number.MAX_SAFE_INTEGER;
  if (cell.length < 5 || cell.charCodeAt(cell.length - 3) !== 43) return false;
  const [, fraction = '', letter, exponent] = /^\s*\d(?:[.,](\d+))?(e)\+(\d\d)$/i.exec(cell) ?? [];
  // R writes a round number, with nothing lost, as 1e+11.
  return Number(exponent) > Math.max(10, fraction.length) && (fraction !== '' || letter === 'E');
}
