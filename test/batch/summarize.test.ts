import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseSettings } from '../../shared/base/settings.js';
import { parseIndex } from '../../shared/result/batch/index-schema.js';
import { buildIndex } from '../../shared/result/batch/summarize.js';
import { indexFiles } from '../../shared/runs/batch/index-files.js';
import { digest, entry } from './digests.js';

const settings = parseSettings({ classes: 'both' });
const summarize = (...outcomes) =>
  buildIndex(
    outcomes.map((outcome, index) => entry(`${index}`, outcome)),
    settings,
  ).summary;

describe('the summary across classes', () => {
  it("agrees with SciPy's t.interval and ttest_rel", () => {
    const rmse = [
      [0.4, 0.41, 0.44],
      [0.42, 0.41, 0.45],
      [0.38, 0.4, 0.43],
      [0.45, 0.45, 0.48],
      [0.41, 0.43, 0.46],
    ];
    const summary = summarize(...rmse.map(([kt, soa, am]) => digest({ am, kt, soa })), 'empty');
    const [kt, soa, am] = summary.models;
    expect(summary).toMatchObject({
      logs: 6,
      failed: 1,
      students: 150,
      scored: 400,
      verdict: { best: 'kt', tiedWith: ['soa'] },
    });
    expect(kt).toMatchObject({ id: 'kt', classes: 5, wins: 4, metrics: { auc: { mean: null, interval: null } } });
    expect(kt.metrics.logLoss.interval).toEqual([expect.closeTo(0.3798603243, 9), expect.closeTo(0.4441396757, 9)]);
    // Of the three pairs, kt against am has the second smallest p, so Holm doubles it.
    expect(am.pHolm).toBeCloseTo(2 * 0.000864211029, 9);
    expect(soa.pHolm).toBeCloseTo(0.241981530568, 9);
  });

  it('is not led by a model that ran only on the easy class', () => {
    expect(summarize(digest({ kt: 0.2, soa: 0.25 }), digest({ kt: 0.5 })).verdict.best).toBe('kt');
  });

  it('names the classes that need work on each skill, and counts DataShop’s categories', () => {
    const needing = (kcs, ...skills) => {
      const needsWork = skills.map((skill) => ({ skill, diagnosis: 'too-hard' }));
      return digest({}, { needsWork, afm: [{ model: 'Default', observations: 9, aic: 1, bic: 1, kcs }] });
    };
    const { skills, kcs } = summarize(
      needing({ good: ['a', '__proto__'] }, 'a', 'b'),
      needing({ good: ['a'], 'still-high': ['__proto__'] }, 'b'),
    );
    expect(skills).toMatchObject([
      { name: 'b', classes: ['0', '1'] },
      { name: 'a', classes: ['0'] },
    ]);
    expect(kcs).toMatchObject([
      { name: '__proto__', classes: { good: 1, 'still-high': 1 } },
      { name: 'a', classes: { good: 2, 'still-high': 0 } },
    ]);
  });

  it('takes its figures and trends from the pool when no class has its own', () => {
    const pool = entry('pooled', digest({ kt: 0.4 }, { classes: 3 }), 'pooled');
    const index = buildIndex([entry('a', 'empty'), pool], settings);
    expect(index.summary).toMatchObject({ logs: 4, failed: 1, students: 30, scored: 80, models: [] });
    expect(index.history).toMatchObject([{ logs: 4, students: 30, models: [{ id: 'kt', rmse: 0.4 }] }]);
    expect(parseIndex(JSON.stringify(index))).toEqual(index);
  });

  it('lists class 2 before class 10', () => {
    const names = ['10', '100', '2', 'b', 'A'];
    const { entries } = buildIndex(
      names.map((name) => entry(name, digest({}))),
      settings,
    );
    expect(entries.map(({ name }) => name)).toEqual(['2', '10', '100', 'A', 'b']);
  });

  it('names no log that is not known to have five students, and gives none of its figures', () => {
    const unread = (name) => ({ ...entry(name, `${name}, line 2: it is bad.`), students: undefined });
    const known = entry('7a.csv', digest({ kt: 0.4 }));
    const lone = entry('ann.csv', digest({ kt: 0.123 }, { students: 1 }));
    const first = buildIndex([known, lone, unread('bob.csv')], settings);
    expect(JSON.stringify(first)).not.toMatch(/ann|bob|0\.123/);
    expect(first.summary).toMatchObject({ logs: 3, withheld: 2, students: 31 });
    const second = buildIndex([unread('7a.csv'), lone, unread('bob.csv')], settings, first);
    expect(second.differences.failed.map(({ name }) => name)).toEqual(['7a.csv']);
    expect(buildIndex([unread('7a.csv'), lone, unread('bob.csv')], settings, second).differences.worse).toBe(false);
  });

  it('keeps the history of a released index', () => {
    const released = parseIndex(readFileSync('test/stored/1/index.json', 'utf8'));
    const { history } = buildIndex([entry('a.csv', digest({ kt: 0.4 }))], settings, released);
    expect(history.slice(0, -1)).toMatchObject(JSON.parse(readFileSync('test/stored/1/index.json', 'utf8')).history);
    expect(history.map(({ basis }) => basis).slice(-2)).toEqual(['categories', 'diagnoses']);
  });

  it('is carried forward for a year', () => {
    let index = buildIndex([], settings);
    for (let night = 1; night <= 400; night++)
      index = buildIndex([entry('a', digest({ kt: night }))], settings, index, `${night}`);
    expect(index.history).toHaveLength(366);
    expect(index.history.at(-1)).toMatchObject({ label: '400', models: [{ id: 'kt', rmse: 400 }] });
  });
});

it('an index of over a thousand classes, which is written in pieces, opens whole', () => {
  const entries = Array.from({ length: 1001 }, (_, at) => entry(`class ${at}`, digest({ kt: 0.4 })));
  const index = buildIndex(entries, settings);
  expect(parseIndex([...indexFiles(index)[1].content()].join(''))).toEqual(index);
});
