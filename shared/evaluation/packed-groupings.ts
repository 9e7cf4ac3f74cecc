/** Rows sorted into units, such as students. Every unit index is below `units`; a row with -1 is in none. */
export interface Grouping {
  units: number;
  unitOfRow: Int32Array | Int8Array;
}

/** Where a grouping's unit lies in a word, as the unit plus one. */
export interface Field {
  grouping: number;
  shift: number;
  mask: number;
}

/** Several groupings with one word a row, since on a large log each look-up out of order is a wait for memory. */
export interface Pack {
  words: Grouping['unitOfRow'];
  fields: Field[];
}

const WORD_BITS = 31;

function addField(words: Pack['words'], unitOfRow: Grouping['unitOfRow'], shift: number): void {
  for (let row = 0; row < words.length; row++) words[row] |= (unitOfRow[row] + 1) << shift;
}

/** Puts groupings into few packs, the one with most units first. */
export function packGroupings(groupings: readonly Grouping[]): Pack[] {
  const plans: { bits: number; fields: Field[] }[] = [];
  for (const grouping of [...groupings.keys()].sort((a, b) => groupings[b].units - groupings[a].units)) {
    const bits = 32 - Math.clz32(groupings[grouping].units);
    if (!plans.some((plan) => plan.bits + bits <= WORD_BITS)) plans.push({ bits: 0, fields: [] });
    const [plan] = plans.filter((open) => open.bits + bits <= WORD_BITS);
    plan.fields.push({ grouping, shift: plan.bits, mask: 2 ** bits - 1 });
    plan.bits += bits;
  }
  return plans.map(({ bits, fields }) => {
    const words = new (bits <= 8 ? Int8Array : Int32Array)(groupings[0].unitOfRow.length);
    for (const { grouping, shift } of fields) addField(words, groupings[grouping].unitOfRow, shift);
    return { words, fields };
  });
}

/** The unit that a field of a word holds. */
export const unitIn = (word: number, shift: number, mask: number): number => ((word >> shift) & mask) - 1;
