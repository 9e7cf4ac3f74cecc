import { InputError } from '../base/errors.js';
import type { Host } from '../base/host.js';
import { nameHider } from '../base/privacy.js';
import { listed } from '../base/wording.js';
import type { InputTable, RowHandler, TableReading } from './containers/input-table.js';
import { readTables } from './containers/read-table.js';
import type { Draft, DraftFile } from './draft.js';
import type { Foresight } from './foresight.js';
import { fillCommonColumns, studentReader } from './formats/common-columns.js';
import { chooseFormat, knownColumnTest, type Recognised } from './formats/registry.js';
import { Sheet } from './formats/sheet.js';
import { noteUnusedColumns } from './formats/unused-columns.js';
import { JoinedTable, type Joining, type JoinTable, planJoining } from './join.js';
import type { InputRecord } from './ledger.js';
import { checkLimit } from './limits.js';
import { countDropped } from './rows.js';
import type { Source } from './source.js';
import type { Cells } from './text/cells.js';

const ROWS_BETWEEN_REPORTS = 1 << 14;

function rowHandler(sheet: Sheet, missed: readonly JoinTable[], report: () => void): RowHandler<Cells> {
  const { draft, writers, format } = sheet;
  const { student: students, kind: kinds } = draft.rows;
  const studentOf = studentReader(sheet);
  const kindOf = format.open(sheet);
  const original = sheet.has('original') ? sheet.flag('original') : null;
  fillCommonColumns(sheet, format.hasStepNames?.(sheet) ?? false);
  sheet.refuseMissing();
  const isKeyed = sheet.used.has('key');
  const handle = (cells: Cells) => {
    if (++draft.rowsRead % ROWS_BETWEEN_REPORTS === 0) report();
    const kind = original?.(cells) === 0 ? 'scaffolding' : kindOf(cells);
    // A row that is no answer, such as a lecture, needs no match.
    if (missed.length > 0 && (typeof kind !== 'string' || isKeyed)) for (const table of missed) table.unmatched++;
    if (typeof kind === 'string') return countDropped(draft.dropped, kind);
    const student = studentOf(cells);
    if (student < 0) return countDropped(draft.dropped, 'no-student');
    const row = draft.size++;
    students.set(row, student);
    kinds.set(row, kind);
    for (let at = 0; at < writers.length; at++) writers[at](cells, row);
  };
  return format.unfold?.(sheet, handle) ?? handle;
}

/** Adds sources to a draft, table by table. */
export class FileReader {
  readonly inputs: InputRecord[] = [];
  /** The files in archives that are not logs. */
  readonly skipped: string[] = [];
  /** What shared texts call each file in an archive, since its name may be a student's. */
  private readonly standIns = new Map<string, string>();
  /** Why each file with no rows would be refused. Among others it is not, since a day may have had no work. */
  private readonly empty: InputError[] = [];
  private readonly reading: TableReading;
  private source = '';
  private isTest = false;
  /** The table that is being read, and the rows that were read before it. */
  private current?: { sheet: Sheet; file: DraftFile; rowsBefore: number };
  /** The last header and how it was read, since a folder may hold a million files that all have it. */
  private last?: {
    header: string;
    joining: Joining;
    recognised?: Recognised;
    layout?: Pick<DraftFile, 'columns' | 'unusedColumns'>;
  };

  constructor(
    private readonly draft: Draft,
    private readonly joins: readonly JoinTable[],
    private readonly progress: Host['progress'],
    private readonly foresight: Foresight,
  ) {
    const { settings, warnings } = draft;
    this.reading = {
      isKnown: knownColumnTest(settings),
      encoding: settings.encoding,
      logFormat: settings.format,
      open: (table) => this.open(table),
      warn: (warning) => warnings.push(warning),
      onBytes: (count) => {
        foresight.bytesRead += count;
      },
      unpacked: (read, skipped) => {
        draft.hasSeveralFiles ||= read.length > 1;
        for (const [index, name] of read.entries()) this.standIns.set(name, `${this.source} (file ${index + 1})`);
        for (const name of skipped) this.skipped.push(name);
      },
    };
  }

