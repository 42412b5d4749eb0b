import { button, editText, label } from "../../src/virtual/ui/widgets.ts";

export const APP = "test.talk";

/** What a conversation can change about the app, with no event and no input. */
export const FIRST_STATE = { title: "Hi", caption: "Save", gap: 0, disabled: false, present: true };

/** An app of one screen: a title, a button in the top right corner, a check box and a field. */
export function conversationApp(state: typeof FIRST_STATE) {
  const main = (activity) => {
    const name = activity.field("name", { hint: "Name" });
    const save = () => ({
      disabled: state.disabled,
      float: { left: -600, top: state.gap, width: 600 },
      height: 120,
      onDoubleClick: () => Object.assign(state, { title: "Twice" }),
      onLongClick: () => {},
    });
    return {
      views: () => [
        label("title", state.title),
        button("agree", "Agree", () => {}, { checked: false }),
        editText(name),
        state.present && button("save", state.caption, () => {}, save()),
      ],
    };
  };
  const aliases = { [`${APP}.Main`]: `${APP}.Icon` };
  return { packageName: APP, label: "Talk", launchable: true, activities: { ".Main": main }, aliases };
}
