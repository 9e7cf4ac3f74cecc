import { InputError } from '../base/errors.js';
import { checkLimit, type Limit } from './limits.js';
import { type CellValue, detach, isMissing, plainNumber } from './text/cells.js';
import { ENCODING_REMEDY, LOST_CHARACTER } from './text/decode.js';

export const KC_SEPARATOR = '~~';

const PLAIN_ASCII = /^[ -~]*$/;

/** Refuses a name that has lost most of its characters, since it can no longer be told from others. */
function checked(cell: string): string {
  if (cell.replaceAll(LOST_CHARACTER, '').length * 2 >= cell.length) return cell;
  throw new InputError({ problem: 'a name is not valid text', value: cell, remedy: ENCODING_REMEDY });
}

/** Evens out only what cannot be seen in a name: padding, no-break spaces and how accents are stored. */
export function cleanName(cell: string): string {
  const name = (
    PLAIN_ASCII.test(cell)
      ? cell
      : checked(cell)
          .normalize('NFC')
          .replace(/[\u00a0\0]/g, ' ')
  ).trim();
  return isMissing(name) ? '' : name;
}

const LISTED = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([\p{L}\p{N}_.+-]+)/gu;

/** The members of a list as Python or JSON writes it, or the text itself. KDD Cup's "[Rule: ...]" is one name. */
function membersOf(cell: string): string[] {
  const text = cell.trim();
  if (!text.startsWith('[') || !text.endsWith(']')) return [cell];
  const members = [...text.matchAll(LISTED)];
  const hasWords = members.some(([, , , bare]) => bare !== undefined && !/^[\d.]+$/.test(bare));
  if (!(hasWords ? /^\[\s*(#\s*,\s*)*#\s*\]$/ : /^\[[#,\s]*\]$/).test(text.replace(LISTED, '#'))) return [cell];
  return members.map(
    ([, single, double, bare]) => bare ?? (single ?? double).replace(/\\u([\da-f]{4})|\\(.)/gi, unescaped),
  );
}

const unescaped = (_: string, code?: string, character = '') =>
  code ? String.fromCharCode(Number.parseInt(code, 16)) : character;

/** The KCs that a cell lists: joined by "~~" or `separator`, or in brackets. */
export function kcsOfCell(cell: string, separator: string | null = null): string[] {
  const members = cell.split(KC_SEPARATOR).flatMap(membersOf);
  return (separator === null ? members : members.flatMap((member) => member.split(separator))).map(cleanName);
}

/** A set of KCs is named by its members, sorted and joined. */
function cleanKcSet(cell: string): string {
  if (!cell.includes(KC_SEPARATOR) && !cell.includes('[')) return cleanName(cell);
  return [...new Set(kcsOfCell(cell))].filter(Boolean).sort().join(KC_SEPARATOR);
}

/** Names that are numbers below this are looked up in a table. */
const TABLED = 1e6;

/** Numbers names in the order that they are met. */
export class Names {
  readonly list: string[] = [];
  protected readonly ids = new Map<string, number>([['', -1]]);
  /** Two more than the id of each small number, so that 0 means not yet met. */
  private byNumber = new Int32Array(0);
  private characters = 0;
  private lastCell: CellValue = '';
  private lastId = -1;

  constructor(
    private readonly limit: Limit = 'names',
    private readonly clean: (cell: string) => string = cleanName,
  ) {}

  /** -1 for a cell that holds no name. */
  id(cell: CellValue): number {
    const number = typeof cell === 'string' ? plainNumber(cell) : cell;
    if (number >= 0 && number < TABLED && (number | 0) === number) {
      const known = number < this.byNumber.length ? this.byNumber[number | 0] : 0;
      return known > 0 ? known - 2 : this.addNumber(number | 0);
    }
    return cell === this.lastCell ? this.lastId : this.lookUp(cell);
  }

  private lookUp(cell: CellValue): number {
    const text = String(cell);
    this.lastId = this.ids.get(text) ?? this.add(detach(text));
    this.lastCell = cell;
    return this.lastId;
  }

  /** Enters a numbered name in a table, which is several times quicker than hashing each cell. */
  private addNumber(number: number): number {
    if (number >= this.byNumber.length) {
      const larger = new Int32Array(2 * number + 1);
      larger.set(this.byNumber);
      this.byNumber = larger;
    }
    this.byNumber[number] = 2 + (this.ids.get(String(number)) ?? this.add(String(number)));
    return this.byNumber[number] - 2;
  }

  private add(cell: string): number {
    const name = this.clean(cell);
    let id = name === cell ? undefined : this.ids.get(name);
    if (id === undefined) {
      id = this.list.push(name) - 1;
      this.ids.set(name, id);
    }
    if (name !== cell) this.ids.set(cell, id);
    this.characters += cell.length;
    checkLimit(this.limit, this.list.length);
    checkLimit('names', this.ids.size - 1);
    checkLimit('nameText', this.characters);
    return id;
  }
}

/** The sets of KCs that one KC model gives to rows. */
export class KcSets extends Names {
  /** For each format that writes sets in a way of its own: the cells met so far, and the set of each. */
  readonly spellings = new Map<string, { cells: Names; setOf: number[] }>();

  constructor() {
    super('skills', cleanKcSet);
  }

  /** These names of sets, as they are and in this order. */
  static of(names: readonly string[]): KcSets {
    const sets = new KcSets();
    for (const name of names) sets.ids.set(name, sets.list.push(name) - 1);
    return sets;
  }

  union(a: number, b: number): number {
    if (a < 0 || b < 0 || a === b) return Math.max(a, b);
    return this.id(this.list[a] + KC_SEPARATOR + this.list[b]);
  }

  /** Whether both sets have KCs, and none in common. */
  areApart(a: number, b: number): boolean {
    if (a < 0 || b < 0 || a === b) return false;
    const members = this.list[a].split(KC_SEPARATOR);
    return !this.list[b].split(KC_SEPARATOR).some((kc) => members.includes(kc));
  }
}

/** The names that `ids` uses, sorted, and each one's place among them; null if that is already its id. */
function rankNames(names: readonly string[], ids: Int32Array) {
  const rank = new Int32Array(names.length);
  for (let at = 0, unmet = names.length; at < ids.length && unmet > 0; at++) {
    if (ids[at] < 0 || rank[ids[at]] === 1) continue;
    rank[ids[at]] = 1;
    unmet--;
  }
  const used: number[] = [];
  for (let id = 0; id < names.length; id++) if (rank[id] === 1) used.push(id);
  const formerIds = used.sort((a, b) => (names[a] < names[b] ? -1 : Number(names[a] > names[b])));
  for (let place = 0; place < formerIds.length; place++) rank[formerIds[place]] = place;
  const isSorted = formerIds.every((id, place) => id === place);
  return { sorted: formerIds.map((id) => names[id]), formerIds, rank: isSorted ? null : rank };
}

function renumber(ids: Int32Array, rank: Int32Array): void {
  for (let at = 0; at < ids.length; at++) if (ids[at] >= 0) ids[at] = rank[ids[at]];
}

/**
 * The names that `ids` uses, sorted, and `ids` renumbered to match: in place, or in a copy if they are `shared` and
 * would change. Negative ids stay as they are.
 */
export function sortNames(names: readonly string[], ids: Int32Array, shared = false) {
  const { sorted, formerIds, rank } = rankNames(names, ids);
  const renumbered = shared && rank ? ids.slice() : ids;
  if (rank) renumber(renumbered, rank);
  return { sorted, formerIds, renumbered };
}
