// Generated prose. A pattern's slots, such as {thing}, are filled from the topic.
import { calloutHtml } from '../../common/blocks/stored-html';
import type { Random } from '../../common/seeded-random';
import type { Topic } from './topics';

const lines = (text: string) => text.trim().split(/\n\s*/);

const TITLES = lines(`In praise of {thing}
  What I learned from {thing}
  Notes on {thing}
  A year with {thing}
  Coming back to {thing}
  The trouble with {thing}
  A short history of {thing}
  Making time for {thing}
  Second thoughts on {thing}
  A beginner’s guide to {thing}
  The case for {thing}
  One evening with {thing}
  What nobody tells you about {thing}
  How I stopped worrying about {thing}`);

const SUMMARIES = lines(`What {person} taught me about {thing}, {place}.
  It began {place}, with {detail}, and took {span} to understand.
  {Span} of paying attention to {thing}, and to {detail}.
  {Person} had doubts about {thing}. After {span}, so did I.
  A few things that I noticed {place}, starting with {detail}.
  On {thing}, {detail}, and advice from {person}.
  I went looking for {thing} and found {person} instead, {time}.
  Why it was worth spending {span} {place}.`);

const HEADINGS = lines(`Where it started
  A second opinion
  What went wrong
  The slow part
  Small corrections
  Trying again
  What I would keep
  The other side of it`);

const SENTENCES = lines(`I first paid attention to {thing} {place}, {time}.
  It was {person} who pointed out {detail}, {place}.
  {Time}, there was nobody {place} but {person}.
  What stays with me after {span} {place} is {detail}.
  Ask {person} about {thing} and you will lose {span}.
  Nothing that I had read about {thing} mentioned {detail}, let alone {person}.
  For {span} I kept a notebook on {thing}, most of it written {place}.
  Why should {detail} matter so much to {person}, {time} of all times?
  {Person} disagreed, and sent me off to spend {span} on {thing}.
  You can learn more about {thing} {place} than from {span} of reading.
  The plan was to give {span} to {thing} and be finished {time}.
  Then came {detail}, {time}, and I forgot all about {thing}.
  We argued about {thing} {place} until {person} asked us to leave.
  There is no shortcut to {thing}, as {person} reminded me {time}.
  I had expected to be bored {place}; I had not reckoned with {detail}, or with {person}.
  Most people give up on {thing} after {span}, usually {time}.
  If I had to explain {thing} to {person}, I would begin with {detail}.
  {Place}, {time}, even {detail} seems to mean something.
  My mistake, according to {person}, was to hurry {thing} for {span}.
  It took {span} before I could think of {thing} without thinking of {detail}.
  Someone had left a note {place} about {thing}, and I suspect {person}.
  None of this would surprise {person}, who once spent {span} {place}.
  I went back {time} to look for {detail}, and ended up talking about {thing}.
  The fashion for {thing} will pass, says {person}, within {span}.
  Take away {detail} and what is left of {thing}, {time}?
  By then I had tried {thing} {place}, twice, with {person} watching.
  A little patience with {thing} goes a long way {place}, especially {time}.
  Photographs taken {place} never catch {detail}, not even {time}.
  I owe {person} an apology, and {span}, for what I once said about {thing}.
  Start with {thing}, allow {span}, and do not be put off by {detail}.
  Nobody {place} could tell me who first cared about {thing}, though {person} had a theory.
  That changed {time}, when {person} showed me another way to think about {thing}.
  Compared with {detail}, {span} of theory about {thing} counted for little.
  These days I save {thing} for when I am {place}, or for when {person} calls.
  Perhaps {person} was right, and {span} is too short to judge {thing}.
  I still look for {detail} whenever I am {place}, and {time} I found it.
  The cost was {span} and some pride, which {person} called a fair price for {thing}.
  Good advice on {thing} is rare, and mine came {place}, in return for {span} of errands.
  Half of what I believed about {thing} did not survive {span} with {person}.
  Still, I would trade {span} anywhere else for {detail}, {place}.`);

