/** `<priority>1 time host app process id data`, where a quoted value in the data may hold `\]` and `\"`. */
const RFC_5424 = /^<\d{1,3}>1 (?:\S+ ){5}(?:-|(?:\[(?:"(?:\\.|[^"\\])*"|[^"\]])*\])+)(?: |$)/;

/** `<priority>time host tag:`, as it is really sent: the time in either form, and perhaps no host or no colon. */
const RFC_3164 =
  /^<\d{1,3}>(?:(?:[A-Z][a-z]{2} [ \d]?\d [\d:]{8}|\d{4}-\d\d-\d\dT\S+) (?:(?:\S+ )??\S*[^\s:]: |\S+ \S+ )?)?/;

/** The log line in a syslog message. The header's time is dropped: the line has its own. */
export function contentOf(message: string): string {
  const header = RFC_5424.exec(message) ?? RFC_3164.exec(message);
  // Trimming also takes the byte order mark that RFC 5424 allows.
  return message.slice(header?.[0].length).trim();
}
