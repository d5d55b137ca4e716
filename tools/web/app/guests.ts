/** How long, in milliseconds, the other tabs get to say which guests they play. */
const rollCallTime = 500;

/**
 * The credentials of this browser's guests, oldest first. They outlast every tab. There are as many as there were tabs
 * open at once, since one account cannot hold two seats.
 */
export class Guests {
  private readonly key: string;

  /** playing gives the credential that this tab uses. */
  constructor(lobbyUrl: string, playing: () => string) {
    this.key = `tickhold.guests ${new URL(lobbyUrl).pathname}`;
    const channel = new BroadcastChannel(this.key);
    channel.onmessage = ({ data }) => {
      if (data.rollCall) channel.postMessage({ playing: playing() });
    };
  }

  private all(): string[] {
    return localStorage.getItem(this.key)?.split("\n").filter(Boolean) ?? [];
  }

  add(credential: string): void {
    localStorage.setItem(this.key, [...new Set([...this.all(), credential])].join("\n"));
  }

  remove(credential: string): void {
    const others = this.all().filter((kept) => kept !== credential);
    localStorage.setItem(this.key, others.join("\n"));
  }

  /** The oldest guest that no open tab plays, or "". */
  async free(): Promise<string> {
    if (this.all().length === 0) return "";
    const taken = new Set<string>();
    const channel = new BroadcastChannel(this.key);
    channel.onmessage = ({ data }) => taken.add(data.playing);
    channel.postMessage({ rollCall: true });
    await new Promise((resolve) => setTimeout(resolve, rollCallTime));
    channel.close();
    return this.all().find((credential) => !taken.has(credential)) ?? "";
  }
}
