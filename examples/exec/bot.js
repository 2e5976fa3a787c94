#!/usr/bin/env node
// A bot for any of the games. Try: pitboss play casino --agent "exec:node examples/exec/bot.js"
const readline = require("node:readline");

function play({ total, soft, upcard }, legal) {
  if (!legal.includes("stand")) return legal[0]; // a game's own options
  const dealerIsWeak = upcard !== null && upcard <= 6;
  if (total === 11 && legal.includes("double")) return "double";
  const standOn = soft ? 18 : dealerIsWeak ? 13 : 17;
  return total < standOn && legal.includes("hit") ? "hit" : "stand";
}

function answer(question, value) {
  console.log(JSON.stringify({ number: question.number, value })); // notes go to console.error
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "turn") answer(message, play(message.spot, message.legal));
  if (message.type === "bet_request") answer(message, Math.min(message.least || 1, message.most));
  if (message.type === "insurance_request") answer(message, false);
  if (message.type === "speech_request") answer(message, "");
});
