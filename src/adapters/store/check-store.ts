import * as z from 'zod';
import type { Checks, CheckStore } from '../../engine/consult/port';
import { openLocalRecord } from './local-record';
import { decodeBytes, versionedFormat } from './versioned';

const NONE: Checks = { reds: [], recovery: null };

/** Only we write the file, so this checks the outline and trusts the rest. */
const outline = z.object({
  reds: z.array(z.object({ at: z.string(), patch: z.array(z.object({ path: z.string() })) })),
  recovery: z.object({ at: z.string(), brief: z.object({}), contrast: z.object({}) }).nullable(),
});

const FORMAT = versionedFormat({
  maxBytes: 32 * 2 ** 20,
  read: (file) => (outline.safeParse(file).success ? (decodeBytes(file) as Checks) : undefined),
  damaged: 'This is no list of checks. Delete it.',
});

export function openCheckStore({ root }: { root: string }): CheckStore {
  return openLocalRecord({ root, name: 'checks', format: FORMAT, empty: NONE });
}