  async read(source: Source, isTest: boolean): Promise<void> {
    const { files } = this.draft;
    const firstFile = files.length;
    this.source = source.name;
    this.isTest = isTest;
    const sha256 = await readTables(source, this.reading);
    this.close();
    this.inputs.push({ name: source.name, sha256, role: isTest ? 'test' : 'log', format: files[firstFile].format });
  }

  /** Refuses logs that are all empty, and else warns of those that are. */
  checkEmptyFiles(): void {
    const { draft, empty } = this;
    if (draft.rowsRead === 0) throw empty[0];
    if (empty.length === 0) return;
    draft.warnings.push(
      `Skipped, with a header and no rows: ${listed(empty.map(({ details }) => details.file ?? ''))}.`,
    );
  }

  /** A text without the names of the files in archives. */
  forSharing(text: string): string {
    const quoted = text.includes('/') ? [...this.standIns].filter(([name]) => text.includes(name)) : [];
    return nameHider(new Map(quoted))(text);
  }

  private open(own: InputTable): RowHandler<Cells> {
    const { draft, joins } = this;
    // JSON lines open again when a new field appears.
    const continued = this.current?.file.name === own.file ? this.current.file : undefined;
    this.close();
    const header = [own.format, draft.hasSeveralFiles, ...own.header].join('\t');
    if (header !== this.last?.header) this.last = { header, joining: planJoining(own, joins, draft.settings.columns) };
    const joined = joins.length > 0 ? new JoinedTable(own, this.last.joining) : undefined;
    const table = joined ?? own;
    this.last.recognised ??= chooseFormat(table, own.header.length, draft.settings);
    const { format, found } = this.last.recognised;
    const sheet = new Sheet(table, draft, format, found);
    const handle = rowHandler(sheet, joined?.missed ?? [], () => {
      this.foresight.check(draft, own.file);
      this.progress('Reading rows', draft.rowsRead);
    });
    const wanted = new Set([...[...sheet.used.values()].flat(), ...(joined?.keyColumns ?? [])]);
    own.wanted = new Set([...wanted].filter((column) => column < own.header.length));
    this.last.layout ??= this.describe(sheet, wanted, own.header.length);
    const file: DraftFile = continued ?? {
      ...{ name: own.file, format: format.id, isTest: this.isTest, isDataShop: format.isDataShop ?? false },
      ...{ firstRow: draft.size, endRow: draft.size, input: this.inputs.length },
      hasNumberedStudents: format.students === 'numbered',
      ...this.last.layout,
    };
    if (continued) Object.assign(continued, this.last.layout);
    else checkLimit('files', draft.files.push(file));
    this.current = { sheet, file, rowsBefore: draft.rowsRead };
    return joined?.joining(handle, [...wanted]) ?? handle;
  }

  private describe(sheet: Sheet, wanted: ReadonlySet<number>, ownColumns: number) {
    const { table, used } = sheet;
    // The columns of a file with no header are our own invention.
    const unused = table.format
      ? []
      : [...table.header.keys()].filter((at) => table.header[at] !== '' && !wanted.has(at));
    noteUnusedColumns(
      sheet,
      unused.filter((column) => column < ownColumns),
    );
    return {
      columns: Object.fromEntries([...used].map(([role, [column]]) => [role, table.header[column]])),
      unusedColumns: unused.map((column) => table.header[column]),
    };
  }

  private close(): void {
    if (!this.current) return;
    const { draft } = this;
    const { sheet, file, rowsBefore } = this.current;
    this.current = undefined;
    if (draft.rowsRead === rowsBefore) {
      const place = { file: file.name, line: sheet.table.headerLine };
      const error = new InputError({
        ...place,
        problem: 'the file has a header and no rows',
        remedy: 'Export the log again.',
      });
      if (file.isTest) throw error;
      this.empty.push(error);
    }
    checkLimit('rows', draft.rowsRead, { file: file.name });
    sheet.times.settle();
    for (const finish of sheet.finishers) finish();
    file.endRow = draft.size;
  }
}
