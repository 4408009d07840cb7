import { declareKeys } from './declare';

export const siteKeys = declareKeys({});
