import Papa from 'papaparse';

/** A file for the output folder or bucket. Large ones come in pieces, so they are never whole in memory. */
export interface OutputFile {
  name: string;
  contentType: string;
  /** True if it names students, and so must not be shared by default. */
  namesStudents?: boolean;
  content(): Iterable<string>;
}

export type CsvRow = readonly (string | number | boolean | null)[];

const ROWS_A_PIECE = 500;
/** Text that a spreadsheet would run as a formula. A plain negative number is left alone. */
const FORMULA = /^(?!-\d+(\.\d+)?$)[=+\-@\t\r]/;

const MOST_REMEMBERED = 100_000;

/** Gives a function that writes a cell. Names come again and again, so each is quoted once. */
function cellWriter(): (cell: CsvRow[number]) => string {
  const known = new Map<string, string>();
  return (cell) => {
    if (typeof cell !== 'string') return `${cell ?? ''}`;
    const remembered = known.get(cell);
    if (remembered !== undefined) return remembered;
    const text = Papa.unparse([[cell]], { escapeFormulae: FORMULA });
    if (known.size === MOST_REMEMBERED) known.clear();
    known.set(cell, text);
    return text;
  };
}

/** CSV text in pieces. Text that a spreadsheet would run gets a leading apostrophe. */
export function* csvPieces(header: readonly string[], rows: Iterable<CsvRow>): Generator<string> {
  const write = cellWriter();
  let lines = [header.map(write).join()];
  for (const row of rows) {
    if (lines.length === ROWS_A_PIECE) {
      yield `${lines.join('\n')}\n`;
      lines = [];
    }
    lines.push(row.map(write).join());
  }
  yield `${lines.join('\n')}\n`;
}

export function csvFile(name: string, header: readonly string[], rows: () => Iterable<CsvRow>): OutputFile {
  return { name, contentType: 'text/csv; charset=utf-8', content: () => csvPieces(header, rows()) };
}
