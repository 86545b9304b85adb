import './elements';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

interface FieldProps {
  label: string;
  value: string;
  placeholder?: string;
  onInput: (value: string) => void;
}

/** The element offers no way to style its inner text area. This one grows with its text. */
const GROWING = {
  fieldSizing: 'content',
  minHeight: '56px',
  maxHeight: '40vh',
  padding: '4px 5px',
};

export function TextArea({
  label,
  value,
  placeholder,
  onInput,
  focused,
}: FieldProps & { focused?: boolean }): VNode {
  const element = useRef<HTMLElementTagNameMap['vscode-textarea']>(null);
  useEffect(() => {
    const area = element.current;
    void area?.updateComplete.then(() => {
      Object.assign(area.wrappedElement.style, GROWING);
      // A form can be drawn anew by a change on disk, while the user types in an editor.
      if (focused && document.hasFocus()) area.focus();
    });
  }, [focused]);

  return (
    <vscode-textarea
      ref={element}
      label={label}
      value={value}
      placeholder={placeholder}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}

export function TextField({ label, value, placeholder, onInput }: FieldProps): VNode {
  return (
    <div class="field">
      <span class="muted" aria-hidden="true">
        {label}
      </span>
      <vscode-textfield
        label={label}
        value={value}
        placeholder={placeholder}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </div>
  );
}

export function SearchField({ label, value, onInput }: FieldProps): VNode {
  return (
    <vscode-textfield
      class="grow"
      label={label}
      placeholder={label}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
      onKeyDown={(event) => event.key === 'Escape' && onInput('')}
    />
  );
}

interface SelectProps {
  label: string;
  /** Empty for all of the options. */
  value: string;
  options: readonly string[];
  onChange: (value: string) => void;
}

/** The browser's own, as VS Code's is: its list can reach beyond a narrow view. */
export function Select({ label, value, options, onChange }: SelectProps): VNode {
  return (
    <label class="field">
      <span class="muted">{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        <option value="">all</option>
        {options.map((option) => (
          <option key={option} value={option}>
            {option}
          </option>
        ))}
      </select>
    </label>
  );
}

interface FormProps {
  /** While this holds, its fields take no typing, and keep the focus. */
  isFrozen?: () => boolean;
  label: string;
  onSubmit: () => unknown;
  onEscape?: () => void;
  children: ComponentChildren;
}

/** Ctrl+Enter or ⌘Enter submits, as in the Source Control view. */
export function Form({ label, onSubmit, onEscape, isFrozen, children }: FormProps): VNode {
  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === 'Escape') onEscape?.();
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) onSubmit();
  }

  return (
    <div
      role="form"
      aria-label={label}
      class="stack"
      onKeyDown={onKeyDown}
      onBeforeInput={(event) => isFrozen?.() && event.preventDefault()}
    >
      {children}
    </div>
  );
}

export const SUBMIT_KEYS = navigator.userAgent.includes('Mac') ? '⌘Enter' : 'Ctrl+Enter';

/** Splits at commas, but not at those inside a glob's braces. */
export function splitPaths(text: string): string[] {
  return text
    .split(/,(?![^{]*\})/)
    .map((path) => path.trim())
    .filter(Boolean);
}
