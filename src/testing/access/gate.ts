/** Settles what tests get of the user's: from flags or settings, a remembered answer, or by asking. */
import { Fault, messageOf } from '../../base/fault';
import type { TestSettings } from '../../workspace/slots/confinement';
import {
  beyond,
  combined,
  describeNotGranted,
  isEmpty,
  keyRefusal,
  NO_ACCESS,
  type Access,
  type Grants,
} from './access';
import type { Grantor, GrantStore } from './grants';
import { requestQuestion, shellQuestion, unconfinedQuestion } from './questions';

/** It serves one command, in which it asks each question once however many suites are opened. */
export interface Gate {
  admit(request: Access): Promise<Admission>;
  /** Rejects unless the user agrees that tests run unconfined, for this reason. */
  allowUnconfined(reason: string): Promise<void>;
  /** Whether candidates may have a shell that cannot be confined, for this reason. */
  allowsUnconfinedShell(reason: string): Promise<boolean>;
  /** Tries confinement out, and does the same if it fails. Resolves to whether tests are confined. */
  settleConfinement(): Promise<boolean>;
}

interface Admission {
  readonly granted: Access;
  readonly notGranted: Access;
}

interface GateOptions {
  /** The workspace as the user knows it. */
  readonly workspace: string;
  readonly settings: TestSettings;
  readonly store: GrantStore;
  readonly grantor: Grantor;
  readonly isKey: (variable: string) => boolean;
  /** `undefined` if tests would be confined. */
  readonly whyUnconfined: () => Promise<string | undefined>;
}

const NO_SHELL =
  'Candidates work without a shell, since it cannot be confined here. You can allow an unconfined one.';

export function createGate(options: GateOptions): Gate {
  const { workspace, settings, store, grantor, isKey } = options;
  const chosen: Access = {
    network: settings.network ?? false,
    environment: settings.environment ?? [],
    ignoredFiles: settings.ignoredFiles ?? [],
  };
  const admissions = new Map<string, Promise<Admission>>();
  let agreement: Promise<void> | undefined;
  let shellAnswer: Promise<boolean> | undefined;

  async function decide(request: Access): Promise<Admission> {
    const chosenKey = chosen.environment.find(isKey);
    if (chosenKey) throw keyRefusal(chosenKey);

    let wanted = beyond(request, chosen);
    // Unconfined tests have the network anyway, so that question comes first.
    if (!isEmpty(wanted) && !(await settleConfinement())) wanted = { ...wanted, network: false };

    const keys = wanted.environment.filter(isKey);
    for (const key of keys) grantor.tell(keyRefusal(key).message);
    const ruledOut = { ...NO_ACCESS, network: settings.network === false, environment: keys };
    const open = beyond(wanted, ruledOut);

    if (isEmpty(open) || (await isGranted(open))) {
      return { granted: combined(chosen, open), notGranted: beyond(wanted, open) };
    }
    grantor.tell(`${describeNotGranted(open)} ${grantor.howToGrant(open)}`, [
      { kind: 'grant-access' },
    ]);
    return { granted: chosen, notGranted: wanted };
  }

  /** An answer is to a whole request, since a secret and the network together are more than either. */
  async function isGranted(access: Access): Promise<boolean> {
    const { request: earlier } = await store.read();
    if (earlier && isEmpty(beyond(access, earlier.access))) return earlier.granted;

    const hasChanged = earlier !== null;
    const granted = await grantor.ask(requestQuestion(access, { workspace, hasChanged }));
    if (granted !== null) await remember({ request: { access, granted } });
    return granted === true;
  }

  async function agreeToUnconfined(reason: string): Promise<void> {
    if (settings.confine === false || (await store.read()).unconfined) return;
    if (!(await grantor.ask(unconfinedQuestion(reason, workspace)))) throw unconfinedFault(reason);
    await remember({ unconfined: true });
  }

  async function decideOnShell(reason: string): Promise<boolean> {
    if (settings.unconfinedShell) return true;
    const earlier = (await store.read()).unconfinedShell;
    const answer = earlier ?? (await grantor.ask(shellQuestion(reason, workspace)));
    if (earlier === undefined && answer !== null) await remember({ unconfinedShell: answer });
    if (!answer) grantor.tell(NO_SHELL, [{ kind: 'setting', name: 'tests.unconfinedShell' }]);
    return answer === true;
  }

  async function remember(answer: Partial<Grants>): Promise<void> {
    await store.update(answer).catch((error: unknown) => {
      grantor.tell(`Your answer holds this once, since it cannot be saved: ${messageOf(error)}`);
    });
  }

  function allowUnconfined(reason: string): Promise<void> {
    return (agreement ??= agreeToUnconfined(reason));
  }

  async function settleConfinement(): Promise<boolean> {
    const reason = await options.whyUnconfined();
    if (reason !== undefined) await allowUnconfined(reason);
    return reason === undefined;
  }

  function admit({ network, environment, ignoredFiles }: Access): Promise<Admission> {
    const request = { network, environment, ignoredFiles };
    const key = JSON.stringify(request);
    const admission = admissions.get(key) ?? decide(request);
    admissions.set(key, admission);
    return admission;
  }

  return {
    admit,
    allowUnconfined,
    allowsUnconfinedShell: (reason) => (shellAnswer ??= decideOnShell(reason)),
    settleConfinement,
  };
}

function unconfinedFault(reason: string): Fault {
  return new Fault(
    'unconfined',
    `The tests cannot be confined, so nothing ran. ${reason}`,
    'You can let them and model-written code run with your rights.',
    [{ kind: 'run-unconfined' }],
  );
}
