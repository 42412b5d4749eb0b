// Runs inside the sandbox, and gives a script the globals that Maestro gives it. `host` is the only way out.
// biome-ignore lint/correctness/noUnusedVariables: the sandbox calls it
function prepare(host, isImport) {
  const { parse, stringify } = JSON;
  const ask = (what, detail = null) => {
    const { value, error } = parse(host(what, stringify(detail)));
    if (error !== undefined) throw new Error(error);
    return value;
  };

  const kept = {};
  const onKey = (what, operation) => (target, key, value) => {
    if (typeof key === "string") ask(what, what === "write" ? [key, Object(value) === value] : key);
    return operation(target, key, value);
  };
  // The import must hear of each thing that only a run can know.
  const watched = new Proxy(kept, {
    get: onKey("read", (target, key) => target[key]),
    has: onKey("read", Reflect.has),
    getOwnPropertyDescriptor: onKey("read", Reflect.getOwnPropertyDescriptor),
    set: onKey("write", Reflect.set),
    deleteProperty: onKey("write", Reflect.deleteProperty),
    ownKeys: (target) => ask("read") ?? Reflect.ownKeys(target),
  });
  if (isImport) {
    Math.random = () => ask("random");
    Object.defineProperty(globalThis, "Date", { get: () => ask("date") });
  }

  const send = (method) => (url, options) => {
    const { body, headers = {}, multipartForm } = options ?? {};
    const texts = Object.entries(headers).map(([name, value]) => [name, String(value)]);
    return ask("http", {
      method: method ?? options?.method ?? "GET",
      url: String(url),
      headers: Object.fromEntries(texts),
      ...(multipartForm ? { multipartForm } : typeof body === "string" && { body }),
    });
  };

  const between = (min, max) => min + Math.floor(Math.random() * (max - min));
  const some = (letters, length) => Array.from({ length }, () => letters[between(0, letters.length)]).join("");
  const word = (length = 8) => Array.from({ length }, (_, at) => some(at % 2 ? "aeiou" : "bdfgklmnprstvz", 1)).join("");
  const name = () => word(6).replace(/^./, (letter) => letter.toUpperCase());
  const fullName = () => `${name()} ${name()}`;
  const digits = (count = 8) => some("123456789", 1) + some("0123456789", count - 1);
  const oneOf = (list) => () => list.split(" ")[between(0, list.split(" ").length)];
  const providers = {
    name: { firstName: name, lastName: name, fullName, name: fullName, username: () => word() },
    internet: {
      emailAddress: () => `${word(12)}@example.com`,
      username: () => word(),
      password: () => name() + digits(6),
    },
    number: { digits, numberBetween: between, randomNumber: (count) => Number(digits(count)) },
    text: { text: (min = 20, max = min) => word(between(min, max + 1)) },
    lorem: { word: () => word(), sentence: () => `${name()} ${word(4)} ${word(6)}.` },
    address: { city: name, cityName: name, country: oneOf("Brazil Canada France India Japan Kenya Norway Peru") },
    color: { name: oneOf("red green blue yellow purple orange") },
  };

  const ignore = () => {};
  Object.assign(globalThis, {
    output: isImport ? watched : kept,
    maestro: {
      platform: "android",
      get copiedText() {
        return ask("copiedText");
      },
    },
    http: { get: send("GET"), post: send("POST"), put: send("PUT"), delete: send("DELETE"), request: send() },
    faker: Object.fromEntries(Object.entries(providers).map(([key, methods]) => [key, () => methods])),
    json: (text) => parse(text),
    relativePoint: (x, y) => `${Math.ceil(x * 100)}%,${Math.ceil(y * 100)}%`,
    // A script may print a password, and nothing here knows that it is one.
    console: { log: ignore, info: ignore, warn: ignore, error: ignore, debug: ignore },
  });

  // Any other name is one of `env`, or undefined. What a script assigns to it lasts only for that script.
  let assigned;
  const names = new Proxy(kept, {
    has: (_, key) => !(key in globalThis),
    get: (_, key) => (typeof key !== "string" ? undefined : assigned.has(key) ? assigned.get(key) : ask("env", key)),
    set: (_, key, value) => Boolean(assigned.set(key, value)),
  });
  const evaluate = Function("with (this) return function () { 'use strict'; return eval(arguments[0]); }").call(names);

  const textOf = (value) => {
    try {
      return typeof value === "object" && value && !value.getTime ? stringify(value) : String(value);
    } catch {
      return "[object Object]";
    }
  };

  return (code) => {
    assigned = new Map();
    let result;
    try {
      result = { text: textOf(evaluate(code)) };
    } catch (error) {
      result = { error: String(error) };
    }
    try {
      return stringify(isImport ? result : { ...result, output: kept });
    } catch {
      // `output` holds itself.
      return stringify(result);
    }
  };
}
