import { Duplex } from "node:stream";
import type { Pipe } from "../pipe.ts";
import type { Timing } from "../timing.ts";

/** The device's end of a stream that crosses a slow link: all that passes, either way, comes half a round trip late. */
export function farEnd(near: Duplex, incoming: Pipe, timing: Timing): Duplex {
  const later = (action: () => unknown): void => void timing.after(timing.oneWayMs, action);
  const far = new Duplex({
    read() {},
    write(data, _encoding, done) {
      later(() => near.writable && near.write(data));
      done();
    },
    final(done) {
      later(() => near.end());
      done();
    },
  });
  const carry = async (): Promise<void> => {
    for (let data = await incoming.some(); data; data = await incoming.some()) {
      const chunk = data;
      later(() => far.push(chunk));
    }
    later(() => far.push(null));
  };
  void carry();
  near.on("close", () => later(() => far.destroy()));
  return far;
}
