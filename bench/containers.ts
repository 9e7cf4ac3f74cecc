// Writes a table in the containers that the readers take, for their tests and benchmarks.
import { crc32, deflateRawSync } from 'node:zlib';
import { type ColumnSource, parquetWriteBuffer } from 'hyparquet-writer';

/** A header, and then the rows. */
type Table = readonly (readonly string[])[];

const littleEndian = (...fields: [bytes: number, value: number][]) =>
  Buffer.concat(fields.map(([bytes, value]) => Buffer.from(Uint32Array.of(value).buffer, 0, bytes)));

/** A zip archive as PKWARE's APPNOTE lays it out. `claimed` overstates each file's size. */
export function zipOf(files: Record<string, string | Uint8Array>, claimed?: number): Buffer {
  const [bodies, directory]: Buffer[][] = [[], []];
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(bytes);
    const sizes = littleEndian(
      [4, crc32(bytes)],
      [4, packed.length],
      [4, claimed ?? bytes.length],
      [2, name.length],
      [2, 0],
    );
    const common = Buffer.concat([littleEndian([2, 20], [2, 0x800], [2, 8], [4, 0]), sizes]);
    const offset = Buffer.concat(bodies).length;
    bodies.push(littleEndian([4, 0x04034b50]), common, name, packed);
    directory.push(
      littleEndian([4, 0x02014b50], [2, 20]),
      common,
      littleEndian([4, 0], [2, 0], [4, 0], [4, offset]),
      name,
    );
  }
  const [body, list, count] = [Buffer.concat(bodies), Buffer.concat(directory), Object.keys(files).length];
  const end = littleEndian([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, list.length], [4, body.length], [2, 0]);
  return Buffer.concat([body, list, end]);
}

const ISO_TIME = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/;
const isNumber = (cell: string) => cell !== '' && String(Number(cell)) === cell;
const asDate = (cell: string) => new Date(`${cell.replace(' ', 'T')}Z`);

/** A workbook with a sheet for each table. Numbers are numbers, and times are days in the built-in date format 22. */
export function workbookOf(...sheets: Table[]): Buffer {
  const cellXml = (cell: string, column: number, row: number) => {
    const place = `r="${String.fromCharCode(65 + column)}${row + 1}"`;
    if (ISO_TIME.test(cell)) return `<c ${place} s="1"><v>${asDate(cell).getTime() / 86_400_000 + 25_569}</v></c>`;
    if (isNumber(cell)) return `<c ${place}><v>${cell}</v></c>`;
    return cell === '' ? '' : `<c ${place} t="inlineStr"><is><t>${cell.replaceAll('<', '&lt;')}</t></is></c>`;
  };
  const rowXml = (cells: Table[number], row: number) =>
    `<row r="${row + 1}">${cells.map((cell, column) => cellXml(cell, column, row)).join('')}</row>`;
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const eachSheet = (xml: (sheet: number) => string) => sheets.map((_, at) => xml(at + 1)).join('');
  const links = eachSheet((n) => `<Relationship Id="r${n}" Type="${type}/worksheet" Target="worksheets/s${n}.xml"/>`);
  return zipOf({
    'xl/workbook.xml': `<workbook xmlns:r="${type}"><sheets>${eachSheet((n) => `<sheet name="s${n}" sheetId="${n}" r:id="r${n}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${links}<Relationship Id="s" Type="${type}/styles" Target="styles.xml"/></Relationships>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      sheets.map((rows, at) => [
        `xl/worksheets/s${at + 1}.xml`,
        `<worksheet><sheetData>${rows.map(rowXml).join('')}</sheetData></worksheet>`,
      ]),
    ),
  });
}

/** The table with one column for each name: the cells of a repeated KC column are joined. */
function withDistinctNames([header, ...rows]: Table): Table {
  const names = [...new Set(header)];
  return [
    names,
    ...rows.map((row) => names.map((name) => row.filter((cell, at) => header[at] === name && cell !== '').join('~~'))),
  ];
}

export function parquetOf(table: Table, options?: Partial<Parameters<typeof parquetWriteBuffer>[0]>): Uint8Array {
  const [header, ...rows] = withDistinctNames(table);
  const columnData = header.map((name, column) => {
    const cells = rows.map((row) => row[column]);
    const typed = (type: ColumnSource['type'], convert: (cell: string) => unknown): ColumnSource => ({
      name,
      type,
      data: cells.map((cell) => (cell === '' ? null : convert(cell))),
    });
    if (cells.every((cell) => /^\d*$/.test(cell))) return typed('INT64', BigInt);
    if (cells.every((cell) => cell === '' || isNumber(cell))) return typed('DOUBLE', Number);
    return cells.every((cell) => ISO_TIME.test(cell)) ? typed('TIMESTAMP', asDate) : typed('STRING', String);
  });
  return new Uint8Array(parquetWriteBuffer({ columnData, ...options }));
}

export function recordsOf(table: Table): Record<string, string | number>[] {
  const [header, ...rows] = withDistinctNames(table);
  return rows.map((row) =>
    Object.fromEntries(
      row.flatMap((cell, at) => (cell === '' ? [] : [[header[at], isNumber(cell) ? Number(cell) : cell]])),
    ),
  );
}
