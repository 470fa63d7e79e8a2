export async function checkRedis(url: string): Promise<void> {
  // Loaded when needed, so that commands start sooner.
  const { Redis } = await import('ioredis');
  const redis = new Redis(url, {
    lazyConnect: true,
    retryStrategy: () => null,
    connectTimeout: 3000,
    commandTimeout: 3000,
  });
  let cause: unknown;
  redis.on('error', (error) => (cause = error));
  try {
    await redis.connect().catch((error: unknown) => Promise.reject((cause ?? error) as Error));
    const policy = /maxmemory_policy:(\S+)/.exec(await redis.info('memory'))?.[1];
    if (policy && policy !== 'noeviction') throw new Error(`maxmemory-policy is ${policy}, and must be noeviction`);
  } finally {
    redis.disconnect();
  }
}
