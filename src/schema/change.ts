import 'reflect-metadata';
import { Field, ObjectType, type ClassType } from 'type-graphql';

/** The GraphQL type for a `Change`, such as `ExportJobChange { resync, exportJob }`. */
export function changeOf(item: ClassType, field: string, name = item.name): ClassType {
  @ObjectType(`${name}Change`, { simpleResolvers: true })
  class ItemChange {
    @Field(() => Boolean, { description: 'Changes were missed or something was deleted: read any list again.' })
    resync!: boolean;

    @Field(() => item, {
      name: field,
      nullable: true,
      simple: false,
      description: 'Its current state. Null if it does not exist, and on a resync when no id was given.',
    })
    item!: unknown;
  }
  return ItemChange;
}
