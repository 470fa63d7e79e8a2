import { Arg, Ctx, ID, Mutation, Query, Resolver } from 'type-graphql';
import { PLACEHOLDER_FIELDS } from '../../domain/plans/distribution/personalisation.js';
import { FILTER_FIELDS } from '../../domain/plans/rules/filters.js';
import { Allow } from '../../schema/allow.js';
import {
  ActionType,
  ActionTypeInput,
  ActionTypePayload,
  EmailPreview,
  Placeholder,
} from '../../schema/plans/action-types.js';
import type { Context } from '../context.js';

@Resolver()
export class ActionTypeResolver {
  @Allow('PLANS_READ')
  @Query(() => [ActionType], { description: 'By name.' })
  actionTypes(@Ctx() { docket }: Context): Promise<ActionType[]> {
    return docket.plans.types.all();
  }

  @Allow('PLANS_READ')
  @Query(() => ActionType, { nullable: true, description: 'Null if there is none.' })
  actionType(@Arg('name', () => String) name: string, @Ctx() { docket }: Context): Promise<ActionType | null> {
    return docket.plans.types.find(name);
  }

  @Allow('PLANS_READ')
  @Query(() => [String], { description: 'The fields that a placeholder can read, besides attributes.' })
  placeholderFields(): readonly string[] {
    return PLACEHOLDER_FIELDS;
  }

  @Allow('PLANS_READ')
  @Query(() => [String], { description: 'The fields that a filter can test, besides attributes.' })
  filterFields(): readonly string[] {
    return FILTER_FIELDS;
  }

  @Allow('PERSONAL_DATA_READ')
  @Query(() => [EmailPreview], {
    description: 'The e-mails that a type would make for a case, one for each recipient.',
  })
  emailPreview(
    @Arg('actionType', () => String) actionType: string,
    @Arg('caseId', () => ID) caseId: string,
    @Arg('placeholders', () => [Placeholder], { nullable: true, description: 'In place of the saved ones.' })
    placeholders: Placeholder[] | null,
    @Ctx() { docket }: Context,
  ): Promise<EmailPreview[]> {
    return docket.plans.previewEmails(actionType, caseId, placeholders);
  }

  @Allow('PLANS_WRITE')
  @Mutation(() => ActionTypePayload, {
    description: 'Creates or changes a type. Actions held for want of a template are tried again.',
  })
  async actionTypeSave(
    @Arg('name', () => String) name: string,
    @Arg('input', () => ActionTypeInput) input: ActionTypeInput,
    @Ctx() { docket }: Context,
  ): Promise<ActionTypePayload> {
    return { actionType: await docket.plans.types.save(name, input) };
  }
}
