import type { Command } from 'commander';

export function addKeyspaceCommands(program: Command): void {
  program.name();
}
