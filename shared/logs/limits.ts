import { InputError } from '../base/errors.js';
import { whole } from '../base/wording.js';

const SMALLER_LOG = 'Split the log by course or class, and evaluate each part.';
const NOT_A_LOG = 'Check that the file is a log saved as text, and that every quote in it is closed.';
const WRONG_COLUMN = 'Check that the right column was taken, with "nextcorrect inspect" on a part of the log.';

/** The most that one run reads. Each is above the largest public tutoring logs. */
export const LIMITS = {
  bytes: { most: 32_000_000_000, of: 'bytes in a file, after unpacking', remedy: SMALLER_LOG },
  heldBytes: { most: 2_000_000_000, of: 'bytes in a zip or Parquet stream', remedy: 'Give it as a file, or as CSV.' },
  document: { most: 250_000_000, of: 'bytes in a workbook or JSON document', remedy: 'Save it as CSV or JSON lines.' },
  files: { most: 2_000_000, of: 'files', remedy: SMALLER_LOG },
  rows: { most: 200_000_000, of: 'rows', remedy: SMALLER_LOG },
  joinedCells: { most: 20_000_000, of: 'cells in a joined table', remedy: 'Keep only the columns that are needed.' },
  rowLength: { most: 8_000_000, of: 'characters in a row', remedy: NOT_A_LOG },
  columns: { most: 5_000, of: 'columns', remedy: NOT_A_LOG },
  students: { most: 2_000_000, of: 'students', remedy: WRONG_COLUMN },
  skills: { most: 1_000_000, of: 'skills in a KC model', remedy: WRONG_COLUMN },
  skillsInUse: { most: 200_000, of: 'skills in the KC model to be fitted', remedy: WRONG_COLUMN },
  names: { most: 5_000_000, of: 'distinct values in a column', remedy: WRONG_COLUMN },
  nameText: { most: 250_000_000, of: 'characters in the distinct values of a column', remedy: WRONG_COLUMN },
} as const;

export type Limit = keyof typeof LIMITS;

export function checkLimit(limit: Limit, count: number, place?: { file?: string; line?: number }): void {
  const { most, of, remedy } = LIMITS[limit];
  if (count > most)
    throw new InputError({ ...place, limit, problem: `there are over ${whole(most)} ${of}, the limit`, remedy });
}

/** Whether an error says that the logs together are too large, so that no one of them is to blame. */
export const isLimitError = ({ details: { limit = '' } }: InputError): boolean =>
  ['files', 'rows', 'students', 'memory'].includes(limit);
