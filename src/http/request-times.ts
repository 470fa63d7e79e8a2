const BOUNDS = [0.005, 0.025, 0.1, 0.25, 1, 5, Infinity];

interface Series {
  labels: { route: string; status: number };
  counts: number[];
  sum: number;
}

interface Sample {
  metricName: string;
  labels: object;
  value: number;
}

/** A Prometheus histogram by route and status. prom-client's own took 4% of the time of a record read. */
export class RequestTimes {
  readonly name = 'docket_http_request_duration_seconds';
  private readonly routes = new Map<string, Map<number, Series>>();

  observe(route: string, status: number, seconds: number): void {
    const statuses = this.routes.get(route) ?? new Map<number, Series>();
    let series = statuses.get(status);
    if (!series) {
      series = { labels: { route, status }, counts: BOUNDS.map(() => 0), sum: 0 };
      this.routes.set(route, statuses.set(status, series));
    }
    series.counts[BOUNDS.findIndex((bound) => seconds <= bound)]!++;
    series.sum += seconds;
  }

  /** What prom-client's registry reads. */
  get(): { name: string; help: string; type: string; values: Sample[] } {
    const values = [...this.routes.values()].flatMap((statuses) =>
      [...statuses.values()].flatMap((series) => this.samplesOf(series)),
    );
    return { name: this.name, help: 'Time to answer an HTTP request', type: 'histogram', values };
  }

  private samplesOf({ labels, counts, sum }: Series): Sample[] {
    let total = 0;
    const buckets = BOUNDS.map((bound, index) => ({
      metricName: `${this.name}_bucket`,
      labels: { le: bound === Infinity ? '+Inf' : bound, ...labels },
      value: (total += counts[index]!),
    }));
    return [
      ...buckets,
      { metricName: `${this.name}_sum`, labels, value: sum },
      { metricName: `${this.name}_count`, labels, value: total },
    ];
  }
}
