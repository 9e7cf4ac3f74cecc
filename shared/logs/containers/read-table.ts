import { createHash } from 'node:crypto';
import { pipeline, Readable } from 'node:stream';
import { InputError } from '../../base/errors.js';
import { checkLimit } from '../limits.js';
import { inNameOrder, isHiddenName, isLogName, type Source } from '../source.js';
import { type BlockReader, plainLines, readBlocks } from '../text/blocks.js';
import { decoded, ENCODING_REMEDY } from '../text/decode.js';
import { findHeader } from '../text/header.js';
import { damaged, peek, type Ranges, rangesOf } from './bytes.js';
import { DelimitedTable } from './delimited.js';
import { findFourColumns, findLayout, SequenceReader } from './headless.js';
import type { InputTable, RowHandler, TableReading } from './input-table.js';
import { JsonLinesReader, kindOfJson, readJsonDocument } from './json.js';

type Bytes = AsyncIterable<Uint8Array>;

/** The text that tells JSON lines from one JSON document. */
const JSON_HEAD = 1 << 17;
/** Containers within containers, such as a workbook in a zip. An archive can be made to hold itself. */
const DEEPEST = 3;

/** One source as it is being read. */
interface Unpacking {
  reading: TableReading;
  /** The bytes of text that it has given so far, over all the files within it. */
  size: number;
}

function startText(head: string, file: string, reading: TableReading): BlockReader {
  const { logFormat } = reading;
  const sequences = logFormat === undefined ? null : findLayout(head, logFormat);
  if (sequences) return new SequenceReader(file, sequences.layout, sequences.line, reading);
  const given = logFormat === undefined ? null : findFourColumns(head, logFormat);
  return new DelimitedTable(file, head, given ?? findHeader(head, file, reading.isKnown), reading);
}

async function readText(bytes: Bytes, file: string, unpacking: Unpacking): Promise<void> {
  const { reading } = unpacking;
  async function* counted() {
    for await (const chunk of bytes) {
      unpacking.size += chunk.length;
      checkLimit('bytes', unpacking.size, { file });
      yield chunk;
    }
  }
  const doubt = (encoding: string) =>
    reading.warn?.(`${file} was read as ${encoding}, so check its names. ${ENCODING_REMEDY}`);
  const { first, all } = await peek(plainLines(decoded(counted(), reading.encoding ?? null, doubt)), JSON_HEAD);
  const json = kindOfJson(first.join(''));
  if (json === 'document') return readJsonDocument(all, file, reading);
  await readBlocks(all, file, (head) => (json ? new JsonLinesReader(file, reading) : startText(head, file, reading)));
}

async function* gunzipped(bytes: Bytes, file: string): Bytes {
  const { createGunzip } = await import('node:zlib');
  try {
    yield* pipeline(Readable.from(bytes, { objectMode: false }), createGunzip({ chunkSize: 1 << 16 }), () => {});
  } catch (error) {
    throw String((error as { code?: unknown }).code).startsWith('Z_') ? damaged(file, 'gzip', error) : error;
  }
}

async function readZip(file: string, ranges: Ranges, unpacking: Unpacking, depth: number): Promise<void> {
  const { reading } = unpacking;
  const { files, unpackedSize } = await (await import('./zip.js')).openZip(file, ranges);
  if (files.some(({ name }) => name === 'xl/workbook.xml')) {
    checkLimit('document', unpackedSize, { file });
    return (await import('./workbook.js')).readWorkbook(file, files, reading);
  }
  const logs = inNameOrder(files.filter(({ name }) => isLogName(name)));
  if (logs.length === 0)
    throw new InputError({ file, problem: 'the archive holds no log', remedy: 'Check what it holds.' });
  const skipped = files.filter(({ name }) => !isLogName(name) && !isHiddenName(name));
  reading.unpacked?.(
    logs.map(({ name }) => `${file}/${name}`),
    skipped.map(({ name }) => `${file}/${name}`),
  );
  for (const log of logs) await readBytes(await log.open(), { name: `${file}/${log.name}` }, unpacking, depth + 1);
}

/** Tells a container by its first bytes, and loads its library only then. */
async function readBytes(
  bytes: Bytes,
  source: Omit<Source, 'open'>,
  unpacking: Unpacking,
  depth: number,
): Promise<void> {
  const { name } = source;
  if (depth > DEEPEST)
    throw new InputError({ file: name, problem: 'it is packed too many times', remedy: 'Unpack it.' });
  const { first, all } = await peek(bytes, 4);
  const magic = Buffer.concat(first, 4).toString('latin1');
  if (magic.startsWith('\x1f\x8b')) return readBytes(gunzipped(all, name), { name }, unpacking, depth + 1);
  if (magic === 'PK\x03\x04' || magic === 'PK\x05\x06')
    return readZip(name, await rangesOf(all, source), unpacking, depth);
  if (magic !== 'PAR1') return readText(all, name, unpacking);
  return (await import('./parquet.js')).readParquet(name, await rangesOf(all, source), unpacking.reading);
}

/** Streams each table that a source holds, in any container, row by row. Gives the SHA-256 of its bytes. */
export async function readTables(source: Source, reading: TableReading): Promise<string> {
  const hash = createHash('sha256');
  async function* hashed() {
    for await (const bytes of await source.open()) {
      hash.update(bytes);
      reading.onBytes?.(bytes.length);
      yield bytes;
    }
  }
  const bytes = hashed();
  try {
    await readBytes(bytes, source, { reading, size: 0 }, 0);
  } catch (error) {
    await bytes.return();
    const isPlaced = !(error instanceof InputError) || error.details.file !== undefined;
    throw isPlaced ? error : new InputError({ ...error.details, file: source.name });
  }
  return hash.digest('hex');
}

/** As `readTables`, for a source that must hold one table, and with every cell as text. */
export function readTable(source: Source, reading: TableReading<readonly string[]>): Promise<string> {
  let first: { table: InputTable; handle: RowHandler } | undefined;
  const open = (table: InputTable) => {
    if (first?.table.file === table.file) {
      throw table.error(
        'a field first appears here, far into the file',
        'Give every field in the first row, if only as null.',
      );
    }
    if (first)
      throw new InputError({ file: source.name, problem: 'it holds several tables', remedy: 'Give one of them.' });
    first = { table, handle: reading.open(table) };
    const { handle } = first;
    return table instanceof DelimitedTable
      ? (handle as RowHandler<unknown>)
      : (cells: readonly unknown[]) => handle(cells.map(String));
  };
  return readTables(source, { ...reading, open });
}
