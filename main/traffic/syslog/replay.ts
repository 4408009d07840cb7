import { nowInSeconds } from '../../../common/days';
import { checksumOf, witnessAfter } from '../files/log-record';
import type { History, Place } from '../history';
import type { Request } from '../request';

/** A log that is imported while the listener runs is known to it within this time. */
const RELOAD_MS = 2000;
/** If Redis hangs, messages past this many are counted unchecked. */
const MOST_HELD = 50_000;

/**
 * A relay that forwards a file starts at its first line, though the file may have been imported. This passes on only
 * the messages that are no lines of an imported log.
 */
export function createReplayFilter(history: History, onNew: (request: Request) => void) {
  /** The messages that wait for their day to be loaded. */
  let held: [line: string, request: Request][] | undefined;
  let loading = Promise.resolve();
  let [failed, known] = [false, 0];
  let expected: Place | undefined;
  /** Once two witnesses have come in turn, the lines up to the next are taken to be the log's too. */
  let credit = 0;

  function isReplayed(line: string): boolean {
    const place = history.placeOf(checksumOf(line));
    if (!place) return credit-- > 0;
    const { record, position } = place;
    const inTurn = record === expected?.record && position === expected.position;
    // One line alone may be chance, as a health check of two servers is, unless a log begins with it.
    const replayed = inTurn || position === 1 || credit > 0;
    expected = { record, position: witnessAfter(record, position) };
    credit = replayed ? expected.position - position - 1 : 0;
    return replayed;
  }

  function load(time: number) {
    loading = history
      .load(time)
      .catch(() => (failed = true))
      .then(() => {
        const released = held ?? [];
        held = undefined;
        for (const message of released) add(...message);
      });
  }

  function add(line: string, request: Request): void {
    if (held && held.length < MOST_HELD) return void held.push([line, request]);
    if (!held && !failed && history.hasLogs(request.time) === undefined) {
      held = [[line, request]];
      load(request.time);
    } else if (history.hasLogs(request.time) && isReplayed(line)) known++;
    else onNew(request);
  }

  /** Today is loaded ahead, so that live requests are never held. */
  async function refresh(): Promise<void> {
    const now = nowInSeconds();
    history.unload(now);
    failed = await history.load(now).then(
      () => false,
      () => true,
    );
  }
  const timer = setInterval(() => void refresh(), RELOAD_MS).unref();

  return {
    add,
    refresh,
    held: () => held?.length ?? 0,
    /** How many messages were left out. */
    known: () => known,
    /** Passes on what is still held. */
    async close(): Promise<void> {
      clearInterval(timer);
      while (held) await loading;
    },
  };
}
