import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { analyzeAfm } from '../../shared/afm/analyze-model.js';
import { fitAfm } from '../../shared/afm/fit.js';
import { selectObservations } from '../../shared/afm/select.js';
import { parseSettings } from '../../shared/base/settings.js';
import { readLog } from '../../shared/logs/read-log.js';
import { textSource } from '../../shared/logs/source.js';
import { indexes } from '../../shared/numerics/random.js';
import { kcModelToDo } from '../../shared/report/kc-model-advice.js';
import { courseFit } from '../../shared/result/afm-queries.js';
import { parseResult } from '../../shared/result/result.js';
import { withAdvice } from '../../shared/runs/advise.js';
import { simulateLog } from '../../shared/simulate/simulate.js';
import { afmOf, courseRows, logOf, textOf } from './support.js';

const rowsOf = (outcome, name) => Papa.parse(textOf(outcome, name), { header: true, skipEmptyLines: true }).data;

const course = logOf(
  courseRows({
    students: 20,
    problems: 12,
    chance: (problem) => (problem % 2 ? 0.85 : 0.2),
    describe: (problem) => ({
      'KC (Lumped)': 'all',
      'KC (True)': problem % 2 ? '=1+1' : '__proto__',
      'KC (Part)': problem % 4 === 1 ? 'few' : '',
      'KC (Empty)': '',
    }),
  }),
);

describe('comparing KC models', async () => {
  const outcome = await afmOf(course);
  const { afm, warnings } = outcome.result;

  test('the true model wins, and covering few steps does not', () => {
    expect(afm.map(({ kcModel }) => kcModel)).toEqual(['True', 'Lumped', 'Part']);
    expect(afm[2].aic).toBeLessThan(afm[0].aic);
    expect(warnings).toContainEqual(expect.stringContaining('("True" and "Lumped": 240 steps; "Part": 60 steps)'));
  });

  test('a model that covers no step is named and left out, or refused when it is the only one', async () => {
    expect(warnings).toContainEqual(expect.stringMatching(/not fitted.*"Empty"/));
    await expect(afmOf(course, { kcModel: 'Empty' })).rejects.toThrow('no step is left under the KC model "Empty"');
  });

  test('parameters, AIC and BIC follow from the counts', () => {
    const { parameters, logLikelihood, aic, bic, summary, kcs } = afm[0];
    expect(summary).toMatchObject({ students: 20, kcs: 2, uniqueSteps: 12, stepsWithoutKc: 0 });
    expect(kcs).toMatchObject(Array(2).fill({ steps: 120, students: 20, uniqueSteps: 6, curvePoints: 6 }));
    expect(parameters).toBe(24);
    expect(aic).toBeCloseTo(48 - 2 * logLikelihood, 8);
    expect(bic).toBeCloseTo(24 * Math.log(240) - 2 * logLikelihood, 8);
  });

  test('the tables keep names as text, and no file names a student', () => {
    expect(rowsOf(outcome, 'afm-models.csv').map((row) => row.rank + row.kc_model)).toEqual([
      '1True',
      '2Lumped',
      '3Part',
    ]);
    expect(rowsOf(outcome, 'afm-kcs.csv').map(({ kc }) => kc)).toEqual(["'=1+1", '__proto__', 'all', 'few']);
    expect(rowsOf(outcome, 'afm-curves.csv')).toHaveLength(6 + 6 + 12 + 3);
    for (const { name } of outcome.files) expect(textOf(outcome, name)).not.toContain('pupil-');
  });

  test('a model is advised only if it is a real one that predicts better than the course’s', async () => {
    const halves = (problem) => ({
      'KC (Halves)': problem < 10 ? 'early' : 'late',
      'KC (True)': problem % 2,
      'KC (One)': 'all',
    });
    const log = logOf(
      courseRows({ students: 20, problems: 20, chance: (problem) => (problem % 2 ? 0.85 : 0.2), describe: halves }),
    );
    const advice = async (kcModel) => {
      const { result } = await afmOf(log, { kcModel });
      return [
        result.data.kcModel,
        courseFit(result).picked,
        result.afm.length,
        result.curriculum.toDo.filter(({ skill }) => skill === null).map(({ action }) => action),
      ];
    };
    expect(await advice([])).toEqual(['Halves', true, 3, ['Regroup the skills as in “True”.']]);
    expect(await advice(['True', 'all'])).toEqual(['True', false, 3, []]);
    expect(await advice(['Halves', 'One'])).toEqual(['Halves', false, 2, []]);
  });

  test('the to-do list starts with a change of KC model', async () => {
    const describe = (problem) => ({ 'KC (Halves)': problem < 10 ? 'early' : 'late', 'KC (True)': problem % 2 });
    const chance = (problem) => (problem % 2 ? 0.85 : 0.2);
    const { result } = await afmOf(logOf(courseRows({ students: 20, problems: 20, chance, describe })));
    const change = kcModelToDo(result);
    const other = { skill: 'early', problem: null, action: 'Mend it.', reason: 'It is hard.', steps: 99, hours: null };
    const { toDo } = withAdvice(result, { curriculum: { ...result.curriculum, toDo: [other] } }).curriculum;
    expect(change.action).toBe('Regroup the skills as in “True”.');
    expect(toDo).toEqual([{ skill: null, problem: null, ...change, steps: null, hours: null }, other]);
  });

  test('named models alone are fitted, and alike in coverage they raise no warning', async () => {
    const { result } = await afmOf(course, { kcModel: ['Lumped', 'true', 'True'] });
    expect(result.afm.map(({ kcModel }) => kcModel)).toEqual(['True', 'Lumped']);
    expect(result.warnings.join()).not.toContain('different steps');
  });
});

