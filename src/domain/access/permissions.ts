export const permissionDescriptions = {
  PRINTING_READ: 'See letters, export jobs, files and templates, without personal data',
  PRINTING_SUBMIT: 'Submit print instructions',
  PRINTING_OPERATE: 'Run exports, resend and decide files, and correct, release or cancel letters',
  TEMPLATES_WRITE: 'Change print templates and mappings',
  RECORDS_READ: 'Read saved records, contents included',
  RECORDS_WRITE: 'Create, update and delete saved records',
  RETENTION_READ: 'See record tables, counts, retention rules and runs, without record contents',
  RETENTION_RUN: 'Start a retention run',
  REPORTS_FILE: 'File a report for any company',
  REPORTS_READ: 'See archived reports and confirmations',
  REPORTS_MANAGE: 'Archive and restore reports',
  MESSAGES_READ: 'See e-mails, without recipients or contents',
  MESSAGES_OPERATE: 'Retry and cancel e-mails, and pause or resume sending',
  PLANS_READ: 'See plans, rules, cases and actions, without personal data',
  PLANS_WRITE: 'Change plans, rules and action types',
  CASES_WRITE: 'Add, complete and close cases, and change their actions',
  PERSONAL_DATA_READ: 'See recipients, access codes, print files and, as staff, record contents',
  PERSONAL_DATA_ERASE: 'List and erase what is held about a person',
  OPERATIONS_READ: 'See the overview, schedules and metrics',
  SCHEDULES_MANAGE: 'Pause, resume and run schedules',
  RESTORE_RELEASE: 'Let sending and deletion go on after a restore',
  KEYS_MANAGE: 'List, make and revoke API keys',
  AUDIT_READ: 'Read the audit log',
} as const;

export type Permission = keyof typeof permissionDescriptions;

export const allPermissions = Object.keys(permissionDescriptions) as Permission[];

export const isPermission = (name: string): name is Permission => Object.hasOwn(permissionDescriptions, name);

export enum Role {
  VIEWER = 'VIEWER',
  OPERATOR = 'OPERATOR',
  ADMIN = 'ADMIN',
}

const viewer: Permission[] = [
  'PRINTING_READ',
  'RETENTION_READ',
  'REPORTS_READ',
  'MESSAGES_READ',
  'PLANS_READ',
  'OPERATIONS_READ',
];

const operator: Permission[] = [
  ...viewer,
  'PRINTING_OPERATE',
  'MESSAGES_OPERATE',
  'REPORTS_MANAGE',
  'CASES_WRITE',
  'PERSONAL_DATA_READ',
  'SCHEDULES_MANAGE',
];

/** Staff open records through PERSONAL_DATA_READ, which is logged, and never as a form's server does. */
const admin = allPermissions.filter((permission) => !permission.startsWith('RECORDS_'));

export const rolePermissions: Record<Role, Permission[]> = { VIEWER: viewer, OPERATOR: operator, ADMIN: admin };
