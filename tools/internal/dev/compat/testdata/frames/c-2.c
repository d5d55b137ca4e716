#include "domination.h"

void play(th_options options, void (*store)(const char *)) {
    // BLOCK
}
