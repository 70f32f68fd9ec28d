// Downloads the planner's runtime when it is first needed, and puts questions to its worker.
globalThis.PlannerEngine = class {
  #settings;
  #runtime;
  #worker;

  constructor(settings) {
    this.#settings = settings;
  }

  // The promise is rejected if `signal` is aborted, or if the planner itself fails.
  async ask(question, progress, signal) {
    this.#runtime ??= await this.#download(progress, signal);
    signal.throwIfAborted();
    const script = new Blob([this.#runtime["worker.js"]], { type: "text/javascript" });
    this.#worker ??= new Worker(URL.createObjectURL(script), { type: "module" });
    try {
      return await new Promise((resolve, reject) => {
        signal.addEventListener("abort", () => reject(signal.reason));
        this.#worker.onerror = (event) => reject(this.#stopped(event.message));
        this.#worker.onmessage = ({ data }) => {
          if (data.doing) progress(data.doing, data.done, data.total);
          else if (data.failure) reject(this.#stopped(data.failure));
          else resolve(data);
        };
        this.#worker.postMessage({ ...question, runtime: this.#runtime });
      });
    } catch (error) {
      // Python cannot be interrupted here, so the next question starts it afresh.
      this.#worker.terminate();
      this.#worker = undefined;
      throw error;
    }
  }

  async fetched(address) {
    const response = await fetch(address).catch(() => null);
    if (!response?.ok) throw this.#notDownloaded();
    return response.blob();
  }

  async #download(progress, signal) {
    const { files, runtimeBytes } = this.#settings;
    const doing = "Downloading the planner";
    const broken = new AbortController();
    let bytes = 0;
    progress(doing, 0, runtimeBytes);

    async function unpacked([name, address]) {
      const response = await fetch(address, { signal: AbortSignal.any([signal, broken.signal]) });
      if (!response.ok) throw new Error(response.statusText);
      const counter = new TransformStream({
        transform(chunk, stream) {
          bytes += chunk.length;
          if (!signal.aborted && !broken.signal.aborted) progress(doing, bytes, runtimeBytes);
          stream.enqueue(chunk);
        },
      });
      const body = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
      return [name, await new Response(body).blob()];
    }

    try {
      return Object.fromEntries(await Promise.all(Object.entries(files).map(unpacked)));
    } catch {
      broken.abort();
      throw this.#notDownloaded();
    }
  }

  #notDownloaded() {
    return new Error(
      location.protocol === "file:"
        ? "A browser runs the planner only from a web server. In a clone, run “make serve”."
        : "A file could not be downloaded from this site. Check your connection, and try again.",
    );
  }

  #stopped(reason = "") {
    const cause = reason.trim().split("\n").at(-1);
    return new Error(
      `The planner stopped (${cause}). The browser may be too old, or short of memory. ` +
        "The command ziolab answers the same questions.",
    );
  }
};
