import { createORPCClient, ORPCError } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import type { InferRouterInputs, InferRouterOutputs, RouterClient } from '@orpc/server';
import { createTanstackQueryUtils } from '@orpc/tanstack-query';
import { MutationCache, QueryClient } from '@tanstack/react-query';
import { CHANNELS } from '../common/channels';
import type { ErrorCode } from '../common/errors';
import type { Router } from '../main/api/router';
import { notifyFailure } from './notices';

const { port1: port, port2: mainPort } = new MessageChannel();
window.postMessage(CHANNELS.port, '*', [mainPort]);
port.start();

/** The main process's procedures, as plain async functions. */
export const api = createORPCClient<RouterClient<Router>>(new RPCLink({ port }));

/** The same procedures as TanStack Query options: `useQuery(queries.links.list.queryOptions({ input }))`. */
export const queries = createTanstackQueryUtils(api);

export type Inputs = InferRouterInputs<Router>;
export type Outputs = InferRouterOutputs<Router>;

export const codeOf = (error: unknown) =>
  error instanceof ORPCError ? (error.code as ErrorCode) : undefined;

/** A mutation that fails shows a notice, unless it has `meta: { inline: true }` and shows the error itself. */
export const queryClient = new QueryClient({
  // The browser's idea of "online" says nothing about Redis; the connection's events refresh the queries instead.
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      if (!mutation.meta?.inline) notifyFailure(error);
    },
  }),
});
