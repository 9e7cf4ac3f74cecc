import { counted, listed } from '../../base/wording.js';
import { type Change, isWorse, type Monitoring, SMALLEST_CHANGE } from '../../monitor/changes.js';
import type { Result } from '../../result/result.js';
import { changesTable, type Finding, findingOf, measureCells, measureColumns, subjectOf } from '../changes.js';
import { html, type Markup } from '../markup.js';
import { modelName } from '../model-names.js';
import { disclosure, masthead, note, paragraph, tableView } from '../page/blocks.js';
import type { Section } from '../page/page.js';
import { estimateColumn, figureColumn, margin, type Table, textColumn } from '../table.js';
import { logNames } from './verdict.js';

/** Within a template it could not be escaped, and V8 would hold all the bundle's text in two bytes a character. */
const WORSE = '▼';

const FINDINGS_OPEN = 10;
const MOST_FINDINGS = 200;
const CLASSES_OPEN = 30;
const MOST_CLASSES = 300;

/** Draws a class's name, as a link where it has a report. */
export type ClassView = (name: string) => Markup;

export function classList(classes: readonly string[], view: ClassView): Markup {
  const names = (some: readonly string[]) => some.map((name, at) => [at > 0 && ', ', view(name)]);
  const all = counted(classes.length, 'class', 'classes');
  if (classes.length <= CLASSES_OPEN)
    return classes.length > 0 && html`<p>${classes.length > 1 ? `In ${all}: ` : 'In '}${names(classes)}</p>`;
  const rest =
    classes.length > MOST_CLASSES && `, and ${classes.length - MOST_CLASSES} more, which the JSON file names`;
  return disclosure(`In ${all}`, html`<p>${names(classes.slice(0, MOST_CLASSES))}${rest}</p>`);
}

export function findingsView(findings: readonly Finding[], view: ClassView = String): Markup {
  const item = ({ worse, headline, detail, classes, of }: Finding) => {
    const at = of === undefined ? -1 : headline.lastIndexOf(of);
    const title =
      of === undefined || at < 0 ? headline : [headline.slice(0, at), view(of), headline.slice(at + of.length)];
    return html`<li>${worse ? html`<strong>${WORSE} ${title}</strong>` : title}${detail && html`<p>${detail}</p>`}${classList(classes, view)}</li>`;
  };
  const list = (some: readonly Finding[]) => html`<ul class="findings">${some.map(item)}</ul>`;
  const rest = findings.slice(FINDINGS_OPEN);
  const omitted = findings.length > MOST_FINDINGS && note('“nextcorrect report --export csv” writes them all.');
  return [
    list(findings.slice(0, FINDINGS_OPEN)),
    rest.length > 0 && disclosure(`${rest.length} more`, [list(findings.slice(FINDINGS_OPEN, MOST_FINDINGS)), omitted]),
  ];
}

export const HOW_CHANGES_ARE_FOUND = `A change is told when it is ${100 * SMALLEST_CHANGE.worse} points worse or ${100 * SMALLEST_CHANGE.better} better, and beyond chance after allowing for every test that was made.`;

/** What a page or a command opens with: the one thing that got worse, or else how many did, or else what got better. */
export function changesHeadline(changes: readonly Change[], { since, skills }: Monitoring): string {
  const worse = changes.filter(isWorse);
  const told = worse.length > 0 ? worse : changes;
  if (told.length + skills.length === 0) return `Too few students have worked since ${since} to tell what changed`;
  if (told.length === 0) return `Nothing has reliably changed since ${since}`;
  const subject = told.length === 1 ? subjectOf(told[0]) : counted(told.length, 'thing');
  return `${subject} got ${told[0].direction} since ${since}`;
}

export function refitSentences({ deployed }: Monitoring, nameOf = modelName): string[] {
  const sentences = {
    better: (names: string) => `A refit on the past would do better than the deployed ${names}.`,
    tied: (names: string) => `A refit would not do reliably better than the deployed ${names}.`,
    worse: (names: string) => `A refit on this log’s past would do worse than the deployed ${names}.`,
    none: (names: string) =>
      `The log cannot show whether a refit would beat the deployed ${names}: it has too little past, or too few students since.`,
  };
  return Object.entries(sentences).flatMap(([standing, sentence]) => {
    const names = deployed.filter(({ refit }) => (refit ?? 'none') === standing).map(({ model }) => nameOf(model));
    return names.length > 0 ? sentence(listed(names)) : [];
  });
}

export const deployedTable = ({ deployed }: Monitoring, nameOf = modelName): Table => ({
  name: 'deployed',
  title: 'Log loss on the new steps, as deployed and refitted on the past',
  columns: [
    textColumn('Model'),
    figureColumn('Deployed'),
    figureColumn('Refitted'),
    estimateColumn('Gain'),
    textColumn('The refit is'),
  ],
  rows: deployed.map(({ model, logLoss, refitLogLoss, interval, refit }) => [
    nameOf(model),
    logLoss,
    refitLogLoss,
    { value: refitLogLoss === null ? null : logLoss - refitLogLoss, detail: margin(interval) },
    refit,
  ]),
});

export const everySkillTable = ({ skills }: Monitoring): Table => ({
  name: 'skills-since',
  title: 'Each skill that five students have practised since, changed or not',
  columns: [textColumn('Skill'), ...measureColumns()],
  rows: skills.map((skill) => [skill.name, ...measureCells(skill)]),
});

export function monitoringHeader(result: Result, monitoring: Monitoring): Markup {
  const { against, pastSteps, steps, students } = monitoring;
  return masthead({
    source: `nextcorrect monitor on ${logNames(result)}`,
    headline: changesHeadline(result.changes, monitoring),
    paragraphs: [
      [`Each step since then was held against what ${modelName(against)} expected of it.`],
      refitSentences(monitoring),
    ],
    counts: [
      [steps, 'New steps'],
      [students, 'Their students'],
      [pastSteps, 'Earlier steps'],
    ],
  });
}

export function changesSection({ monitoring, changes }: Result): Section | null {
  if (!monitoring) return null;
  const content = [
    findingsView(changes.map(findingOf)),
    paragraph(HOW_CHANGES_ARE_FOUND),
    tableView(deployedTable(monitoring)),
    tableView(everySkillTable(monitoring)),
  ];
  return { id: 'changes', title: 'What changed', link: 'Changes', content };
}

export const monitoringTables = ({ monitoring, changes }: Result): Table[] =>
  monitoring ? [changesTable(changes), everySkillTable(monitoring), deployedTable(monitoring)] : [];
