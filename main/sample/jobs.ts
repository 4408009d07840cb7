export { loadSampleSite } from './sample-site';
