import {
  type DecodedArray,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaElement,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { checkLimit } from '../limits.js';
import type { Cells, CellValue } from '../text/cells.js';
import { blamingFile, type Ranges } from './bytes.js';
import { cellOf, FedTable, type RowHandler, type TableReading } from './input-table.js';

/** The digits of a timestamp that lie beyond milliseconds. */
const DIGITS = { MILLIS: 0, MICROS: 3, NANOS: 6 };

/** Times as milliseconds since 1970, which spares a Date for each. */
const parsers = {
  timestampFromMilliseconds: (time: bigint) => Number(time),
  timestampFromMicroseconds: (time: bigint) => Number(time) / 1e3,
  timestampFromNanoseconds: (time: bigint) => Number(time / 1000n) / 1e3,
  dateFromDays: (days: number) => days * 86_400_000,
};

const statisticsOf = ({ row_groups }: FileMetaData, name: string) =>
  row_groups.map(
    ({ columns }) => columns.find(({ meta_data }) => meta_data?.path_in_schema.join() === name)?.meta_data?.statistics,
  );

/**
 * Declares a column of 64-bit integers as decimals if doubles can hold them, so that hyparquet gives numbers: a BigInt
 * for each cell takes longer than all the rest of reading.
 */
function readAsNumbers(element: SchemaElement, metadata: FileMetaData): void {
  const { type, logical_type: logical, converted_type: converted, name } = element;
  if (type !== 'INT64' || converted === 'DECIMAL') return;
  const isExact = (value: unknown) => typeof value === 'bigint' && Number.isSafeInteger(Number(value));
  const scale = logical?.type === 'TIMESTAMP' ? DIGITS[logical.unit] : undefined;
  if (
    scale === undefined &&
    !statisticsOf(metadata, name).every((found) => isExact(found?.min_value) && isExact(found?.max_value))
  )
    return;
  Object.assign(element, { converted_type: 'DECIMAL', logical_type: undefined, scale });
}

/** Hands over the rows of one row group. Each column comes in pages, which end at rows of their own. */
function handleRows(
  table: FedTable,
  handle: RowHandler<Cells>,
  wanted: readonly number[],
  pages: DecodedArray[][],
): void {
  const row: CellValue[] = table.header.map(() => '');
  const current: DecodedArray[] = wanted.map(() => []);
  const place = new Int32Array(wanted.length);
  table.row = row;
  while (wanted.length > 0) {
    for (const [column, page] of current.entries()) {
      if (place[column] < page.length) continue;
      const next = pages[column].shift();
      if (!next) return;
      current[column] = next;
      place[column] = 0;
    }
    const rows = Math.min(...current.map((page, column) => page.length - place[column]));
    handleRun(row, wanted, current, place, rows, handle);
    for (const column of place.keys()) place[column] += rows;
  }
}

function handleRun(
  row: CellValue[],
  wanted: readonly number[],
  pages: DecodedArray[],
  place: Int32Array,
  rows: number,
  handle: RowHandler<Cells>,
): void {
  for (let at = 0; at < rows; at++) {
    for (let column = 0; column < wanted.length; column++) {
      const value = pages[column][place[column] + at];
      row[wanted[column]] = typeof value === 'number' || typeof value === 'string' ? value : cellOf(value);
    }
    handle(row);
  }
}

/** Reads a Parquet file one row group at a time, and of each only the columns that are wanted. */
export async function readParquet(name: string, ranges: Ranges, reading: TableReading): Promise<void> {
  const { read, blame } = blamingFile(name, 'Parquet', ranges);
  const file = {
    byteLength: ranges.size,
    slice: (start: number, end = ranges.size) => read(start, end).then((bytes) => new Uint8Array(bytes).buffer),
  };
  const metadata = await parquetMetadataAsync(file).catch(blame);
  const elements = await Promise.resolve(metadata)
    .then((found) => parquetSchema(found).children.map(({ element }) => element))
    .catch(blame);
  const header = elements.map((element) => element.name);
  const chunks = metadata.row_groups.flatMap(({ columns }) => columns.flatMap(({ meta_data }) => meta_data ?? []));
  checkLimit('columns', header.length, { file: name });
  checkLimit('rows', Number(metadata.num_rows), { file: name });
  checkLimit(
    'bytes',
    chunks.reduce((sum, chunk) => sum + Number(chunk.total_uncompressed_size), 0),
    { file: name },
  );
  const table = new FedTable(name, header, undefined, reading.isKnown);
  // The footer gives each column's least and greatest value with no column read.
  const statistics = header.map((column) => statisticsOf(metadata, column)[0]);
  table.firstRows = [
    statistics.map((found) => cellOf(found?.min_value)),
    statistics.map((found) => cellOf(found?.max_value)),
  ];
  const handle = reading.open(table);
  const wanted = [...(table.wanted ?? header.keys())];
  for (const column of wanted) readAsNumbers(elements[column], metadata);
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    const pages = wanted.map((): DecodedArray[] => []);
    const columns = wanted.map((column) => header[column]);
    await parquetRead({
      ...{ file, metadata, compressors, parsers, columns, rowStart, rowEnd },
      onChunk: ({ columnName, columnData }) => pages[columns.indexOf(columnName)].push(columnData),
    }).catch(blame);
    if (pages.some((column) => column.reduce((rows, page) => rows + page.length, rowStart) !== rowEnd))
      blame('a column is short');
    table.placing(() => handleRows(table, handle, wanted, pages));
    rowStart = rowEnd;
  }
}
