// Reads a JSON list of texts, and prints a graph's labels for them and its milliseconds a text.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(new URL("../examples/", import.meta.url));
const { InferenceSession, Tensor } = require("onnxruntime-web");
const session = await InferenceSession.create(readFileSync(process.argv[2]));
const texts = JSON.parse(readFileSync(0, "utf8"));
const labels = [];
const began = performance.now();
for (const text of texts) {
  const utf8 = new Tensor("uint8", new TextEncoder().encode(text.normalize("NFKC")));
  labels.push((await session.run({ utf8 })).label.data[0]);
}
console.log(JSON.stringify({ labels, milliseconds: (performance.now() - began) / texts.length }));
