import { InputError, type InputProblem } from '../../base/errors.js';
import type { Cells, CellValue } from '../text/cells.js';
import { columnKey } from '../text/header.js';

/** Takes one row. Its cells keep a large block of text alive: pass any that you keep through `Names` or `detach`. */
export type RowHandler<Row = readonly string[]> = (cells: Row) => void;

export interface TableReading<Row = Cells> {
  /** Whether a column name is one that the caller looks for. It tells the header from a title above it. */
  isKnown(name: string): boolean;
  /** Called with each table's header. Gives the handler of each row that is not blank. */
  open(table: InputTable): RowHandler<Row>;
  encoding?: string | null;
  /** Given for a log, which may come with no header: the id of the format that the user named, or null. */
  logFormat?: string | null;
  warn?(warning: string): void;
  /** Told the size of each piece of the source, as it is taken. */
  onBytes?(count: number): void;
  /** Told of the files in an archive: those that are read, and those that are not. */
  unpacked?(read: string[], skipped: string[]): void;
}

/** A header and its rows as they are being read, whatever container holds them. */
export abstract class InputTable {
  /** The format of a file that has no header, and was given one. */
  format?: string;
  /** What parts the cells of a text file. It tells how the file writes numbers. */
  delimiter = '\t';
  /** The columns that the caller reads, if it says. A container may leave the others blank. */
  wanted?: ReadonlySet<number>;

  constructor(
    readonly file: string,
    readonly header: readonly string[],
    /** Undefined, like `line`, where the container has no lines. */
    readonly headerLine: number | undefined,
    readonly isKnown: (name: string) => boolean,
  ) {}

  /** The line where the current row starts, or the header's before any row. */
  abstract get line(): number | undefined;
  abstract get cells(): Cells | undefined;
  /** Some of the first rows, from which to tell what a column holds. */
  abstract sample(): readonly Cells[];

  /** The column with this name, whatever its case and spacing, or -1. */
  find(name: string): number {
    const exact = this.header.indexOf(name.trim());
    const key = columnKey(name);
    return exact >= 0 || key === '' ? exact : this.header.findIndex((other) => columnKey(other) === key);
  }

  /** A column as an error gives it. A name that we do not know may be student data, so its number stands in when shared. */
  place(column: number): Pick<InputProblem, 'column' | 'columnNumber'> {
    const name = this.header[column];
    return { column: name, columnNumber: this.isKnown(name) ? undefined : column + 1 };
  }

  /** An error at the current row, or at the header before any row, and in this column if one is given. */
  error(problem: string, remedy: string, column?: number): InputError {
    const cell = column === undefined ? {} : { ...this.place(column), value: this.cells?.[column]?.toString() };
    return new InputError({ file: this.file, line: this.line, ...cell, problem, remedy });
  }

  /** Runs the handling of rows, and gives the current row's place to an error that has none. */
  placing(handleRows: () => void): void {
    try {
      handleRows();
    } catch (error) {
      const isPlaced = !(error instanceof InputError) || error.details.file !== undefined;
      throw isPlaced ? error : new InputError({ ...error.details, file: this.file, line: this.line });
    }
  }
}

/** A table whose container sets the current row and its line. */
export class FedTable extends InputTable {
  row: Cells | undefined;
  rowLine = this.headerLine;
  firstRows: readonly Cells[] = [];

  get line(): number | undefined {
    return this.rowLine;
  }

  get cells(): Cells | undefined {
    return this.row;
  }

  sample(): readonly Cells[] {
    return this.firstRows;
  }
}

/** A typed value of Parquet, JSON or a workbook as a cell. A list is written as in JSON. */
export function cellOf(value: unknown): CellValue {
  if (typeof value === 'string' || typeof value === 'number') return value;
  if (value === null || value === undefined) return '';
  if (typeof value === 'boolean') return value ? 'true' : 'false';
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? '' : value.toISOString();
  return JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? String(part) : part));
}
