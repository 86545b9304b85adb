import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { open, rename, rm, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, Fault } from '../../base/fault';
import { describeCause } from '../../models/endpoint/network';
import { FIX_HUB, type Hub, type HubFile } from './hub';

export interface DownloadOptions {
  readonly hub: Hub;
  readonly signal: AbortSignal;
  readonly onBytes: (soFar: number) => void;
}

const SILENCE_MS = 60_000;
/** Tries in a row that bring nothing new. A line that keeps dropping still gets there. */
const FRUITLESS_TRIES = 3;

/** Resumes what an earlier run left. The target appears only once its checksum is right. */
export async function download(
  file: HubFile,
  target: string,
  options: DownloadOptions,
): Promise<void> {
  const { hub, signal } = options;
  if (existsSync(target) && (await isIntact(target, file, signal))) return;

  // Named by the checksum, so that the rest of a newer upload is never joined to it.
  const partial = `${target}.${file.checksum.hex.slice(0, 12)}.partial`;
  let most = await sizeOf(partial);
  for (let fruitless = 0; most < file.bytes;) {
    const cause = await receive(file, partial, options).then(
      () => 'the file ended early',
      (error: unknown) => {
        signal.throwIfAborted();
        if (codeOf(error) === 'ENOSPC') throw error;
        return describeCause(error);
      },
    );
    const size = await sizeOf(partial);
    fruitless = size > most ? 0 : fruitless + 1;
    most = Math.max(most, size);
    if (fruitless === FRUITLESS_TRIES) {
      throw new Fault(
        'endpoint',
        `The download of ${file.path} from ${hub.origin} failed: ${cause}.`,
        `${FIX_HUB} It will resume where it stopped.`,
      );
    }
    await sleep(fruitless * 500, undefined, { signal });
  }

  if (!(await isIntact(partial, file, signal))) {
    await rm(partial);
    throw new Fault(
      'endpoint',
      `${file.path} from ${hub.origin} does not match its checksum, and was discarded.`,
      FIX_HUB,
    );
  }
  await rename(partial, target);
}

async function receive(
  file: HubFile,
  partial: string,
  { hub, signal, onBytes }: DownloadOptions,
): Promise<void> {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error('the hub went silent')), SILENCE_MS);
  const output = await open(partial, 'a');
  try {
    let size = (await output.stat()).size;
    const response = await hub.read(file, {
      from: size,
      signal: AbortSignal.any([signal, silence.signal]),
    });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    // A mirror that ignores the range sends everything again.
    let toSkip = response.status === 206 ? 0 : size;

    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      timer.refresh();
      const fresh = chunk.subarray(toSkip);
      toSkip -= chunk.length - fresh.length;
      await output.appendFile(fresh);
      size += fresh.length;
      onBytes(size);
      if (size > file.bytes) return;
    }
    await output.sync();
  } finally {
    clearTimeout(timer);
    await output.close();
  }
}

async function isIntact(
  path: string,
  { bytes, checksum }: HubFile,
  signal: AbortSignal,
): Promise<boolean> {
  const hash =
    checksum.kind === 'git' ? createHash('sha1').update(`blob ${bytes}\0`) : createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20, signal })) {
    hash.update(chunk as Buffer);
  }
  return hash.digest('hex') === checksum.hex;
}

async function sizeOf(path: string): Promise<number> {
  return existsSync(path) ? (await stat(path)).size : 0;
}
