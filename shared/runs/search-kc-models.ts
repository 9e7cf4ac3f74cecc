import type { AfmResult } from '../afm/afm-result.js';
import { selectObservations } from '../afm/select.js';
import { InputError } from '../base/errors.js';
import { type Host, inlineHost } from '../base/host.js';
import type { Settings } from '../base/settings.js';
import { catalogueItems } from '../dataset/item-catalogue.js';
import type { Factor, ItemCatalogue } from '../dataset/observations.js';
import { readLog } from '../logs/read-log.js';
import type { LogInputs, Source } from '../logs/source.js';
import { MODEL_FILES } from '../report/kc-model-advice.js';
import type { Climb } from '../search/climb.js';
import { kcsOfItems, type Model } from '../search/model.js';
import { runSearch } from '../search/search.js';
import type { SearchResult } from '../search/search-result.js';
import { withAdvice } from './advise.js';
import { fitSelection } from './analyze-skills.js';
import { kcModelFile, readBack, searchedModelName, withUploadedIds } from './kc-model-file.js';
import { type Outcome, outcomeOf } from './result-files.js';
import { gatherFactors } from './search-factors.js';
import { startingPoint } from './search-start.js';
import { describeHeldOut, narrate } from './search-words.js';

export interface SearchInputs extends LogInputs {
  /** A table of further factors, with a row for each step or problem. */
  factors?: Source;
}

const scoreOf = ({ kcModel, summary, logLikelihood, aic, bic }: AfmResult) => ({
  name: kcModel,
  kcs: summary.kcs,
  logLikelihood,
  aic,
  bic,
});

/** The moves as the result gives them, and the name of every KC by its id. */
function describeMoves(
  { rounds, strong }: Climb,
  startNames: readonly string[],
  factors: readonly Factor[],
  items: ItemCatalogue['items'],
) {
  const made = rounds.flatMap(({ made, criteria }) => made.map((one) => ({ ...one, criteria })));
  const { names, descriptions } = narrate(startNames, made, factors);
  const moves: SearchResult['moves'] = made.map(({ move, criteria: { aic, bic }, items: affected }, place) => {
    const evidence = strong.evidence.at(place);
    const problems = evidence
      ? [...new Set(Array.from(affected, (item) => items[item].problem || items[item].step))]
      : [];
    const tests = evidence ?? { pQuestions: null, pStudents: null };
    return {
      kind: move.kind,
      description: descriptions[place],
      aic,
      bic,
      questions: affected.length,
      problems,
      ...tests,
    };
  });
  return { names, moves };
}

/** Searches for changes to the chosen KC model, and gives those that hold as a KC-model file among the others. */
export async function searchKcModels(
  inputs: SearchInputs,
  settings: Settings,
  host: Host = inlineHost,
): Promise<Outcome> {
  if (settings.attribution === 'all') {
    const remedy = 'Compare the rules with "nextcorrect afm --attribution all", then give one.';
    throw new InputError({ problem: 'a search needs one attribution rule', remedy });
  }
  const log = await readLog({ ...inputs, withFactors: true }, settings, host);
  const {
    observations: [logged],
    warnings,
  } = selectObservations(log, settings, 'one');
  const catalogue = catalogueItems(log, logged.kcModel);
  const taken = log.kcModels.map((model) => model.name);
  const nameOf = (suffix: 'searched' | 'strong' | 'closest') => searchedModelName(logged.kcModel, suffix, taken);
  const start = await startingPoint(log, logged, catalogue, nameOf('searched'), settings);
  const { factors, ...fromFactors } = await gatherFactors(catalogue, inputs.factors, settings);
  log.inputs.push(...fromFactors.inputs);

  const { items } = catalogue;
  const [steps] = start.observations;
  const { whole, budget, heldOut, strong } = await runSearch(steps, items.length, factors, settings, host);
  const { names, moves } = describeMoves(whole, steps.kcs, factors, items);
  const fileOf = (file: string, name: string, { kcs }: Model, listed = items) => {
    const kcsOfItem = kcsOfItems(kcs, items.length).map((places) => places.map((place) => names[kcs[place].id]));
    return kcModelFile(file, name, listed, kcsOfItem);
  };
  const advisedModel = strong.holds ? whole.strong.model : whole.start;
  const advisedFile = fileOf(MODEL_FILES.advised, nameOf('searched'), advisedModel);
  const bestFile = fileOf(MODEL_FILES.best, nameOf('closest'), whole.best);
  const uploaded = withUploadedIds(items);
  const modelFiles = [
    advisedFile,
    ...(uploaded ? [fileOf(MODEL_FILES.uploaded, nameOf('searched'), advisedModel, uploaded)] : []),
    fileOf(MODEL_FILES.strong, nameOf('strong'), whole.strong.model),
    bestFile,
  ];

  const selections = [
    start,
    ...(strong.holds ? [await readBack(log, advisedFile, nameOf('searched'), settings)] : []),
    await readBack(log, bestFile, nameOf('closest'), settings),
  ];
  const selection = {
    observations: selections.flatMap(({ observations }) => observations),
    ledgers: selections.flatMap(({ ledgers }) => ledgers),
    warnings: [...warnings, ...start.warnings, ...fromFactors.warnings],
  };
  const { result, files, advice } = await fitSelection(
    'search',
    { log, selection, kcModel: logged.kcModel },
    settings,
    host,
  );
  const scored = (name: string) => result.afm.filter((fit) => fit.kcModel === name).map(scoreOf)[0];
  result.search = {
    criterion: settings.criterion,
    start: scored(logged.kcModel),
    best: scored(nameOf('closest')),
    advised: scored(nameOf('searched')) ?? { ...scored(logged.kcModel), name: nameOf('searched') },
    factors: factors.map((factor) => factor.name),
    ...{ candidatesFitted: whole.candidatesFitted, budget, stoppedBy: whole.stoppedBy, moves },
    heldOut: { ...heldOut, description: describeHeldOut(heldOut, strong, moves.length) },
    strong,
  };
  return outcomeOf(withAdvice(result, advice), [...files, ...modelFiles]);
}
