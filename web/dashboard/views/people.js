// Support: one search through every sale, which leads to one person's page.
import { searchView } from "../support/search.js";
import { storyView } from "../support/story.js";

/** @param {string} kind `record` or `hold` for a person's page. @param {string} id @param {AbortSignal} signal */
export function peopleView(kind, id, signal) {
  return (kind === "record" || kind === "hold") && id ? storyView({ [kind]: id }, signal) : searchView(signal);
}
