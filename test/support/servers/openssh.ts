import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, readdir, readFile, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { type Account, handOver, unprivilegedAccount } from '../../../src/local/servers/account.js';
import { startDaemon } from '../../../src/local/servers/daemon.js';
import { freePort, isListening, LOOPBACK } from '../../../src/local/servers/ports.js';
import { locate } from '../../../src/local/servers/programs.js';
import { randomSecret } from '../../../src/local/servers/secret.js';
import { ownServer, temporaryFolder } from './own-server.js';
import { NSS_WRAPPER, OPENSSH } from './packages.js';

export interface SftpLogin {
  host: string;
  port: number;
  username: string;
  /** Unset on macOS, where only the key works. */
  password?: string;
  privateKey: string;
  /** The host's public key line. */
  hostKey: string;
  /** The same key, as SHA256:… */
  hostKeyFingerprint: string;
  /** The same path on this machine and over SFTP. */
  directory: string;
}

export interface SftpAccount extends SftpLogin {
  /** Docket's settings for this account, logging in by key. */
  env: Record<string, string>;
}

/** An OpenSSH server of the caller's own, which serves only SFTP and never runs as root. */
export async function startOwnOpenSsh() {
  const program = locate(OPENSSH);
  const [folder, port] = await Promise.all([temporaryFolder('openssh'), freePort()]);
  const account = unprivilegedAccount();
  const file = (name: string) => join(folder, name);

  for (const key of ['host_key', 'user_key'])
    run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', file(key)]);
  const { env, ...user } =
    process.platform === 'linux'
      ? await inventUser(folder, account ?? userInfo())
      : { username: userInfo().username, env: {} };
  await mkdir(file('files'));
  await writeFile(
    file('sshd_config'),
    `ListenAddress ${LOOPBACK}:${port}
     HostKey "${file('host_key')}"
     AuthorizedKeysFile "${file('user_key.pub')}"
     AllowUsers ${user.username}
     PidFile none
     StrictModes no
     KbdInteractiveAuthentication no
     MaxStartups 200
     DisableForwarding yes
     PermitUserRC no
     Subsystem sftp internal-sftp
     ForceCommand internal-sftp\n`,
  );
  await handOver(account, folder, ...(await readdir(folder)).map(file));

  const login: SftpLogin = {
    host: LOOPBACK,
    port,
    ...user,
    privateKey: await readFile(file('user_key'), 'utf8'),
    hostKey: (await readFile(file('host_key.pub'), 'utf8')).trim(),
    hostKeyFingerprint: run('ssh-keygen', ['-l', '-f', file('host_key.pub')]).split(' ')[1]!,
    directory: file('files'),
  };
  const server = await ownServer(folder, () =>
    startDaemon({
      program,
      args: ['-D', '-e', '-f', file('sshd_config'), ...penaltiesOff(program)],
      env,
      account,
      logFile: file('sshd.log'),
      isReady: () => isListening(port),
    }),
  );
  return { ...server, login };
}

/** Makes an empty directory on that server, and returns all that is needed to reach it. */
export async function createSftpAccountOn(login: SftpLogin): Promise<SftpAccount> {
  const directory = await mkdtemp(join(login.directory, 'printer-'));
  await handOver(unprivilegedAccount(), directory);
  const env = {
    SFTP_HOST: login.host,
    SFTP_PORT: String(login.port),
    SFTP_USERNAME: login.username,
    SFTP_PRIVATE_KEY: login.privateKey,
    SFTP_HOST_KEY: login.hostKeyFingerprint,
    SFTP_DIRECTORY: directory,
  };
  return { ...login, directory, env };
}

/** An account that only this sshd can see. */
async function inventUser(folder: string, { uid, gid }: Account) {
  const [username, password] = ['printer', randomSecret()];
  const hash = run('openssl', ['passwd', '-6', '-stdin'], password);
  const env = {
    LD_PRELOAD: locate(NSS_WRAPPER),
    NSS_WRAPPER_PASSWD: join(folder, 'passwd'),
    NSS_WRAPPER_GROUP: join(folder, 'group'),
  };
  await writeFile(env.NSS_WRAPPER_PASSWD, `${username}:${hash}:${uid}:${gid}::${folder}/files:/bin/sh\n`);
  await writeFile(env.NSS_WRAPPER_GROUP, `${username}:x:${gid}:\n`);
  return { username, password, env };
}

/** From 9.8, OpenSSH shuts out an address whose logins fail or break off, as tests make them do. */
function penaltiesOff(program: string): string[] {
  const version = run('sh', ['-c', '"$0" -V 2>&1 || true', program]).match(/OpenSSH_([\d.]+)/)?.[1] ?? '0';
  return version.localeCompare('9.8', 'en', { numeric: true }) >= 0 ? ['-o', 'PerSourcePenalties=no'] : [];
}

function run(program: string, args: string[], input?: string): string {
  return execFileSync(program, args, { input, encoding: 'utf8' }).trim();
}
