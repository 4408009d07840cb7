import { Extension, InputRule, type ChainedCommands } from '@tiptap/core';
import type { Schema } from '@tiptap/pm/model';
import { CALLOUT_KINDS, calloutHtml, type CalloutKind } from '../../common/blocks/stored-html';
import { readBlock } from './read-block';

export const wrapInCallout = (chain: ChainedCommands, schema: Schema, kind?: CalloutKind) =>
  chain.wrapIn('container', readBlock(schema, calloutHtml('<p></p>', kind)).attrs);

/** A callout is a container with a class, so this adds only the way to type one. */
export const Callout = Extension.create({
  name: 'callout',
  addInputRules: () => [
    new InputRule({
      find: new RegExp(`^:::(${CALLOUT_KINDS.join('|')})?\\s$`),
      handler: ({ state, chain, range, match }) =>
        void wrapInCallout(
          chain().deleteRange(range),
          state.schema,
          match[1] as CalloutKind | undefined,
        ).run(),
    }),
  ],
});
