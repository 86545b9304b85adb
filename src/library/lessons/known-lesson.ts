/** What to say when a person adds a lesson that the library has. Adding never changes that one. */
import { Fault } from '../../base/fault';
import type { Remedy } from '../../base/remedy';
import type { LessonContent, LessonEdit, LessonReport } from './lesson';

const STATUSES = { approved: 'approved', trial: 'on trial', retired: 'retired' };

/** Returns only if the known lesson is all that was asked for. */
export function refuseToChange(known: LessonReport, wanted: LessonContent): void {
  const fresh = wanted.paths.filter((path) => !known.paths.includes(path));
  const hasOtherPaths = fresh.length > 0 || known.paths.some((one) => !wanted.paths.includes(one));
  const edit: LessonEdit = {
    ...(hasOtherPaths && { paths: wanted.paths }),
    ...(wanted.domain && wanted.domain !== known.domain && { domain: wanted.domain }),
    ...(wanted.status !== known.status && { status: wanted.status }),
  };
  if (Object.keys(edit).length === 0) return;

  const { id } = known;
  const remedies: Remedy[] = [{ kind: 'edit-lesson', id, how: 'replace', edit }];
  if (fresh.length > 0 && known.paths.length > 0) {
    const paths = [...known.paths, ...fresh];
    remedies.unshift({ kind: 'edit-lesson', id, how: 'widen', edit: { paths } });
  }
  throw new Fault(
    'usage',
    `The library has this lesson already. ${describeScope(known)}`,
    'Nothing was changed.',
    remedies,
  );
}

export function describeScope({ status, domain, paths }: LessonReport): string {
  const where =
    paths.length > 0 ? `to ${paths.map((path) => `\`${path}\``).join(', ')}` : 'everywhere';
  return `It is ${STATUSES[status]}${domain ? `, in the domain "${domain}",` : ''} and applies ${where}.`;
}
