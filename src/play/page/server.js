// Asking the engine. It knows the rules, and this page knows none.

/** Whatever is under way ends with this, and with it the engine's search. */
let work = new AbortController();

/** Drops what is under way, and does something else. A failure is told in the note. */
function begin(action) {
  work.abort();
  const { signal } = (work = new AbortController());
  action(signal).catch((error) => signal.aborted || tell("blunder", "That did not work", [capitalised(error.message)], [button("Try once more", () => begin(proceed))]));
}

/** Gives each answer to `hear` as it comes, and returns the last. */
async function ask(topic, body, signal, hear = () => {}) {
  const isRaw = typeof body === "string" || body instanceof Blob;
  const response = await fetch(`ask/${topic}`, { method: "POST", body: isRaw ? body : JSON.stringify(body), signal }).catch(() => {
    throw new Error("the engine does not answer. Is 'plumbline play' still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, answer] = ["", null];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      signal?.throwIfAborted();
      answer = JSON.parse(line);
      if (answer.error) throw new Error(answer.error);
      hear(answer);
    }
  }
  signal?.throwIfAborted();
  return answer;
}
