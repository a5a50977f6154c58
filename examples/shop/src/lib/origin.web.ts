/** The page and the API share an origin. */
export const apiOrigin = '';
