import { declareKeys } from './declare';

export const trafficKeys = declareKeys({});
