import type { Progress } from '../base/progress';
import type { Agent } from './agent';
import type { Completion, ModelProfile, Prompt } from './chat';
import type { Price } from './usage';

// Models

export interface Models {
  /** Checks the settings, the endpoint and the key without spending tokens. The caller must `close`. */
  connect(options: ConnectOptions): Promise<Connection>;
}

export interface ConnectOptions {
  readonly signal: AbortSignal;
  /** Asked before the built-in model downloads anything. */
  readonly confirmDownload: (download: Download) => Promise<boolean>;
  readonly onProgress: (progress: Progress) => void;
  readonly onNotice: (text: string) => void;
}

export interface Download {
  /** "SmolLM2-1.7B-Instruct and its runtime". */
  readonly what: string;
  readonly bytes: number;
  readonly folder: string;
}

export interface Connection {
  readonly solver: Model;
  readonly reflector: Model;
  readonly embedder?: Embedder;
  close(): Promise<void>;
}

export interface Model {
  readonly name: string;
  readonly profile: ModelProfile;
  /** Absent when unknown. */
  readonly price?: Price;
  /** Present when this stands for a command-line agent, which cannot `complete`. */
  readonly agent?: Agent;
  /** Queues, retries and adapts to the endpoint. It never returns part of a failed reply. */
  complete(prompt: Prompt, options: CompleteOptions): Promise<Completion>;
}

export interface CompleteOptions {
  readonly temperature: number;
  readonly seed?: number;
  readonly signal: AbortSignal;
  /** The most that the call may write, its reasoning included. */
  readonly outputCap?: number;
  /** Called with 0 when the request leaves the queue, then with an estimate as the reply streams. */
  readonly onOutputTokens?: (soFar: number) => void;
  /** Called when a request has failed, before the pause that leads to the `next` of its `tries`. */
  readonly onRetry?: (retry: { readonly next: number; readonly tries: number }) => void;
}

export interface Embedder {
  readonly name: string;
  embed(texts: readonly string[], signal: AbortSignal): Promise<Float32Array[]>;
}
