import { pause } from '../../src/support/time.js';
import type { TestDocket } from '../../test/support/docket.js';

/** Returns once so many of the rule's actions have been distributed. */
export async function untilSent(docket: TestDocket, ruleId: string, count: number): Promise<void> {
  for (;;) {
    const { actionRule } = await docket.query(
      `{ actionRule(id: "${ruleId}") { error actionCounts { sent held failed } } }`,
    );
    const { sent, held, failed } = actionRule.actionCounts;
    if (actionRule.error || held + failed > 0) throw new Error(`The rule went wrong: ${JSON.stringify(actionRule)}`);
    if (sent >= count) return;
    await pause(100);
  }
}
