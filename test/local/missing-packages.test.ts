import { expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { requirePackages } from '../../src/local/servers/programs.js';
import { temporaryFolder } from '../support/servers.js';

test('the installed command names what to install', () => {
  const packages = ['one', 'two', 'three'].map((name) => ({
    apt: name,
    brew: name,
    find: () => (name === 'two' ? '/bin/two' : undefined),
  }));
  expect(() => requirePackages(packages)).toThrow(/Cannot find one and three .* install one three$/);
});

test.each([
  ['brew', 'brew install brewed'],
  ...(process.platform === 'linux' ? [['apt-get', 'sudo sh scripts/install-packages.sh packaged']] : []),
])('with %s but no terminal, an ordinary user is shown the command', async (manager, command) => {
  const bin = await temporaryFolder('bin');
  await writeFile(join(bin, manager), '#!/bin/sh\n[ "$1" = --version ] || echo INSTALLED >&2\n', { mode: 0o755 });
  const script = `
    process.getuid = () => 1000;
    const { installSystemPackages } = await import('${new URL('../../scripts/lib/install.js', import.meta.url)}');
    await installSystemPackages([{ apt: 'packaged', brew: 'brewed', find() {} }]);`;
  const { status, stderr } = spawnSync(process.execPath, ['--input-type=module', '--eval', script], {
    env: { PATH: bin },
    encoding: 'utf8',
  });
  await rm(bin, { recursive: true });

  expect(status).toBe(1);
  expect(stderr).toContain(`\n  ${command}\n`);
  expect(stderr).not.toMatch(/INSTALLED|Installing/);
});
