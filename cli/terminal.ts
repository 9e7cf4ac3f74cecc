import { formatJson } from '../shared/base/stored.js';
import type { CommonOptions } from './options.js';

const BAR_WIDTH = 24;
const BAR_INTERVAL_MS = 100;
/** Away from a terminal, progress is a plain line now and then, and only on long work. */
const LINE_INTERVAL_MS = 5000;

/** Names come from users' files, and must not move the cursor or set the title. */
const printable = (text: string) => text.replace(/[^\P{Cc}\n]/gu, ' ');

/** Tables go to standard output; progress and warnings go to standard error. */
export class Terminal {
  private lastProgress = Date.now();
  private barShown = false;

  constructor(private readonly options: Pick<CommonOptions, 'json' | 'quiet'>) {}

  readonly progress = (stage: string, done: number, total?: number): void => {
    const { isTTY } = process.stderr;
    if (this.options.quiet || Date.now() - this.lastProgress < (isTTY ? BAR_INTERVAL_MS : LINE_INTERVAL_MS)) return;
    this.lastProgress = Date.now();
    const count = total ? `${done}/${total}` : done.toLocaleString('en-US');
    const filled = total ? Math.round(BAR_WIDTH * Math.min(1, done / total)) : 0;
    const bar = total ? `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ` : '';
    process.stderr.write(isTTY ? `\r\x1b[K${printable(stage)} ${bar}${count}` : `${printable(stage)}: ${count}\n`);
    this.barShown = isTTY;
  };

  warn(warnings: readonly string[]): void {
    for (const warning of warnings) this.note(`warning: ${warning}`);
  }

  note(text: string): void {
    this.clearBar();
    if (!this.options.quiet) process.stderr.write(`${printable(text)}\n`);
  }

  /** Prints the outcome of a command: as JSON if that was asked for, else in words. */
  show(json: unknown, words: () => string): void {
    this.clearBar();
    if (this.options.json) process.stdout.write(formatJson(json));
    else if (!this.options.quiet) process.stdout.write(`${printable(words())}\n`);
  }

  private clearBar(): void {
    if (this.barShown) process.stderr.write('\r\x1b[K');
    this.barShown = false;
  }
}