test('on request, each student’s intercept and each step’s predicted error are written', async () => {
  const outcome = await afmOf(course, { kcModel: 'Lumped', predictions: true });
  const [{ intercept, slope }] = outcome.result.afm[0].kcs;
  const [student] = rowsOf(outcome, 'afm-students.csv');
  const third = rowsOf(outcome, 'afm-steps.csv')[2];
  expect(third).toMatchObject({ student: student.student, problem: 'p2', skills: 'all', opportunities: '3' });
  expect(Number(third.predicted_error)).toBeCloseTo(
    1 / (1 + Math.exp(Number(student.intercept) + intercept + 2 * slope)),
    10,
  );
  expect(outcome.files.filter((file) => file.namesStudents).map(({ name }) => name)).toEqual([
    'afm-curves-private.csv',
    'afm-students.csv',
    'afm-steps.csv',
    'result-private.json',
  ]);
});

test('a log of one right answer gives a finite, flagged fit and no RMSE', async () => {
  const outcome = await afmOf(logOf([{ student: 'a', skill: 'k', correct: 1 }]));
  const [{ kcs, crossValidation }] = parseResult(textOf(outcome, 'result.json')).afm;
  expect(kcs).toMatchObject([{ flags: ['all-correct'], category: 'too-little-data', curve: [], interceptError: null }]);
  expect(outcome.result.warnings).toContainEqual(expect.stringContaining('needs 10 students and the log has 1'));
  expect(crossValidation.unblocked).toEqual({ rmse: null, reason: '3 folds need 3 steps, and the log has 1' });
});

test('a very long curve is thinned in the result, and judged on all its points', async () => {
  // The one point at or above 20% is among those that thinning leaves out.
  const rows = courseRows({
    students: 10,
    problems: 1000,
    describe: () => ({ skill: 'k' }),
    chance: (problem) => Number(problem !== 997),
  });
  const settings = parseSettings();
  const { observations } = selectObservations(await readLog(logOf(rows), settings), settings, 'one');
  const { kcs, crossValidation } = structuredClone(analyzeAfm(observations[0], settings)).result;
  expect(kcs[0]).toMatchObject({ curvePoints: 1000, matches: ['no-learning'] });
  expect(kcs[0].curve.map(({ observed }) => observed)).toEqual(Array(200).fill(0));
  expect(crossValidation).toBeNull();
});

test('comparing the attribution rules gives what each gives alone', async () => {
  const andes = {
    logs: [textSource('andes.txt', [...simulateLog({ format: 'andes', steps: 400, students: 12 })].join(''))],
  };
  const all = await afmOf(andes, { kcModel: 'Topic', attribution: 'all' });
  const under = (rule) => all.result.afm.find(({ attribution }) => attribution === rule);
  for (const attribution of ['none', 'th']) {
    const [alone] = (await afmOf(andes, { kcModel: 'Topic', attribution })).result.afm;
    expect(under(attribution)).toEqual({ ...alone, kcs: alone.kcs.map((kc) => ({ ...kc, advice: null })) });
  }
  expect(courseFit(all.result).attribution).toBe('mlh');
  expect(all.result.afm.at(-1)).toMatchObject({ attribution: 'none', summary: { errorsMoved: 0 } });
  expect(under('lh').summary.errorsMoved).toBeGreaterThan(under('mlh').summary.errorsMoved);
  const [row] = rowsOf(all, 'afm-attribution.csv');
  expect(Object.keys(row)).toEqual(['kc_model', 'kc', 'none', 'lh', 'th', 'mlh', 'mth']);
  expect(row.mth).toBe(under('mth').kcs.find(({ name }) => name === row.kc).category);
});

test('rules that move nothing are all listed, with one fit', async () => {
  const { afm } = (await afmOf(course, { kcModel: 'True', attribution: 'all' })).result;
  expect(afm.map(({ attribution, aic }) => [attribution, aic])).toEqual(
    ['none', 'lh', 'th', 'mlh', 'mth'].map((rule) => [rule, afm[0].aic]),
  );
});

test('a log of a million steps, whose opportunities are held in two bytes, is fitted as a small one is', () => {
  // Every student gives the same four answers, so their number changes nothing.
  const fitOf = (students) => {
    const studentStart = indexes(students + 1).map((student) => 4 * student);
    const correct = Uint8Array.from(indexes(4 * students), (step) => [0, 1, 0, 1][step % 4]);
    return fitAfm({ studentStart, correct, kcs: ['k'], skillKcs: [[0]], skill: new Int32Array(correct.length) });
  };
  const [small, large] = [fitOf(10), fitOf(250_000)];
  expect(large.slopes[0]).toBeCloseTo(small.slopes[0], 4);
  expect(large.logLikelihood / 250_000).toBeCloseTo(small.logLikelihood / 10, 6);
});

test('points and skills of fewer than five students have no observed figures, except in the private file', async () => {
  const rows = courseRows({ students: 5, problems: 2, describe: () => ({ skill: 'common' }), chance: () => 1 });
  const lone = ['common', 'rare'].map((skill) => ({ ...rows[0], problem: skill, skill, correct: 0 }));
  const outcome = await afmOf(logOf([...rows, ...lone]), { predictions: true });
  const observed = (name) => rowsOf(outcome, name).map((row) => `${row.kc} ${row.students}: ${row.observed_error}`);
  expect(observed('afm-curves.csv')).toEqual(['common 5: 0', 'common 5: 0', 'common 1: ', 'rare 1: ']);
  expect(observed('afm-curves-private.csv').slice(2)).toEqual(['common 1: 1', 'rare 1: 1']);
  expect(rowsOf(outcome, 'afm-kcs.csv').map((row) => row.error_rate)).toEqual([String(1 / 11), '']);
  expect(outcome.result.warnings.join()).not.toContain('rare');
});
