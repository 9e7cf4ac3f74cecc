export interface InputProblem {
  /** What is wrong, as a clause. It holds no cell of the log, so it is safe in logs and notices. */
  problem: string;
  /** What the user can do about it, as a sentence. */
  remedy: string;
  file?: string;
  line?: number;
  column?: string;
  /** The column's place, from 1. Given where its name may be student data, and shared in place of the name. */
  columnNumber?: number;
  /** The offending cell. It may be student data, so only `message` shows it. */
  value?: string;
  /** More help, which quotes the file. Only `message` shows it. */
  hint?: string;
  /** Which limit the input passes, where that is the fault: "rows" or "memory", for instance. */
  limit?: string;
}

const LONGEST_VALUE_SHOWN = 80;

function describe({ problem, remedy, file, line, value, hint }: InputProblem, column?: string | number): string {
  const place = [file, line !== undefined && `line ${line}`, column !== undefined && `column ${JSON.stringify(column)}`]
    .filter(Boolean)
    .join(', ');
  const found = value === undefined ? '' : ` (found ${JSON.stringify(value.slice(0, LONGEST_VALUE_SHOWN))})`;
  return `${place && `${place}: `}${problem}${found}. ${remedy}${hint ? ` ${hint}` : ''}`;
}

/** Bad input or usage: trying again cannot help. The command line exits with status 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
  /** The message with nothing from the file's cells, for anything that may be shared. */
  readonly shareableMessage: string;

  constructor(readonly details: InputProblem) {
    super(describe(details, details.column));
    const column = details.columnNumber ?? details.column;
    this.shareableMessage = describe({ ...details, value: undefined, hint: undefined }, column);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
