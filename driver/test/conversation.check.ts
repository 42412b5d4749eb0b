import { testConversations } from "../../test/driver/play-conversation.ts";
import { javaDriver } from "./java-driver.ts";

testConversations(javaDriver());
