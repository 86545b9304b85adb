import type { VNode } from 'preact';
import type { Run } from '../../protocol/values';
import { Disclosure } from '../controls';
import { Diff } from '../job/output';
import { Prose } from '../prose';

/** What the user needs in order to decide on the winner. */
export function Winner({ run: { winner, candidates, selection } }: { run: Run }): VNode | null {
  const won = candidates[winner ?? -1];
  if (!won) return null;
  const disagreements = selection?.disagreements.map(({ message }) => message);

  return (
    <>
      <Sentences title="Its summary" sentences={won.summary ? [won.summary] : []} />
      <Sentences title="Against it" sentences={won.objections} />
      <Sentences title="Why it won" sentences={selection?.reasons} />
      <Sentences title="Where the candidates disagree" sentences={disagreements} />
      <Disclosure name="winner's change" summary="The winner's change" startsOpen>
        <Diff label="The winner's change" diff={won.diff} />
      </Disclosure>
    </>
  );
}

function Sentences(props: { title: string; sentences?: readonly string[] }): VNode | null {
  const { title, sentences = [] } = props;
  if (sentences.length === 0) return null;
  return (
    <Disclosure name={title} summary={title} startsOpen>
      {sentences.map((sentence) => (
        <p key={sentence} class="prose">
          <Prose text={sentence} />
        </p>
      ))}
    </Disclosure>
  );
}
