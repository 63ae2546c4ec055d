// Keeps a page in touch with its table on the server.
import { Streams } from "./streams.js";

const POLL_MS = 2000;
const POLLS_SKIPPED_WITH_A_STREAM = 5;

/** Calls `onChange` at each change, and now and then in case the stream has died unnoticed. */
export function follow(api, onChange) {
  const streams = new Streams({ onChange, onLost: onChange });
  let polls = 0;
  function poll() {
    // A hidden tab keeps its stream, since its title has to say when it is the player's turn.
    streams.follow([`${api}events/`]);
    polls += 1;
    if (!streams.areOpen() || polls % POLLS_SKIPPED_WITH_A_STREAM === 0) onChange();
  }
  const timer = setInterval(poll, POLL_MS);
  streams.follow([`${api}events/`]);
  document.addEventListener("visibilitychange", () => document.hidden || onChange());
  return function stop() {
    clearInterval(timer);
    streams.follow([]);
  };
}
