import { z } from 'zod';
import { runJob } from './jobs';
import { fileToken, online } from './procedure';

export const transfer = {
  import: online
    .input(z.array(fileToken).min(1))
    .handler(({ context, input, signal }) =>
      runJob(
        context.database,
        ['articles', 'importArticles'],
        { paths: input.map(context.files.pathOf) },
        signal,
      ),
    ),

  export: online
    .input(fileToken)
    .handler(({ context, input, signal }) =>
      runJob(
        context.database,
        ['articles', 'exportArticles'],
        { folder: context.files.pathOf(input), beside: true },
        signal,
      ),
    ),
};
