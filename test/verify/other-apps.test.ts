import { expect, test } from "bun:test";
import { ADB_BACKENDS, activity, click, id, says, sees, shopRig, type, wait } from "../support/journeys.ts";
import { SHOP } from "../support/virtual.ts";

const BROWSER = "com.android.chrome";
const LAUNCHER = "com.android.launcher3";
const IMPATIENT = { config: { idle: { timeoutMs: 1500 } } };

const inFront = (packageName, more = {}) => ({ type: "activity", packageName, timeoutMs: 1000, ...more });
const welcome = { ...says("delivery_status", "Welcome, ada"), timeoutMs: 1500 };
const onDelivery = (steps, query = "") => ({ launch: { url: `shop://delivery${query}` }, steps });
const OPEN = click(id("delivery_account"));
const FIRST_RUN = {
  action: "group",
  app: BROWSER,
  when: { locator: id("terms_accept"), timeoutMs: 600 },
  steps: [click(id("terms_accept"), sees(id("user")))],
};
const SIGN_IN = [
  { ...OPEN, description: "Open the\nsign-in page" },
  FIRST_RUN,
  {
    action: "group",
    app: BROWSER,
    steps: [type("user", "ada", says("url_bar", "id.example.com")), click(id("continue"))],
  },
  wait(welcome),
];

test.concurrent.each(ADB_BACKENDS)("a group signs in through a Custom Tab, on %s", async (backend) => {
  await using rig = await shopRig({ backend });
  const { verdict, report, output } = await rig.verify(onDelivery(SIGN_IN, "?firstRun=1"));
  expect(verdict).toBe("passed");
  expect(rig.tapped()).toEqual(["delivery_account", "terms_accept", "user", "continue"]);
  const title = 'Open the sign-in page: click resourceId="delivery_account"';
  expect(report.steps.map(({ description }) => description).slice(0, 3)).toEqual([
    title,
    `group when there is resourceId="terms_accept" in ${BROWSER}`,
    `group in ${BROWSER}`,
  ]);
  expect(output).toContain(`1/4 ${title}`);
});

test.concurrent("it fails if the browser never opens, or the app refuses the sign-in", async () => {
  await using rig = await shopRig({ ...IMPATIENT, bugs: ["rejected-login"] });
  const refused = await rig.verify(onDelivery(SIGN_IN));
  expect(refused.verdict).toMatch(/^1 EXPECT_ELEMENT_FAILED.*"Refused"/);
  expect(refused.report.steps[1].status).toBe("skipped");
  rig.device.bugs.add("broken-sign-in");
  expect((await rig.verify(onDelivery(SIGN_IN))).verdict).toMatch(
    /^1 ACTIVITY_BEFORE_MISMATCH.*chrome: com.example.shop is in/,
  );
});

test.concurrent("a step's expectations are judged in its app, unless they name another", async () => {
  await using rig = await shopRig(IMPATIENT);
  const there = [
    { ...OPEN, expect: inFront(BROWSER) },
    { ...type("user", "ada"), app: BROWSER },
  ];
  const last = (expectation) => onDelivery([...there, { ...click(id("continue"), expectation), app: BROWSER }]);
  expect((await rig.verify(last({ ...welcome, packageName: SHOP }))).verdict).toBe("passed");
  // The browser's page has gone with the browser, which is not the same as gone from it.
  expect((await rig.verify(last(sees(id("user"), { absent: true })))).verdict).toMatch(/^1 ACTIVITY_AFTER_MISMATCH/);
});

test.concurrent("no app but the named one is touched, or may come to the front", async () => {
  await using rig = await shopRig(IMPATIENT);
  const verdictOf = async (...steps) => (await rig.verify(onDelivery(steps))).verdict;
  const save = click(id("delivery_save"));
  expect(
    await verdictOf(wait(sees(save.locator)), { ...FIRST_RUN, when: { locator: save.locator }, steps: [save] }),
  ).toBe("passed");
  expect(await verdictOf(OPEN, { ...click(id("continue")), app: "com.android.camera2" })).toMatch(/^1 PACKAGE_ESCAPE/);
  expect(rig.tapped()).toEqual(["delivery_account"]);
});

test.concurrent("an app that the device does not have is no fault of the app under test", async () => {
  await using rig = await shopRig();
  const steps = [{ ...OPEN, expect: inFront("org.mozilla.firefox") }];
  expect((await rig.verify(onDelivery(steps))).verdict).toMatch(/^3 APP_NOT_INSTALLED.*org.mozilla.firefox/);
});

test.concurrent("an activity expectation says that Back leaves the app, and the app can be brought back", async () => {
  await using rig = await shopRig();
  const leave = { action: "back", expect: inFront(LAUNCHER, { value: `${LAUNCHER}.Launcher` }) };
  const home = wait(sees(id("home_title")));
  const again = { action: "relaunch", activity: { after: activity("Home") } };
  expect((await rig.verify([home, leave, again, leave])).verdict).toBe("passed");
  expect((await rig.verify([click(id("open_cart"), sees(id("delete_all"))), leave])).verdict).toMatch(
    /^1 EXPECT_ACTIVITY_FAILED.*com.example.shop is in front/,
  );
});
