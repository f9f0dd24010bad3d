// Everything that an Express host adds for Provibr. Mount it at /your-data, behind the sign-in.
import { randomUUID } from "node:crypto";
import { Router } from "express";
import jwt from "jsonwebtoken";

const { PROVIBR_PUBLIC_URL: provibr, PROVIBR_SECRET: secret } = process.env;

const sign = ({ id, email }) =>
  jwt.sign({ sub: String(id), subjects: [`user:${id}`], email }, secret,
    { audience: "provibr", expiresIn: 60, jwtid: randomUUID() });

export const router = Router();
router.post("/assertion", (req, res) => res.type("text").send(sign(req.session.user)));

export const tag = `<script src="${provibr}/static/embed.js"
  data-assertion-url="/your-data/assertion" defer></script>`;

// The rest is optional.

const escape = (text) => String(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

// PROVIBR_SIGN_IN_URL: where someone lands who follows a mail's link.
router.get("/hand-off", (req, res) =>
  res.send(`<!doctype html><title>Your data</title>
    <form method="post" action="${provibr}/session">
      <input type="hidden" name="assertion" value="${sign(req.session.user)}">
      <input type="hidden" name="next" value="${escape(req.query.next ?? "/")}">
      <button>Go to your data</button>
      <script src="${provibr}/static/submit.js"></script>
    </form>`));

// PROVIBR_SIGN_OUT_URL. It presses the button for someone who has pressed Provibr's.
router.get("/sign-out", (req, res) =>
  res.send(`<!doctype html><title>Log out</title>
    <form method="post" action="/logout">
      <button>Log out</button>
      <script src="${provibr}/static/submit.js"></script>
    </form>`));

// Ends the person's Provibr sessions. They can log out even while Provibr is down.
export async function signOut(user) {
  try {
    const response = await fetch(`${provibr}/session/end`, {
      method: "POST",
      body: new URLSearchParams({ assertion: sign(user) }),
      signal: AbortSignal.timeout(5000),
    });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
  } catch (error) {
    console.warn(`Provibr's sessions were not ended: ${error}`);
  }
}
