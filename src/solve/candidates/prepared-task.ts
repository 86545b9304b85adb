import type { Syntax } from '../../code/syntax/syntax';
import type { Config } from '../../library/config';
import type { Model } from '../../models/model';
import type { TaskStatement } from '../context/context';
import type { Judge } from '../scoring/judge';
import type { Testbed } from '../scoring/testbed';
import type { Authoring } from './author';

/** What the candidates of one task share. */
export interface PreparedTask {
  readonly statement: TaskStatement;
  readonly testbed: Testbed;
  readonly judge: Judge;
  readonly model: Model;
  readonly authoring: Authoring;
  readonly syntax: Syntax;
  readonly config: Config;
}
