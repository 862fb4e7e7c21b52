// Reads a JSON list of texts, and prints a graph's labels for them and its milliseconds a text.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(new URL("../examples/", import.meta.url));
const { InferenceSession, Tensor } = require("onnxruntime-web");
const session = await InferenceSession.create(readFileSync(process.argv[2]));
const texts = JSON.parse(readFileSync(0, "utf8"));

async function label(some) {
  const [labels, began] = [[], performance.now()];
  for (const text of some) {
    const utf8 = new Tensor("uint8", new TextEncoder().encode(text.normalize("NFKC")));
    labels.push((await session.run({ utf8 })).label.data[0]);
  }
  return { labels, milliseconds: (performance.now() - began) / some.length };
}

await label(texts.slice(0, 1000)); // WebAssembly is compiled a second time, for speed, as it runs
console.log(JSON.stringify(await label(texts)));
