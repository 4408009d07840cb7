import { useEffect, useEffectEvent } from 'react';
import type { WindowEvent } from '../main/api/context';
import { api } from './api';

const listeners = new Set<(event: WindowEvent) => unknown>();

void (async () => {
  for await (const event of await api.shell.events()) {
    const handled = Promise.allSettled([...listeners].map((listener) => listener(event)));
    if (event.type === 'closing') void handled.then(() => api.shell.readyToClose());
  }
})();

/** Listens to the main process while the component is mounted. The window waits for `closing` listeners. */
export function useWindowEvent<Type extends WindowEvent['type']>(
  type: Type,
  listener: (event: Extract<WindowEvent, { type: Type }>) => unknown,
): void {
  const listen = useEffectEvent((event: WindowEvent) =>
    event.type === type ? listener(event as Extract<WindowEvent, { type: Type }>) : undefined,
  );
  useEffect(() => {
    const subscription = (event: WindowEvent) => listen(event);
    listeners.add(subscription);
    return () => void listeners.delete(subscription);
  }, []);
}
