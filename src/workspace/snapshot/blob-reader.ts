import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { GitFault, startGit, type Git } from '../git';

export interface BlobReader {
  read(object: string): Promise<Uint8Array>;
  close(): Promise<void>;
}

interface Request {
  resolve(bytes: Uint8Array): void;
  reject(error: Error): void;
}

/** Serves any number of reads from one `git cat-file`, which starts at the first of them. */
export function blobReader(git: Git): BlobReader {
  const waiting: Request[] = [];
  let child: ChildProcessWithoutNullStreams | undefined;
  let exited = Promise.resolve();

  function start(): ChildProcessWithoutNullStreams {
    const started = startGit(git, ['cat-file', '--batch']);
    let stderr = '';
    started.stderr.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
    started.stdout.on('data', replyParser(answer));
    exited = new Promise((resolve) => started.once('close', resolve).once('error', resolve)).then(
      () => {
        child = undefined;
        for (const request of waiting.splice(0)) request.reject(new GitFault(git, stderr));
      },
    );
    return started;
  }

  function answer(bytes: Uint8Array | undefined): void {
    const request = waiting.shift();
    if (bytes) request?.resolve(bytes);
    else request?.reject(new GitFault(git, 'A file of the snapshot is gone from the cache.'));
    if (waiting.length === 0 && child?.stdin.writable) hold(child, 'unref');
  }

  return {
    read: (object) =>
      new Promise((resolve, reject) => {
        child ??= start();
        hold(child, 'ref');
        waiting.push({ resolve, reject });
        child.stdin.write(`${object}\n`);
      }),
    async close() {
      if (child) hold(child, 'ref');
      child?.stdin.end();
      await exited;
    },
  };
}

/** An idle reader must not keep the process alive. */
function hold(child: ChildProcessWithoutNullStreams, how: 'ref' | 'unref'): void {
  child[how]();
  for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Socket)[how]();
}

/** A reply is "<object> blob <size>\n<bytes>\n", or "<object> missing\n". */
function replyParser(onReply: (bytes: Uint8Array | undefined) => void): (chunk: Buffer) => void {
  let header = '';
  let body: Buffer | undefined;
  let filled = 0;

  return (chunk) => {
    let rest = chunk;
    while (rest.length > 0) {
      if (body) {
        const copied = rest.copy(body, filled);
        rest = rest.subarray(copied);
        filled += copied;
        if (filled < body.length) return;
        onReply(body.subarray(0, -1));
        body = undefined;
        continue;
      }

      const end = rest.indexOf('\n');
      header += rest.toString('latin1', 0, end === -1 ? rest.length : end);
      if (end === -1) return;
      rest = rest.subarray(end + 1);
      const size = header.split(' ')[2];
      if (size === undefined) onReply(undefined);
      else body = Buffer.alloc(Number(size) + 1);
      header = '';
      filled = 0;
    }
  };
}
