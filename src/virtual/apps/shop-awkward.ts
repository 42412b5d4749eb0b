import type { Activity, Screen } from "../system/activity.ts";
import { crash, hang } from "../system/crashes.ts";
import { FRAME_MS, type Motion } from "../ui/motion.ts";
import type { View } from "../ui/view.ts";
import { button, column, compose, composeButton, label, listRow, row, status } from "../ui/widgets.ts";

const BANNER_HEIGHT = 300;

export function stores(activity: Activity): Screen {
  let names: string[] = [];
  let banner: Motion | undefined;
  let drifting = false;
  let choice = "";
  activity.after(400, () => {
    names = ["Bergen", "Oslo", "Tromsø", "Stavanger"];
    drifting = activity.bug("drifting-row");
    const vanishing = activity.bug("vanishing-row");
    // A row that is about to vanish never rests first.
    activity.after(vanishing ? 0 : 200, () => {
      banner = activity.animate(400);
      if (vanishing) activity.after(150, () => names.splice(1, 1));
    });
  });
  const choose = (name: string): void => {
    choice = `Store: ${name}`;
    activity.log("ShopStores", `chose ${name}`);
  };
  return {
    ticker: () => (drifting ? { periodMs: FRAME_MS, announced: true } : undefined),
    views() {
      const push = drifting
        ? (performance.now() / 4) % 700
        : banner
          ? BANNER_HEIGHT - banner.remaining(BANNER_HEIGHT)
          : 0;
      const rows = names.map((name) => listRow("store_row", label(undefined, name), () => choose(name)));
      return [
        label("stores_title", "Stores near you"),
        push > 0 && column([label("store_banner", "Free delivery this week")], { height: Math.round(push) }),
        rows.length > 0 && column(rows, { moving: drifting || Boolean(banner?.running) }),
        status("store_choice", choice),
      ];
    },
  };
}

export function player(activity: Activity): Screen {
  const start = performance.now();
  let pausedAt: number | undefined;
  const toggle = (): void => {
    pausedAt = pausedAt ? undefined : performance.now();
    activity.log("ShopPlayer", pausedAt ? "paused" : "playing");
  };
  return {
    ticker: () => (pausedAt ? undefined : { periodMs: 100, announced: true }),
    views: () => [
      label("player_position", `${(((pausedAt ?? performance.now()) - start) / 1000).toFixed(1)} s`),
      button("player_toggle", pausedAt ? "Play" : "Pause", toggle),
      label("player_state", pausedAt ? "Paused" : "Playing"),
    ],
  };
}

export function offers(activity: Activity): Screen {
  const periodMs = activity.device.timing.paced(1000);
  const tick = (): number => Math.floor(performance.now() / periodMs);
  const end = tick() + 3599;
  const claimColour = activity.bug("wrong-colour") ? 0xb0d8d8 : 0xb0d8b0;
  let outcome = "";
  const say = (text: string) => (): void => {
    outcome = text;
  };
  return {
    ticker: () => ({ periodMs, announced: false }),
    views: () => [
      compose([
        label("offer_clock", `Ends in ${new Date(Math.max(0, end - tick()) * 1000).toISOString().slice(14, 19)}`),
        { ...composeButton("claim_offer", "Show code", say("Code: SPRING")), colour: claimColour },
        composeButton("remove_offer", "Remove offer", say("Offer removed")),
        status("offer_status", outcome),
      ]),
    ],
  };
}

export function help(activity: Activity): Screen {
  const scroller = activity.scroller();
  let page: "unread" | "help" | "imprint" = "unread";
  const showImprint = (): void => {
    page = "imprint";
    scroller.scrollBy(-scroller.range);
  };
  const paragraphs = Array.from({ length: 30 }, (_, at) => label(undefined, `Answer ${at + 1}`));
  const link: View = {
    className: "android.view.View",
    id: "imprint",
    description: "Imprint",
    onClick: showImprint,
    children: [label(undefined, "Imprint")],
  };
  const content = (): View[] =>
    page === "help" ? [label(undefined, "Help centre"), ...paragraphs, link] : [label("company", "Example Shop Ltd")];
  const web = { className: "android.webkit.WebView", height: "fill" } as const;
  return {
    // A WebView builds its tree only once a tool has asked for it.
    onRead() {
      if (page !== "unread") return;
      activity.after(100, () => {
        if (page === "unread") page = "help";
      });
    },
    views: () => [
      {
        ...web,
        id: "help_web",
        children: [page !== "unread" && { ...web, scroller, bareIds: true, unclipped: true, children: content() }],
      },
    ],
  };
}

export function inbox(activity: Activity): Screen {
  let outcome = "";
  let snackbar = false;
  const say = (text: string) => (): void => {
    outcome = text;
    snackbar = text === "Archived";
    if (!snackbar) return;
    activity.after(2750, () => {
      snackbar = false;
    });
  };
  return {
    views() {
      const middle = activity.device.display.size.width / 2;
      const fab = {
        id: "compose_fab",
        description: "Compose",
        float: { left: middle - 110, top: -520, width: 220 },
        height: 180,
      };
      return [
        button("archive", "Archive", say("Archived")),
        status("inbox_status", outcome),
        button("load_more", "Load more", say("Loaded more"), { float: { top: -500 } }),
        button("mark_read", "Mark read", say("All read"), { float: { top: -150 } }),
        button(undefined, "+", say("Composing"), { ...fab, className: "android.widget.ImageButton" }),
        snackbar &&
          row([label("snackbar_text", "1 archived"), button("snackbar_action", "Undo", say("Undone"))], {
            id: "snackbar",
            float: { top: -160 },
            height: 160,
            onClick: () => {},
          }),
      ];
    },
  };
}

export function diagnostics({ device, process }: Activity): Screen {
  return {
    views: () => [
      button("crash_now", "Crash", () => crash(device, process, "java")),
      button("crash_native", "Native crash", () => crash(device, process, "native")),
      button("freeze", "Freeze", () => hang(device, process)),
      button("exit_now", "Exit", () => crash(device, process, "silent")),
    ],
  };
}
