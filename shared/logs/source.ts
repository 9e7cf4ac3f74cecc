/** A file, an S3 object or anything else that yields bytes. One reading opens it once. */
export interface Source {
  /** How results and messages name it: never a local path. */
  name: string;
  /** In bytes. With it, a log that is far too large is refused at its start. */
  size?: number;
  open(): AsyncIterable<Uint8Array> | Promise<AsyncIterable<Uint8Array>>;
  /** The bytes from `start` up to `end`. Without it, a zip or Parquet file is held in memory while it is read. */
  read?(start: number, end: number): Promise<Uint8Array>;
}

export interface LogInputs {
  logs: readonly Source[];
  /** Logs whose students are scored by models fitted on `logs`, in place of cross-validation. */
  test?: readonly Source[];
  /** A DataShop KC-model file whose models join the log's own. */
  kcFile?: Source;
  /** Tables of questions or students, whose columns join those of each log. */
  join?: readonly Source[];
  /** The files that lay among the logs and are not logs, for a warning. */
  skipped?: readonly string[];
}

/** A source for content that is already in memory. */
export function textSource(name: string, content: string | Uint8Array): Source {
  return {
    name,
    async *open() {
      yield typeof content === 'string' ? Buffer.from(content) : content;
    },
  };
}

const HIDDEN = /(^|\/)(\.|~\$|(__MACOSX|_SUCCESS|Thumbs\.db|desktop\.ini)(\/|$))/i;
const READ_ME =
  /(^|[/_ -])read[_ -]?me(?![a-z])[^/]*$|(^|\/)(licen[cs]e|copying|terms([_ -]of[_ -]use)?|citation|changelog)(\.txt)?$/i;
const DOCUMENT = /\.(html?|md|rst|pdf|docx?|rtf|png|jpe?g|svg|py|r|ipynb|bib)$/i;

/** Whether a path within a folder or an archive is one that a system made, and that nobody needs to hear of. */
export const isHiddenName = (path: string): boolean => HIDDEN.test(path);

/** Whether a path within a folder or an archive could be a log, unlike a read-me file or a document. */
export const isLogName = (path: string): boolean => !HIDDEN.test(path) && !READ_ME.test(path) && !DOCUMENT.test(path);

/** Sorts by name, with week2 before week10, so that the order in which files are given never matters. */
export function inNameOrder<Named extends { name: string }>(files: readonly Named[]): Named[] {
  const keyOf = (name: string) => `${name.replace(/\d+/g, (digits) => digits.padStart(20, '0'))}\0${name}`;
  return files
    .map((file) => ({ file, key: keyOf(file.name) }))
    .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)))
    .map(({ file }) => file);
}
