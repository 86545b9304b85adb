/** A named function, method, class, type or top-level constant in a source file. */
export interface Definition {
  readonly name: string;
  readonly kind: 'function' | 'class' | 'type' | 'constant';
  /** The class or type that a method belongs to. */
  readonly parent?: string;
  /** Lines count from 1. `startLine` includes decorators and `export`, but not the comment above. */
  readonly startLine: number;
  readonly endLine: number;
  /** Where the comment above it starts; `startLine` when it has none. */
  readonly commentLine: number;
  /** The last line of its signature, or of its docstring where the language keeps that inside. */
  readonly headEndLine: number;
}
