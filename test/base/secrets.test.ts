import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { holdsSecret, isSecretPath, redactSecrets } from '../../src/base/secrets/secrets';

/** Made at run time, so that no scanner takes this file for a leak. */
const random = (length: number) =>
  createHash('sha512').update('seed').digest('base64').replace(/\W/g, '').slice(0, length);

describe('secrets', () => {
  it('knows secret files from code and templates about secrets', () => {
    const secret = [
      '.env',
      'api/.env.local',
      'tls/server.key',
      'id_rsa',
      '.aws/config',
      '.npmrc',
      'config/secrets.yml',
    ];
    const plain = [
      '.env.example',
      'src/secrets.ts',
      'src/env.py',
      'id_rsa.pub',
      'src/credentials/index.ts',
      'keys.json',
    ];
    assert.deepEqual([...secret, ...plain].filter(isSecretPath), secret);
  });

  for (const [before, value, after] of [
    ['use ', `ghp_${random(36)}`, ' here'],
    ['"', `sk-ant-${random(60)}`, '"'],
    ['id=', `AKIA${random(16).toUpperCase()}`, ''],
    ['postgres://shop:', 'Hunter2!x', '@db.shop.io/main'],
    ['const apiKey: string = "', random(32), '";'],
    ['DB_PASSWORD=', random(24), ''],
    ['"client_secret": "', createHash('md5').update('seed').digest('hex'), '"'],
    ['It fails with Bearer ', random(40), '.'],
    ['cookie ', `eyJ${random(30)}.eyJ${random(50)}.${random(43)}`, '.'],
    ['Authorization: Bearer ', random(40), ''],
  ]) {
    it(`redacts ${before}…`, () => {
      assert.equal(redactSecrets(before + value + after), `${before}[redacted]${after}`);
      assert.equal(holdsSecret(`${before}[redacted]${after}`), false);
    });
  }

  it('redacts a private key and keeps its lines', () => {
    const [begin, end] = ['BEGIN', 'END'].map((edge) => `-----${edge} RSA PRIVATE KEY-----`);
    for (const separator of ['\n', '\\n', '\\n" +\n  "']) {
      assert.equal(
        redactSecrets([begin, random(64), `${random(10)}==`, end].join(separator)),
        [begin, '[redacted]', '[redacted]', end].join(separator),
      );
    }
  });

  it('leaves ordinary code and test data alone', () => {
    const ordinary = [
      'const token = readTokenFromEnvironment2();',
      'password = settings.DATABASE_PASSWORD_V2',
      'secret_key = "this-is-only-a-test-secret"',
      'parseURL("https://user:pass@example.com"), "http://foo:bar@baz.com"',
      'postgres://postgres:postgres@localhost/test and redis://:${PASSWORD}@host',
      'const commit = "9fceb02d0ae598e95dc970b74767f19372d61af8";',
      '<div class="sk-folding-cube-spinner-wrapper-large-dark">',
      'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parse(pem);',
      'Send a Bearer authentication-header.',
      `//# sourceMappingURL=data:application/json;base64,eyJ${random(80)}`,
      'tokenizer: "Xenova/all-MiniLM-L6-v2"',
    ];
    assert.deepEqual(ordinary.filter(holdsSecret), []);
  });

  it('gets through long repetitive text', () => {
    for (const unit of [
      'a',
      'token',
      'token=',
      '://a:',
      'sk-',
      'eyJ',
      'Bearer ',
      '-----BEGIN PRIVATE KEY-----',
      ' ',
    ]) {
      assert.equal(holdsSecret(unit.repeat(500_000 / unit.length)), false);
    }
  });
});
