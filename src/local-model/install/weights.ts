import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { codeOf, Fault, messageOf } from '../../base/fault';
import { shortHash } from '../../base/hash';
import { convert, WEIGHTS_FILE } from '../convert/convert';
import { DESCRIPTION_FILES, readDescription } from '../convert/description';
import { download } from './download';
import type { Hub, HubFile } from './hub';
import type { MakeOptions, Part } from './part';
import type { HubSource, Source } from './source';

export interface WeightsOptions {
  /** Where the built-in model's files are kept. */
  readonly folder: string;
  readonly hub: Hub;
  readonly signal: AbortSignal;
  readonly onNotice: (text: string) => void;
}

const PREFERRED: HubSource = { kind: 'hub', repository: 'Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF' };
const FALLBACK: HubSource = { kind: 'hub', repository: 'HuggingFaceTB/SmolLM2-1.7B-Instruct' };

/** Best first, for speed and quality on a processor. */
const QUANTIZATIONS = [/q4_k_m/i, /q4_0/i, /q4_/i, /q5_/i, /q8_0/i, /./];

/** Decides which weights to use, and downloads nothing. With cached weights it asks the hub nothing. */
export async function findWeights(source: Source, options: WeightsOptions): Promise<Part> {
  if (source.kind === 'path') return onDisk(source.path, options);

  const choices = source.kind === 'hub' ? [source] : [PREFERRED, FALLBACK];
  const cached = choices
    .map((choice) => inCache(choice, options))
    .find(({ path }) => existsSync(path));
  if (cached) return cached;

  for (const choice of choices) {
    const weights = await onHub(choice, options);
    if (weights && choice === FALLBACK) {
      options.onNotice(
        `${options.hub.origin} does not serve ${PREFERRED.repository} here, so the built-in model is ${FALLBACK.repository}, which is weaker at code.`,
      );
    }
    if (weights) return weights;
  }
  throw new Fault(
    'no-model',
    `${options.hub.origin} does not serve ${choices.map(nameOf).join(' or ')}.`,
    'Check the name and HF_ENDPOINT, set HF_TOKEN if the model is private or gated, or name a file with "local:<path>".',
  );
}

function nameOf({ repository, file }: HubSource): string {
  return file ? `${repository}/${file}` : repository;
}

function inCache(source: HubSource, { folder }: WeightsOptions): Part {
  const name = nameOf(source);
  const stem = name.replaceAll('/', '--').replace(/\.gguf$/, '');
  return { name, path: join(folder, `${stem}.gguf`), bytes: 0 };
}

async function onHub(source: HubSource, options: WeightsOptions): Promise<Part | undefined> {
  const { hub, signal } = options;
  const listed = await hub.list(source.repository, signal);
  if (!listed) return undefined;

  const gguf = source.file ? listed.find(({ path }) => path === source.file) : bestGguf(listed);
  if (source.file && !gguf) return undefined;
  const files = gguf ? [gguf] : convertibleFiles(source, listed);
  if (!(await hub.serves(files.at(-1)!, signal))) return undefined;

  const { name, path } = inCache(source, options);
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);

  async function make({ signal, onProgress }: MakeOptions): Promise<void> {
    const incoming = `${path}.download`;
    await mkdir(incoming, { recursive: true });
    let done = 0;
    for (const file of files) {
      const onBytes = (soFar: number): void =>
        onProgress({ what: `Downloading ${name}`, fraction: (done + soFar) / bytes });
      await download(file, join(incoming, gguf ? 'model.gguf' : file.path), {
        hub,
        signal,
        onBytes,
      });
      done += file.bytes;
      // A model that we cannot convert is refused before its gigabytes are fetched.
      if (file === files[DESCRIPTION_FILES.length - 1])
        await explained(name, readDescription(incoming));
    }

    if (gguf) await rename(join(incoming, 'model.gguf'), path);
    else await converted({ name, path, from: incoming }, { signal, onProgress });
    await rm(incoming, { recursive: true });
  }

  return { name, path, bytes, make };
}

function bestGguf(files: readonly HubFile[]): HubFile | undefined {
  const whole = files.filter(({ path }) => path.endsWith('.gguf') && !/-of-\d+|mmproj/.test(path));
  return QUANTIZATIONS.flatMap((pattern) => whole.filter(({ path }) => pattern.test(path)))[0];
}

/** The description first, then the weights. */
function convertibleFiles(source: HubSource, files: readonly HubFile[]): HubFile[] {
  const description = files.filter(({ path }) => DESCRIPTION_FILES.includes(path));
  const weights = files.filter(({ path }) => WEIGHTS_FILE.test(path));
  if (description.length < DESCRIPTION_FILES.length || weights.length === 0) {
    throw unusable(
      source.repository,
      'it has neither a GGUF file nor safetensors with a tokenizer',
    );
  }
  return [...description, ...weights];
}

async function onDisk(from: string, { folder }: WeightsOptions): Promise<Part> {
  if (!existsSync(from)) {
    throw new Fault(
      'no-model',
      `There is no model at ${from}.`,
      'After "local:", write a hub name (owner/model) or the path of a GGUF file.',
    );
  }
  const name = basename(from);
  if ((await stat(from)).isFile()) return { name, path: from, bytes: 0 };

  await explained(name, readDescription(from));
  const files = (await readdir(from)).filter((file) => WEIGHTS_FILE.test(file));
  const times = await Promise.all(
    files.map(async (file) => (await stat(join(from, file))).mtimeMs),
  );
  const path = join(folder, `${name}-${shortHash([from, ...times].join('\n'))}.gguf`);
  return { name, path, bytes: 0, make: (options) => converted({ name, path, from }, options) };
}

function converted(
  { name, path, from }: { name: string; path: string; from: string },
  { signal, onProgress }: MakeOptions,
): Promise<void> {
  const onFraction = (fraction: number): void =>
    onProgress({ what: `Converting ${name}`, fraction });
  return explained(name, convert(from, path, { signal, onProgress: onFraction }));
}

async function explained<T>(name: string, conversion: Promise<T>): Promise<T> {
  try {
    return await conversion;
  } catch (error) {
    throw codeOf(error) === 'ENOSPC' ? error : unusable(name, messageOf(error));
  }
}

function unusable(name: string, why: string): Fault {
  return new Fault(
    'no-model',
    `${name} cannot be converted to run here: ${why}.`,
    'Name a GGUF build of the model after "local:". Only the SmolLM2 family is converted from safetensors.',
  );
}
