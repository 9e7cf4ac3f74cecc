import { mean, range } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { compareHalves, measureDiagnoses, readDataset } from '../../bench/calibration/diagnosis.js';
import { parseSettings } from '../../shared/base/settings.js';
import { adviseOnCurriculum } from '../../shared/curriculum/advise.js';
import { curriculumSchema } from '../../shared/curriculum/curriculum-result.js';
import { shareInterval } from '../../shared/curriculum/diagnose.js';
import { GrowthLikelihood } from '../../shared/curriculum/growth-likelihood.js';
import { sampleHistories } from '../../shared/curriculum/histories.js';
import { findQuitting } from '../../shared/curriculum/leaving.js';
import { countPractice } from '../../shared/curriculum/practice.js';
import { triangle } from '../../shared/numerics/cholesky.js';
import { seededRandom } from '../../shared/numerics/random.js';
import { crossedWorlds, simulateWorld } from '../../shared/simulate/worlds.js';
import { expectClose } from '../support/close.js';
import { datasetOf } from '../support/datasets.js';
import { describeWithRealLogs, realLog } from '../support/real-data.js';

const advise = (world) => adviseOnCurriculum(simulateWorld(world).dataset, parseSettings());

function historiesOf(world) {
  const { dataset } = simulateWorld({ skills: 1, ...world });
  return sampleHistories(dataset, countPractice(dataset), 1)(0);
}

test('the gradient and information are the derivatives of the log-likelihood', () => {
  const histories = historiesOf({ stopping: 'weak-quit', students: 60, questions: 5 });
  const likelihood = new GrowthLikelihood(histories, findQuitting(histories));
  const point = Float64Array.of(0.2, 0.5, 1.1, 0.05, -0.04, -2, 0.2, -0.1, 0.3, -0.7);
  const at = (where, ease = Float64Array.of(0.3, -0.2, 0, 0.5, -0.6)) => ({
    value: likelihood.evaluate(where, ease),
    gradient: likelihood.gradient.slice(),
    information: likelihood.information.slice(),
  });
  const { gradient, information } = at(point);
  for (const row of range(point.length)) {
    const [above, below] = [1e-3, -1e-3].map((nudge) => at(point.with(row, point[row] + nudge)));
    expect(gradient[row]).toBeCloseTo((above.value - below.value) / 2e-3, 1);
    const curvatures = range(row + 1).map((column) => (below.gradient[column] - above.gradient[column]) / 2e-3);
    expectClose(information.subarray(triangle(row), triangle(row + 1)), curvatures, 1);
  }
});

test('stopping by a rule is not taken for quitting', () => {
  for (const stopping of ['ten-questions', 'three-right', 'mastery'])
    expect(findQuitting(historiesOf({ stopping }))).toBeNull();
  expect(findQuitting(historiesOf({ stopping: 'weak-quit' }))).not.toBeNull();
});

test('the interval of a share is Wilson’s', () => {
  // Newcombe (1998), Table II: 15 of 148.
  expectClose(shareInterval(15, 148), [0.0624, 0.1605], 1e-4);
});

