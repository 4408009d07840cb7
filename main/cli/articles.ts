import type { Command } from 'commander';

export function addArticleCommands(program: Command): void {
  program.name();
}
