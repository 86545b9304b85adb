import './elements';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useSaved } from './bridge';

export type Tone = 'good' | 'warning' | 'bad' | 'info' | 'muted';

/** Return a promise to have further presses ignored until it settles. */
type Press = () => unknown;

export function Icon({ name, tone }: { name: string; tone?: Tone }): VNode {
  const spin = name === 'loading' ? 'codicon-modifier-spin' : '';
  return <span class={`codicon codicon-${name} ${spin} ${tone ?? ''}`} aria-hidden="true" />;
}

interface ButtonProps {
  secondary?: boolean;
  disabled?: boolean;
  title?: string;
  onClick: Press;
  children: string;
}

export function Button(props: ButtonProps): VNode {
  const { secondary, disabled = false, title, onClick, children } = props;
  const press = useOnePress(onClick);
  return (
    <vscode-button
      secondary={secondary}
      title={title}
      disabled={disabled}
      aria-disabled={disabled}
      onClick={disabled ? undefined : press}
      // The element presses itself on Space, but lets the page scroll too.
      onKeyDown={(event) => event.key === ' ' && event.preventDefault()}
    >
      {children}
    </vscode-button>
  );
}

interface IconButtonProps {
  icon: string;
  label: string;
  /** For a button that folds something. */
  expanded?: boolean;
  onClick: Press;
}

export function IconButton(props: IconButtonProps): VNode {
  const press = useOnePress(props.onClick);
  return (
    <button
      type="button"
      class="icon-button"
      title={props.label}
      aria-label={props.label}
      aria-expanded={props.expanded}
      onClick={press}
    >
      <Icon name={props.icon} />
    </button>
  );
}

export function Link(props: { title?: string; onClick: Press; children: string }): VNode {
  return (
    <button type="button" class="link" title={props.title} onClick={() => props.onClick()}>
      {props.children}
    </button>
  );
}

export function Tag({
  tone,
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children: string;
}): VNode {
  return (
    <span class={`tag accent-${tone ?? 'muted'}`} title={title}>
      {children}
    </span>
  );
}

interface DisclosureProps {
  /** Whether it is open is remembered under this name. */
  name: string;
  summary: ComponentChildren;
  startsOpen?: boolean;
  /** Its contents take the whole width, as rows do. */
  flush?: boolean;
  children: ComponentChildren;
}

export function Disclosure({
  name,
  summary,
  startsOpen = false,
  flush,
  children,
}: DisclosureProps): VNode {
  const [open, setOpen] = useSaved(`open ${name}`, startsOpen);
  return (
    <div class={flush ? 'disclosure flush' : 'disclosure'}>
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        <span>{summary}</span>
      </button>
      {open && <div class="stack tight">{children}</div>}
    </div>
  );
}

function useOnePress(onClick: Press): () => void {
  const [busy, setBusy] = useState(false);
  return () => {
    if (busy) return;
    setBusy(true);
    void Promise.resolve(onClick()).finally(() => setBusy(false));
  };
}
