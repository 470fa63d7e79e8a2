import 'reflect-metadata';
import { ArgsType, Field, Int, ObjectType, type ClassType } from 'type-graphql';
import type { Page, PageRequest } from '../db/paging.js';

@ArgsType()
export class PageArgs implements PageRequest {
  @Field(() => Int, { defaultValue: 25, description: 'From 1 to 100.' })
  first!: number;

  @Field(() => String, { nullable: true, description: 'The endCursor of the previous page.' })
  after?: string | null;
}

@ObjectType({ simpleResolvers: true })
class PageInfo {
  @Field(() => Boolean)
  hasNextPage!: boolean;

  @Field(() => String, { nullable: true, description: 'Null for an empty page.' })
  endCursor!: string | null;
}

/** The GraphQL type for a `Page` of the given type, which a resolver returns as it is. */
export function connectionOf(node: ClassType, name = node.name): ClassType {
  @ObjectType(`${name}Edge`, { simpleResolvers: true })
  class Edge {
    @Field(() => String)
    cursor!: string;

    @Field(() => node)
    node!: unknown;
  }

  @ObjectType(`${name}Connection`, { simpleResolvers: true })
  class Connection {
    @Field(() => [node])
    nodes!: unknown[];

    @Field(() => [Edge])
    edges(this: Page<unknown>): Edge[] {
      return this.nodes.map((row) => ({ cursor: this.cursorOf(row), node: row }));
    }

    @Field(() => PageInfo)
    pageInfo(this: Page<unknown>): PageInfo {
      return {
        hasNextPage: this.hasNextPage,
        endCursor: this.nodes.length > 0 ? this.cursorOf(this.nodes.at(-1)) : null,
      };
    }

    @Field(() => Int, { description: 'Across all pages. It is counted only when asked for.' })
    totalCount(this: Page<unknown>): Promise<number> {
      return this.count();
    }
  }
  return Connection;
}
