import * as z from 'zod';
import { Fault } from '../../base/fault';
import { listSome } from '../../base/text/text';
import type { Withholding } from '../../workspace/slots/slot';
import type { Access } from '../access/access';

/** Something of the user's that a test fails or skips without. */
export interface Need {
  readonly id: string;
  readonly status: 'failed' | 'skipped';
  readonly lacks: Access;
  /** A run showed it. Otherwise the test may go the same way for the user, who alone can tell. */
  readonly isProven: boolean;
}

const names = z.array(z.string());

export const needSchema: z.ZodType<Need> = z.object({
  id: z.string(),
  status: z.enum(['failed', 'skipped']),
  lacks: z.object({ network: z.boolean(), environment: names, ignoredFiles: names }),
  isProven: z.boolean(),
});

export function accessTo({ files, variables }: Withholding): Access {
  return { network: false, ignoredFiles: files, environment: variables };
}

export function describeLack({ network, ignoredFiles, environment }: Access): string {
  const variables = environment.map((name) => `the variable ${name}`);
  return listSome([...ignoredFiles, ...variables, ...(network ? ['the network'] : [])]);
}

const WAY_ON =
  'To leave these unchecked, name the test to fix instead, or refuse when you are asked.';

/** With no `needs`, the suite cannot start. */
export function lackFault(lacks: Access, needs: readonly Need[]): Fault {
  const { ignoredFiles, environment } = lacks;
  const settings = [
    ...(ignoredFiles.length > 0 ? ['"tests.ignoredFiles"'] : []),
    ...(environment.length > 0 ? ['"tests.environment"'] : []),
  ].join(' and ');
  const fix = [
    ...(needs.some(({ isProven }) => !isProven)
      ? ['If a test fails for you too, give its full name in the task or as a target.']
      : []),
    ...(needs.length > 0 ? [WAY_ON] : []),
    `To be asked, name it under ${settings} in .grpo/config.json.`,
  ];

  return new Fault(
    'tests',
    `The tests read ${describeLack(lacks)}, and ${effectOn(needs)}. It may be private, so their copy of your project gets it only if you allow that.`,
    fix.join(' '),
    [
      {
        kind: 'allow',
        ignoredFiles: ignoredFiles.slice(0, 3),
        environment: environment.slice(0, 3),
      },
    ],
  );
}

function effectOn(needs: readonly Need[]): string {
  const effects = (['failed', 'skipped'] as const).flatMap((status) => {
    const ids = needs.filter((need) => need.status === status).map(({ id }) => id);
    const verb = status === 'failed' ? 'fail' : 'are skipped';
    return ids.length > 0 ? [`these ${verb} without it: ${listSome(ids)}`] : [];
  });
  return effects.join(', and ') || 'they cannot start without it';
}
