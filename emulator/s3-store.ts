// fauxqs takes stores of one's own but exports none, so these paths hold for the version that package.json pins.
import { bisectLeft, bisectRight } from 'd3-array';
import { FileS3Persistence } from '../node_modules/fauxqs/dist/s3/fileS3Persistence.js';
import { S3Store } from '../node_modules/fauxqs/dist/s3/s3Store.js';
import { SnsStore } from '../node_modules/fauxqs/dist/sns/snsStore.js';
import { SqsStore } from '../node_modules/fauxqs/dist/sqs/sqsStore.js';

type Arguments<Method extends 'putObject' | 'completeMultipartUpload' | 'listObjects'> = Parameters<S3Store[Method]>;

/**
 * Keeps each bucket's keys in order. fauxqs itself looks at every key for each listing, and sorts them by locale but
 * pages by code, which loses keys from a listing of more than one page.
 */
class OrderedS3Store extends S3Store {
  private readonly keys = new Map<string, string[]>();

  override putObject(...[bucket, key, ...rest]: Arguments<'putObject'>) {
    const object = super.putObject(bucket, key, ...rest);
    this.note(bucket, key);
    return object;
  }

  override completeMultipartUpload(...[uploadId, ...rest]: Arguments<'completeMultipartUpload'>) {
    const upload = this.getMultipartUpload(uploadId);
    const object = super.completeMultipartUpload(uploadId, ...rest);
    if (upload) this.note(upload.bucket, upload.key);
    return object;
  }

  override listObjects(...[bucket, options = {}]: Arguments<'listObjects'>) {
    const { prefix = '', delimiter, maxKeys = 1000, marker = '', startAfter = marker } = options;
    const keys = this.keys.get(bucket);
    if (!keys || delimiter) return super.listObjects(bucket, options);
    const objects = [];
    let at = Math.max(bisectLeft(keys, prefix), bisectRight(keys, startAfter));
    for (; keys[at]?.startsWith(prefix) && objects.length <= maxKeys; at++) {
      const object = this.peekObject(bucket, keys[at]);
      if (object) objects.push(object);
    }
    return { objects: objects.slice(0, maxKeys), commonPrefixes: [], isTruncated: objects.length > maxKeys };
  }

  private note(bucket: string, key: string): void {
    const keys = this.keys.get(bucket) ?? [];
    const at = bisectLeft(keys, key);
    if (keys[at] !== key) keys.splice(at, 0, key);
    this.keys.set(bucket, keys);
  }
}

/** Empty stores for fauxqs. Objects are kept in `folder` if there is one, and else in memory. */
export function createStores(folder?: string) {
  const s3Store = new OrderedS3Store();
  if (folder) s3Store.persistence = new FileS3Persistence(folder);
  return { s3Store, sqsStore: new SqsStore(), snsStore: new SnsStore() };
}
