import { randomUUID } from 'node:crypto';
import { NotifyClient } from 'notifications-node-client';

/** The baseline: Notify's client in a process of its own, sending as fast as it can and storing nothing. */
const [url = '', key = '', count, concurrency] = process.argv.slice(2);
const client = new NotifyClient(url, key);
const templateId = randomUUID();
let left = Number(count);

async function sendInTurn(): Promise<void> {
  while (left-- > 0) {
    const personalisation = { name: 'Example Widgets Ltd', code: 'abcd efgh jklm' };
    await client.sendEmail(templateId, `person${left}@example.com`, { reference: randomUUID(), personalisation });
  }
}

await Promise.all(Array.from({ length: Number(concurrency) }, sendInTurn));
process.exit();
