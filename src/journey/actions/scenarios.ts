/** What a bridge's other app can be for. It stands apart so that a command's flag can name them without loading the schemas. */
export const SCENARIOS = ["photoCapture", "pickImage", "pickFile", "custom"] as const;
