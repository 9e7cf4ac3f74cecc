import type { Dataset } from '../dataset/dataset.js';
import { logit, sigmoid } from '../numerics/logit.js';
import { distanceFromPast, type Expectation, itemError, NEW, type Support, weighSteps } from './baseline.js';
import { noSurplus, type Packed, type PackedList, pack, packList } from './surplus.js';

/** The variance, in logits, of a class's grasp of a skill, beyond what the model knows of its students. */
const CLASS_VARIANCE = 0.16;
/** The variance, in logits, of how a whole class does from one ordinary period to the next. */
const CLASS_DRIFT = 0.05;

/** What one class's new steps show: their surplus of errors in all, on each skill, and on each problem of a skill. */
export interface Evidence {
  /** Null for steps that have no class. */
  name: string | null;
  /** In the whole class, with new steps or not. */
  students: number;
  hasPast: boolean;
  surplus: Packed;
  skills: { name: string; surplus: Packed; problems: PackedList }[];
}

/** Adds up a surplus from steps that come student by student. */
class Tally {
  readonly surplus = noSurplus();
  private student = -1;
  private studentSurplus = 0;
  private studentWeight = 0;

  add(student: number, weight: number, wrong: number, predicted: number): void {
    if (student !== this.student) this.endStudent();
    this.student = student;
    this.studentSurplus += weight * (wrong - predicted);
    this.studentWeight += weight;
    this.surplus.steps++;
    this.surplus.errors += weight * wrong;
    this.surplus.predicted += weight * predicted;
    this.surplus.chance += weight * predicted * (1 - predicted);
    this.surplus.binomial += weight * weight * predicted * (1 - predicted);
  }

  /** Takes the two doubts as variances. */
  finish(ownDoubt: number, sharedDoubt: number) {
    this.endStudent();
    this.surplus.ownDoubt = ownDoubt;
    this.surplus.sharedDoubt = Math.sqrt(sharedDoubt);
    return pack(this.surplus);
  }

  private endStudent(): void {
    const { surplus, studentSurplus, studentWeight } = this;
    if (studentWeight === 0) return;
    surplus.students++;
    surplus.weight += studentWeight;
    surplus.surplusSquares += studentSurplus ** 2;
    surplus.products += studentSurplus * studentWeight;
    surplus.weightSquares += studentWeight ** 2;
    this.studentSurplus = this.studentWeight = 0;
  }
}

/** The standard errors of a problem's predicted errors that come of doubt about its skill's level and two slopes, and its questions. */
class ProblemTally extends Tally {
  readonly skillDoubts = [0, 0, 0];
  itemDoubt = 0;
}

class SkillTally extends Tally {
  pastSurplus = 0;
  /** Of the class's own grasp of the skill: what is assumed of any class, and what its past adds. */
  information = 1 / CLASS_VARIANCE;
  readonly problems = new Map<string, ProblemTally>();
}

class ClassTally extends Tally {
  students = 0;
  lastStudent = -1;
  hasPast = false;
  readonly skills = new Map<number, SkillTally>();
}

function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, Kind: new () => Value): Value {
  let value = map.get(key);
  if (!value) {
    value = new Kind();
    map.set(key, value);
  }
  return value;
}

/** Calls `visit` for each step, with its student and the tallies of its class and of its skill in that class. */
function eachStep(
  { students, steps }: Dataset,
  classes: Map<number, ClassTally>,
  visit: (step: number, student: number, ofClass: ClassTally, ofSkill: SkillTally) => void,
): void {
  for (let student = 0; student < students.ids.length; student++) {
    for (let step = students.start[student]; step < students.start[student + 1]; step++) {
      const ofClass = entryOf(classes, steps.class ? steps.class[step] : -1, ClassTally);
      visit(step, student, ofClass, entryOf(ofClass.skills, steps.skill[step], SkillTally));
    }
  }
}

const sumOfSquares = (values: number[]) => values.reduce((sum, value) => sum + value * value, 0);

