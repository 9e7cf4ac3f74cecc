import type { Settings } from '../base/settings.js';
import { Column } from './column.js';
import { Items } from './items.js';
import type { ItemFactor, Log, LogFile } from './log.js';
import { cleanName, KcSets, Names } from './names.js';
import { type Dropped, newRowColumns } from './rows.js';
import { parseNumber, plain, withoutZeroFraction } from './text/cells.js';

export interface DraftKcModel {
  sets: KcSets;
  ofRow: Column<Int32Array>;
  opportunities: Column<Int32Array>;
}

/** A file, and where its rows lie in the draft. */
export interface DraftFile extends LogFile {
  firstRow: number;
  endRow: number;
  /** Which of the inputs holds it. */
  input: number;
  /** Whether its students are only numbered, and so are not those of any other file. */
  hasNumberedStudents: boolean;
}

const labels = () => new Names('names', (cell) => withoutZeroFraction(cleanName(cell)));

/** A log while its files are being read: rows in file order, and names in the order that they were met. */
export class Draft {
  readonly rows = newRowColumns();
  /** The rows kept so far. */
  size = 0;
  rowsRead = 0;
  readonly dropped: Dropped = {};
  readonly noted: Log['noted'] = {};
  readonly files: DraftFile[] = [];
  readonly warnings: string[] = [];
  readonly unshared = new Map<string, string>();
  readonly students = new Names('students');
  readonly classes = new Names();
  readonly problemSets = new Names();
  readonly samples = new Names();
  readonly folds = labels();
  readonly sequences = new Names();
  /** Answers and keys, which match whatever their case, or however a number is written. */
  readonly answers = new Names('names', (cell) => cleanName(cell) && String(parseNumber(cell) ?? plain(cell)));
  readonly items = new Items();
  readonly kcModels = new Map<string, DraftKcModel>();
  readonly factors = new Map<string, Omit<ItemFactor, 'ofItem'> & { ofItem: Column<Int32Array> }>();
  /** The columns that the setting `group` names. */
  readonly groups: readonly { name: string; values: Names; ofRow: Column<Int32Array> }[];
  private readonly layouts = new Set<string>();

  constructor(
    readonly settings: Settings,
    public hasSeveralFiles: boolean,
    readonly hasKcFile: boolean,
    readonly withFactors: boolean,
  ) {
    this.groups = [...new Set(settings.group)].map((name) => ({
      name,
      values: labels(),
      ofRow: new Column(Int32Array, -1),
    }));
  }

  kcModel(name: string): DraftKcModel {
    const model = this.kcModels.get(name) ?? {
      sets: new KcSets(),
      ofRow: new Column(Int32Array, -1),
      opportunities: new Column(Int32Array, -1),
    };
    this.kcModels.set(name, model);
    return model;
  }

  /** The memory that the rows take so far. */
  bytesHeld(): number {
    const models = [...this.kcModels.values()].flatMap(({ ofRow, opportunities }) => [ofRow, opportunities]);
    const columns = [...Object.values(this.rows), ...models, ...this.groups.map(({ ofRow }) => ofRow)];
    return columns.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Whether no earlier table had this header, so that what is said of it is said once. */
  isFirstOfLayout(header: readonly string[]): boolean {
    const { size } = this.layouts;
    return this.layouts.add(header.join('\t')).size > size;
  }

  /** Adds a warning in two forms: one to share, and one with names that may be students'. */
  warn(shared: string, unshared: string): void {
    this.warnings.push(shared);
    this.unshared.set(shared, unshared);
  }
}
