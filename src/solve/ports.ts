import type { Syntax } from '../code/syntax/syntax';
import type { EpisodeStore } from '../library/episodes/episode-store';
import type { LibraryPorts } from '../library/ports';
import type { Model, Models } from '../models/model';
import type { SuiteConfig } from '../testing/config';
import type { Suite } from '../testing/suite';
import type { Snapshot } from '../workspace/snapshot/snapshot';
import type { Authoring } from './candidates/author';
import type { OpenSandboxes } from './candidates/sandbox/sandbox';
import type { DraftStore } from './runs/draft-store';
import type { RunStore } from './runs/run-store';

/**
 * What a solve needs from the outside. An expected failure is thrown as a `Fault`, and an aborted
 * call rejects with its signal's reason.
 */
export interface SolvePorts extends LibraryPorts {
  readonly models: Models;
  readonly syntax: Syntax;
  readonly episodes: EpisodeStore;
  readonly runs: RunStore;
  readonly drafts: DraftStore;
  /** Finds out how a snapshot is tested. It runs none of the repository's code. */
  readonly openSuite: (snapshot: Snapshot, config: SuiteConfig) => Promise<Suite>;
  /** Where candidates get a shell. It may ask the user, where nothing can confine one. */
  readonly openSandboxes: OpenSandboxes;
  readonly authoringFor: (model: Model) => Authoring;
}
