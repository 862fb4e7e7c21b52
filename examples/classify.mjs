// node examples/classify.mjs MODEL.onnx TEXT...
import { InferenceSession, Tensor } from "onnxruntime-web";

const [model, ...texts] = process.argv.slice(2);
const session = await InferenceSession.create(model);
for (const text of texts) {
  const utf8 = new Tensor("uint8", new TextEncoder().encode(text.normalize("NFKC")));
  const { label, confidence } = await session.run({ utf8 });
  console.log(`${label.data[0]}  ${confidence.data[0].toFixed(2)}`);
}
