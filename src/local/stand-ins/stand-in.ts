/** A small server that speaks an outside service's real protocol, on loopback. */
export interface StandIn {
  name: string;
  /** If any of these is set, the real service is configured and the stand-in is not used. */
  replacedBy: string[];
  start(place: { home: string; publicUrl: string }): Promise<RunningStandIn>;
}

export interface RunningStandIn {
  /** The settings that point Docket at it. */
  env: Record<string, string>;
  /** For the banner: where to see what it received. */
  detail?: string;
  stop(): Promise<void>;
}
