using Tickhold;
using Tickhold.Games;

static class Plain
{
    static void Run()
    {
        // BLOCK
    }
}
