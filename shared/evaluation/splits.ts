import { InputError } from '../base/errors.js';
import type { Settings } from '../base/settings.js';
import type { Dataset } from '../dataset/dataset.js';
import type { Model, Training } from '../models/model.js';
import { predictSteps } from '../models/replay.js';
import { scorableSteps } from '../models/scorable-steps.js';
import { createTraining } from '../models/training.js';
import { indexes } from '../numerics/random.js';
import { someSteps } from './some-steps.js';

/** Two sets of a dataset's steps: those to fit on, and those to predict. A step may be in neither. */
export interface Split {
  isTraining(step: number): boolean;
  isTest(step: number): boolean;
  /** True if all of a student's steps are in one set, which spares a look at each. */
  keepsStudents?: boolean;
}

/**
 * Fits on the steps that had ended before a time, in milliseconds since 1970, and tests those begun since. A step
 * with no time counts as early as the next one that has a time, and is never tested. `file` names the logs in errors.
 */
export function splitSince(
  { steps: { time, lasted }, students, overlap }: Dataset,
  since: number,
  file: string,
): Split {
  if (!time?.some(Number.isFinite)) {
    const remedy = 'Name its column of dates with --columns time=NAME.';
    throw new InputError({ file, problem: 'the log has no times, so it cannot be split at a date', remedy });
  }
  const ended = new Uint8Array(time.length);
  for (let student = 0; student < students.ids.length; student++) {
    const [first, end] = [students.start[student], students.start[student + 1]];
    let cut = first;
    for (let step = first; step < end && !(time[step] >= since); step++) if (time[step] < since) cut = step + 1;
    const cutRank = overlap && cut < end ? overlap.begin[cut] : Number.POSITIVE_INFINITY;
    for (let step = first; step < cut; step++) {
      const runsOn = (lasted && time[step] + 1000 * lasted[step] >= since) || (overlap && overlap.end[step] >= cutRank);
      ended[step] = Number(!runsOn);
    }
  }
  return { isTraining: (step) => ended[step] === 1, isTest: (step) => time[step] >= since };
}

/** The students who have any step of which this holds. */
function studentsWith(
  { students: { ids, start } }: Dataset,
  holds: (step: number) => boolean,
  firstTells = false,
): Int32Array {
  const found = new Int32Array(ids.length);
  let count = 0;
  for (let student = 0; student < ids.length; student++) {
    const end = firstTells ? start[student] + 1 : start[student + 1];
    let step = start[student];
    while (step < end && !holds(step)) step++;
    if (step < end) found[count++] = student;
  }
  return found.slice(0, count);
}

/** What models are fitted on. A split that cuts through students gives them a dataset of its training steps alone. */
export function trainingOf(dataset: Dataset, { isTraining, keepsStudents }: Split, settings: Settings): Training {
  const students = studentsWith(dataset, isTraining, keepsStudents);
  const others = keepsStudents ? null : new Set(studentsWith(dataset, (step) => !isTraining(step)));
  if (!others || !students.some((student) => others.has(student))) return createTraining(dataset, students, settings);
  return createTraining(someSteps(dataset, isTraining), indexes(students.length), settings);
}

export interface FittedSplit {
  training: Training;
  /** The test steps of the kind that the settings score, ascending. */
  steps: Int32Array;
  /** P(correct) for each of `steps`, from all of its student's earlier steps. It fits the model unless given a fit. */
  predict<Fitted>(model: Model<Fitted>, fitted?: Fitted): Float64Array;
}

/** Fits models on a split's training steps, each once, and predicts its test steps. */
export function fitSplit(dataset: Dataset, split: Split, settings: Settings): FittedSplit {
  const training = trainingOf(dataset, split, settings);
  const tested = studentsWith(dataset, split.isTest, split.keepsStudents);
  const steps = scorableSteps(dataset, tested, settings);
  let count = split.keepsStudents ? steps.length : 0;
  for (let row = count; row < steps.length; row++) if (split.isTest(steps[row])) steps[count++] = steps[row];
  return {
    training,
    steps: steps.subarray(0, count),
    predict(model, fitted = training.fit(model)) {
      const probabilities = new Float64Array(count);
      let row = 0;
      predictSteps(model, fitted, dataset, tested, (probability, step) => {
        if (row === count || step !== steps[row]) return;
        if (!(probability >= 0 && probability <= 1))
          throw new Error(`${model.id} predicted ${probability}, which is no probability`);
        probabilities[row++] = probability;
      });
      return probabilities;
    },
  };
}
