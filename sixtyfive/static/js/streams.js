// A page's event streams. An event says only that something changed.
const REST_MS = 60000;

export class Streams {
  #sources = new Map();
  #restsUntil = 0;
  #handlers;

  /** `onChange` gets an event's revision. A stream that opens calls it with none, in case it missed one. */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  /** Have a stream open to each of these addresses, and to no other. */
  follow(addresses) {
    const wanted = new Set(performance.now() < this.#restsUntil ? [] : addresses);
    for (const [address, source] of this.#sources) {
      if (wanted.delete(address)) continue;
      source.close();
      this.#sources.delete(address);
    }
    for (const address of wanted) this.#sources.set(address, this.#open(address));
  }

  areOpen() {
    const sources = [...this.#sources.values()];
    return sources.length > 0 && sources.every((source) => source.readyState === EventSource.OPEN);
  }

  /** Close them all for a minute, during which the page polls. */
  rest() {
    this.#restsUntil = performance.now() + REST_MS;
    this.follow([]);
  }

  #open(address) {
    const source = new EventSource(address);
    let wasOpen = false;
    source.addEventListener("open", () => {
      wasOpen = true;
      this.#handlers.onChange();
    });
    source.addEventListener("message", ({ data }) => this.#handlers.onChange(JSON.parse(data).revision));
    source.addEventListener("error", () => {
      // A browser tries a broken stream again by itself, but not one that was refused.
      if (source.readyState === EventSource.CLOSED) this.rest();
      if (wasOpen) this.#handlers.onLost();
      wasOpen = false;
    });
    return source;
  }
}
