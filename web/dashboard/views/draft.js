// A sale that is not published yet.
import { loading } from "../lib/parts.js";

/** @param {string} _id @param {AbortSignal} _signal */
export const draftView = (_id, _signal) => loading();