const COMMENTS = lines(`This took me straight back to {span} that I spent {place}, with {person}. Thank you.
  I heard the same about {thing} from {person}, {time}.
  Lovely piece. Would you write about {thing} next? I have been at it for {span}, mostly {place}.
  Not sure that I agree on {thing}, but you are right about {detail}. I noticed it {time}.
  I read this {place}, {time}, and sent it to {person}.
  After {span} with {thing}, I can only add: look out for {detail}.`);

const REPLIES = lines(`Thank you. We will put that to {person}, next time we are {place}.
  A fair point. There is more to come on {thing}, in {span} or so.`);

const TIMES = lines(`on a wet afternoon
  early one Sunday
  in the middle of February
  long after closing time
  on the first warm day
  late last autumn
  just before dawn
  on a public holiday`);
const SPANS = [
  'a week',
  'a whole winter',
  'three days',
  'a fortnight',
  'most of a year',
  'an evening',
  'six months',
];

const capitalised = (text: string) => text.replace(/^./, (letter) => letter.toUpperCase());

/** A writer that never gives the same title or sentence twice. */
export function createWriter(random: Random) {
  const written = new Set<string>();

  function fill(pattern: string, { things, places, people, details }: Topic): string {
    const slots: Partial<Record<string, string[]>> = {
      thing: things,
      place: places,
      person: people,
      detail: details,
      time: TIMES,
      span: SPANS,
    };
    return pattern.replace(/\{(\w+)\}/g, (_, slot: string) => {
      const choice = random.pick(slots[slot.toLowerCase()] ?? []);
      return slot in slots ? choice : capitalised(choice);
    });
  }

  function fresh(patterns: string[], topic: Topic): string {
    let text;
    do text = fill(random.pick(patterns), topic);
    while (written.has(text));
    written.add(text);
    return text;
  }

  const turns = new Map<string[], number>();
  /** Patterns take turns, so that neighbours in a list differ. */
  function nextOf(patterns: string[]): string {
    const turn = turns.get(patterns) ?? 0;
    turns.set(patterns, turn + 1);
    return patterns[turn % patterns.length] ?? '';
  }

  function headline(topic: Topic) {
    const title = fresh([nextOf(TITLES)], topic);
    return { title, subject: topic.things.find((thing) => title.endsWith(thing)) ?? '' };
  }

  /** Gives each item once, in a random order. */
  function deckOf(items: string[]): () => string[] {
    const left = [...items];
    return () => left.splice(random.integer(0, left.length - 1), 1);
  }

  /** At most 12 blocks, so that no pattern is needed twice. */
  function body(topic: Topic, blocks: number): string {
    const drawSentence = deckOf(SENTENCES);
    const drawHeading = deckOf(HEADINGS);
    const sentence = () => fresh(drawSentence(), topic);
    const paragraph = (length: number) => `<p>${Array.from({ length }, sentence).join(' ')}</p>`;
    function block(index: number): string {
      if (index % 4 === 2) return `<h2>${drawHeading().join('')}</h2>`;
      if (index === 4) return `<blockquote>${paragraph(1)}</blockquote>`;
      if (index === 8)
        return `<ul>${Array.from({ length: 3 }, () => `<li>${sentence()}</li>`).join('')}</ul>`;
      if (index === 9) return calloutHtml(paragraph(1), 'tip');
      return paragraph(random.integer(3, 5));
    }
    return [...Array.from({ length: blocks }, (_, index) => block(index)), paragraph(3)].join('\n');
  }

  return {
    headline,
    summary: (topic: Topic) => fresh([nextOf(SUMMARIES)], topic),
    comment: (topic: Topic) => fresh(COMMENTS, topic),
    reply: (topic: Topic) => fresh(REPLIES, topic),
    body,
  };
}

export type Writer = ReturnType<typeof createWriter>;
