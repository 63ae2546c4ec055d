//! A bot for the card game 65. Edit `choose`; the rest speaks to the referee.
//!
//! Try it:       sixtyfive bot check .
//! Measure it:   sixtyfive play . steady --duplicate
//! Upload it:    sixtyfive bot submit . --site URL --token TOKEN
//!
//! Each of these first builds it, with the command in bot.toml. The site runs that very binary,
//! so build it on Linux, for the site's processor.
#![allow(dead_code)]

use std::io::BufRead;

const RANKS: &str = "3456789TJQKA";
const SUITS: &str = "CDHS";
const SEATS: &str = "NESW";
const SPADES: usize = 3;

/// The rank and the suit are places in `RANKS` and `SUITS`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Card {
    rank: usize,
    suit: usize,
}

#[derive(Debug)]
struct Trick {
    leader: usize,
    cards: Vec<Card>,
    winner: usize,
}

/// A seat is its place in `SEATS`, and its side is `seat % 2`: NS, then EW.
#[derive(Debug)]
struct View {
    deal: usize,
    seat: usize,
    dealer: usize,
    leader: usize,
    hand: Vec<Card>,
    legal: Vec<Card>,
    /// The cards on the table, in playing order.
    trick: Vec<Card>,
    /// This deal's earlier tricks.
    tricks: Vec<Trick>,
    points: [usize; 2],
    victory_points: [usize; 2],
}

/// Return one of the cards in `view.legal`. Print your own notes with `eprintln!`.
///
/// Spades are trumps. The side that wins a trick keeps only the card of the winner's partner;
/// the three others go to the losers.
fn choose(view: &View, random: &mut Random) -> Card {
    if let [.., partner, _] = view.trick[..] {
        // If our partner's card wins, ours is the one that our side will keep.
        let stays_under = |&card: &Card| winning_card(&[&view.trick[..], &[card]].concat()) == partner;
        let under = view.legal.iter().copied().filter(stays_under);
        if let Some(card) = under.max_by_key(|&card| points_of(card)) {
            return card;
        }
    }
    view.legal[random.below(view.legal.len())]
}

fn points_of(card: Card) -> usize {
    card.rank.saturating_sub(7)
}

fn winning_card(trick: &[Card]) -> Card {
    let strength = |card: &&Card| (card.suit == SPADES, card.suit == trick[0].suit, card.rank);
    *trick.iter().max_by_key(strength).unwrap()
}

/// Random numbers that follow the match's seed, so that a match can be played again.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}

/// Just enough JSON: the text of a message, from the first character of one value on.
#[derive(Clone, Copy)]
struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    fn skip(self, bytes: usize) -> Self {
        Json(self.0[bytes..].trim_start_matches([' ', ',', ':']))
    }

    /// A string without its quotes, or a number as it is written.
    fn text(self) -> &'a str {
        let Some(rest) = self.0.strip_prefix('"') else {
            return &self.0[..self.0.find([',', ']', '}']).unwrap()];
        };
        let mut end = 0;
        while rest.as_bytes()[end] != b'"' {
            end += if rest.as_bytes()[end] == b'\\' { 2 } else { 1 };
        }
        &rest[..end]
    }

    /// The values of a list, or an object's keys and values in turn; and what follows it.
    fn contents(self) -> (Vec<Self>, Self) {
        let (mut items, mut item) = (Vec::new(), self.skip(1));
        while !item.0.starts_with([']', '}']) {
            items.push(item);
            item = match item.0.as_bytes()[0] {
                b'[' | b'{' => item.contents().1,
                b'"' => item.skip(item.text().len() + 2),
                _ => item.skip(item.text().len()),
            };
        }
        (items, item.skip(1))
    }

    fn field(self, name: &str) -> Self {
        self.contents().0.chunks(2).find(|pair| pair[0].text() == name).expect(name)[1]
    }

    fn number(self) -> usize {
        self.text().parse().unwrap()
    }

    fn seat(self) -> usize {
        SEATS.find(self.text()).unwrap()
    }

    fn score(self) -> [usize; 2] {
        ["NS", "EW"].map(|side| self.field(side).number())
    }

    fn cards(self) -> Vec<Card> {
        let read = |item: Json| Card {
            rank: RANKS.find(&item.text()[..1]).unwrap(),
            suit: SUITS.find(&item.text()[1..]).unwrap(),
        };
        self.contents().0.into_iter().map(read).collect()
    }
}

fn read_view(message: Json) -> View {
    let read_trick = |trick: Json| Trick {
        leader: trick.field("leader").seat(),
        cards: trick.field("cards").cards(),
        winner: trick.field("winner").seat(),
    };
    View {
        deal: message.field("deal").number(),
        seat: message.field("seat").seat(),
        dealer: message.field("dealer").seat(),
        leader: message.field("leader").seat(),
        hand: message.field("hand").cards(),
        legal: message.field("legal").cards(),
        trick: message.field("trick").cards(),
        tricks: message.field("tricks").contents().0.into_iter().map(read_trick).collect(),
        points: message.field("points").score(),
        victory_points: message.field("victory_points").score(),
    }
}

fn main() {
    let mut random = Random(0);
    for line in std::io::stdin().lock().lines() {
        let line = line.unwrap();
        let message = Json(&line);
        match message.field("type").text() {
            "start" => {
                random = Random(message.field("seed").number() as u64);
                println!("{{\"ready\": true}}");
            }
            "play" => {
                let Card { rank, suit } = choose(&read_view(message), &mut random);
                println!("{{\"card\": \"{}{}\"}}", &RANKS[rank..=rank], &SUITS[suit..=suit]);
            }
            _ => {}
        }
    }
}
