import { fileUrl, h, load } from "./dom.js";

function blobUrl(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
}

/** The parts of a run's video as one. Times are the run's, and `onTime` hears them while it plays. */
export function player({ report, evidence, folder }, onTime) {
  const parts = report.video;
  const urls = parts.map(({ path }) => (evidence[path] ? blobUrl(load(evidence[path])) : fileUrl(folder + path)));
  let current = -1;
  const show = (position, seconds) => {
    if (position !== current) video.src = urls[position];
    current = position;
    video.currentTime = seconds;
    caption.textContent = parts.length > 1 ? `Video, part ${position + 1} of ${parts.length}` : "Video";
  };
  const playOn = () => {
    if (current + 1 === parts.length) return;
    show(current + 1, 0);
    // Choosing another step may take the source away again.
    video.play().catch(() => {});
  };
  const caption = h("figcaption");
  const video = h("video", {
    class: "screen",
    controls: "",
    playsinline: "",
    ontimeupdate: () => video.paused || onTime(parts[current].startedAtMs + video.currentTime * 1000),
    onended: playOn,
    onerror: () => {
      caption.textContent = `This browser cannot play ${parts[current].path}, or the file is gone`;
    },
  });
  return {
    view: h("figure", { class: "video" }, caption, video),
    seek(ms) {
      const later = parts.findIndex(({ finishedAtMs }) => finishedAtMs > ms);
      const position = later < 0 ? parts.length - 1 : later;
      show(position, Math.max(0, ms - parts[position].startedAtMs) / 1000);
    },
  };
}
