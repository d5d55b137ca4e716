/* Plays one match of Team Domination: walks in a square, fires, and prints what happens. See docs/c.md. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "domination.h"

static void steer(th_client *client) {
    static const th_vec2 ways[] = {{1000, 0}, {0, 1000}, {-1000, 0}, {0, -1000}};
    th_vec2 way = ways[th_get_info(client).tick / 30 % 4];
    domination_Input input = {.Move = way, .Aim = way, .Fire = true, .Respawn = true};
    th_set_input(client, domination_input(), &input);
}

static void draw(th_client *client) {
    domination_Player players[domination_Players_max];
    size_t count = th_rows(client, domination_Players_table(), TH_DRAWN, players, domination_Players_max);
    for (size_t i = 0; i < count && i < domination_Players_max; i++) {
        if (players[i].Owner == th_get_info(client).seat) {
            printf("at %.1f, %.1f with %zu in sight\n", players[i].Pos.X / 1000.0, players[i].Pos.Y / 1000.0, count);
        }
    }
}

/* Reports whether the match has ended. */
static bool hear(th_client *client) {
    domination_ScoreTick score;
    domination_Ended ended;
    while (th_next_event(client, NULL)) {
        if (th_read_event(client, domination_ScoreTick_event(), &score)) {
            printf("%" PRId32 " s left, %" PRId32 " to %" PRId32 ", ", score.Left, score.Score[0] / 1000, score.Score[1] / 1000);
            draw(client);
        } else if (th_read_event(client, domination_Ended_event(), &ended)) {
            printf("ended by %s\n", ended.Reason);
            return true;
        }
    }
    return false;
}

int main(int argc, char **argv) {
    th_options options = {
        .server = argc > 1 ? argv[1] : "http://127.0.0.1:7700",
        .search = argc > 2 ? argv[2] : "{\"game\": \"domination\", \"name\": \"C\"}",
    };
    th_client *client = th_open(&options);
    bool ended = false;
    while (!ended && th_poll(client) != TH_CLOSED) {
        steer(client);
        ended = hear(client);
        nanosleep(&(struct timespec){.tv_nsec = 16000000}, NULL);
    }

    char error[256];
    if (th_text(client, TH_ERROR, error, sizeof error) > 0) fprintf(stderr, "%s\n", error);
    th_info info = th_get_info(client);
    printf("%" PRIu64 " frames, %" PRIu64 " hash mismatches, %" PRIu64 " events lost\n", info.frames, info.hash_mismatches,
           info.events_lost);
    th_close(client);
    return ended ? 0 : 1;
}
