import { expect, test } from 'vitest';
import { listUsers } from '../../main/accounts/directory';
import { authenticate, createToken, signIn } from '../../main/accounts/sign-in';
import { addUser, deleteUser, resetPassword, revokeTokens, setUserDisabled } from '../../main/accounts/users';
import { createLink } from '../../main/links/create';
import { listLinks } from '../../main/links/list';
import { useDatabase } from '../support/database';

const fixture = useDatabase();
const [email, password, client] = ['a@example.com', 'a password', '203.0.113.9'];

test('an address is unique without regard to case, also when it is added twice at once', async () => {
  const { database } = fixture;
  const outcomes = await Promise.allSettled(
    [email, 'A@Example.com', ' A@EXAMPLE.COM'].map((one) => addUser(database, one, password)),
  );
  expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
  expect(await listUsers(database)).toHaveLength(1);
});

test('a user typed by hand holds their address, and can be given a password', async () => {
  const { database } = fixture;
  await database.redis.hset(database.keys.user('1'), { email: 'A@example.com', password, team: 'kept' });
  await expect(addUser(database, email, password)).rejects.toMatchObject({ code: 'conflict' });
  await expect(signIn(database, email, password, client)).rejects.toMatchObject({ code: 'unauthorized' });
  await resetPassword(database, email, password);
  expect(await authenticate(database, (await signIn(database, email, password, client)).token)).toMatchObject(
    { id: '1' },
  );
  expect(await database.redis.hget(database.keys.user('1'), 'team')).toBe('kept');
});

test('passwords are salted, and neither they nor tokens are stored readable', async () => {
  const { database } = fixture;
  const { redis, keys } = database;
  const [first, second] = await Promise.all([
    addUser(database, email, password),
    addUser(database, 'b@example.com', password),
  ]);
  const hashes = await Promise.all([first, second].map(({ id }) => redis.hget(keys.user(id), 'password')));
  expect(hashes[0]).toMatch(/^\$scrypt\$/);
  expect(hashes[0]).not.toBe(hashes[1]);
  const { token } = await signIn(database, email, password, client);
  const stored = await redis.zrange(keys.userTokens(first.id), '0', '-1');
  expect(stored).toEqual([expect.stringMatching(/^[0-9a-f]{64}$/)]);
  await expect(authenticate(database, `${token.split('.')[0]}.${stored[0]}`)).rejects.toThrow('Sign in');
});

test.each(
  Object.entries({
    'a new password': () => resetPassword(fixture.database, email, 'another password'),
    disabling: () =>
      setUserDisabled(fixture.database, email, true).then(() =>
        setUserDisabled(fixture.database, email, false),
      ),
    revoking: () => revokeTokens(fixture.database, email),
    deleting: () => deleteUser(fixture.database, email),
  }),
)('%s ends a token', async (_, change) => {
  await addUser(fixture.database, email, password);
  const { token } = await signIn(fixture.database, email, password, client);
  await change();
  await expect(authenticate(fixture.database, token)).rejects.toMatchObject({ code: 'unauthorized' });
});

test("a deleted user's links stay, and do not pass to a new user with that address", async () => {
  const { database } = fixture;
  await createLink(database, {
    url: 'https://example.com/',
    owner: await addUser(database, email, password),
  });
  await deleteUser(database, email);
  await addUser(database, email, password);
  expect([(await listLinks(database)).total, (await listLinks(database, { owner: email })).total]).toEqual([
    1, 0,
  ]);
});

test('an operator makes a token for a user with no password, but not for a disabled one', async () => {
  const { database } = fixture;
  await database.redis.hset(database.keys.user('1'), { email });
  expect(await authenticate(database, (await createToken(database, email)).token)).toMatchObject({ id: '1' });
  await setUserDisabled(database, email, true);
  await expect(createToken(database, email)).rejects.toThrow('is disabled');
});
