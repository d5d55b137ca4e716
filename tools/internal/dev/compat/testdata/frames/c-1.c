#include "domination.h"

void play(void) {
    // BLOCK
}
