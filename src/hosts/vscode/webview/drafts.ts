import { useRef } from 'preact/hooks';
import { readSaved, useSaved } from './bridge';

/** Edits being typed, by id. They live apart from the library, so no change on disk takes one away. */
export interface Drafts<Draft> {
  readonly all: ReadonlyMap<string, Draft>;
  /** Keeps the draft that the id already has. */
  readonly open: (id: string, draft: Draft) => void;
  readonly change: (id: string, draft: Draft) => void;
  readonly close: (id: string) => void;
  /** Only such a draft takes the keyboard; one that is merely shown again does not. */
  readonly wasJustOpened: (id: string) => boolean;
}

export function useDrafts<Draft>(key: string): Drafts<Draft> {
  const [saved, setSaved] = useSaved<[string, Draft][]>(key, []);
  const justOpened = useRef<string | null>(null);
  // Another draft can be typed in while one is being saved.
  const latest = (): Map<string, Draft> => new Map(readSaved<[string, Draft][]>(key, []));
  const change = (id: string, draft: Draft): void => setSaved([...latest().set(id, draft)]);

  return {
    all: new Map(saved),
    open(id, draft) {
      justOpened.current = id;
      change(id, latest().get(id) ?? draft);
    },
    change,
    close: (id) => setSaved([...latest()].filter(([other]) => other !== id)),
    wasJustOpened: (id) => justOpened.current === id,
  };
}
