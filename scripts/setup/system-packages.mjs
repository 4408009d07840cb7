import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { attempt, fail, isInstalled, run } from './processes.mjs';

const linux = process.platform === 'linux';

function hasLibrary(name) {
  const { stdout } = spawnSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' });
  return !linux || !stdout || stdout.includes(name);
}

/** Debian and Ubuntu renamed some libraries when they moved to 64-bit time. */
const debianName = (name) =>
  attempt('apt-cache', ['show', `${name}t64`], { stdio: 'ignore' }) === 0 ? `${name}t64` : name;

const library = (file, apt, dnf, pacman) => ({ present: () => hasLibrary(file), apt, dnf, pacman });
const program = (name, packages) => ({ present: () => isInstalled(name), ...packages });
const everywhere = (name) => ({ apt: name, dnf: name, pacman: name, brew: name });

/** What each purpose needs, with its packages' names for each package manager. */
const NEEDS = {
  redis: [
    {
      present: () => isInstalled('redis-server') || isInstalled('valkey-server'),
      apt: 'redis-server',
      service: 'redis-server',
      dnf: 'valkey',
      pacman: 'valkey',
      brew: 'redis',
    },
  ],
  window: [
    library('libgtk-3.so.0', 'libgtk-3-0', 'gtk3', 'gtk3'),
    library('libnss3.so', 'libnss3', 'nss', 'nss'),
    library('libasound.so.2', 'libasound2', 'alsa-lib', 'alsa-lib'),
    library('libgbm.so.1', 'libgbm1', 'mesa-libgbm', 'mesa'),
    library('libcups.so.2', 'libcups2', 'cups-libs', 'libcups'),
  ],
  test: [
    program('xvfb-run', { apt: 'xvfb', dnf: 'xorg-x11-server-Xvfb', pacman: 'xorg-server-xvfb' }),
    program('xauth', { apt: 'xauth', dnf: 'xorg-x11-xauth', pacman: 'xorg-xauth' }),
    program('unshare', { apt: 'util-linux', dnf: 'util-linux', pacman: 'util-linux' }),
    program('nginx', { ...everywhere('nginx'), apt: 'nginx-light', service: 'nginx' }),
    program('rsyslogd', { ...everywhere('rsyslog'), service: 'rsyslog' }),
    program('sshd', {
      apt: 'openssh-server',
      dnf: 'openssh-server',
      pacman: 'openssh',
      service: 'ssh ssh.socket',
    }),
    program('exiftool', {
      apt: 'libimage-exiftool-perl',
      dnf: 'perl-Image-ExifTool',
      pacman: 'perl-image-exiftool',
      brew: 'exiftool',
    }),
    ...['openssl', 'curl', 'jq'].map((name) => program(name, everywhere(name))),
  ],
  generators: [
    program('hugo', everywhere('hugo')),
    program('jekyll', { apt: 'jekyll', dnf: 'rubygem-jekyll', pacman: 'jekyll' }),
  ],
  package: [program('7za', { apt: 'p7zip-full', dnf: 'p7zip', pacman: 'p7zip' })],
  bench: [
    program('wrk', everywhere('wrk')),
    program('goaccess', everywhere('goaccess')),
    { present: () => existsSync('/usr/share/backgrounds/mate/nature'), ...everywhere('mate-backgrounds') },
  ],
};

const MANAGERS = [
  { name: 'apt', install: ['apt-get', 'install', '-y', '--no-install-recommends'] },
  { name: 'dnf', install: ['dnf', 'install', '-y'] },
  { name: 'pacman', install: ['pacman', '-S', '--needed', '--noconfirm'] },
  { name: 'brew', install: ['brew', 'install'] },
];

/** The words that give this user the right to install, or nothing if a password would be needed. */
function rightToInstall(manager) {
  if (manager.name === 'brew' || process.getuid?.() === 0) return [];
  return attempt('sudo', ['-n', 'true'], { stdio: 'ignore' }) === 0 ? ['sudo', '-n'] : undefined;
}

export function installSystemPackages(purposes) {
  const missing = purposes.flatMap((purpose) => NEEDS[purpose]).filter((need) => !need.present());
  if (missing.length === 0) return;

  const manager = MANAGERS.find(({ install }) => isInstalled(install[0]));
  if (!manager) {
    const names = missing.map((need) => need.apt).join(', ');
    console.error(`No known package manager is here. What needs these (Debian names) will fail: ${names}.`);
    return;
  }
  const wanted = missing.flatMap((need) => need[manager.name] ?? []);
  if (wanted.length === 0) return;
  const install = () => [...manager.install, ...(manager.name === 'apt' ? wanted.map(debianName) : wanted)];

  // Debian starts each server that it installs. Rubric starts its own, and nobody asked for an open SSH port.
  const startsServices = manager.name === 'apt' && existsSync('/run/systemd/system');
  const services = startsServices ? missing.flatMap((need) => need.service?.split(' ') ?? []) : [];
  const afterwards = services.length > 0 ? [['systemctl', 'disable', '--now', ...services]] : [];

  const prefix = rightToInstall(manager);
  if (!prefix) {
    const command = [install(), ...afterwards].map((words) => `sudo ${words.join(' ')}`).join(' && ');
    fail(`Some system packages are missing. Run this, then try again:\n\n  ${command}\n`);
  }
  function runWithRight(words) {
    const [first, ...rest] = [...prefix, 'env', 'DEBIAN_FRONTEND=noninteractive', ...words];
    run(first, rest, { stdio: [0, 2, 2] });
  }
  console.error(`Installing ${wanted.join(', ')}…`);
  if (manager.name === 'apt') runWithRight(['apt-get', 'update']);
  for (const words of [install(), ...afterwards]) runWithRight(words);
}
