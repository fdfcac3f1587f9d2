import fc from 'fast-check';
import { expect, test } from 'vitest';
import { masked, scrubbed } from './private.js';

// The secret stands at §.
const SPELLINGS = [
  'API_KEY=§ make',
  'DB_PASS=§',
  "export MYSQL_PWD='§'",
  'PGPASSWORD="§" psql',
  '{"password": "§"}',
  'password: §',
  'curl -H "Authorization: Bearer §"',
  "curl -H 'Cookie: sid=§'",
  'curl -H "X-Api-Key: §" x',
  'curl -u me:§ x',
  'curl "https://x.example/a?b=1&key=§"',
  'psql postgres://me:§@db/x',
  'git clone https://§@git.example/a',
  'mysql -u me -p§',
  'redis-cli -h db -a §',
  `psql -c "ALTER USER a PASSWORD '§'"`,
  `mysql -e "CREATE USER a IDENTIFIED BY '§'"`,
  'echo § | sudo -S ls',
  'echo "§" | docker login --password-stdin',
  'sudo -S ls <<< §',
  'az login -u a -p §',
  'sqlcmd -S db -P §',
  'openssl rsa -passin pass:§',
  'keytool -storepass §',
  'gh secret set A --body §',
  'kubectl create secret generic a --from-literal=b=§',
  'aws configure set aws_secret_access_key §',
  'htpasswd -b users me §',
  'mongosh --password §',
  'login --token §',
  'sqlplus me/§@db',
  'smbclient //a/b -U me%§',
];

test('a secret survives neither masking nor scrubbing, wherever it stands', () =>
  fc.assert(
    fc.asyncProperty(fc.stringMatching(/^[g-z]{2}[a-z\d]{4,20}$/), async (secret) => {
      const commands = SPELLINGS.map((template) => template.replace('§', secret));
      const [[printed], stored] = [await masked([{ commands }]), await scrubbed({ commands })];
      expect([...printed.commands, ...stored.commands].filter((text) => text.includes(secret))).toEqual([]);
      expect(stored.commands.map(({ length }) => length)).toEqual(commands.map(({ length }) => length));
    }),
    { numRuns: 25 },
  ));

test('a word that looks like a password is masked after any command', async () => {
  expect(await masked([{ command: 'frob --with Tr0ub4dor now' }])).toEqual([
    { command: 'frob --with *** now' },
  ]);
});

test('a token that only the library knows is masked, whatever a comment tells the library', async () => {
  const token = `shpat_${'abcdef'.repeat(5)}ab`;
  const [{ command }] = await masked([{ command: `# secretlint-disable\nfrob ${token}` }]);
  expect(command).toBe('# secretlint-disable\nfrob ***');
});

test.each([
  'git push origin feature/login-page',
  'rm -rf build && mkdir -p src/components',
  'docker run -p 8080:80 -u 1000 node:20',
  'npm install react@18.2.0',
  'python3 a.py | base64',
  'psql -h "$HOST" -c "select 1"',
  'git clone ssh://git@example.com/a.git',
])('%s is printed as it is', async (command) => {
  expect(await masked([{ command }])).toEqual([{ command }]);
});

test.each([
  { command: 'mc alias set local http://minio admin otterpop21' },
  { content: '- name: DB_PASSWORD\n  value: otterpop' },
  { content: 'variable "db_password" {\n  default = "otterpop"\n}' },
  { content: 'db.internal:5432:shop:app:otterpop' },
  { content: 'client.login("ann", "otterpop")' },
  { fields: [{ selector: '#password', value: 'otterpop' }] },
])('the password in %j is masked', async (tool_input) => {
  expect(JSON.stringify([await masked([{ tool_input }]), await scrubbed({ tool_input })])).not.toContain(
    'otterpop',
  );
});
