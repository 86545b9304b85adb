/** Parent to child, once. It goes over their channel, since arguments would show the token to all. */
export interface Start {
  readonly runtimeFolder: string;
  readonly weightsPath: string;
  readonly token: string;
  /** The most to allot. The model's own limit may be lower. */
  readonly window: number;
  readonly threads?: number;
}

/** Child to parent, once. */
export type Started =
  | { readonly kind: 'listening'; readonly port: number; readonly window: number }
  | { readonly kind: 'failed'; readonly message: string };
