import { postageInCents } from "./shipping.js";

console.log(postageInCents(Number(process.argv[2])));
