// A stand-in for your Express application. Its sign-in asks for no password.
import express from "express";
import session from "express-session";
import * as payments from "./payments.js";
import * as yourData from "./your-data.js";

const app = express();
// Enough where Provibr is on this origin.
app.use((req, res, next) => {
  res.set("Content-Security-Policy", "default-src 'self'; form-action 'self'");
  next();
});
app.use("/your-data/payments", payments.router);
app.use(session({ secret: process.env.HOST_SECRET, resave: false, saveUninitialized: false }));

app.post("/login", (req, res) => {
  req.session.user = { id: 1, email: "owner@example.com" };
  res.redirect(req.session.wanted ?? "/");
});
app.use((req, res, next) => {
  if (req.session.user) return next();
  if (req.get("Sec-Fetch-Mode") === "navigate") req.session.wanted = req.originalUrl;
  res.status(401).send(`<!doctype html><title>Log in</title>
    <form method="post" action="/login"><button>Log in</button></form>`);
});

app.use("/your-data", yourData.router);
app.get("/", (req, res) =>
  res.send(`<!doctype html><title>An Express host</title><h1>Your account</h1>
    <form method="post" action="/logout"><button>Log out</button></form>${yourData.tag}`));
app.post("/logout", async (req, res) => {
  await yourData.signOut(req.session.user);
  req.session.destroy(() => res.redirect("/"));
});

app.listen(process.env.PORT ?? 3000, "127.0.0.1", () => console.log("Listening"));
