import { sum } from 'd3-array';
import { isShareable } from '../base/privacy.js';
import type { Settings } from '../base/settings.js';
import { counted } from '../base/wording.js';
import type { Dataset } from '../dataset/dataset.js';
import { type Curriculum, needsWork, type Practice, type SkillFinding, type ToDo } from './curriculum-result.js';
import { type Diagnosed, diagnose } from './diagnose.js';
import { sampleHistories } from './histories.js';
import { countPractice, type SkillPractice, type Work } from './practice.js';
import { adviseOnProblem } from './problem-advice.js';
import { adviseOnSkill, evidenceOf } from './skill-advice.js';
import { findSuspects } from './suspects.js';
import { priceThresholds } from './thresholds.js';

/** Acting on less than this is not worth an author's time. */
const FEWEST_STEPS_SAVED = 15;
/** Only this many skills keep their curves in the result: those that need work, then the most practised. */
const MOST_CURVES = 5000;

const hoursOf = (steps: number, hoursEach: number | null) =>
  hoursEach === null ? null : Math.round(100 * steps * hoursEach) / 100;

/** The practice on these skills, summed. Hours are given only where the log has the times of most steps. */
function practiceOn(skills: SkillPractice[], students: number): Practice {
  const steps = sum(skills, ({ all }) => all.steps);
  const isTimed = 2 * sum(skills, ({ all }) => (all.hoursEach === null ? 0 : all.steps)) >= steps;
  const total = (kind: 'wheelSpinning' | 'afterMastery', figure: (work: Work, all: Work) => number) =>
    isShareable(students) ? sum(skills, (skill) => figure(skill[kind], skill.all)) : null;
  const hours = (kind: 'wheelSpinning' | 'afterMastery') => {
    const found = total(kind, (work, all) => work.steps * (work.hoursEach ?? all.hoursEach ?? 0));
    return isTimed ? hoursOf(1, found) : null;
  };
  return {
    steps,
    wheelSpinning: total('wheelSpinning', (work) => work.students),
    wheelSpinningSteps: total('wheelSpinning', (work) => work.steps),
    wheelSpinningHours: hours('wheelSpinning'),
    studentsAfterMastery: total('afterMastery', (work) => work.students),
    stepsAfterMastery: total('afterMastery', (work) => work.steps),
    hoursAfterMastery: hours('afterMastery'),
  };
}

function withFewerCurves(skills: SkillFinding[]): SkillFinding[] {
  if (skills.length <= MOST_CURVES) return skills;
  const ordered = skills.toSorted(
    (a, b) => Number(needsWork(b.diagnosis)) - Number(needsWork(a.diagnosis)) || b.steps - a.steps,
  );
  const kept = new Set(ordered.slice(0, MOST_CURVES));
  return skills.map((skill) => (kept.has(skill) ? skill : { ...skill, curve: [] }));
}

/** `suspects` is how many suspect problems each KC has. */
function judgeSkills(
  names: readonly string[],
  practice: SkillPractice[],
  diagnoses: Diagnosed[],
  suspects: Int32Array,
) {
  const toDo: ToDo[] = [];
  const skills = names.map((name, kc): SkillFinding => {
    const [own, diagnosed] = [practice[kc], diagnoses[kc]];
    const { students, hoursEach } = own.all;
    const advice = adviseOnSkill(name, diagnosed, own);
    if (advice) {
      const { action, steps } = advice;
      const first = suspects[kc] > 0 ? ` It has ${counted(suspects[kc], 'suspect problem')}: start there.` : '';
      const reason = `${advice.reason} ${advice.advice}${first}`;
      toDo.push({ skill: name, problem: null, action, reason, steps, hours: hoursOf(steps, hoursEach) });
    }
    return {
      name,
      diagnosis: diagnosed.diagnosis,
      students,
      ...practiceOn([own], students),
      evidence: evidenceOf(diagnosed, own),
      advice: advice?.advice ?? null,
      curve: diagnosed.curve,
    };
  });
  return { skills: withFewerCurves(skills), toDo };
}

function judgeProblems(dataset: Dataset, practice: SkillPractice[]) {
  const { skills, skillKcs } = dataset.vocabulary;
  const { suspects, checked } = findSuspects(dataset);
  const advised = suspects
    .map((suspect) => ({ ...adviseOnProblem(suspect, skills), kc: skillKcs[suspect.skill][0] }))
    .sort((a, b) => b.steps - a.steps);
  const toDo = advised.map(({ problem, action, steps, kc }): ToDo => {
    const reason = `${problem.evidence} ${problem.check}`;
    const hours = hoursOf(steps, practice[kc].all.hoursEach);
    return { skill: problem.skill, problem: problem.name, action, reason, steps, hours };
  });
  const byKc = new Int32Array(practice.length);
  for (const { skill } of suspects) for (const kc of skillKcs[skill]) byKc[kc]++;
  return { problems: advised.map(({ problem }) => problem), checked, byKc, toDo };
}

/** Diagnoses each skill, finds suspect problems and lists what to do. */
export function adviseOnCurriculum(dataset: Dataset, settings: Settings): Curriculum {
  const practice = countPractice(dataset);
  const { problems, checked, byKc, ...onProblems } = judgeProblems(dataset, practice);
  const historiesOf = sampleHistories(dataset, practice, settings.seed);
  const { skills, ...onSkills } = judgeSkills(dataset.vocabulary.kcs, practice, diagnose(practice, historiesOf), byKc);
  const thresholds = priceThresholds(practice, historiesOf, settings);
  const toDo = [...onSkills.toDo, ...onProblems.toDo]
    .filter(({ steps }) => (steps ?? 0) >= FEWEST_STEPS_SAVED)
    .sort((a, b) => (b.steps ?? 0) - (a.steps ?? 0));
  const totals = practiceOn(practice, dataset.students.ids.length);
  return { toDo, skills, problems, problemsChecked: checked, practice: totals, thresholds };
}
