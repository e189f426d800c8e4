// Part of an invented workspace: stands for the shop's code.

export function postageInCents(grams) {
  return grams <= 500 ? 490 : 790;
}
