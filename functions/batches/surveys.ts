import pMap from 'p-map';
import { failedSurvey, type Survey, surveyLog } from '../../shared/runs/batch/plan.js';
import { MANY_AT_ONCE } from '../aws/bucket.js';
import { isTable } from '../companions.js';
import { hashOf, keys } from '../keys.js';
import type { Cloud } from '../lambda/cloud.js';
import { hostOf } from '../lambda/memory.js';
import type { MessageOf } from '../messages.js';
import { failures, lastingFailure, requireVersion } from '../runs/failures.js';
import { findWork, loadWork, replaceWork, storeWork } from '../runs/work-files.js';
import { findCompanions, inputsOf } from '../stages/sources.js';
import { type BatchLog, type BatchRequest, type BatchTerms, inParcels, orFailBatch } from './request.js';

/*
 * A survey is what one reading of a log says of its size and its classes. A batch's runs follow from its logs' surveys,
 * and they are kept from batch to batch, so that a log that has not changed is not read.
 */

export type SurveyedLog = BatchLog & { survey: Survey };

/** A survey, with the content that it is of. */
interface KeptSurvey {
  name: string;
  etag: string;
  survey: Survey;
  /** False for a failure that says nothing of the log itself. */
  lasts: boolean;
}

export const LOGS_AT_ONCE = { concurrency: 8, stopOnError: false };

/** Stands for the survey of a log that needs none. */
export const NO_SURVEY: Survey = { failure: null, rows: 0, students: 0, classes: [] };

function keyOfKnown({ version, settings, companions, prefix }: BatchTerms): string {
  return keys.knownSurveys(hashOf([version, { ...settings, classes: null }, companions.filter(isTable), prefix], 24));
}

/** What earlier batches with the same settings found under this prefix, by the log's name. */
export async function knownSurveys({ results }: Cloud, terms: BatchTerms): Promise<Map<string, KeptSurvey>> {
  return (await findWork<{ known: Map<string, KeptSurvey> }>(results, keyOfKnown(terms)))?.known ?? new Map();
}

export const parcelsToSurvey = ({ logs }: BatchRequest): BatchLog[][] =>
  inParcels(
    logs.filter(({ survey }) => survey === null),
    ({ bytes }) => ({ items: 1, bytes }),
  );

/** Stores a parcel's surveys unless it has some, and asks for the deal once every parcel has. */
function endParcel(
  cloud: Cloud,
  { batchId, parcel }: MessageOf<'survey'>,
  find: (logs: BatchLog[], request: BatchRequest) => Promise<KeptSurvey[]>,
) {
  const { results, queues } = cloud;
  return orFailBatch(cloud, batchId, async () => {
    const request = await loadWork<BatchRequest>(results, keys.batchWork(batchId, 'request'));
    const [parcels, folder] = [parcelsToSurvey(request), keys.batchParts(batchId, 'surveys')];
    if (!(await results.head(folder + parcel)))
      await storeWork(results, folder + parcel, { surveys: await find(parcels[parcel], request) });
    if ((await results.list(folder)).length === parcels.length)
      await queues.split.send([{ kind: 'deal', batchId, claim: `${parcel}` }]);
  });
}

const passingFailure = ({ name, etag }: BatchLog, reason: string): KeptSurvey => ({
  name,
  etag,
  survey: failedSurvey(reason),
  lasts: false,
});

export const surveyParcel = (cloud: Cloud, message: MessageOf<'survey'>): Promise<void> =>
  endParcel(cloud, message, async (logs, { version, settings, companions }) => {
    const tables = await findCompanions(cloud.logs, companions.filter(isTable));
    async function survey(log: BatchLog): Promise<KeptSurvey> {
      try {
        requireVersion(version);
        const found = await surveyLog(inputsOf(cloud, [log], tables), settings, hostOf(cloud));
        return { name: log.name, etag: log.etag, survey: found, lasts: true };
      } catch (error) {
        return passingFailure(log, lastingFailure(error).reason);
      }
    }
    return pMap(logs, survey, LOGS_AT_ONCE);
  });

/** Lets the batch go on. Each of the parcel's logs is left out of the pool, and tried by itself. */
export const giveUpSurvey = (cloud: Cloud, message: MessageOf<'survey'>): Promise<void> =>
  endParcel(cloud, message, async (logs) =>
    logs.map((log) => passingFailure(log, failures.gaveUp(`${log.name}: reading it`).reason)),
  );

/**
 * The batch's logs, once all are surveyed. It keeps the surveys for later batches, and a night drops those of logs that
 * are gone.
 */
export async function gatherSurveys(cloud: Cloud, request: BatchRequest): Promise<SurveyedLog[]> {
  const folder = keys.batchParts(request.batchId, 'surveys');
  const load = (parcel: number) => loadWork<{ surveys: KeptSurvey[] }>(cloud.results, folder + parcel);
  const surveys = (await pMap(parcelsToSurvey(request).keys(), load, MANY_AT_ONCE)).flatMap((parcel) => parcel.surveys);
  const found = new Map(surveys.map((kept) => [kept.name, kept]));
  if (request.settings.classes !== 'merged') {
    const names = new Set(request.logs.map(({ name }) => name));
    const all = [...(await knownSurveys(cloud, request)), ...found];
    const known = new Map(all.filter(([name, { lasts }]) => lasts && (request.night === undefined || names.has(name))));
    await replaceWork(cloud.results, keyOfKnown(request), { known });
  }
  return request.logs.map((log) => ({ ...log, survey: log.survey ?? found.get(log.name)?.survey ?? NO_SURVEY }));
}
