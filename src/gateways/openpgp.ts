import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';

/** Encrypts a stream to every one of the armoured public keys. The result is armoured and unsigned. */
export async function* encryptTo(
  armouredKeys: string[],
  plain: AsyncIterable<Buffer> | Buffer[],
): AsyncGenerator<Buffer> {
  // Loaded on first use: it is large, and most services do not encrypt.
  const openpgp = await import('openpgp');
  const keys = await Promise.all(armouredKeys.map((armoredKeys) => openpgp.readKeys({ armoredKeys })));
  const binary = Readable.toWeb(Readable.from(plain, { objectMode: false })) as ReadableStream<Uint8Array>;
  const armoured = await openpgp.encrypt({
    message: await openpgp.createMessage({ binary }),
    encryptionKeys: keys.flat(),
    // Naming the cipher also keeps to the packet format that every version of gpg reads.
    sessionKey: { algorithm: 'aes256', data: randomBytes(32) },
  });
  for await (const text of armoured as AsyncIterable<string>) yield Buffer.from(text);
}
