import { graphql } from '../generated';

graphql(`
  fragment Problem on UserError {
    code
    field
    message
  }
`);

graphql(`
  fragment Paging on PageInfo {
    hasNextPage
    endCursor
  }
`);
