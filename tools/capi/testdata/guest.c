/* Keeps a guest on a server whose sessions are short. Its arguments are the server's URL and a JWT of the studio's. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tickhold.h"

#define CHECK(holds) do { if (!(holds)) { fprintf(stderr, "line %d: not %s\n", __LINE__, #holds); exit(1); } } while (0)

static char text[8192];

static th_client *until(th_status wanted, th_client *client) {
    for (int polls = 0; th_poll(client) != wanted; polls++) {
        CHECK(polls < 3000);
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    return client;
}

static bool says(th_client *client, th_topic topic, const char *part) {
    return th_text(client, topic, text, sizeof text) < sizeof text && strstr(text, part);
}

static void closes(th_client *client, const char *code, const char *credential) {
    until(TH_CLOSED, client);
    th_text(client, TH_ERROR_CODE, text, sizeof text);
    CHECK(strcmp(text, code) == 0);
    th_text(client, TH_CREDENTIAL, text, sizeof text);
    CHECK(strcmp(text, credential) == 0);
    th_close(client);
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    th_options options = {.server = argv[1], .search = "{\"game\": \"drift\", \"bots\": \"now\"}"};
    char credential[256], account[64], seat[8192];
    th_client *client = until(TH_PLAYING, th_open_guest(&options, NULL));
    CHECK(th_text(client, TH_CREDENTIAL, credential, sizeof credential) > 0);
    CHECK(says(client, TH_SEAT, "guest-") && sscanf(strstr(text, "guest-"), "%63[^\"]", account) == 1);
    strcpy(seat, text);
    th_close(client);

    /* The test lets the session run out and revokes the keys, and then writes a line. */
    puts("away");
    fflush(stdout);
    CHECK(getchar() == '\n');

    th_close(until(TH_PLAYING, th_open_guest(&(th_options){.seat = seat}, credential)));
    client = until(TH_PLAYING, th_open_guest(&options, credential));
    CHECK(says(client, TH_SEAT, account) && th_text(client, TH_TOKEN, NULL, 0) > 0);
    closes(th_link(&options, credential, argv[2]), "in_match", credential);
    th_close(client);
    closes(th_open_guest(&options, "unknown"), "guest_gone", "unknown");

    /* A guest who is still searching has a credential already, and no match to hold up a link. */
    options.search = "{\"game\": \"moba\", \"bots\": \"never\"}";
    client = th_open_guest(&options, "");
    for (int polls = 0; th_text(client, TH_CREDENTIAL, credential, sizeof credential) == 0; polls++) {
        CHECK(polls < 3000 && th_poll(client) == TH_SEARCHING);
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    th_close(client);
    closes(th_link(&options, credential, argv[2]), "linked", "");
    closes(th_open_guest(&options, credential), "guest_gone", credential);
    return 0;
}
