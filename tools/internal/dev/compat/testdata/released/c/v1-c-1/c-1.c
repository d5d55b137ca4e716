#include "domination.h"

void play(void) {
th_client *client = th_open(&(th_options){.server = "http://127.0.0.1:7700", .search = "{\"game\": \"domination\"}"});
while (th_poll(client) != TH_CLOSED) {                  /* once for each drawn frame */
    th_set_input(client, domination_input(), &(domination_Input){.Move = {1000, 0}});

    domination_Player players[domination_Players_max];
    size_t count = th_rows(client, domination_Players_table(), TH_DRAWN, players, domination_Players_max);

    domination_Kill kill;
    while (th_next_event(client, NULL)) {
        if (th_read_event(client, domination_Kill_event(), &kill)) { /* ... */ }
    }
}
th_close(client);
}
