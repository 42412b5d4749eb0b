import { appProcess } from "../../src/virtual/driver/driver.ts";
import { testConversations } from "./play-conversation.ts";

// driver/test/conversation.check.ts plays the same cases against the Java driver.
testConversations(appProcess);
