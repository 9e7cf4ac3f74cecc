import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate, textSource } from '../../library/index.js';
import { saved } from './samples.js';
import { fieldsOf, lines, prepare, tabbed } from './support.js';

const STUDENTS = 40;
const STEPS = 30;

/** Answers that nothing can predict. Each question has two skills. */
const coinFlips = (seed) =>
  fc.sample(fc.boolean(), { seed, numRuns: STUDENTS * STEPS, unbiased: true }).map((isRight, at) => ({
    ...{ id: at, student: `s${Math.floor(at / STEPS)}`, question: `q${at % STEPS}`, correct: Number(isRight) },
    ...{ time: 1_700_000_001 + 60 * at, skills: [`a${at % 2}`, `b${at % 3}`] },
  }));

const csv = (header, rows) => saved([header.split(','), ...rows.map((row) => row.map(String))]);
const HEADER = 'student,problem,time,correct,skill';
const plainLog = (flips) =>
  csv(
    HEADER,
    flips.map((flip) => [flip.student, flip.question, flip.time, flip.correct, flip.skills.join('~~')]),
  );
const bySkill = (header, flips, cells) => ({
  log: csv(
    header,
    flips.flatMap((flip) => flip.skills.map((skill) => [...cells(flip), flip.correct, skill])),
  ),
});
const inSamples = (header, flips, cells) => ({
  log: csv(
    `Sample Name,Anon Student Id,Problem Name,Step Name,KC (Default),${header}`,
    [flips, flips.filter(({ id }) => id % 4 > 0)].flatMap((sample, name) =>
      sample.map((flip) => [
        name,
        flip.student,
        flip.question,
        'x',
        flip.skills.join('~~'),
        ...cells(flip),
        flip.correct ? 'correct' : 'incorrect',
      ]),
    ),
  ),
});

const WAYS = {
  'a row for each skill': (flips) => bySkill(HEADER, flips, (flip) => [flip.student, flip.question, flip.time]),
  'a row for each skill, and no time': (flips) =>
    bySkill('student,problem,correct,skill', flips, (flip) => [flip.student, flip.question]),
  'a row for each skill, and no question': (flips) =>
    bySkill('student,time,correct,skill', flips, (flip) => [flip.student, flip.time]),
  'a row for each skill, and a stand-in for the question': (flips) =>
    bySkill(HEADER, flips, (flip) => [flip.student, -1, flip.time]),
  'an action for each skill': (flips) =>
    bySkill('student,problem,action,correct,skill', flips, (flip) => [flip.student, flip.question, 'attempt']),
  'a row for each skill under one order id': (flips) =>
    bySkill('user_id,order_id,correct,skill_name', flips, (flip) => [flip.student, flip.id]),
  'a copy of the log': (flips) => ({ log: plainLog(flips), 'log (1)': plainLog(flips) }),
  'a copy with no times, saved another way': (flips) => {
    const log = csv(
      'student,correct,skill',
      flips.map((flip) => [flip.student, flip.correct, flip.skills[0]]),
    );
    return { log, 'log.gz': gzipSync(log.replaceAll(',', ';').replaceAll('\n', '\r\n')) };
  },
  'exports that overlap': (flips) => ({
    early: plainLog(flips.filter(({ id }) => id % STEPS < 20)),
    whole: plainLog(flips),
  }),
  'two samples of steps': (flips) => inSamples('First Transaction Time,First Attempt', flips, (flip) => [flip.time]),
  'two samples of steps with no times': (flips) => inSamples('First Attempt', flips, () => []),
  'two samples of transactions': (flips) => inSamples('Time,Outcome', flips, (flip) => [flip.time]),
};

test.each(Object.entries(WAYS))('with %s, each coin flip is one step, and no model beats chance', async (_, repeat) => {
  const property = async (seed) => {
    const logs = Object.entries(repeat(coinFlips(seed))).map(([name, content]) => textSource(name, content));
    const { result } = await evaluate(logs, { models: ['kt', 'pfa', 'best-lr'], afm: false, folds: 3 });
    expect(result.ledger.steps).toBe(STUDENTS * STEPS);
    // Chance gives 0.5, with a standard error of 0.02. A repeated answer gives over 0.85.
    for (const { metrics } of Object.values(result.models)) expect(metrics.pooled.auc).toBeLessThan(0.58);
  };
  await fc.assert(fc.asyncProperty(fc.nat(), property), { numRuns: 2 });
});

test('true repeats are kept', async () => {
  const steps = async (files) => (await prepare(files)).ledger.steps;
  expect(await steps(lines(HEADER, 's,q,5,1,a', 's,q,5,1,a'))).toBe(2);
  expect(await steps(lines(HEADER, 's,q,5,1,a', 's,q,6,1,b', 's,q,6,0,c', 's,r,6,0,d'))).toBe(4);
  expect(await fieldsOf('skills', lines(HEADER, 's,q,,1,a', 's,q,,1,b', 's,q,,1,a', 's,q,,1,b'))).toEqual([
    'a~~b',
    'a~~b',
  ]);
  const onOneDay = (other) => lines(HEADER, 's,q,2024-03-25,1,a', `${other},q,2024-03-26,1,a`);
  expect(await steps({ morning: onOneDay('t'), evening: onOneDay('u') })).toBe(4);
  const numbered = (correct) => lines(HEADER, 's,q,1,1,a', `s,r,2,${correct},a`);
  expect(await steps({ pretest: numbered(0), posttest: numbered(1) })).toBe(4);
  const sampled = tabbed(
    'Sample|Anon Student Id|Problem Name|Step Name|First Attempt|KC',
    'A|s|p|x|hint|k',
    'A|s|p|x|hint|k',
    'B|s|p|y|hint|k',
  );
  expect(await steps(sampled)).toBe(3);
});

test('answers in the same minute on different skills are separate steps, where the log names no question', async () => {
  const rows = coinFlips(1).map(({ student, id, correct }) => [
    student,
    1_700_000_040 + 60 * (id >> 1),
    correct,
    `k${id % 2}`,
  ]);
  expect((await prepare(csv('student,time,correct,skill', rows))).ledger.steps).toBe(STUDENTS * STEPS);
});

test.each([
  ['the only question', () => -1, 4],
  ['one of the questions', (at) => (at < 60 ? 0 : at), 30],
])('a stand-in for no question, as %s, joins no rows', async (_, questionOf, skills) => {
  const rows = Array.from({ length: 80 }, (_, at) => ['ann', questionOf(at), `skill ${at % skills}`, 1]);
  const { ledger } = await prepare(csv('student,problem,skill,correct', rows));
  expect(ledger).toMatchObject({ steps: 80, dropped: {} });
});