describe('in worlds whose truth is known', () => {
  const ratesAt = (students, runs) => {
    const worlds = crossedWorlds([students]).filter(({ questionSpread }) => questionSpread === 0.8);
    const rates = worlds.map((world, at) => measureDiagnoses({ ...world, seed: 100 * at }, runs));
    return Object.fromEntries(Object.keys(rates[0]).map((name) => [name, mean(rates, (own) => own[name])]));
  };

  test('30 students find most learned skills, and few claims are false', () => {
    const { learnedFlagged, flatPassed, hardPassed, learnedFound } = ratesAt(30, 5);
    expect(learnedFlagged).toBeLessThanOrEqual(0.02);
    expect(Math.max(flatPassed, hardPassed)).toBeLessThanOrEqual(0.05);
    expect(learnedFound).toBeGreaterThanOrEqual(0.75);
  });

  test('300 students find the flat and the easy skills', () => {
    const { learnedFlagged, flatPassed, flatFound, hardFound, easyFound } = ratesAt(300, 1);
    expect(Math.max(learnedFlagged, flatPassed)).toBe(0);
    expect(Math.min(flatFound, hardFound, easyFound)).toBeGreaterThanOrEqual(0.9);
  });

  test.each([
    ['three-right', 1],
    ['weak-quit', -1],
  ])('with %s the whole-class curve of a flat skill stays at 35%%, though the observed one moves', (stopping, way) => {
    const last = advise({ stopping, kinds: ['flat'], skills: 1, students: 3000 }).skills[0].curve.at(-1);
    expect(way * (last.observed - 0.35)).toBeGreaterThan(0.07);
    expect(Math.abs(last.wholeClass - 0.35)).toBeLessThan(0.03);
  });

  test('questions that come in one order do not pass for learning', () => {
    const rates = measureDiagnoses({ fixedOrder: true, questionSpread: 0.8, students: 100 }, 8);
    expect(Math.max(rates.flatPassed, rates.hardPassed, rates.learnedFlagged)).toBeLessThanOrEqual(0.075);
  });

  test('learning is seen though later questions tend to be harder', async () => {
    // The chance of a hard question rises from 10% to 90%, which hides a gain of two logits.
    const random = seededRandom(1);
    const rows = range(300).flatMap((student) =>
      range(10).map((earlier) => {
        const isHard = random() < 0.1 + (0.8 * earlier) / 9;
        const logit = 0.5 + (2 * earlier) / 9 - (isHard ? 2.5 : 0);
        const problem = `${isHard} ${Math.floor(8 * random())}`;
        return { student, skill: 'Area', problem, correct: Number(random() * (1 + Math.exp(-logit)) < 1) };
      }),
    );
    const [{ diagnosis, curve }] = adviseOnCurriculum(await datasetOf(rows), parseSettings()).skills;
    expect(curve[9].observed).toBeGreaterThan(0.8 * curve[0].observed);
    expect(diagnosis).toBe('learned');
  });
});

describe('the to-do list', () => {
  test.each(['ten-questions', 'three-right', 'weak-quit'])('is empty for a clean log with %s', (stopping) => {
    expect(advise({ stopping, kinds: ['learned'], questionSpread: 0.4, skills: 8 }).toDo).toEqual([]);
  });

  test('names every skill that needs work, by the work that acting could save', () => {
    const { toDo, skills } = advise({ skills: 4 });
    expect(skills.map(({ diagnosis, advice }) => [diagnosis, advice !== null])).toEqual([
      ['learned', false],
      ['not-learned', true],
      ['too-hard', true],
      ['already-known', true],
    ]);
    // The skills are the same size. About six of ten steps are spare on the easy one.
    expect(toDo.map(({ skill }) => skill)).toEqual(['skill-4-easy', 'skill-3-hard', 'skill-2-flat']);
    expect(toDo[0].hours).toBeCloseTo((toDo[0].steps * 30) / 3600, 1);
  });
});

test.each([
  ['right', () => 1, 12, 'already-known'],
  ['wrong', () => 0, 12, 'too-hard'],
  ['given once', (student) => student % 2, 1, 'uncertain'],
  ['the same for each student', (student) => student % 3 > 0, 12, 'not-learned'],
])('a skill whose answers are all %s has a sound result', async (_, answer, steps, diagnosis) => {
  const rows = range(60).flatMap((student) =>
    range(steps).map((problem) => ({ student, skill: 'Area', problem, correct: Number(answer(student)) })),
  );
  const curriculum = adviseOnCurriculum(await datasetOf(rows), parseSettings());
  expect(curriculumSchema.parse(JSON.parse(JSON.stringify(curriculum)))).toEqual(curriculum);
  expect(curriculum.skills[0].diagnosis).toBe(diagnosis);
});

describeWithRealLogs('two random halves of the students', () => {
  test('of ASSISTments 2015 get the same advice', async () => {
    const halves = compareHalves(await readDataset({ paths: [realLog('assistments-2015.tsv')] }), 1);
    expect(halves.agreement).toBeGreaterThanOrEqual(0.9);
    expect(halves.diagnosed).toBeGreaterThan(0.5);
    expect(halves.shared).toBeGreaterThanOrEqual(6);
  });
});