function finishSkill(name: string, tally: SkillTally) {
  const ownDoubt = ({ surplus }: Tally) => surplus.chance ** 2 / tally.information;
  const skillDoubts = [0, 0, 0];
  let itemDoubts = 0;
  const problems = [...tally.problems].flatMap(([problemName, problem]) => {
    for (const [at, doubt] of problem.skillDoubts.entries()) skillDoubts[at] += doubt;
    itemDoubts += problem.itemDoubt ** 2;
    const surplus = problem.finish(ownDoubt(problem), sumOfSquares(problem.skillDoubts) + problem.itemDoubt ** 2);
    return problemName === '' ? [] : [{ name: problemName, surplus }];
  });
  const doubts = [ownDoubt(tally), sumOfSquares(skillDoubts) + itemDoubts] as const;
  return { doubts, evidence: { name, surplus: tally.finish(...doubts), problems: packList(problems) } };
}

function finishClass(name: string | null, tally: ClassTally, skillNames: readonly string[]): Evidence {
  const met = [...tally.skills].filter(([, { surplus }]) => surplus.steps > 0);
  const skills = met.map(([skill, ofSkill]) => finishSkill(skillNames[skill], ofSkill));
  const doubt = (kind: 0 | 1) => skills.reduce((sum, { doubts }) => sum + doubts[kind], 0);
  const { students, hasPast } = tally;
  return {
    name,
    students,
    hasPast,
    surplus: tally.finish(doubt(0) + CLASS_DRIFT * tally.surplus.chance ** 2, doubt(1)),
    skills: skills.map((s) => s.evidence),
  };
}

/**
 * The evidence of each class that has new steps. What was expected of a step is first shifted by how its class did on
 * its skill in the past, so that a class that has always been weak there shows no change.
 */
export function gatherEvidence(dataset: Dataset, expectation: Expectation, support: Support, period: Uint8Array) {
  const { steps, vocabulary } = dataset;
  const { error } = expectation;
  const weights = weighSteps(dataset, expectation, period);
  const classes = new Map<number, ClassTally>();
  eachStep(dataset, classes, (step, student, ofClass, ofSkill) => {
    if (ofClass.lastStudent !== student) ofClass.students++;
    ofClass.lastStudent = student;
    if (period[step] === NEW) return;
    ofClass.hasPast = true;
    ofSkill.pastSurplus += weights[step] * (1 - steps.correct[step] - error[step]);
    ofSkill.information += weights[step] * error[step] * (1 - error[step]);
  });
  eachStep(dataset, classes, (step, student, ofClass, ofSkill) => {
    if (period[step] !== NEW) return;
    const skill = steps.skill[step];
    const item = steps.item ? steps.item[step] : -1;
    const predicted = sigmoid(logit(error[step]) + ofSkill.pastSurplus / ofSkill.information);
    const ofProblem = entryOf(ofSkill.problems, item < 0 ? '' : vocabulary.itemProblems[item], ProblemTally);
    const wrong = 1 - steps.correct[step];
    ofClass.add(student, weights[step], wrong, predicted);
    ofSkill.add(student, weights[step], wrong, predicted);
    ofProblem.add(student, weights[step], wrong, predicted);

    const slope = weights[step] * predicted * (1 - predicted);
    // The class's own past has already corrected all but this share of the model's error on the skill.
    const uncorrected = 1 / (CLASS_VARIANCE * ofSkill.information);
    const level = uncorrected / Math.sqrt(1 + (support.skillInformation[skill] ?? 0));
    const distance = distanceFromPast(support, expectation, skill, step);
    ofProblem.skillDoubts[0] += slope * level;
    ofProblem.skillDoubts[1] += slope * distance[0];
    ofProblem.skillDoubts[2] += slope * distance[1];
    if (item >= 0) ofProblem.itemDoubt += slope * itemError(support, item);
  });
  return [...classes]
    .filter(([, { surplus }]) => surplus.steps > 0)
    .sort(([a], [b]) => a - b)
    .map(([index, tally]) => finishClass(dataset.classes[index] ?? null, tally, vocabulary.skills));
}
