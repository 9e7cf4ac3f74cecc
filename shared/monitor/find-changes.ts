import { sum } from 'd3-array';
import { SIGNIFICANCE } from '../base/choices.js';
import { isShareable } from '../base/privacy.js';
import { inNameOrder } from '../logs/source.js';
import { type Change, type Monitoring, SMALLEST_CHANGE, worstFirst } from './changes.js';
import type { Evidence } from './evidence.js';
import {
  criticalScore,
  measure,
  NORMAL_95,
  normalScore,
  type Packed,
  type Surplus,
  sizeOf,
  total,
  unpackList,
} from './surplus.js';

/** The chance that ordinary steps show anything worse, and likewise anything better. */
const FALSE_ALARMS = 0.01;
/** How that chance is shared among the kinds of test that the steps allow. */
const SHARES = { skill: 0.5, problem: 0.3, skillInClass: 0.15, class: 0.05 };
/** Parts explain a change in their whole when the rest of it moved by less than this share of their size. */
const EXPLAINED = 1 / 3;
/** A class explains a change in one of its skills that is at most this many times its own. */
const USUAL_IN_CLASS = 1.5;

/** One class's steps on a skill or a problem, or all of them. */
interface Part {
  of: Evidence;
  surplus: Packed;
}

/** A skill, problem or class, over every class that met it. */
interface Subject {
  skill: string | null;
  problem: string | null;
  parts: Part[];
  surplus: Surplus;
}

const subjectOf = (skill: string | null, problem: string | null, parts: Part[]): Subject => ({
  skill,
  problem,
  parts,
  surplus: total(parts),
});

const isTestable = ({ surplus }: Subject) => isShareable(surplus.students);

/** The parts that each class has in something, by its name. */
function partsByName<Named extends { name: string; surplus: Packed }>(
  classes: readonly (readonly [Evidence, readonly Named[]])[],
): Map<string, (Part & { own: Named })[]> {
  const byName = new Map<string, (Part & { own: Named })[]>();
  for (const [of, list] of classes) {
    for (const own of list) {
      const part = { of, surplus: own.surplus, own };
      if (!byName.get(own.name)?.push(part)) byName.set(own.name, [part]);
    }
  }
  return byName;
}

const skillParts = (classes: readonly Evidence[]) => [...partsByName(classes.map((of) => [of, of.skills]))];

/** A skill's problems: how many can be tested, and those that moved enough to matter. Only these are held on to. */
function problemsOf(skill: string, parts: ReturnType<typeof skillParts>[number][1]) {
  const tested = [...partsByName(parts.map(({ of, own }) => [of, unpackList(own.problems)]))]
    .map(([problem, its]) => subjectOf(skill, problem, its))
    .filter(isTestable);
  const hasMoved = ({ surplus }: Subject) =>
    sizeOf(surplus) >= SMALLEST_CHANGE.worse || -sizeOf(surplus) >= SMALLEST_CHANGE.better;
  return { problemsTested: tested.length, problems: tested.filter(hasMoved) };
}

function listSubjects(classes: readonly Evidence[]) {
  const skills = skillParts(classes).map(([name, parts]) => ({
    whole: subjectOf(name, null, parts),
    ...problemsOf(name, parts),
    inClasses: parts.length > 1 ? parts.map((part) => subjectOf(name, null, [part])).filter(isTestable) : [],
  }));
  const wholeClasses = classes
    .filter((of) => of.hasPast && of.skills.length > 1)
    .map((of) => subjectOf(null, null, [{ of, surplus: of.surplus }]));
  return { skills: skills.filter(({ whole }) => isTestable(whole)), classes: wholeClasses.filter(isTestable) };
}

type Subjects = ReturnType<typeof listSubjects>;
type CriticalScores = Record<keyof typeof SHARES, number>;

function criticalScores({ skills, classes }: Subjects): CriticalScores {
  const tests = {
    skill: skills.length,
    problem: sum(skills, ({ problemsTested }) => problemsTested),
    skillInClass: sum(skills, ({ inClasses }) => inClasses.length),
    class: classes.length,
  };
  const kinds = Object.keys(SHARES) as (keyof typeof SHARES)[];
  const shares = sum(kinds, (kind) => (tests[kind] > 0 ? SHARES[kind] : 0)) || 1;
  const scores = kinds.map((kind) => [kind, criticalScore((FALSE_ALARMS * SHARES[kind]) / shares, tests[kind])]);
  return Object.fromEntries(scores);
}

/** Looks for changes one way. */
class Search {
  private readonly sign: number;

