const list = (text: string) => text.split(', ');

export interface Topic {
  tag: string;
  /** Narrower tags that go with it. */
  narrower: string[];
  author: string;
  things: string[];
  places: string[];
  people: string[];
  details: string[];
  /** The colours of its covers. */
  palette: string[];
}

export const TOPICS: Topic[] = [
  {
    tag: 'movie',
    narrower: list('classics, festivals, reviews'),
    author: 'The film desk',
    things: list(
      'silent comedies, the long take, midnight screenings, road movies, subtitles, film grain, the last reel',
    ),
    places: list(
      'in the back row, at the old Regal, in a festival queue, under the marquee, in the projection booth',
    ),
    people: list(
      'the projectionist, an usher, a retired editor, the woman at the box office, a film student',
    ),
    details: list(
      'the hum of the projector, the dust in the beam, the hush before the titles, a scratch on the print, the worn red seats',
    ),
    palette: list('#1d2440, #d9442e, #f3e6cf, #f0b03f'),
  },
  {
    tag: 'music',
    narrower: list('jazz, vinyl, reviews'),
    author: 'The music desk',
    things: list(
      'film scores, the cello, borrowed pianos, B-sides, field recordings, the second verse, brass bands',
    ),
    places: list(
      'in a church hall, at the record fair, in a cellar bar, beside the bandstand, in the rehearsal room',
    ),
    people: list('a piano tuner, the drummer, my first teacher, a sound engineer, the choir’s oldest alto'),
    details: list(
      'the crackle before the first note, the smell of rosin, a breath between phrases, the creak of a pedal, a pencilled fingering',
    ),
    palette: list('#32214f, #e9776a, #f8dfd0, #7b62b3'),
  },
  {
    tag: 'food',
    narrower: list('baking, recipes, Street Food'),
    author: 'The test kitchen',
    things: list(
      'sourdough, winter soup, market tomatoes, cast iron, pickled lemons, cold noodles, plum jam',
    ),
    places: list(
      'at the night market, in a borrowed kitchen, behind the bakery, at the corner stall, on the allotment',
    ),
    people: list('the baker, a fishmonger, my grandmother, the cook next door, a greengrocer'),
    details: list(
      'the steam on the window, a crust that sings as it cools, the smell of burnt sugar, flour on every handle, the last pinch of salt',
    ),
    palette: list('#c8402a, #f2b544, #fbeed7, #3f6b48'),
  },
  {
    tag: 'travel',
    narrower: list('walking, Street Food, 日本'),
    author: 'The travel desk',
    things: list(
      'night trains, the harbour ferry, paper maps, mountain passes, off-season islands, small stations',
    ),
    places: list(
      'on the last platform, at the end of the pier, in the dining car, above the tree line, in a shuttered resort',
    ),
    people: list('the conductor, a deckhand, our landlady, a postman, the only other passenger'),
    details: list(
      'the salt on the rail, a timetable faded by the sun, the light just before arrival, the rattle of the blinds, a wet map',
    ),
    palette: list('#14495c, #4fa3a5, #f4ead5, #ee8a4f'),
  },
  {
    tag: 'code',
    narrower: list('Redis, C++, C#, Getting Started'),
    author: 'The workshop',
    things: list('sorted sets, small functions, slow queries, error messages, the build, old laptops'),
    places: list(
      'at the whiteboard, in a code review, in the server room, on the train to work, at the kitchen table',
    ),
    people: list(
      'a reviewer, the newest colleague, our database administrator, a tester, the previous maintainer',
    ),
    details: list(
      'a comment left years ago, the one failing test, the whine of the fan, a name that finally fits, a very short diff',
    ),
    palette: list('#16211f, #2f7f68, #dfeadd, #c9d94e'),
  },
  {
    tag: 'books',
    narrower: list('classics, reviews, typography'),
    author: 'The reading room',
    things: list('marginal notes, short novels, second-hand shops, red ink, first sentences, the index'),
    places: list(
      'in the stacks, at a house sale, in the bindery, on the top deck of the bus, by the returns trolley',
    ),
    people: list('a librarian, the bookseller, a translator, an old proofreader, my neighbour'),
    details: list(
      'a ticket left as a bookmark, the smell of old glue, a stranger’s underlining, the bite of the type, an uncut page',
    ),
    palette: list('#7a2630, #d9a679, #f5ecdf, #2c3a4f'),
  },
];
