import type { Command } from 'commander';

export function addTransferCommands(program: Command): void {
  program.name();
}