  constructor(
    private readonly direction: Change['direction'],
    private readonly critical: CriticalScores,
  ) {
    this.sign = direction === 'worse' ? 1 : -1;
  }

  find({ skills, classes }: Subjects): Change[] {
    const ofSkills = skills.flatMap((skill) => this.inSkill(skill));
    const widespread = new Set(ofSkills.filter((found) => this.showing(found).length > 1).map(({ skill }) => skill));
    const ofClasses = classes.filter((subject) => this.isWholeClass(subject, widespread));
    const classSizes = new Map(ofClasses.map(({ parts, surplus }) => [parts[0].of, this.size(surplus)]));
    const isUsual = (part: Part) => this.size(total([part])) <= USUAL_IN_CLASS * (classSizes.get(part.of) ?? 0);
    const own = ofSkills.filter((found) => !this.showing(found).every(isUsual));
    return [...ofClasses, ...own].map((found) => this.describe(found));
  }

  private size(surplus: Surplus): number {
    return this.sign * sizeOf(surplus);
  }

  private passes(surplus: Surplus, critical: number): boolean {
    return this.size(surplus) >= SMALLEST_CHANGE[this.direction] && this.sign * normalScore(surplus) >= critical;
  }

  private explains(some: Subject[], { surplus: whole }: Subject): boolean {
    const parts = total(some.flatMap((subject) => subject.parts));
    if (some.length === 0 || parts.steps === whole.steps) return false;
    const rest = (whole.errors - whole.predicted - parts.errors + parts.predicted) / (whole.weight - parts.weight);
    return this.sign * rest < EXPLAINED * this.size(parts);
  }

  /** The narrowest account of what changed in a skill: some problems, the skill in some classes, or all of it. */
  private inSkill({ whole, problems, inClasses }: Subjects['skills'][number]): Subject[] {
    const passing = (subjects: Subject[], critical: number) => subjects.filter((s) => this.passes(s.surplus, critical));
    const broken = passing(problems, this.critical.problem);
    // Once one class has shown the change, the others need only stand out among this skill's classes.
    const isInSome = passing(inClasses, this.critical.skillInClass).length > 0;
    const some = isInSome ? passing(inClasses, criticalScore(SIGNIFICANCE, inClasses.length)) : [];
    const isInAll = this.passes(whole.surplus, this.critical.skill);
    if (this.explains(broken, whole) || !(isInAll || isInSome)) return broken;
    if (isInAll && !this.explains(some, whole)) return [whole];
    const parts = some.flatMap((subject) => subject.parts);
    return [subjectOf(whole.skill, null, parts)];
  }

  /** Whether a class changed even without its most changed skill, and without those that changed in other classes too. */
  private isWholeClass({ parts: [{ of }], surplus }: Subject, widespread: Set<string | null>): boolean {
    if (!this.passes(surplus, this.critical.class)) return false;
    const excess = (skill: { surplus: Packed }) => this.size(total([skill])) * total([skill]).weight;
    const rest = of.skills.filter(({ name }) => !widespread.has(name)).sort((a, b) => excess(b) - excess(a));
    return rest.length > 1 && this.passes(total(rest.slice(1)), NORMAL_95);
  }

  /** The parts that moved at least half as far as their whole. */
  private showing({ parts, surplus }: Subject): Part[] {
    return parts.filter((part) => this.size(total([part])) >= this.size(surplus) / 2);
  }

  private describe(subject: Subject): Change {
    const { skill, problem, surplus } = subject;
    const named = this.showing(subject).flatMap(({ of: { name, students } }) =>
      name !== null && isShareable(students) ? { name } : [],
    );
    const classes = inNameOrder(named).map(({ name }) => name);
    return { skill, problem, classes, direction: this.direction, ...measure(surplus) };
  }
}

/** The skills, problems and classes whose new steps went worse or better than expected, each cause told once. */
export function findChanges(classes: readonly Evidence[]): Change[] {
  const subjects = listSubjects(classes);
  const critical = criticalScores(subjects);
  return worstFirst((['worse', 'better'] as const).flatMap((way) => new Search(way, critical).find(subjects)));
}

export const countNewSteps = (classes: readonly Evidence[]): number => sum(classes, (of) => total([of]).steps);

/** How far each skill was from what was expected, whether or not that is more than chance. The worst comes first. */
export const measureSkills = (classes: readonly Evidence[]): Monitoring['skills'] =>
  skillParts(classes)
    .map(([name, parts]) => ({ name, ...measure(total(parts)) }))
    .filter(({ students }) => isShareable(students))
    .sort((a, b) => b.size - a.size);
