import { capitalized } from "../../platform/text.ts";
import type { DeviceOptions } from "../options.ts";
import type { Activity, App, Screen } from "../system/activity.ts";
import type { View } from "../ui/view.ts";
import { button, column, label, row, status } from "../ui/widgets.ts";
import { diagnostics, help, inbox, offers, player, stores } from "./shop-awkward.ts";
import { cart, cartOf, catalog, detail, search } from "./shop-buying.ts";
import { gestures, options } from "./shop-controls.ts";
import { address, tabs } from "./shop-edges.ts";
import { LOCATION, login, note, profile, register, sell } from "./shop-forms.ts";
import { draft, pickup } from "./shop-late.ts";
import { orders } from "./shop-layers.ts";
import { feed } from "./shop-lists.ts";
import { delivery } from "./shop-touch.ts";
import { code, contact } from "./shop-typing.ts";

export const SPLASH_MS = 400;
const LINK = /^(?:shop:\/\/|https:\/\/shop\.example\.com\/)/;

/** Each screen's Activity, and its label on Home. */
const MENU = {
  Search: "Search",
  Catalog: "Catalog",
  Cart: "Cart",
  Login: "Account",
  Register: "Join",
  Profile: "Profile",
  Note: "Note",
  Sell: "Sell",
  Stores: "Stores",
  Player: "Player",
  Offers: "Offers",
  Help: "Help",
  Inbox: "Inbox",
  Options: "Options",
  Gestures: "Gestures",
  Diagnostics: "Diagnostics",
};

/** `shop://NAME` opens the Activity of that name, with the link's parameters as its extras. */
const LINKED = ["address", "cart", "code", "contact", "delivery", "draft", "feed", "orders", "pickup", "tabs"];

function linkTarget(url: string): [string, Record<string, string>] | undefined {
  const link = URL.parse(url.replace(LINK, "shop://"));
  if (!link) return undefined;
  if (LINKED.includes(link.host)) return [`.${capitalized(link.host)}Activity`, Object.fromEntries(link.searchParams)];
  if (link.host === "search") return [".SearchActivity", { query: link.searchParams.get("q") ?? "" }];
  const name = capitalized(link.pathname.slice(1).replaceAll("-", " "));
  return link.host === "product" ? [".DetailActivity", { name }] : undefined;
}

function splash(activity: Activity): Screen {
  const { url, extras } = activity.intent;
  activity.log("ShopApp", "started");
  if (cartOf(activity).length > 0 && activity.bug("forgetful-cart")) activity.installed.data.delete("cart");
  const entries = Object.keys(extras).length > 0 && activity.bug("ignored-extras") ? [] : Object.entries(extras);
  const described = entries
    .map(([name, { type, value }]) => `${name}=${value} (${type})`)
    .sort()
    .join(", ");
  const user = entries.find(([name]) => name === "user")?.[1].value ?? "guest";
  const target = url && LINK.test(url) && !activity.bug("broken-link") ? linkTarget(url) : undefined;
  activity.after(SPLASH_MS, () => {
    const [name, passed] = target ?? [".HomeActivity", { user, described }];
    activity.openIn(SHOP.packageName, SHOP.packageName + name, passed);
    activity.finish();
  });
  return {
    views: () => [{ className: "android.widget.ImageView", id: "splash_logo", description: "Shop logo", height: 600 }],
  };
}

function filler({ nodes = 0, depth = 0 }: NonNullable<DeviceOptions["filler"]>): View {
  const cells = Array.from({ length: nodes }, (_, at) => {
    const float = { left: (at % 100) * 10, top: (Math.floor(at / 100) % 100) * 5, width: 10 };
    return label(`cell_${at + 1}`, `Cell ${at + 1}`, { float, height: 5, children: [] });
  });
  let view = column(cells, { height: "fill" });
  for (let level = 0; level < depth; level++) view = column([view], { height: "fill" });
  return view;
}

function home(activity: Activity): Screen {
  activity.log("ShopHome", "home shown");
  if (activity.device.faults.has("rating-prompt")) {
    activity.confirm("Enjoying the shop?", "Tell others what you think.", ["Not now", "Rate"], () =>
      activity.log("ShopHome", "rated"),
    );
  }
  const padding = activity.device.filler && filler(activity.device.filler);
  const buttons = Object.entries(MENU).map(([screen, text]) =>
    button(`open_${screen.toLowerCase()}`, text, () =>
      activity.open(screen === "Search" && activity.bug("wrong-screen") ? ".CatalogActivity" : `.${screen}Activity`),
    ),
  );
  return {
    views() {
      const columns = activity.device.display.rotation % 2 ? 6 : 2;
      const rows = Array.from({ length: Math.ceil(buttons.length / columns) }, (_, at) =>
        row(buttons.slice(at * columns, (at + 1) * columns)),
      );
      return [
        label("home_title", "Shop"),
        row([
          label("greeting", `Hello, ${activity.extra("user")}`),
          label("cart_count", `Cart: ${cartOf(activity).length}`),
        ]),
        ...rows,
        status("launch_extras", activity.extra("described") ?? ""),
        padding,
      ];
    },
  };
}

export const SHOP: App = {
  packageName: "com.example.shop",
  label: "Shop",
  launchable: true,
  aliases: {
    "com.example.shop.SplashActivity": "com.example.shop.Icon",
    "com.example.shop.HomeActivity": "com.example.shop.Start",
  },
  links: LINK,
  runtimePermissions: [LOCATION, "android.permission.CAMERA", "android.permission.POST_NOTIFICATIONS"],
  activities: {
    ".SplashActivity": splash,
    ".HomeActivity": home,
    ".SearchActivity": search,
    ".DetailActivity": detail,
    ".CartActivity": cart,
    ".CatalogActivity": catalog,
    ".LoginActivity": login,
    ".RegisterActivity": register,
    ".ProfileActivity": profile,
    ".NoteActivity": note,
    ".SellActivity": sell,
    ".CodeActivity": code,
    ".ContactActivity": contact,
    ".StoresActivity": stores,
    ".PlayerActivity": player,
    ".OffersActivity": offers,
    ".HelpActivity": help,
    ".InboxActivity": inbox,
    ".OptionsActivity": options,
    ".GesturesActivity": gestures,
    ".DiagnosticsActivity": diagnostics,
    ".DeliveryActivity": delivery,
    ".DraftActivity": draft,
    ".PickupActivity": pickup,
    ".OrdersActivity": orders,
    ".FeedActivity": feed,
    ".TabsActivity": tabs,
    ".AddressActivity": address,
  },
};
