// Telling the user that something did not work.

import { Failure } from "./api.js";
import { toast } from "./toast.js";

/** Run an action; if the server refuses it or is out of reach, say so and offer to try again. */
export async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const passing = error.code === "offline" || error.code === "store_unavailable";
    if (error.code !== "unauthorized")
      toast(error.message, { failed: true, retry: passing && (() => attempt(action)) });
    return null;
  }
}
