import { InputError } from '../../shared/base/errors.js';
import { VERSION } from '../../shared/base/version.js';
import type { Failure } from './status.js';

const plain = (cause: Failure['cause'], reason: string): Failure => ({ cause, reason, message: reason });

const AGAIN = 'Upload or rerun it to try again.';
const CHECK = "Its function's log says why; if it ran out of memory or time, give it more.";

export const failures = {
  logChanged: (name: string) =>
    plain('log-changed', `${name}: it was replaced or deleted before it could be read. ${AGAIN}`),
  logMissing: (name: string, key: string): Failure => {
    const remedy = "Check the manifest's prefix and names, or upload it.";
    const reason = `${name}: the log bucket holds no such key. ${remedy}`;
    return { cause: 'log-missing', reason, message: `${name}: the log bucket holds no key "${key}". ${remedy}` };
  },
  otherEtag: (name: string, key: string): Failure => {
    const problem = `has another ETag than the manifest gives: it was replaced, or the ETag is mistyped. ${AGAIN}`;
    return { cause: 'log-changed', reason: `${name}: it ${problem}`, message: `${name}: "${key}" ${problem}` };
  },
  newVersion: (version: string) =>
    plain(
      'new-version',
      `Version ${VERSION} was deployed while this run of version ${version} was under way. ${AGAIN}`,
    ),
  expired: () => plain('expired', `Its intermediate files expired before it ended. ${AGAIN}`),
  gaveUp: (stage: string) => plain('gave-up', `${stage} stopped on every try. ${CHECK} ${AGAIN}`),
  afmLost: () => plain('afm', `The models were compared, but AFM stopped on every try. ${CHECK} ${AGAIN}`),
};

/** Ends a run at once, since handling the message again cannot help. */
export class RunFailure extends Error {
  override readonly name = 'RunFailure';

  constructor(readonly failure: Failure) {
    super(failure.reason);
  }
}

/** The failure behind an error that no retry can cure. Any other error is thrown on, so that its message comes back. */
export function lastingFailure(error: unknown): Failure {
  if (error instanceof RunFailure) return error.failure;
  if (!(error instanceof InputError)) throw error;
  const { shareableMessage: reason, message, details } = error;
  if (details.limit !== 'memory') return { cause: 'input', reason, message };
  return plain('memory', `${details.problem}. ${details.remedy} The stack's option is memoryMb, up to 10,240.`);
}

/** Fails a run that another version began, so that two versions never add up to one result. */
export function requireVersion(version: string): void {
  if (version !== VERSION) throw new RunFailure(failures.newVersion(version));
}
