// Downloads a model and runs it. ort.js is onnxruntime-web, which the build copies here.
import { env, InferenceSession, Tensor } from "./ort.js";

const sessions = new Map();
let runtime;

/** `onProgress` is told the share of the bytes that have come. */
export function load(model, runtimeBytes, onProgress) {
  if (!sessions.has(model)) {
    const session = open(model, runtimeBytes, onProgress);
    session.catch(() => sessions.delete(model));
    sessions.set(model, session);
  }
  return sessions.get(model);
}

async function open(model, runtimeBytes, onProgress) {
  const total = model.bytes + (runtime ? 0 : runtimeBytes);
  let done = 0;
  const onBytes = (count) => {
    done += count;
    onProgress(done / total);
  };
  runtime ??= download("ort.wasm", onBytes).catch((error) => {
    runtime = undefined;
    throw error;
  });
  const [graph, wasmBinary] = await Promise.all([download(model.file, onBytes), runtime]);
  Object.assign(env.wasm, { wasmBinary, numThreads: 1 });
  return InferenceSession.create(graph);
}

async function download(file, onBytes) {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file} could not be downloaded (${response.status})`);
  const counter = new TransformStream({
    transform(chunk, stream) {
      onBytes(chunk.length);
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
}

export async function classify(session, text) {
  const utf8 = new Tensor("uint8", new TextEncoder().encode(text.normalize("NFKC")));
  const { label, confidence, probabilities, labels } = await session.run({ utf8 });
  const scores = labels.data.map((name, index) => [name, probabilities.data[index]]);
  return { label: label.data[0], confidence: confidence.data[0], scores };
}
