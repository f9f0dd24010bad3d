// The chosen archive, read so that the page stays responsive and the check can be stopped.

import { Sha256 } from "./verify-digest.js";
import { MIB } from "./verify-findings.js";

const LONGEST_TURN_MS = 30;

export async function bytesOf(source) {
  return new Uint8Array(await source.arrayBuffer());
}

export class ChosenFile {
  #file;
  #signal;
  #onProgress;
  #turnStarted = performance.now();

  constructor(file, signal, onProgress) {
    this.#file = file;
    this.#signal = signal;
    this.#onProgress = onProgress;
    this.name = file.name;
    this.size = file.size;
  }

  async read(start, end) {
    const bytes = await bytesOf(this.#file.slice(start, end));
    this.#startTurn();
    return bytes;
  }

  /** Lets the page draw. A timer would be slowed down in a background tab; a message is not. */
  async giveWay() {
    if (performance.now() - this.#turnStarted < LONGEST_TURN_MS) return;
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    port1.close();
    this.#startTurn();
  }

  /** A function to call with each number of bytes done. */
  progress(stage, total) {
    let done = 0, reported = -1;
    return (bytes) => {
      const percent = Math.floor((100 * (done += bytes)) / total);
      if (percent > reported && !this.#signal.aborted) {
        this.#onProgress({ stage, percent: (reported = percent) });
      }
    };
  }

  async sha256() {
    const digest = new Sha256(), advance = this.progress("file", this.size);
    for (let offset = 0; offset < this.size; offset += 2 * MIB) {
      const chunk = await this.read(offset, offset + 2 * MIB);
      digest.update(chunk);
      advance(chunk.length);
    }
    return digest.hex();
  }

  #startTurn() {
    this.#signal.throwIfAborted();
    this.#turnStarted = performance.now();
  }
}
