import type { Command } from 'commander';

export function addTrafficCommands(program: Command): void {
  program.name();
}
