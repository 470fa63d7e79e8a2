export interface Operation {
  name: string;
  /** Throws unless it succeeds, since a refusal would be timed as quick. */
  run(): Promise<unknown>;
  /** It changes something or takes long, so it is not repeated. */
  once?: boolean;
}
