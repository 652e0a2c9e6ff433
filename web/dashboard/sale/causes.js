// In words: why an item cannot be had, and why an entry has no offer.
/** @import { Cause } from "../lib/types.js" */
import { t } from "../lib/words.js";

/** @param {Cause} cause */
export const causeText = ({ code, quota }) => t(`cause.${code}`, { quota: quota ?? "" });
