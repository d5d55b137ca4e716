using Tickhold;

static class Guest
{
    static string Load() => null;
    static void Save(string credential) { }

    static void LogIn(string url)
    {
        // BLOCK
    }
}
