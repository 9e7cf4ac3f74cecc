import { BatchProcessor, EventType, processPartialResponse } from '@aws-lambda-powertools/batch';
import type { Context, SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import { type Cloud, openCloud, type QueueName } from './cloud.js';
import { freeLargeArrays } from './memory.js';
import { describeError, logger } from './telemetry.js';

const FIRST_PAUSE_SECONDS = 15;
const LONGEST_PAUSE_SECONDS = 900;
const SECONDS_PAST_TIMEOUT = 60;

function pauseAfterError({ attributes }: SQSRecord): number {
  return Math.min(FIRST_PAUSE_SECONDS * 2 ** (Number(attributes.ApproximateReceiveCount) - 1), LONGEST_PAUSE_SECONDS);
}

/** A Lambda handler that gives each message's body to `handle`. A message whose handling throws comes back. */
export function queueHandler(handle: (cloud: Cloud, body: string) => Promise<void>, queue?: QueueName) {
  return (event: SQSEvent, context: Context): Promise<SQSBatchResponse> => {
    logger.addContext(context);
    const handleRecord = async (record: SQSRecord) => {
      freeLargeArrays();
      const cloud = openCloud(context);
      // The queue's own timeout is six times the function's. Should shortening it fail, the retry only comes later.
      const comeBackIn = async (seconds: number) =>
        queue && cloud.queues[queue].redeliver(record.receiptHandle, seconds).catch(() => {});
      try {
        await comeBackIn(Math.ceil(context.getRemainingTimeInMillis() / 1000) + SECONDS_PAST_TIMEOUT);
        await handle(cloud, record.body);
      } catch (error) {
        logger.error('A message failed', { messageId: record.messageId, failure: describeError(error) });
        await comeBackIn(pauseAfterError(record));
        throw error;
      }
    };
    const options = { context, processInParallel: false, throwOnFullBatchFailure: false };
    return processPartialResponse(event, handleRecord, new BatchProcessor(EventType.SQS), options);
  };
}
