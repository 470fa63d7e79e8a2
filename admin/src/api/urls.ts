export const SOCKET_URL = `${location.origin.replace(/^http/, 'ws')}/graphql`;
