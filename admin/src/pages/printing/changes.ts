import { graphql } from '../../generated';

export const JobsChanged = graphql(`
  subscription JobsChanged {
    exportJobChanged {
      resync
    }
  }
`);
export const FilesChanged = graphql(`
  subscription FilesChanged {
    exportFileChanged {
      resync
    }
  }
`);
export const LettersChanged = graphql(`
  subscription LettersChanged {
    printRequestChanged {
      resync
    }
  }
`);
