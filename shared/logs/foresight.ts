import { outOfMemory, PROGRAM_BYTES } from '../base/memory.js';
import type { Draft } from './draft.js';
import { checkLimit } from './limits.js';
import { WRONG_STEP } from './rows.js';
import type { Source } from './source.js';

/** The peak of reading and rolling up, as a multiple of what the rows hold: 1.5 was measured for steps, 1.9 for actions. */
const PEAK_OF_READING = 2;
/** Fewer rows than this say too little of the rest. */
const FEWEST_ROWS = 500_000;
/** A refusal must hold even if the rows to come are this many times as long as those that were read. */
const LONGER_ROWS = 1.5;

/** What a run may take. */
export interface Room {
  /** In bytes, where that is known. */
  memory?: number;
  /** The least that the work after reading takes for each step, beside the rows. */
  bytesAStep?: number;
}

const endingOf = ({ name }: Source) => name.slice(name.lastIndexOf('.')).toLowerCase();

/** Stops a reading as soon as it is clear that the whole would pass the row limit or the memory. */
export class Foresight {
  bytesRead = 0;
  /** NaN unless every size is known, and the files are of one kind, so that bytes stand for rows. */
  private readonly bytes: number;

  constructor(
    sources: readonly Source[],
    private readonly room: Room,
  ) {
    const areAlike = new Set(sources.map(endingOf)).size === 1;
    this.bytes = areAlike ? sources.reduce((sum, { size = Number.NaN }) => sum + size, 0) : Number.NaN;
  }

  check(draft: Draft, file: string): void {
    const growth = draft.rowsRead >= FEWEST_ROWS && this.bytes > this.bytesRead ? this.bytes / this.bytesRead : 1;
    const leastGrowth = 1 + (growth - 1) / LONGER_ROWS;
    checkLimit('rows', draft.rowsRead * leastGrowth, { file });
    const { memory = Number.POSITIVE_INFINITY, bytesAStep = 0 } = this.room;
    const held = draft.bytesHeld();
    const steps = draft.rows.kind.get(draft.size - 1) >= WRONG_STEP ? draft.size : 0;
    const soFar = Math.max(PEAK_OF_READING * held, held + steps * bytesAStep);
    if (PROGRAM_BYTES + soFar * leastGrowth > memory) throw outOfMemory(PROGRAM_BYTES + soFar * growth, memory, file);
  }
}
