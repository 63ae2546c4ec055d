/* A bot for the card game 65. Edit `choose`; the rest speaks to the referee.
 *
 * Try it:       sixtyfive bot check .
 * Measure it:   sixtyfive play . steady --duplicate
 * Upload it:    sixtyfive bot submit . --site URL --token TOKEN
 *
 * Each of these first builds it, with the command in bot.toml. The site runs that very binary,
 * so build it on Linux, for the site's processor.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char RANKS[] = "3456789TJQKA", SUITS[] = "CDHS", SEATS[] = "NESW";
enum { SPADES = 3, JACK = 8 };

typedef struct { int rank, suit; } Card; /* places in RANKS and SUITS */
typedef struct { int count; Card at[12]; } Cards;
typedef struct { int leader, winner; Cards cards; } Trick;

typedef struct {
    int deal, seat, dealer, leader; /* a seat is its place in SEATS, and its side is seat % 2 */
    Cards hand, legal;
    Cards trick; /* the cards on the table, in playing order */
    int trick_count;
    Trick tricks[12];                 /* this deal's earlier tricks */
    int points[2], victory_points[2]; /* NS, then EW */
} View;

/* The program's arguments, as in: sixtyfive play ". 3" ". 5" */
int argument_count;
char **arguments;

static int points_of(Card card) { return card.rank < JACK ? 0 : card.rank - JACK + 1; }

/* The place in the trick of the card that is winning it. */
static int winning_place(Cards trick) {
    int top = 0;
    for (int place = 1; place < trick.count; place++) {
        Card card = trick.at[place], best = trick.at[top];
        if (card.suit == best.suit ? card.rank > best.rank : card.suit == SPADES) top = place;
    }
    return top;
}

/* Return one of the cards in view->legal. Print your own notes to stderr, your private log.
 *
 * Spades are trumps. The side that wins a trick keeps only the card of the winner's partner;
 * the three others go to the losers.
 */
static Card choose(const View *view) {
    Card choice = view->legal.at[rand() % view->legal.count];
    int partner = view->trick.count - 2, most = -1;
    for (int i = 0; i < view->legal.count; i++) {
        Card card = view->legal.at[i];
        Cards trick = view->trick;
        trick.at[trick.count++] = card;
        /* If our partner's card wins, ours is the one that our side will keep. */
        if (winning_place(trick) == partner && points_of(card) > most) {
            choice = card;
            most = points_of(card);
        }
    }
    return choice;
}

/* Just enough JSON. Each function takes a pointer to the first character of a value. */

static const char *skip_spaces(const char *json) { return json + strspn(json, " \t\r\n,:"); }

/* The start of whatever follows this value. */
static const char *after(const char *json) {
    if (*json == '"') {
        for (json++; *json != '"'; json++) json += *json == '\\';
        return skip_spaces(json + 1);
    }
    if (*json == '{' || *json == '[') {
        for (json = skip_spaces(json + 1); *json != '}' && *json != ']';) json = after(json);
        return skip_spaces(json + 1);
    }
    return skip_spaces(json + strcspn(json, ",]}"));
}

static int is_text(const char *json, const char *text) {
    return strncmp(json + 1, text, strlen(text)) == 0 && json[1 + strlen(text)] == '"';
}

static const char *field(const char *object, const char *name) {
    for (const char *key = skip_spaces(object + 1); *key == '"'; key = after(after(key)))
        if (is_text(key, name)) return after(key);
    fprintf(stderr, "The message has no field %s.\n", name);
    exit(1);
}

static int place_in(const char *letters, char letter) { return strchr(letters, letter) - letters; }

static int read_seat(const char *json) { return place_in(SEATS, json[1]); }

static Cards read_cards(const char *list) {
    Cards cards = {0};
    for (const char *item = skip_spaces(list + 1); *item != ']'; item = after(item))
        cards.at[cards.count++] = (Card){place_in(RANKS, item[1]), place_in(SUITS, item[2])};
    return cards;
}

static View read_view(const char *message) {
    View view = {
        .deal = atoi(field(message, "deal")),
        .seat = read_seat(field(message, "seat")),
        .dealer = read_seat(field(message, "dealer")),
        .leader = read_seat(field(message, "leader")),
        .hand = read_cards(field(message, "hand")),
        .legal = read_cards(field(message, "legal")),
        .trick = read_cards(field(message, "trick")),
    };
    const char *tricks = field(message, "tricks");
    for (const char *item = skip_spaces(tricks + 1); *item != ']'; item = after(item)) {
        view.tricks[view.trick_count++] = (Trick){
            .leader = read_seat(field(item, "leader")),
            .winner = read_seat(field(item, "winner")),
            .cards = read_cards(field(item, "cards")),
        };
    }
    for (int side = 0; side < 2; side++) {
        const char *name = side ? "EW" : "NS";
        view.points[side] = atoi(field(field(message, "points"), name));
        view.victory_points[side] = atoi(field(field(message, "victory_points"), name));
    }
    return view;
}

int main(int argc, char **argv) {
    static char message[1 << 16];
    argument_count = argc - 1;
    arguments = argv + 1;
    while (fgets(message, sizeof message, stdin)) {
        const char *type = field(message, "type");
        if (is_text(type, "start")) {
            srand(atoi(field(message, "seed")));
            puts("{\"ready\": true}");
        } else if (is_text(type, "play")) {
            View view = read_view(message);
            Card card = choose(&view);
            printf("{\"card\": \"%c%c\"}\n", RANKS[card.rank], SUITS[card.suit]);
        }
        fflush(stdout);
    }
    return 0;
}
