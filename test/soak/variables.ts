// Moves some of a Journey's texts into variables, which must leave its verdict as it is.

/** Each way to set a variable: what the Journey declares, and what the environment and the flags say. */
const SOURCES = {
  "variable by default": (value) => ({ declared: { default: value } }),
  "variable by environment": (value) => ({ declared: { default: "wrong" }, env: value }),
  "variable by flag": (value) => ({ declared: {}, env: "wrong", flag: value }),
  "variable left empty": (value) => ({ declared: { default: value }, env: "" }),
};
export const VARIABLE_FEATURES = [...Object.keys(SOURCES), "variable in a regex"];

/** Takes the `fields` of steps, and gives new ones with the `variables`, `env` and `flags` that they need. */
export function withVariables(steps, random, features) {
  const [variables, env, flags] = [{}, {}, []];

  function variableFor(value) {
    const name = `V${Object.keys(variables).length}`;
    const feature = random.pick(Object.keys(SOURCES));
    const source = SOURCES[feature](value);
    features.add(feature);
    variables[name] = source.declared;
    if (source.env !== undefined) env[`TAPHOUND_VAR_${name}`] = source.env;
    if (source.flag !== undefined) flags.push(`${name}=${source.flag}`);
    return `\${${name}}`;
  }

  function change(node) {
    const keys = Object.keys(node).join();
    const patternKey = node.type === "logcat" ? "pattern" : ["text", "resourceId"].includes(keys) && keys;
    if (patternKey && !node.match && random.chance(0.3)) {
      const idPrefix = patternKey === "resourceId" ? "(?:.*:id/)?" : "";
      Object.assign(node, { [patternKey]: `${idPrefix}(?:${variableFor(node[patternKey])})`, match: "regex" });
      features.add("variable in a regex");
    }
    // A part of a pattern cannot become a variable, since a value stands for itself there.
    const textKeys = node.match === "regex" ? ["tag"] : ["text", "resourceId", "tag", "pattern"];
    for (const key of textKeys.filter((each) => node[each] && random.chance(0.5))) {
      const cut = random.chance(0.5) ? 0 : random.below(node[key].length);
      node[key] = node[key].slice(0, cut) + variableFor(node[key].slice(cut));
    }
    return node;
  }

  const changed = JSON.parse(JSON.stringify(steps), (_, value) =>
    value?.constructor === Object ? change(value) : value,
  );
  return { steps: changed, variables, env, flags };
}
