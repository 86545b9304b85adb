/** Registers the VS Code Elements that we use, and tells JSX their properties. */
import '@vscode-elements/elements/dist/vscode-button/index.js';
import '@vscode-elements/elements/dist/vscode-checkbox/index.js';
import '@vscode-elements/elements/dist/vscode-progress-bar/index.js';
import '@vscode-elements/elements/dist/vscode-textarea/index.js';
import '@vscode-elements/elements/dist/vscode-textfield/index.js';
import type { HTMLAttributes } from 'preact';

type Custom<
  Tag extends keyof HTMLElementTagNameMap,
  Property extends keyof HTMLElementTagNameMap[Tag],
> = HTMLAttributes<HTMLElementTagNameMap[Tag]> &
  Partial<Pick<HTMLElementTagNameMap[Tag], Property>>;

declare module 'preact' {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- JSX is extended in no other way.
  namespace JSX {
    interface IntrinsicElements {
      'vscode-button': Custom<'vscode-button', 'secondary' | 'disabled'>;
      'vscode-checkbox': Custom<'vscode-checkbox', 'checked'>;
      'vscode-progress-bar': Custom<'vscode-progress-bar', 'value' | 'indeterminate' | 'ariaLabel'>;
      'vscode-textarea': Custom<'vscode-textarea', 'value' | 'label' | 'placeholder'>;
      'vscode-textfield': Custom<'vscode-textfield', 'value' | 'label' | 'placeholder'>;
    }
  }
}
