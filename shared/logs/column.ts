/// <reference lib="es2024.arraybuffer" />
import { LIMITS } from './limits.js';

export type Values = Uint8Array | Int16Array | Int32Array | Float32Array | Float64Array;

interface ValuesType<T> {
  new (length: number): T;
  new (buffer: ArrayBuffer): T;
  BYTES_PER_ELEMENT: number;
}

/** The rows that are written at a time. */
const PIECE = 1 << 14;
/** The rows that are handed over at a time. */
const HANDED = 1 << 20;
const NO_ROWS = new Float64Array(0);

/**
 * A typed array that grows as rows are set. Rows that are never set hold `blank`.
 * The latest rows are doubles whatever the type, which keeps `set` quick. Earlier ones lie in a buffer that grows and
 * shrinks in place, so a large column is never held twice.
 */
export class Column<T extends Values> {
  private latest = NO_ROWS;
  /** The first row of `latest`. */
  private offset = 0;
  /** Null while every earlier row is blank. */
  private earlier: T | null = null;

  constructor(
    private readonly Type: ValuesType<T>,
    private readonly blank: number,
  ) {}

  get bytes(): number {
    return this.earlier?.byteLength ?? 0;
  }

  get(row: number): number {
    const at = row - this.offset;
    if (at < 0) return this.earlier ? this.earlier[row] : this.blank;
    return at < this.latest.length ? this.latest[at] : this.blank;
  }

  set(row: number, value: number): void {
    const at = row - this.offset;
    if (at >= 0 && at < this.latest.length) this.latest[at] = value;
    else this.setFar(row, value);
  }

  /** Hands over the first `length` rows, or null if they are all blank, and lets go of them. */
  finish(length: number): T | null {
    if (!this.earlier && this.isLatestBlank()) return null;
    const { latest, offset, earlier } = this;
    const values = new this.Type(length);
    values.fill(this.blank, earlier ? offset + latest.length : 0);
    values.set(latest.subarray(0, length - offset), offset);
    for (let end = offset; earlier && end > 0; end -= HANDED) {
      const start = Math.max(0, end - HANDED);
      values.set(earlier.subarray(start, end), start);
      this.resize(earlier, start);
    }
    this.latest = NO_ROWS;
    this.offset = 0;
    this.earlier = null;
    return values;
  }

  private setFar(row: number, value: number): void {
    if (row < this.offset) {
      if (this.earlier || !Object.is(value, this.blank)) this.store()[row] = value;
      return;
    }
    if (this.latest === NO_ROWS) this.latest = new Float64Array(PIECE).fill(this.blank);
    for (; row >= this.offset + PIECE; this.offset += PIECE) {
      if (!this.earlier && this.isLatestBlank()) continue;
      const earlier = this.store();
      this.resize(earlier, this.offset + PIECE);
      earlier.set(this.latest, this.offset);
      this.latest.fill(this.blank);
    }
    this.latest[row - this.offset] = value;
  }

  private isLatestBlank(): boolean {
    const { latest, blank } = this;
    for (let at = 0; at < latest.length; at++) if (!Object.is(latest[at], blank)) return false;
    return true;
  }

  private store(): T {
    if (this.earlier) return this.earlier;
    const bytes = this.Type.BYTES_PER_ELEMENT;
    const maxByteLength = (LIMITS.rows.most + HANDED) * bytes;
    this.earlier = new this.Type(new ArrayBuffer(this.offset * bytes, { maxByteLength }));
    this.earlier.fill(this.blank);
    return this.earlier;
  }

  private resize({ buffer }: T, rows: number): void {
    (buffer as ArrayBuffer).resize(rows * this.Type.BYTES_PER_ELEMENT);
  }
}
