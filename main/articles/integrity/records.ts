// The faults in an article's comments and revisions, and in the queue of comments that wait.
import {
  asideKey,
  hasField,
  hasScore,
  unreadableRecord,
  type Fault,
  type FoundKey,
} from '../../keyspace/integrity/fault';
import type { Database } from '../../redis/database';
import { scanHash, scanSorted } from '../../redis/scan';
import { commentFormat, parsePendingMember, pendingMember } from '../comments';
import { unlessWrongType } from '../header';
import { revisionFormat } from '../revisions';
import { articleRepair } from './headers';

const SET_ASIDE = 'Move it to a key that starts with set_aside.';

export async function revisionFaults({ redis }: Database, { key }: FoundKey): Promise<Fault[]> {
  return (await redis.lrange(key, 0, -1)).flatMap((json, at) => {
    const reading = revisionFormat.readJson(json);
    if (!reading.problem) return [];
    return unreadableRecord(reading, {
      key,
      message: `It is number ${at + 1}, from the newest.`,
      evidence: [[['LINDEX', key, at], json]],
      repair: {
        plan: SET_ASIDE,
        writes: [
          ['RPUSH', asideKey(key), json],
          ['LREM', key, 1, json],
        ],
      },
    });
  });
}

export async function commentFaults(
  database: Database,
  { key, parts: [article = ''] }: FoundKey,
): Promise<Fault[]> {
  const queue = database.keys.articlePendingComments();
  const faults: Fault[] = [];
  for await (const entries of scanHash(database, key)) {
    if (entries.length === 0) continue;
    const members = entries.map(([id]) => pendingMember(article, id));
    const places = await database.redis.zmscore(queue, members).catch(unlessWrongType);
    for (const [at, [id, json]] of entries.entries()) {
      const member = pendingMember(article, id);
      const reading = commentFormat.readJson(json);
      const evidence = [hasField(key, id, json)];
      if (reading.problem) {
        const repair = articleRepair(database, article, SET_ASIDE, [
          ['HSET', asideKey(key), id, json],
          ['HDEL', key, id],
        ]);
        faults.push(unreadableRecord(reading, { key, evidence, repair, message: `Its id is ${id}.` }));
      } else if (places && reading.value.approved === (places[at] != null)) {
        const { approved, date } = reading.value;
        faults.push({
          kind: 'index-mismatch',
          key,
          message: `The comment ${id} is ${approved ? 'approved, and still' : 'neither approved nor'} in the queue.`,
          // A comment and its place change together, so the comment is read before and after it.
          evidence: [...evidence, hasScore(queue, member, places[at]), ...evidence],
          repair: approved
            ? articleRepair(database, article, 'Take it out of the queue.', [['ZREM', queue, member]])
            : { plan: 'Put it in the queue.', writes: [['ZADD', queue, date, member]] },
        });
      }
    }
  }
  return faults;
}

export async function queueFaults(database: Database, { key }: FoundKey): Promise<Fault[]> {
  async function faultOf([member, score]: [string, string]): Promise<Fault[]> {
    const comment = parsePendingMember(member);
    const comments = database.keys.articleComments(comment?.articleId ?? '');
    if (comment && (await database.redis.hexists(comments, comment.id).catch(unlessWrongType)) !== 0)
      return [];
    return [
      {
        kind: 'dangling-id',
        key,
        message: `It lists ${member.slice(0, 120)}, which is no comment.`,
        evidence: [...(comment ? [hasField(comments, comment.id, null)] : []), hasScore(key, member, score)],
        repair: { plan: 'Take it out of the queue.', writes: [['ZREM', key, member]] },
      },
    ];
  }
  const faults: Fault[] = [];
  for await (const entries of scanSorted(database, key))
    faults.push(...(await Promise.all(entries.map(faultOf))).flat());
  return faults;
}
