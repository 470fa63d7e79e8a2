import type { Fields, Visit } from './visit.js';

export interface Paging {
  first: number;
  skip: number;
}

interface PageLink {
  number?: number;
  href?: string;
  current?: boolean;
  ellipsis?: boolean;
}

const USUAL_SIZE = 25;
const MAX_SIZE = 100;
const MAX_PAGE = 100_000;

/** From `page` and `items_per_page`. Anything that is not a sensible number means the usual. */
export function pagingOf(query: Fields): Paging {
  const whole = (text = ''): number => (/^\d+$/.test(text) ? Number(text) : 0);
  const first = Math.min(whole(query.items_per_page) || USUAL_SIZE, MAX_SIZE);
  return { first, skip: (Math.min(whole(query.page) || 1, MAX_PAGE) - 1) * first };
}

/** The options of govuk-frontend's pagination; null if one page holds everything. */
export function paginationOf({ query }: Visit, { first, skip }: Paging, total: number): object | null {
  const [current, last] = [skip / first + 1, Math.max(1, Math.ceil(total / first))];
  if (last === 1 && current === 1) return null;
  const link = (page: number): { href: string } => ({
    href: `?${new URLSearchParams({ ...query, page: String(page) }).toString()}`,
  });
  const numbers = [...new Set([1, current - 1, current, current + 1, last])].filter(
    (page) => page >= 1 && page <= last,
  );
  const items = numbers.flatMap((page, index): PageLink[] => {
    const item = { number: page, current: page === current, ...link(page) };
    return page > (numbers[index - 1] ?? 0) + 1 ? [{ ellipsis: true }, item] : [item];
  });
  return {
    items,
    previous: current > 1 && link(Math.min(current - 1, last)),
    next: current < last && link(current + 1),
  };
}
