/** What messages announce on the change feed. */
export const TOPICS = {
  messages: 'message',
  pauses: 'message-pauses',
} as const;

/** Messages' scheduled jobs. */
export const JOBS = {
  send: 'messages-send',
  purge: 'messages-purge',
  tally: 'messages-tally',
} as const;
