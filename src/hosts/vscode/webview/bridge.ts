/** The page's one link to the extension, and what it remembers while it is hidden. */
import { useEffect, useState } from 'preact/hooks';
import type {
  ActionName,
  Actions,
  FromSidebar,
  SidebarState,
  Tab,
  ToSidebar,
} from '../protocol/sidebar';

type Saved = Record<string, unknown>;

interface Editor {
  postMessage(message: FromSidebar): void;
  getState(): Saved | undefined;
  setState(saved: Saved): void;
}

declare function acquireVsCodeApi(): Editor;

const editor = acquireVsCodeApi();
const waiting = new Map<number, (result: unknown) => void>();
const readers = new Set<{ key: string; notify: (value: unknown) => void }>();
let saved = editor.getState() ?? {};
// An earlier page's actions may still be under way, and their ids must not be taken for ours.
let lastId = Date.now();

/** Resolves with `undefined` if the action failed; the extension has then told the user why. */
export function act<Name extends ActionName>(
  name: Name,
  ...args: Parameters<Actions[Name]>
): Promise<ReturnType<Actions[Name]> | undefined> {
  const id = ++lastId;
  editor.postMessage({ type: 'action', id, name, args });
  return new Promise((resolve) => waiting.set(id, resolve as (result: unknown) => void));
}

export function connect(onState: (state: SidebarState) => void): void {
  let state: SidebarState | undefined;

  window.addEventListener('message', ({ data: message }: MessageEvent<ToSidebar>) => {
    switch (message.type) {
      case 'state':
        return onState((state = message.state));
      case 'change':
        return state && onState((state = { ...state, ...message.change }));
      case 'show':
        // A job's progress, questions and outcome are at the top.
        window.scrollTo({ top: 0 });
        return showTab(message.tab);
      case 'done':
        waiting.get(message.id)?.(message.result);
        waiting.delete(message.id);
    }
  });
  editor.postMessage({ type: 'ready' });
}

export function useTab(): Tab {
  return useSaved<Tab>('tab', 'solve')[0];
}

export function showTab(tab: Tab): void {
  save('tab', tab);
}

/** State that survives hiding the view and reloading the window. Its users share it by key. */
export function useSaved<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [, notify] = useState<unknown>(saved[key]);
  useEffect(() => {
    const reader = { key, notify };
    readers.add(reader);
    notify(saved[key]);
    return () => void readers.delete(reader);
  }, [key]);
  return [readSaved(key, initial), (value) => save(key, value)];
}

export function readSaved<Value>(key: string, initial: Value): Value {
  return key in saved ? (saved[key] as Value) : initial;
}

function save(key: string, value: unknown): void {
  saved = { ...saved, [key]: value };
  editor.setState(saved);
  for (const reader of readers) if (reader.key === key) reader.notify(value);
}
