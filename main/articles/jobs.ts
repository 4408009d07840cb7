export { applyToArticles } from './change-articles';
export { exportArticles } from './export/export-articles';
export { importArticles } from './import/import-articles';
export { replaceTag } from './tags';
