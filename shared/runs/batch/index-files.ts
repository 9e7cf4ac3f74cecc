import type { OutputFile } from '../../base/output-file.js';
import { formatJson } from '../../base/stored.js';
import { renderIndex } from '../../report/index-page.js';
import type { BatchIndex } from '../../result/batch/index-schema.js';

/** A longer index is written without indenting, which would double it. */
const MOST_ENTRIES_INDENTED = 1000;
const ENTRIES_A_PIECE = 100;

function* indexPieces({ entries, ...head }: BatchIndex): Generator<string> {
  if (entries.length <= MOST_ENTRIES_INDENTED) return yield formatJson({ ...head, entries });
  yield `${JSON.stringify(head).slice(0, -1)},"entries":[`;
  for (let from = 0; from < entries.length; from += ENTRIES_A_PIECE)
    yield `${from > 0 ? ',' : ''}${JSON.stringify(entries.slice(from, from + ENTRIES_A_PIECE)).slice(1, -1)}`;
  yield ']}\n';
}

/** index.json comes last, so that whoever finds it finds the page too. */
export function indexFiles(index: BatchIndex): OutputFile[] {
  return [
    { name: 'index.html', contentType: 'text/html; charset=utf-8', content: () => [renderIndex(index)] },
    { name: 'index.json', contentType: 'application/json', content: () => indexPieces(index) },
  ];
}
