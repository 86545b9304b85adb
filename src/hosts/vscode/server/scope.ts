import { createEngine, grantsOf } from '../../../app/compose';
import type { Engine } from '../../../app/engine';
import { Fault } from '../../../base/fault';
import type { EditorModels } from '../../../models/editor/editor-models';
import type { ModelSettings } from '../../../models/settings';
import type { Grantor, GrantStore } from '../../../testing/access/grants';
import type { Host } from '../../../training/ports';
import { originOf } from '../protocol/origin';
import { NO_FOLDER, ProblemError } from '../protocol/problem';
import type { Answer, Call, QuestionName, Subject } from '../protocol/server';
import { admitSuites, type OnBaseline } from './admission';
import { chosenModel, parseSettings, type EditorSettings } from './settings';

export type Ask = <Name extends QuestionName>(
  name: Name,
  subject: Subject<Name>,
) => Promise<Answer<Name>>;

/** What a handler may draw on. Each part is made when asked for, so a bad setting stops only its users. */
export interface Scope {
  readonly host: Host;
  readonly editor: EditorModels;
  readonly settings: () => EditorSettings;
  /** The folder's engine for calls that need no model and run no test. */
  readonly engine: () => Engine;
  /** The folder's engine with the user's settings and key. It asks before it runs a test. */
  readonly configuredEngine: () => Promise<Engine>;
  /** The same for calls that test earlier or altered trees. It asks now, about today's command. */
  readonly practiceEngine: () => Promise<Engine>;
  readonly root: () => string;
  readonly grants: () => GrantStore;
  readonly model: () => ReturnType<typeof chosenModel>;
  /** The key that the editor stores for an endpoint. */
  readonly keyFor: (baseUrl: string) => Promise<string | undefined>;
}

interface ScopeOptions {
  readonly call: Call;
  readonly host: Host;
  readonly ask: Ask;
  readonly editor: EditorModels;
  readonly environment: ModelSettings;
  readonly onBaseline: OnBaseline;
}

export function createScope(options: ScopeOptions): Scope {
  const { call, host, ask, editor, environment } = options;
  const settings: Scope['settings'] = () => parseSettings(call.settings);
  const model: Scope['model'] = () => chosenModel(settings().model, environment);

  async function keyFor(baseUrl: string): Promise<string | undefined> {
    const origin = originOf(baseUrl);
    if (!origin) return undefined;
    return (await ask('key', origin)) ?? undefined;
  }

  const grantor: Grantor = {
    ask: (question) => ask('grantAccess', question),
    tell: (text, remedies) => host.emit({ type: 'notice', text, remedies }),
    howToGrant: () => 'You can still grant that.',
  };

  function root(): string {
    if (call.root === null) throw new ProblemError(NO_FOLDER);
    return call.root;
  }

  function engine(): Engine {
    return createEngine({ root: root(), settings: { model: {}, tests: {} } });
  }

  async function configure(onBaseline?: OnBaseline): Promise<Engine> {
    const { settings: chosen, endpoint } = model();
    const apiKey = await keyFor(endpoint);
    const { tests, agent } = settings();
    return createEngine({
      root: root(),
      settings: {
        model: { ...chosen, apiKey },
        tests,
        agent,
      },
      editor,
      grantor,
      admitSuite: admitSuites({ allows: (recipe) => ask('allowTests', recipe), onBaseline }),
    });
  }

  async function practiceEngine(): Promise<Engine> {
    const configured = await configure();
    await configured.suite().catch((error: unknown) => {
      // The call itself reports this if it matters, and asks about the first suite that it opens.
      if (!(error instanceof Fault)) throw error;
    });
    return configured;
  }

  const configuredEngine = (): Promise<Engine> => configure(options.onBaseline);
  const grants = (): GrantStore => grantsOf(root());
  return {
    host,
    editor,
    settings,
    engine,
    configuredEngine,
    practiceEngine,
    root,
    grants,
    model,
    keyFor,
  };
}
