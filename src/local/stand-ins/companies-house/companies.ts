export interface InventedCompany {
  number: string;
  name: string;
  address?: string;
}

const PLACES =
  'Ashgrove Birchmoor Caldwick Dunmere Elmstow Fernley Garrowby Hazelden Ivybridge Juniper Kestrel Larkfield Marlow Northwold Oakhanger Pennant Quarry Rookwood Saltmarsh Thornbury'.split(
    ' ',
  );
const TRADES =
  'Bakeries Builders Castings Dairies Engineering Freight Glassworks Hotels Instruments Joinery Kitchens Logistics Metals Nurseries Optics Packaging Quilts Roofing Software Textiles Upholstery Vehicles Windows Yachts Zips'.split(
    ' ',
  );
const SEARCHABLE = PLACES.length * TRADES.length;

/** The company numbered 0999 and then `serial`, from 1 to 9999. */
export function inventCompany(serial: number): InventedCompany {
  const number = `0999${String(serial).padStart(4, '0')}`;
  if (serial === 1) return { number, name: 'Example Widgets Ltd', address: '1 Example Street, Exampleton, EX1 1AA' };
  const place = PLACES[serial % PLACES.length] ?? '';
  const trade = TRADES[Math.floor(serial / PLACES.length) % TRADES.length] ?? '';
  const generation = serial > SEARCHABLE ? ` (No. ${Math.ceil(serial / SEARCHABLE)})` : '';
  // As on the real register, some have no address.
  const address = serial % 7 === 0 ? undefined : `${serial} ${place} Road, Exampleton, EX2 2BB`;
  return { number, name: `${place} ${trade}${generation} Ltd`, address };
}

export class Companies {
  private readonly listed = new Map(
    Array.from({ length: SEARCHABLE }, (_, index) => inventCompany(index + 1)).map((company) => [
      company.number,
      company,
    ]),
  );

  add(company: InventedCompany): void {
    this.listed.set(company.number, company);
  }

  find(number: string): InventedCompany | undefined {
    const isInvented = /^0999(?!0000)\d{4}$/.test(number);
    return this.listed.get(number) ?? (isInvented ? inventCompany(Number(number.slice(4))) : undefined);
  }

  search(text: string): InventedCompany[] {
    const numbered = this.find(text.toUpperCase());
    if (numbered) return [numbered];
    const words = text.toLowerCase().split(/\s+/);
    return [...this.listed.values()].filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
  }
}
