// The handler of a fetched section. Mount it before the sign-in: the signature proves who is asking.
import { pipeline } from "node:stream/promises";
import { Router, raw } from "express";
import { Webhook } from "standardwebhooks";

// Put your provider's client here. JSON.parse rounds numbers of more than 15 digits.
async function pageOf(query) {
  const response = await fetch(`${process.env.PAYMENTS_URL}?${new URLSearchParams(query)}`);
  if (response.ok) return response.json();
  const retryAfter = response.headers.get("Retry-After") ?? "0";
  throw Object.assign(new Error(`HTTP ${response.status}`), {
    status: 503, headers: { "Retry-After": retryAfter },
  });
}

async function* linesFrom(page, customer) {
  while (true) {
    for (const payment of page.data) yield `${JSON.stringify(payment)}\n`;
    if (!page.has_more) return;
    page = await pageOf({ customer, starting_after: page.data.at(-1).id });
  }
}

export const router = Router();
router.post("/", raw({ type: "application/json" }), async (req, res) => {
  let asked;
  try {
    asked = new Webhook(process.env.PROVIBR_FETCH_SECRET).verify(req.body, req.headers).data;
  } catch {
    return res.sendStatus(401);
  }
  if (asked.section !== "payments") return res.sendStatus(404);
  // A proxy that speaks HTTP/1.0 to us would pass a broken answer on as a whole one.
  if (req.httpVersion === "1.0") return res.sendStatus(505);
  const first = await pageOf({ customer: asked.key });
  // If a later page fails, pipeline aborts the connection, and so Provibr sees the break.
  await pipeline(linesFrom(first, asked.key), res.type("application/jsonl"));
});
