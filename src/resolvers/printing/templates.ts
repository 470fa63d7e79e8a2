import { Arg, Args, Ctx, FieldResolver, ID, Int, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import type { Change } from '../../db/subscriber.js';
import { demand } from '../../domain/access/actor.js';
import { FIELD_NAMES, FILTER_NAMES } from '../../domain/printing/template-expressions.js';
import { previewDraft } from '../../domain/printing/template-preview.js';
import type { TemplateVersionRow } from '../../entities/printing.js';
import { Allow } from '../../schema/allow.js';
import { PageArgs } from '../../schema/connection.js';
import {
  Template,
  TemplateChange,
  TemplateConnection,
  TemplateInput,
  TemplateMapping,
  TemplatePayload,
  TemplatePreview,
  TemplateVocabulary,
} from '../../schema/printing/templates.js';
import { Refusal } from '../../support/errors.js';
import type { Context } from '../context.js';
import { Follow } from '../follow.js';

@Resolver(() => Template)
export class TemplateResolver {
  @Allow('PRINTING_READ', 'TEMPLATES_WRITE')
  @Query(() => [Template], { description: 'The current version of each, by name.' })
  templates(@Ctx() { docket }: Context): Promise<Template[]> {
    return docket.printing.templates.list();
  }

  @Allow('PRINTING_READ', 'TEMPLATES_WRITE')
  @Query(() => Template, { nullable: true, description: 'Its current version.' })
  template(@Arg('name', () => String) name: string, @Ctx() { docket }: Context): Promise<Template | null> {
    return docket.printing.templates.find(name);
  }

  @Allow('PRINTING_READ', 'TEMPLATES_WRITE')
  @Query(() => TemplateConnection, { description: 'Newest first.' })
  templateVersions(
    @Arg('name', () => String) name: string,
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() { docket }: Context,
  ): Promise<Page<TemplateVersionRow>> {
    return docket.printing.templates.versions(name, page);
  }

  @Allow('PRINTING_READ', 'TEMPLATES_WRITE')
  @Query(() => TemplateVocabulary)
  templateVocabulary(): TemplateVocabulary {
    return { fields: FIELD_NAMES, filters: FILTER_NAMES };
  }

  @Allow('PRINTING_READ', 'TEMPLATES_WRITE')
  @Query(() => TemplatePreview, {
    description:
      'Renders an invented letter or, given an actionId and PERSONAL_DATA_READ, a stored one. Nothing is saved.',
  })
  async templatePreview(
    @Arg('input', () => TemplateInput) input: TemplateInput,
    @Arg('actionId', () => ID, { nullable: true }) actionId: string | null | undefined,
    @Ctx() { docket, actor }: Context,
  ): Promise<TemplatePreview> {
    if (!actionId) return previewDraft(input);
    demand(actor, 'PERSONAL_DATA_READ');
    const letter = await docket.printing.letters.contentOf(actionId);
    if (!letter) throw Refusal.because('NOT_FOUND', 'There is no such letter', ['actionId']);
    return previewDraft(input, { ...letter, actionId });
  }

  @FieldResolver(() => [TemplateMapping], { description: 'The action types that print with it.' })
  mappings(@Root() { name }: Template, @Ctx() { docket }: Context): Promise<TemplateMapping[]> {
    return docket.printing.mappings.ofTemplate(name);
  }

  @Allow('TEMPLATES_WRITE')
  @Mutation(() => TemplatePayload, { description: 'Checks it and adds a version, which the next export uses.' })
  async templateSave(
    @Arg('name', () => String) name: string,
    @Arg('input', () => TemplateInput) input: TemplateInput,
    @Arg('expectedVersion', () => Int, {
      nullable: true,
      description: 'The version being edited, or 0 for a new template.',
    })
    expectedVersion: number | null | undefined,
    @Ctx() { docket, actor }: Context,
  ): Promise<TemplatePayload> {
    return { template: await docket.printing.templates.save(actor, name, input, expectedVersion) };
  }

  @Allow('TEMPLATES_WRITE')
  @Mutation(() => TemplatePayload, { description: 'Saves an earlier version as the newest.' })
  async templateRestore(
    @Arg('name', () => String) name: string,
    @Arg('version', () => Int) version: number,
    @Ctx() { docket, actor }: Context,
  ): Promise<TemplatePayload> {
    return { template: await docket.printing.templates.restore(actor, name, version) };
  }

  @Allow('PRINTING_READ', 'TEMPLATES_WRITE')
  @Follow<{ name?: string | null }>(
    () => TemplateChange,
    ({ docket }, { name }) => docket.printing.templates.follower.follow(name),
    'With a name: its current version, then each new one. A change to a mapping is a resync.',
  )
  templateChanged(
    @Root() change: Change<Template>,
    @Arg('name', () => String, { nullable: true }) _name?: string,
  ): Change<Template> {
    return change;
  }
}
