import type { ComponentChildren, VNode } from 'preact';
import { buttonsFor, buttonsForProblem, type RemedyButton } from '../protocol/buttons';
import type { Problem } from '../protocol/problem';
import type { Remedy } from '../protocol/values';
import { act } from './bridge';
import { Button, Icon, IconButton, type Tone } from './controls';
import { Prose } from './prose';

export const TONE_ICONS: Record<Tone, string> = {
  good: 'pass',
  warning: 'warning',
  bad: 'error',
  info: 'info',
  muted: 'circle-slash',
};

interface CalloutProps {
  tone: Tone;
  icon?: string;
  title?: string;
  text?: string;
  onDismiss?: () => unknown;
  children?: ComponentChildren;
}

export function Callout(props: CalloutProps): VNode {
  const { tone, icon = TONE_ICONS[tone], title, text, onDismiss, children } = props;
  return (
    <section
      class={`callout accent-${tone}`}
      role={tone === 'bad' ? 'alert' : 'status'}
      aria-label={title}
    >
      <div class="line">
        <Icon name={icon} tone={tone} />
        {title ? <h2 class="grow">{title}</h2> : <Message text={text ?? ''} />}
        {onDismiss && <IconButton icon="close" label="Dismiss" onClick={onDismiss} />}
      </div>
      {title && text && <Message text={text} />}
      {children}
    </section>
  );
}

/** A message may quote a long stretch of test output. It then scrolls, by keyboard too. */
function Message({ text }: { text: string }): VNode {
  const isLong = text.length > 600 || text.split('\n').length > 12;
  return (
    <p
      class={isLong ? 'message prose scrolling' : 'message prose'}
      tabIndex={isLong ? 0 : undefined}
    >
      <Prose text={text} />
    </p>
  );
}

export function ProblemCallout({
  problem,
  onDismiss,
  children,
}: {
  problem: Problem;
  onDismiss?: () => unknown;
  children?: ComponentChildren;
}): VNode {
  return (
    <Callout tone="bad" text={problem.message} onDismiss={onDismiss}>
      <Remedies problem={problem}>{children}</Remedies>
    </Callout>
  );
}

export function Remedies({
  problem,
  children,
}: {
  problem: Problem;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="buttons">
      {buttonsForProblem(problem).map((button, index) => (
        <Button key={button.title} secondary={index > 0} onClick={() => press(button)}>
          {button.title}
        </Button>
      ))}
      {children}
    </div>
  );
}

/** The buttons of a message that is no failure. */
export function Offers({ remedies = [] }: { remedies?: readonly Remedy[] }): VNode | null {
  if (remedies.length === 0) return null;
  return (
    <div class="buttons">
      {buttonsFor(remedies).map((button) => (
        <Button key={button.title} secondary onClick={() => press(button)}>
          {button.title}
        </Button>
      ))}
    </div>
  );
}

function press(button: RemedyButton): unknown {
  if (button.action === 'openSetting') return act('openSetting', button.setting);
  if (button.action === 'openFile') return act('openFile', { file: button.file });
  return act(button.action);
}

/** One line beside an icon. */
export function Note({
  tone,
  icon = TONE_ICONS[tone],
  children,
}: {
  tone: Tone;
  icon?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <div class="line">
      <Icon name={icon} tone={tone} />
      <div class="grow prose">{children}</div>
    </div>
  );
}

export function Notices({
  notices,
  remedies,
}: {
  notices: readonly string[];
  remedies: readonly Remedy[];
}): VNode {
  return (
    <>
      {[...new Set(notices)].map((text) => (
        <Note key={text} tone="info">
          <Prose text={text} />
        </Note>
      ))}
      <Offers remedies={remedies} />
    </>
  );
}

export function EmptyState({
  text,
  children,
}: {
  text: string;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="empty stack">
      <p>{text}</p>
      {children}
    </div>
  );
}
