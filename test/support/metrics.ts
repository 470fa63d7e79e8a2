/** Reads /metrics once, and gives a function that finds a figure without labels by its name. */
export async function readMetrics(client) {
  const response = await client.fetch('/metrics');
  const text = await response.text();
  if (!response.ok) throw new Error(`${response.status}: ${text}`);
  return (name: string) => Number(new RegExp(`^${name} (.+)$`, 'm').exec(text)[1]);
}
