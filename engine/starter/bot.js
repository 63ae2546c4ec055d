// A bot for the card game 65. Edit `choose`; the rest speaks to the referee. It needs no build.
//
// Try it:       sixtyfive bot check .
// Measure it:   sixtyfive play . steady --duplicate
// Upload it:    sixtyfive bot submit . --site URL --token TOKEN
"use strict";

const RANKS = "3456789TJQKA"; // A card is its rank, then its suit: "TH" is the ten of hearts.
const POINTS = { A: 4, K: 3, Q: 2, J: 1 };

/**
 * Return one of the cards in view.legal. Whatever you print goes to your private log.
 *
 * view.hand     your cards
 * view.trick    the cards on the table, in playing order: ["9H", "KH"]
 * view.tricks   this deal's earlier tricks, each with its leader, cards and winner
 * view.seat     "N", "E", "S" or "W"; view.points is {NS: 12, EW: 9}
 *
 * Spades are trumps. The side that wins a trick keeps only the card of the winner's partner;
 * the three others go to the losers.
 */
function choose(view) {
  const { legal, trick } = view;
  if (trick.length >= 2) {
    // If our partner's card wins, ours is the one that our side will keep.
    const under = legal.filter((card) => winningCard([...trick, card]) === trick[trick.length - 2]);
    if (under.length) return best(under, (card) => POINTS[card[0]] || 0);
  }
  return legal[randomBelow(legal.length)];
}

function winningCard(trick) {
  const suitRank = (suit) => (suit === "S" ? 2 : suit === trick[0][1] ? 1 : 0);
  return best(trick, (card) => 12 * suitRank(card[1]) + RANKS.indexOf(card[0]));
}

function best(cards, worth) {
  return cards.reduce((top, card) => (worth(card) > worth(top) ? card : top));
}

// Unlike Math.random, this follows the match's seed, so that a match can be played again.
let chance = 0;
function randomBelow(limit) {
  chance = (Math.imul(chance, 1664525) + 1013904223) >>> 0;
  return Math.floor((chance / 2 ** 32) * limit);
}

console.log = console.error;
const reply = (answer) => process.stdout.write(JSON.stringify(answer) + "\n");
// `import()` works whether a package.json above this folder makes this file a module or not.
import("readline").then(({ createInterface }) => {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.type === "start") {
      chance = message.seed;
      reply({ ready: true });
    } else if (message.type === "play") {
      reply({ card: choose(message) });
    }
  });
});
