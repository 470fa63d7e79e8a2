import { randomUUID } from 'node:crypto';
import { insist, PAGE_INFO, USER_ERRORS } from '../callers.js';
import { compareArrivals, type Breach, type Due, type Load } from '../guarantees.js';
import type { Rig } from '../rig.js';

const CREATE_PLAN = `mutation { actionPlanCreate(input: { name: "Drill", description: "Drill" }) { actionPlan { id } ${USER_ERRORS} } }`;
const SAVE_TYPE = `mutation ($name: String!, $id: ID!) { actionTypeSave(name: $name, input: { notifyTemplateId: $id }) { ${USER_ERRORS} } }`;
const CREATE_RULE = `mutation ($plan: ID!, $type: String!, $at: DateTime!) {
  actionRuleCreate(actionPlanId: $plan, input: { name: $type, actionType: $type, triggerAt: $at }) { ${USER_ERRORS} } }`;
const UPSERT = `mutation ($plan: ID!, $cases: [CaseInput!]!) { casesUpsert(actionPlanId: $plan, cases: $cases) { ${USER_ERRORS} } }`;
const ACTIONS = `query ($plan: ID!, $after: String) {
  actions(actionPlanId: $plan, first: 100, after: $after) { nodes { state actionType { name } case { reference } } ${PAGE_INFO} } }`;

const FILE_PREFIXES = { BSNL: 'BSNOT_null', BSRL: 'BSREM_null' };
const EMAIL_TEMPLATES = { BSNE: randomUUID(), BSRE: randomUUID() };

/** A plan whose rules fire while the faults go on, and cases that join it throughout. Each is owed one action per rule. */
export class PlansLoad implements Load {
  private readonly references: string[] = [];
  private plan: string;
  private begun = 0;

  constructor(
    private readonly rig: Rig,
    private readonly spanMs: number,
  ) {}

  async start(): Promise<void> {
    const { callers } = this.rig;
    this.plan = (await callers.call(CREATE_PLAN)).actionPlan.id;
    for (const [name, id] of Object.entries(EMAIL_TEMPLATES)) await callers.call(SAVE_TYPE, { name, id });
    for (const [index, type] of ['BSNL', 'BSNE', 'BSRL', 'BSRE'].entries()) {
      await callers.call(CREATE_RULE, { plan: this.plan, type, at: new Date(Date.now() + (index * this.spanMs) / 5) });
    }
  }

  async step(): Promise<void> {
    const reference = `case-${this.begun++}`;
    const cases = [{ reference, contact: { emailAddress: `${reference}@example.com` } }];
    await insist(() => this.rig.callers.call(UPSERT, { plan: this.plan, cases }));
    this.references.push(reference);
  }

  async check(): Promise<Breach[]> {
    const { callers, printer, notify } = this.rig;
    const owed = (byType: object) =>
      new Map<string, Due>(
        Object.keys(byType).flatMap((type) => this.references.map((one) => [`${type} ${one}`, 'once'])),
      );
    const letters = Object.entries(FILE_PREFIXES).flatMap(([type, prefix]) =>
      printer.lines(prefix).map((line) => `${type} ${line.split(':')[0]}`),
    );
    const emails = Object.entries(EMAIL_TEMPLATES).flatMap(([type, id]) =>
      notify.emails.filter(({ templateId }) => templateId === id).map(({ to }) => `${type} ${to.split('@')[0]}`),
    );
    const unfinished = (await callers.all(ACTIONS, { plan: this.plan }))
      .filter(({ state }) => state !== 'COMPLETED')
      .map((action): Breach => ({ guarantee: 'not recovered', detail: `action ${JSON.stringify(action)}` }));
    return [
      ...compareArrivals('letter', owed(FILE_PREFIXES), letters),
      ...compareArrivals('e-mail', owed(EMAIL_TEMPLATES), emails),
      ...unfinished,
    ];
  }

  counts() {
    return { cases: this.references.length };
  }
}
