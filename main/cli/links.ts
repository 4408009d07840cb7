import type { Command } from 'commander';

export function addLinkCommands(program: Command): void {
  program.name();
}
