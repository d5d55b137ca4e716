using UnityEngine;
#if ENABLE_INPUT_SYSTEM && !ENABLE_LEGACY_INPUT_MANAGER
using UnityEngine.InputSystem;
#else
using Key = UnityEngine.KeyCode;
#endif

namespace Tickhold.Games
{
    /// <summary>The keyboard and the mouse, from whichever input system the project has turned on.</summary>
    internal static class DominationControls
    {
        const int FullMove = 1000;

        public static Vec2 Move => new Vec2(Axis(Key.A, Key.D), Axis(Key.S, Key.W));
        public static bool Respawn => Held(Key.Space);
        public static bool NewGuest => Pressed(Key.N);
        public static uint Ability => Held(One) ? 1u : Held(Two) ? 2u : Held(Three) ? 3u : 0;
        public static uint? Role => Pressed(Key.Z) ? 0u : Pressed(Key.X) ? 1u : Pressed(Key.C) ? 2u : null;

        static int Axis(Key less, Key more) => (Held(more) ? FullMove : 0) - (Held(less) ? FullMove : 0);

#if ENABLE_INPUT_SYSTEM && !ENABLE_LEGACY_INPUT_MANAGER
        const Key One = Key.Digit1, Two = Key.Digit2, Three = Key.Digit3;

        public static bool Fire => Mouse.current != null && Mouse.current.leftButton.isPressed;
        public static Vector2 Pointer => Mouse.current != null ? Mouse.current.position.ReadValue() : default;

        static bool Held(Key key) => Keyboard.current != null && Keyboard.current[key].isPressed;
        static bool Pressed(Key key) => Keyboard.current != null && Keyboard.current[key].wasPressedThisFrame;
#else
        const Key One = Key.Alpha1, Two = Key.Alpha2, Three = Key.Alpha3;

        public static bool Fire => Input.GetMouseButton(0);
        public static Vector2 Pointer => new Vector2(Input.mousePosition.x, Input.mousePosition.y);

        static bool Held(Key key) => Input.GetKey(key);
        static bool Pressed(Key key) => Input.GetKeyDown(key);
#endif
    }
}
