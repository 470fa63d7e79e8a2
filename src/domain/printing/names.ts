/** What printing announces on the change feed. */
export const TOPICS = {
  letters: 'print-request',
  jobs: 'export-job',
  files: 'export-file',
  templates: 'print-template',
} as const;

/** Printing's scheduled jobs. */
export const JOBS = {
  export: 'printing-export',
  render: 'printing-render',
  deliver: 'printing-deliver',
  purge: 'printing-purge',
} as const;
