import { buffer } from 'node:stream/consumers';
import { zipSync } from 'fflate';
import readXlsxFile from 'read-excel-file/universal';
import { InputError } from '../../base/errors.js';
import { listed } from '../../base/wording.js';
import { checkLimit } from '../limits.js';
import type { Source } from '../source.js';
import { headerScore, LINES_SEARCHED } from '../text/header.js';
import { damaged } from './bytes.js';
import { cellOf, FedTable, type TableReading } from './input-table.js';

const ROWS_SAMPLED = 100;

/** Mends a time that came out a millisecond short of a second: a workbook holds days, and the library rounds them down. */
const withWholeSeconds = (value: unknown) =>
  value instanceof Date && value.getUTCMilliseconds() === 999 ? new Date(value.getTime() + 1) : value;

/** A sheet's rows, and which of them is the header. */
function withHeader(data: readonly unknown[][], { isKnown }: TableReading) {
  const first = Math.max(
    0,
    data.findIndex((row) => row.some((value) => value !== null)),
  );
  const candidates = data
    .slice(first, first + LINES_SEARCHED)
    .map((row) => row.map((value) => String(cellOf(value)).trim()));
  const scores = candidates.map((names) => headerScore(names, isKnown));
  const score = Math.max(-1, ...scores);
  const at = scores.indexOf(score);
  return { data, score, header: candidates[at] ?? [], line: first + at + 1 };
}

function readSheet({ data, header, line }: ReturnType<typeof withHeader>, file: string, reading: TableReading): void {
  checkLimit('columns', header.length, { file, line });
  const cellsOf = (row: readonly unknown[]) => header.map((_, column) => cellOf(withWholeSeconds(row[column])));
  const table = new FedTable(file, header, line, reading.isKnown);
  table.firstRows = data.slice(line, line + ROWS_SAMPLED).map(cellsOf);
  const handle = reading.open(table);
  table.placing(() => {
    for (let at = line; at < data.length; at++) {
      const cells = cellsOf(data[at]);
      table.row = cells;
      table.rowLine = at + 1;
      if (cells.some((cell) => cell !== '') && cells.some((cell, column) => cell !== header[column])) handle(cells);
    }
  });
}

/**
 * The parts of a workbook, zipped with no compression. The library takes only a zip, and would inflate it in a thread
 * that cannot start under some of Node's flags.
 */
async function storedZip(parts: readonly Source[]): Promise<ArrayBuffer> {
  const contents = new Map<string, Uint8Array>();
  for (const part of parts) contents.set(part.name, await buffer(await part.open()));
  return zipSync(Object.fromEntries(contents), { level: 0 }).buffer;
}

/** Reads the sheet whose header has the most known names, and every other with that header. */
export async function readWorkbook(file: string, parts: readonly Source[], reading: TableReading): Promise<void> {
  const book = await readXlsxFile(await storedZip(parts), { trim: false }).catch((error) => {
    throw damaged(file, 'xlsx', error);
  });
  const sheets = book.map(({ data }, index) => ({ ...withHeader(data, reading), number: index + 1 }));
  const [best] = sheets.toSorted((a, b) => b.score - a.score);
  if (!best || best.score < 0) {
    throw new InputError({ file, problem: 'the workbook is empty', remedy: 'Give a sheet with a header and rows.' });
  }
  const alike = sheets.filter(({ header }) => header.join('\t') === best.header.join('\t'));
  const skipped = sheets.filter((sheet) => sheet.score >= 0 && !alike.includes(sheet));
  if (skipped.length > 0) {
    reading.warn?.(`${file}: skipped ${listed(skipped.map(({ number }) => `sheet ${number}`))}, with another header.`);
  }
  const names = alike.map(({ number }) => (alike.length > 1 ? `${file}/sheet ${number}` : file));
  if (alike.length > 1) reading.unpacked?.(names, []);
  for (const [at, sheet] of alike.entries()) readSheet(sheet, names[at], reading);
}
