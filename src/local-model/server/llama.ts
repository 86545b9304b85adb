import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Start } from './messages';

// The package is installed on first use, so the parts of it that we call are declared here.

export interface LlamaModel {
  readonly trainContextSize: number;
  readonly tokenizer: unknown;
  readonly fileInfo: { readonly metadata: { readonly tokenizer?: { chat_template?: string } } };
  readonly tokens: {
    readonly bos: number | null;
    readonly bosString: string | null;
    readonly eosString: string | null;
    readonly shouldPrependBosToken: boolean;
  };
  tokenize(text: string, specialTokens: boolean): number[];
  detokenize(
    tokens: readonly number[],
    specialTokens?: boolean,
    before?: readonly number[],
  ): string;
  isEogToken(token: number): boolean;
  iterateAllTokens(): Iterable<number>;
  createContext(options: {
    contextSize: number;
    threads: number;
    flashAttention: 'auto' | boolean;
  }): Promise<{ getSequence(): Sequence }>;
}

export interface Sequence {
  readonly nextTokenIndex: number;
  adaptStateToTokens(tokens: number[], allowShift: boolean): Promise<void>;
  evaluateWithoutGeneratingNewTokens(tokens: number[]): Promise<void>;
  controlledEvaluate(
    tokens: [token: number, options: object][],
  ): Promise<({ next: { token?: number | null; logits?: Map<number, number> } } | undefined)[]>;
}

export interface TokenBias {
  set(tokens: number[], bias: { logit: number }): TokenBias;
}

interface Package {
  TokenBias: new (tokenizer: unknown) => TokenBias;
  getLlama(options: object): Promise<{
    readonly cpuMathCores: number;
    loadModel(options: { modelPath: string }): Promise<LlamaModel>;
  }>;
}

export interface Llama {
  readonly model: LlamaModel;
  /** Only one: several at once are barely faster, and could not share a prefix. */
  readonly sequence: Sequence;
  readonly window: number;
  createBias(): TokenBias;
}

export async function loadLlama(start: Start): Promise<Llama> {
  const entry = createRequire(join(start.runtimeFolder, 'package.json')).resolve('node-llama-cpp');
  const runtime = (await import(pathToFileURL(entry).href)) as Package;
  const hasMetal = process.platform === 'darwin' && process.arch === 'arm64';
  const llama = await runtime.getLlama({
    build: 'never',
    gpu: hasMetal ? 'auto' : false,
    logLevel: 'error',
    maxThreads: 0,
  });

  const model = await llama.loadModel({ modelPath: start.weightsPath });
  const window = Math.min(start.window, model.trainContextSize);
  // The package would take at least four, and threads beyond the cores slow it many times over.
  const threads = start.threads ?? Math.min(llama.cpuMathCores, availableParallelism());
  // On a processor, flash attention nearly halves the speed of a reply.
  const flashAttention = hasMetal && 'auto';
  const context = await model.createContext({ contextSize: window, threads, flashAttention });
  return {
    model,
    sequence: context.getSequence(),
    window,
    createBias: () => new runtime.TokenBias(model.tokenizer),
  };
}
